"""Text tables as people save them give the clean result, or a message that names the cause."""

import csv
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motes import MotesError, MotesWarning, read
from motes.readers.streams import read_text
from motes.readers.tables.delimited import parse

CLEAN = "x,y,z,kind,n\n1234.5,-2.25,0.5,Müller cell,7\n-4.0,5.5,6.125,T,12000\n0.25,8.0,9.5,T,9\n"
EXPECTED = pd.DataFrame(
    {
        "x": [1234.5, -4, 0.25],
        "y": [-2.25, 5.5, 8],
        "z": [0.5, 6.125, 9.5],
        "kind": ["Müller cell", "T", "T"],
        "n": [7, 12000, 9],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)
SAME = {
    "clean": CLEAN,
    "Excel's Unicode Text": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n") + "\x1a",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace("Müller cell", '"Müller cell"').replace(",", "   "),
    "decimal commas": GERMAN,
    "decimal commas and thousands": GERMAN.replace("1234", "1.234").replace("12000", "12.000"),
    "narrow spaces for thousands": GERMAN.replace("1234", "1\u202f234"),
    "quoted thousands": CLEAN.replace("1234.5", '"1,234.5"').replace("12000", '"12,000"'),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "padding": CLEAN.replace(",", " , "),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "Fortran exponents": CLEAN.replace("1234.5", "1.2345D+03"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "comments": f"# made by hand, 2024\n{HEADER}\n# first batch\n{BODY}",
    "the header of savetxt": "# " + CLEAN,
    "the header of CloudCompare": "//" + CLEAN,
    "CloudCompare's count": f"//{HEADER}\n3\n{BODY}",
    "percent and money": CLEAN.replace(",7\n", ",7%\n").replace("6.125", "$6.125"),
    "empty columns around": "".join(f",{line},\n" for line in CLEAN.splitlines()),
}
NOTICED = {
    "titles": ("Run 12 of 2024\nExported by Ann,,,,\n,,,,\n" + CLEAN, "2 line.* 'Run 12 of 2024'"),
    "Excel's hint": ("sep=;\n" + GERMAN, "above the table"),
    "empty rows": (CLEAN.replace("7\n", "7\n,,,,\n") + ",,,,\n", "2 row.* every cell is empty"),
    "Excel's CSV": (CLEAN.replace("\n", "\r\n").encode("cp1252"), "as Windows-1252"),
    "units": (f"{HEADER}\nmm,mm,1/s,,\n{BODY}", "line 2.* units"),
    "dashes for units": (f"{HEADER}\n-,-,-,,-\n{BODY}", "line 2.* units"),
}


@pytest.mark.parametrize("name", SAME)
def test_dialects_give_the_clean_table(loaded, name):
    pd.testing.assert_frame_equal(loaded(SAME[name]).table, EXPECTED)


@pytest.mark.parametrize("name", NOTICED)
def test_what_is_skipped_is_said(loaded, name):
    text, message = NOTICED[name]
    with pytest.warns(MotesWarning, match=message):
        pd.testing.assert_frame_equal(loaded(text).table, EXPECTED)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.replace(",", "~"), {"sep": "~"}),
        (CLEAN.replace(",", "\t"), {"sep": "tab", "header": True}),
        (CLEAN.replace("12000", '"12,000"'), {"decimal": "."}),
        (GERMAN.replace("12000", "12.000"), {"decimal": ","}),
        ("1,2,3,4,5\n\n" + CLEAN, {"header": 2}),
        (CLEAN.encode("utf-16-le"), {"encoding": "utf-16-le"}),
        (CLEAN.encode("mac-roman"), {"encoding": "macintosh"}),
        (CLEAN.encode("latin-1"), {"encoding": "latin-1"}),
        (CLEAN.encode("utf-8-sig"), {"encoding": "utf-8-sig"}),
        (CLEAN.encode("cp850"), {"encoding": "cp850"}),
    ],
)
def test_options_settle_what_is_open(saved, content, options):
    pd.testing.assert_frame_equal(read(saved(content), **options), EXPECTED)


def test_options_overrule_what_would_be_found(saved):
    path = saved("0;1;2\n1.250;2.500;3.125\n")
    assert read(path, header=False).shape == (2, 3)
    assert read(path, header=0, decimal=",").to_numpy().tolist() == [[1250, 2500, 3125]]


@pytest.mark.parametrize(
    "options",
    [
        {"sep": "ab"},
        {"decimal": ";"},
        {"header": -1},
        {"header": 99},
        {"encoding": "hex"},
        {"sheet": 0},
    ],
)
def test_a_bad_option_is_named(saved, options):
    with pytest.raises(MotesError, match=f"{next(iter(options))}(=| must)"):
        read(saved(CLEAN), **options)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), min_size=1))
def test_whatever_is_utf_8_is_read_as_that(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%y", "%d-%m-%Y"),
        *("%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M"),
        "%m/%d/%Y %I:%M:%S %p",
    ],
)
def test_dates_in_the_usual_spellings_are_dates(form):
    days = pd.to_datetime(["2024-01-02 15:30", "2023-12-28 09:05", None])
    days = days if ":" in form else days.normalize()
    text = EXPECTED.assign(day=days.strftime(form)).to_csv(index=False, na_rep="NA")
    days = days.tz_localize("UTC") if form.endswith("Z") else days
    assert parse(text)["day"].tolist() == days.tolist()


def test_a_few_words_among_measurements_are_missing_and_named():
    values = ["lost", "too low", *(f"{i / 7:.3f}" for i in range(40))]
    with pytest.warns(MotesWarning, match=r"2 cell.* of 'conc'.*'lost', 'too low'"):
        table = parse("x,y,z,conc\n" + "".join(f"1,2,3,{value}\n" for value in values))
    np.testing.assert_allclose(table["conc"], [np.nan, np.nan, *np.arange(40) / 7], atol=5e-4)


def test_a_workbook_is_read_by_the_same_rules(tmp_path, saved):
    dated = EXPECTED.assign(day=pd.date_range("2023-12-28", periods=3, unit="us"), code="007")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        EXPECTED.to_excel(book, sheet_name="plain", index=False)
        dated.to_excel(book, sheet_name="2023", index=False, startrow=2, startcol=1)
        book.sheets["2023"]["A1"] = "Results"
    with pytest.warns(MotesWarning, match="sheet= picks one of 'plain', '2023'"):
        pd.testing.assert_frame_equal(read(tmp_path / "a.xlsx"), EXPECTED)
    with pytest.warns(MotesWarning, match="above the table"):
        pd.testing.assert_frame_equal(read(tmp_path / "a.xlsx", sheet="2023"), dated)
    pd.testing.assert_frame_equal(read(tmp_path / "a.xlsx", sheet=1, header=2), dated)
    with pytest.raises(MotesError, match="Did you mean 'plain'"):
        read(tmp_path / "a.xlsx", sheet="plian")
    pd.testing.assert_frame_equal(read(saved(CLEAN.replace(",", "\t"), "text.xls")), EXPECTED)


def test_a_workbooks_cover_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Exported by": ["us", 2024]}).to_excel(book, sheet_name="About", index=False)
        EXPECTED.to_excel(book, sheet_name="Data", index=False)
    with pytest.warns(MotesWarning, match="Read the sheet 'Data'"):
        pd.testing.assert_frame_equal(read(tmp_path / "a.xlsx"), EXPECTED)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_may_quote_its_numbers_and_pad_its_labels(saved, name):
    quoted = EXPECTED.astype(str).assign(kind=" " + EXPECTED["kind"]).to_json(orient="records")
    pd.testing.assert_frame_equal(read(saved(quoted, name)), EXPECTED)
    table = read(saved('[{"x": 1, "code": "007"}, {"x": "n/a", "code": "008"}]', name))
    assert (table["x"].isna().tolist(), table["code"].tolist()) == ([False, True], ["007", "008"])


def test_a_row_of_totals_is_no_point_and_spoils_no_type():
    with pytest.warns(MotesWarning, match="totals"):
        table = parse("id,x,y,z,n,ok\na,1,2,3,4,True\nb,1,2,3,5,False\nTotal,2,4,6,,\n")
    assert table["n"].tolist() == [4, 5]
    assert (table["n"].dtype, table["ok"].dtype) == (np.int64, bool)


@pytest.mark.parametrize("gap", ["", "NA", "nan", "n/a", "NULL", "#N/A", "#DIV/0!", "-"])
@pytest.mark.parametrize("header", ["", "x,y,z\n"])
def test_a_missing_number_in_the_first_cell_keeps_its_row(gap, header):
    table = parse(f"{header}{gap},2.5,3.5\n4.5,5.5,6.5\n7.5,8.5,9.5\n")
    np.testing.assert_array_equal(table, [[np.nan, 2.5, 3.5], [4.5, 5.5, 6.5], [7.5, 8.5, 9.5]])


@pytest.mark.parametrize(
    "labels",
    [
        ["NA", "EU", "None"],
        ["007", "07", "7"],
        ["#1", "#ff0000", "#3"],
        ["1.2.3", "1.2.10", "1-Mar"],
        ["<18", "19", "20", "21"],
        ["1E5", "3D3", "2A1"],
        ["81e3104049863b72", "4E492493924924", "a1"],
        ["1" * 25, "1" * 24 + "2"],
    ],
)
def test_labels_stay_as_written(labels):
    table = parse("id,x,y,z\n" + "".join(f"{label},1.5,2.5,3.5\n" for label in labels))
    assert table["id"].tolist() == labels


def test_labels_that_look_like_numbers_for_a_long_time_stay_labels():
    labels = ["1", "NA"] * 100 + ["X"]
    assert parse("x,y,z,c\n" + "".join(f"1,2,3,{c}\n" for c in labels))["c"].tolist() == labels


def test_numbers_past_the_range_of_floats_are_infinite(loaded):
    dataset = loaded(f"x,y,z\n1e999,1e9990000000000,{10**25}\n")
    assert dataset.positions(dataset.axes()).tolist() == [[np.inf, np.inf, 1e25]]


def test_coordinates_are_found_before_any_number_of_labels():
    names = ",".join(f"label{i}" for i in range(80))
    assert parse(f"x,y,z,{names}\n1.5,2,3{',a' * 80}\n").shape == (1, 83)


def test_subclusters_are_no_decimal_commas():
    assert parse('x,y,z,c\n1.5,2.5,3.5,"1,0"\n1.5,2.5,3.5,"1,1"\n')["c"].tolist() == ["1,0", "1,1"]


def test_r_tells_a_missing_label_from_the_label_na():
    table = parse('"","x","y","z","c"\n"1",1,2,3,"NA"\n"2",NA,5,6,NA\n"3",7,8,9,"a, b"\n')
    assert list(table) == ["index", "x", "y", "z", "c"]
    assert table["c"].fillna("missing").tolist() == ["NA", "missing", "a, b"]
    np.testing.assert_array_equal(table["x"], [1, np.nan, 7])


def test_row_names_without_a_name_are_said_to_be_row_names():
    with pytest.warns(MotesWarning, match="one name short"):
        table = parse('"x" "y" "z"\n"1" 1.5 2 3\n"2" 4.5 5 6\n')
    assert table.to_dict("list") == {"index": [1, 2], "x": [1.5, 4.5], "y": [2, 5], "z": [3, 6]}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (",0,1,2\n0,1.5,2.5,3.5\n1,4.5,5.5,6.5\n", ["index", "0", "1", "2"], 2),
        ("0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.5\n", ["0", "1", "2"], 2),
        ("0,1,2\n3,4,5\n6,7,8\n", ["0", "1", "2"], 3),
        ("a 1 2 3\nb 4 5 6\n", ["0", "1", "2", "3"], 2),
        ("land,2019,2020,2021\nA,1.5,2.5,3.5\n", ["land", "2019", "2020", "2021"], 1),
        ("1,2,3", ["0", "1", "2"], 1),
    ],
)
def test_a_header_is_told_from_a_row(text, names, rows):
    table = parse(text)
    assert (list(table), len(table)) == (names, rows)


def test_a_hash_within_quotes_starts_no_comment():
    table = parse('x,y,z,c\n1,2,3,"a\n#b"\n# a 5" nail\n4,5,6,5" nail\n# note\n7,8,9,"""\n#"\n')
    assert table["c"].tolist() == ["a\n#b", '5" nail', '"\n#']


def test_repeated_names_are_both_kept():
    with pytest.warns(MotesWarning, match="Two columns are named 'x'"):
        assert parse("x,y,z,x\n1,2,3,4\n").iloc[0].to_dict() == {"x": 1, "y": 2, "z": 3, "x.3": 4}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("x,y,z\n", "no rows of numbers"),
        (CLEAN.encode("utf-16-le"), "pass encoding="),
        (CLEAN.replace(",", "~"), "pass sep="),
        (CLEAN + "1,2\n", "Line 5 has 2 cell"),
        (CLEAN + '1,2,3,"a,b"\n', "Line 5 has 4 cell"),
        (CLEAN + "1,2,3,4,5,6\n", "Line 5 has 6 cell"),
        ("x,y,z\n1,5,2,5,3,5\n", "3 names, but the rows have 6"),
        ('x,y,z\n"1,234",2,3\n', "'1,234' could mark decimals or thousands. Pass decimal="),
        ('x,y,z,c\n1,2,3,"a\n4,5,6,b\n7,8,9,c"\n' + "1,2,3,d\n" * 3, "stray quote on line 2"),
        (CLEAN + '1,2,3,"a,4\n', "Line 5 has|never closed"),
        (CLEAN + CLEAN, "'x' in row 3"),
        (GERMAN + "about 3;1;1;T;1\n", "'about 3' in row 3"),
        ("(1.5),2.5,3.5\n(4.5),5.5,6.5\n7.5,8.5,9.5\n", r"'\(1.5\)' in row 0"),
    ],
)
def test_a_refusal_names_the_cause(loaded, content, cause):
    with pytest.raises(MotesError, match=cause):
        dataset = loaded(content)
        dataset.positions(dataset.axes())


_NUMBERS = st.integers(-(10**8), 10**8).map(lambda n: n / 16 + 1 / 32)
_LABELS = st.text("ab é#,;|\t\"'\n1.", max_size=6).map(lambda text: f"a{text}b")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(_NUMBERS, _NUMBERS, _NUMBERS, _LABELS), min_size=1, max_size=5),
    st.permutations(["x", "y", "z", "c"]),
    st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|."]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
)
def test_whatever_pandas_writes_comes_back(rows, order, marks, quoting):
    table = pd.DataFrame(rows, columns=["x", "y", "z", "c"])[order]
    text = table.to_csv(sep=marks[0], decimal=marks[1], quoting=quoting, index=False)
    with warnings.catch_warnings(action="error"):
        pd.testing.assert_frame_equal(parse(text), table, rtol=1e-15)

"""render, view, info and demo."""

from pathlib import Path
from typing import Annotated, Any

import typer

from motes.cli.terminal import say
from motes.cli.words import (
    read_edits,
    read_words,
    with_plot_options,
    with_read_options,
    with_save_and_plot_options,
    with_size_options,
)
from motes.export.save_options import SaveOptions
from motes.plot.options import declarations
from motes.signals import unwinding_on_termination

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _output(about: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="Output", **more)


def _figure(about: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="Figure", **more)


def _movie(about: str, **more: Any) -> Any:
    return typer.Option(help=about, rich_help_panel="Movies and clusters", **more)


Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT",
        help="A data file, a .toml scene, - for standard input, or the files of one cloud or run.",
    ),
]
Letters = Annotated[bool, _figure("Letter the panels a, b, c.", "--letters")]
RowTitles = Annotated[str | None, _figure("A title for each row of panels.", metavar="LIST")]
Annotations = Annotated[
    list[str] | None,
    _figure(
        "Name a place, or write in a corner: 'n = 9=top left'. It may be given again.",
        metavar="TEXT=X,Y,Z",
    ),
]
Edit = Annotated[
    str | None,
    typer.Option(
        help="What the viewer's controls do, with nothing fitted again: 'hide=[\"a\"], size=2'.",
        metavar="FIELDS",
        rich_help_panel="View",
    ),
]
AsMesh = Annotated[
    bool, typer.Option("--mesh", help="Draw the file's faces.", rich_help_panel="Shapes")
]
AsLines = Annotated[
    bool, typer.Option("--lines", help="Join the rows in order.", rich_help_panel="Lines")
]


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """3D scatter plots under real light."""
    if version:
        from motes import __version__

        say(f"motes {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
@with_save_and_plot_options
def render(
    sources: Inputs,
    output: Annotated[
        Path,
        _output(
            ".png, .jpg, .tif, .pdf, .svg, .html, .toml, .sb3, .mp4, .gif, .webp or %04d.png.",
            "--output",
            "-o",
        ),
    ],
    lines: AsLines = False,
    mesh: AsMesh = False,
    edit: Edit = None,
    annotate: Annotations = None,
    letters: Letters = False,
    row_titles: RowTitles = None,
    stats: Annotated[bool, _output("Print the counts of rays.", "--stats")] = False,
    scheduler: Annotated[str | None, _movie("A running Dask scheduler.", metavar="ADDRESS")] = None,
    workers: Annotated[int | None, _movie("Start this many Dask workers here.")] = None,
    **words: Any,
) -> None:
    """Draw a data file or a scene."""
    from motes.cli.inputs import open_plot, with_words
    from motes.errors import notice
    from motes.export.outputs import export
    from motes.export.request import ExportRequest
    from motes.figure.figure import export_on
    from motes.output import expanded
    from motes.parallel.dask_executor import connect
    from motes.plot.edits import Edits

    given, edits = read_words(words), Edits.named(read_edits(edit))
    saving = {name: given.pop(name) for name, _, _ in declarations(SaveOptions) if name in given}
    request = ExportRequest.checked(output, list(map(expanded, sources)), SaveOptions(**saving))
    with unwinding_on_termination(), connect(scheduler, workers) as executor:
        plot = with_words(
            edits.apply(open_plot(sources, given, executor, lines, mesh, request.movie)),
            annotate,
            letters,
            row_titles,
        )
        traced = export_on(executor, plot, request) if executor else export(plot, request)
    say(f"Wrote {request.path}")
    if stats and traced:
        for line in "\n\n".join(str(frame.stats) for frame in traced).splitlines():
            say(line)
    elif stats and request.movie:
        notice("--stats counts the rays of one picture, and not of a movie.")
    elif stats:
        notice(f"No rays are traced for a {output.suffix} file, so --stats has none to count.")


@app.command()
@with_plot_options
def view(
    sources: Inputs,
    port: Annotated[int, _output("On 127.0.0.1. By default, any that is free.")] = 0,
    browser: Annotated[bool, _output("Open the address that is printed.")] = True,
    time: Annotated[str | None, _output("A column for the slider.", metavar="COLUMN")] = None,
    lines: AsLines = False,
    mesh: AsMesh = False,
    edit: Edit = None,
    annotate: Annotations = None,
    letters: Letters = False,
    row_titles: RowTitles = None,
    **words: Any,
) -> None:
    """Explore a data file or a scene in the browser."""
    from motes.cli.inputs import open_plot, with_words
    from motes.figure.figure import figure_of, link_of
    from motes.plot.edits import Edits
    from motes.viewer.hosts import show_in_browser

    edits = Edits.named(read_edits(edit))
    plot = edits.apply(open_plot(sources, read_words(words), as_lines=lines, as_mesh=mesh))
    figure = figure_of(with_words(plot, annotate, letters, row_titles))
    if time is not None:
        link_of(figure).play(time)
    show_in_browser(link_of(figure), port, browser, block=True, outlive_tabs=True)


@app.command()
@with_read_options
def info(sources: Inputs, **words: Any) -> None:
    """Show a file's columns, with their types, counts and bounds."""
    from motes.cli.inputs import is_scene, one_source
    from motes.cli.summary import describe_data, describe_scene

    source, reading = one_source(sources), read_words(words)
    for line in describe_scene(source) if is_scene(source) else describe_data(source, reading):
        say(line)


@app.command()
@with_size_options
def demo(
    output: Annotated[Path, _output("The folder.", "--output", "-o")] = Path("motes-demo"),
    **words: Any,
) -> None:
    """Draw the two examples that come with motes."""
    from motes.cli.inputs import open_plot
    from motes.figure.figure import figure_of

    # A wheel holds the examples in the package. A source folder has them beside src.
    package = Path(__file__).parent.parent
    shipped = package / "examples"
    examples = shipped if shipped.is_dir() else package.parent.parent / "examples"
    output.expanduser().mkdir(parents=True, exist_ok=True)
    titled = {"color": "digit", "title": "1,797 handwritten digits"}
    for name, given in (("spheres.toml", {}), ("digits.csv", titled)):
        picture = (output / name).with_suffix(".png")
        figure = figure_of(open_plot([examples / name], given))
        figure.save(picture, **read_words(words))
        say(f"Wrote {picture}")

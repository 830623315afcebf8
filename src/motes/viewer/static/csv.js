// @ts-check
// Columns as a CSV file that a spreadsheet opens safely.

const BYTE_ORDER_MARK = "\uFEFF"; // or Excel takes UTF-8 for the local code page

/** @typedef {{name: string, values: ArrayLike<number>, labels?: (string | number | null)[]}} Column As motes.viewer.details stores it. */

/** @param {Column[]} columns */
export function asCsv(columns) {
  const writers = columns.map(({ values, labels }) => {
    const texts = labels?.map(field);
    const write = values instanceof Float32Array ? single : field;
    return (row) => (texts ? texts[values[row]] : write(values[row]));
  });
  const lines = [`${BYTE_ORDER_MARK}${columns.map(({ name }) => field(name))}\r\n`];
  for (let row = 0; row < columns[0].values.length; row++) lines.push(`${writers.map((write) => write(row))}\r\n`);
  return new Blob([lines.join("")], { type: "text/csv" });
}

/** Text is quoted. An apostrophe goes before what a spreadsheet would run as a formula. */
function field(value) {
  if (typeof value !== "string") return value === null || Number.isNaN(value) ? "" : String(value);
  return `"${/^\s*[=+\-@]|^[\t\r]/.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** The fewest digits that give a single-precision number back. */
function single(value) {
  const digits = [6, 7, 8].find((count) => Math.fround(+value.toPrecision(count)) === value) ?? 9;
  return field(+value.toPrecision(digits));
}

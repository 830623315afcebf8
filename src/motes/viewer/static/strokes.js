// @ts-check
// The key to arrows' lengths or lines' widths: samples as large as the picture draws them.

const LONGEST = 110, USUAL_LENGTH = 36, USUAL_WIDTH = 2, WIDEST = 16, HEAD = 7; // CSS pixels

/**
 * A sample that would be too long for the key gives way to a tenth of itself.
 * @param {{strokes: {label: string, color: string, radius: number | null, length: number | null}[], areArrows: boolean}} key
 * @param {number} magnification CSS pixels to a unit of the scene.
 * @param {number} size The factor on all widths.
 */
export function sampleStrokes({ strokes, areArrows }, magnification, size) {
  return strokes.map(({ label, color, radius, length }) => {
    const tenths = length ? Math.max(Math.ceil(Math.log10((length * magnification) / LONGEST)), 0) : 0;
    const long = length ? (length * magnification) / 10 ** tenths : USUAL_LENGTH;
    const wide = radius ? Math.min(2 * radius * size * magnification, WIDEST) : USUAL_WIDTH;
    const head = areArrows ? Math.min(HEAD, long) : 0, half = wide / 2, flare = head ? Math.max(wide, head / 2) : half;
    const corners = [[0, -half], [long - head, -half], [long - head, -flare], [long, head ? 0 : -half], [long, head ? 0 : half], [long - head, flare], [long - head, half], [0, half]];
    return { label: tenths ? String(+(+label / 10 ** tenths).toPrecision(6)) : label, color, length: long, path: `M${corners.join("L")}Z` };
  });
}

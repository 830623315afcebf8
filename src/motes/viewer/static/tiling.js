// @ts-check
// The panels' places in the room that there is, as in motes.page.panel_grid.

const CAPTION = 24; // CSS pixels
const TALLEST = 1.25; // a panel against the fitted view's own shape, so that its caption stays near

/**
 * Returns a function that stops it. Unless they were asked for, the `columns` are those that show the points largest.
 * @param {HTMLElement} grid
 * @param {number} count
 * @param {{columns: number | null, aspect: number, rowTitles: string[]}} tiling
 */
export function keepTiled(grid, count, { columns: asked, aspect, rowTitles }) {
  const observer = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = grid;
    const merit = (columns) => {
      const rows = Math.ceil(count / columns);
      return Math.min(width / columns / aspect, height / rows) * Math.sqrt(count / (rows * columns));
    };
    const choices = Array.from({ length: count }, (_, fewer) => count - fewer);
    const columns = Math.min(asked ?? choices.reduce((best, each) => (merit(each) > merit(best) ? each : best)), count);
    const tallest = Math.round((TALLEST * width) / columns / aspect) + CAPTION;
    Object.assign(grid.style, { gridTemplateColumns: `${rowTitles.length ? "auto " : ""}repeat(${columns}, minmax(0, 1fr))`, gridAutoRows: `minmax(0, ${tallest}px)` });
  });
  if (count > 1 || rowTitles.length) observer.observe(grid);
  return () => observer.disconnect();
}

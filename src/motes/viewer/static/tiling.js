// @ts-check
// The panels' places in the room that there is, as in motes.page.panel_grid.

const CAPTION = 24; // CSS pixels
const TALLEST = 1.25; // a panel against the fitted view's own shape, so that its caption stays near

/**
 * Returns a function that stops it. Unless they were asked for, the `columns` are those that show the points largest.
 * @param {HTMLElement} grid
 * @param {{columns: number | null, aspect: number}} tiling
 */
export function keepTiled(grid, { columns: asked, aspect }) {
  const count = grid.childElementCount;
  const observer = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = grid;
    const merit = (columns) => {
      const rows = Math.ceil(count / columns);
      return Math.min(width / columns / aspect, height / rows) * Math.sqrt(count / (rows * columns));
    };
    const choices = Array.from({ length: count }, (_, fewer) => count - fewer);
    const columns = Math.min(asked ?? choices.reduce((best, each) => (merit(each) > merit(best) ? each : best)), count);
    const tallest = Math.round((TALLEST * width) / columns / aspect) + CAPTION;
    Object.assign(grid.style, { gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`, gridAutoRows: `minmax(0, ${tallest}px)` });
  });
  if (count > 1) observer.observe(grid);
  return () => observer.disconnect();
}

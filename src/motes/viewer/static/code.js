// A view as Python, or as arguments for the command line.

const LENGTHS = ["position", "look_at", "falloff"];
const DEFAULTS = { projection: "perspective", min_aspect: 0, color: "1,1,1", aperture: 0 };

/** The options that differ from the figure's own, and the camera. */
function options(scene, view) {
  const theme = scene.themes[view.theme];
  const [sizeName, ownSize] = scene.sizeOption ?? [];
  const forPlots = {
    color: view.color,
    finish: view.finish,
    [sizeName]: sizeName && view.size !== 1 ? +(ownSize * view.size).toPrecision(6) : null,
  };
  const all = {
    camera: fields(view.camera, scene.world),
    light: view.light && fields(view.light, scene.world),
    shadows: view.shadows === scene.firstView.shadows ? null : view.shadows ? scene.shadows : "off",
    background: theme?.repainted ? theme.page : null,
    ...(scene.isPlot && forPlots),
  };
  return Object.entries(all).filter(([, value]) => value !== null);
}

/** Places keep the digits that matter at the cloud's own size, however far it is from the origin. */
function fields(object, { size }) {
  const decimals = Math.min(Math.max(6 - Math.floor(Math.log10(size)), 0), 100);
  const rounded = (name, value) => {
    if (Array.isArray(value)) return value.map((part) => rounded(name, part));
    if (typeof value !== "number") return value;
    return +(LENGTHS.includes(name) ? value.toFixed(decimals) : value.toPrecision(7));
  };
  return Object.entries(object)
    .filter(([name, value]) => value !== null && String(value) !== String(DEFAULTS[name]))
    .map(([name, value]) => [name, rounded(name, value)]);
}

function pairs(entries, [open, close]) {
  const literal = (value) => (Array.isArray(value) ? open + value.join(", ") + close : JSON.stringify(value));
  return entries.map(([name, value]) => `${name}=${literal(value)}`).join(", ");
}

/** Arguments for `scatter`. A figure that was made from a scene has attributes to set instead. */
export function asPython(scene, view) {
  const classes = { camera: "Camera", light: "Light" };
  const given = options(scene, view).map(([name, value]) => [
    name,
    name in classes ? `motes.${classes[name]}(${pairs(value, "()")})` : JSON.stringify(value),
  ]);
  const lines = scene.isPlot
    ? given.map(([name, value]) => `${name}=${value},`)
    : given.filter(([name]) => name in classes).map(([name, value]) => `fig.${name} = ${value}`);
  return lines.join("\n");
}

export function asCommand(scene, view) {
  const quoted = (word) => (/^\w[\w.+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const word = (value) => quoted(Array.isArray(value) ? pairs(value, "[]") : String(value));
  return options(scene, view).map(([name, value]) => `--${name} ${word(value)}`).join(" ");
}

/** What the view has changed that no argument can say. */
export function leftOut(scene, view, python) {
  const changed = {
    "hidden groups": view.hidden.length,
    "point size": view.size !== 1 && !scene.sizeOption,
    finish: view.finish && !scene.isPlot,
    shadows: python && !scene.isPlot && view.shadows !== scene.firstView.shadows,
    background: python && !scene.isPlot && scene.themes[view.theme]?.repainted,
  };
  return Object.keys(changed).filter((name) => changed[name]);
}

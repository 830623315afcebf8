// A view as Python, or as arguments for the command line.

import { hiddenGroups, subsetOptions } from "./subset.js";
import { subtract } from "./vectors.js";

const LENGTHS = ["position", "look_at", "falloff"];
const DEFAULTS = { projection: "perspective", min_aspect: 0, color: "1,1,1", aperture: 0 };
const CLASSES = { camera: "Camera", light: "Light" };

/** The options that differ from the figure's own, and the camera with the aspect that it is meant for. */
function options(scene, view) {
  const { call, scales } = scene;
  const theme = scene.themes[view.theme];
  const subset = call && subsetOptions(scene, view);
  // A cube would be fitted to what is left. The same factors give the same space, but for its origin.
  const pinned = subset && call.aspect === "cube";
  const [factors, offsets] = [["factor", 1], ["offset", 0]].map(([name, plain]) => [0, 1, 2].map((axis) => scales[axis]?.[name] ?? plain));
  const placed = (object) => {
    const moved = ["position", "look_at"].filter((name) => pinned && object[name]).map((name) => [name, subtract(object[name], offsets)]);
    return fields({ ...object, ...Object.fromEntries(moved) }, scene.world);
  };
  const [sizeName, ownSize] = call?.size ?? [];
  const forPlots = {
    aspect: pinned ? factors : call?.aspect,
    axes: (pinned && call.axes) || null,
    color: view.color,
    finish: view.finish,
    ...subset,
    ...(sizeName && view.size !== 1 && { [sizeName]: +(ownSize * view.size).toPrecision(6) }),
  };
  const all = {
    camera: placed(view.camera),
    light: view.light && placed(view.light),
    shadows: view.shadows === scene.firstView.shadows ? null : view.shadows ? scene.shadows : "off",
    background: theme?.repainted ? theme.page : null,
    ...(call && forPlots),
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

function inPython(value) {
  if (Array.isArray(value)) return `(${value.map(inPython).join(", ")})`;
  return value === null ? "None" : value === true ? "True" : JSON.stringify(value);
}

/** Arguments for `scatter`. A figure that was made in another way has attributes to set instead. */
export function asPython(scene, view) {
  const given = options(scene, view).map(([name, value]) => [
    name,
    name in CLASSES ? `motes.${CLASSES[name]}(${pairs(value, "()")})` : inPython(value),
  ]);
  const lines = scene.call
    ? given.map(([name, value]) => `${name}=${value},`)
    : given.filter(([name]) => name in CLASSES).map(([name, value]) => `fig.${name} = ${value}`);
  return lines.join("\n");
}

export function asCommand(scene, view) {
  const quoted = (word) => (/^\w[\w.+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const cell = (text) => (/^ |[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const word = (name, value) => {
    if (name in CLASSES) return pairs(value, "[]");
    return String(name === "palette" ? Object.entries(value).map((pair) => cell(pair.join("="))) : value);
  };
  return options(scene, view).map(([name, value]) => (value === true ? `--${name}` : `--${name} ${quoted(word(name, value))}`)).join(" ");
}

/** What the view has changed that no argument can say. */
export function leftOut(scene, view, python) {
  const { call, time, firstView } = scene;
  const changed = {
    "hidden groups": view.hidden.length && !hiddenGroups(scene, view),
    cuts: !call && view.limits.some(Boolean),
    time: view.step !== firstView.step && !(time.isColumn ? call?.takesWhere : call),
    colours: view.color !== null && !call,
    "point size": view.size !== 1 && !call?.size,
    finish: view.finish && !call,
    shadows: python && !call && view.shadows !== firstView.shadows,
    background: python && !call && scene.themes[view.theme]?.repainted,
  };
  return Object.keys(changed).filter((name) => changed[name]);
}

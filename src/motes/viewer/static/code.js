// A view as Python, or as flags, for a page that has no Python and knows nothing of the call.
// With Python at hand, motes.viewer.code writes the whole of it instead.

import { asLimit } from "./scales.js";

const LENGTHS = ["position", "look_at", "falloff"];
const DEFAULTS = { projection: "perspective", min_aspect: 0, color: "1,1,1", aperture: 0 };
const CLASSES = { camera: "Camera", light: "Light" };

/** Returns the `text`, and a `note` on how to use it. `keys` are the legend's. */
export function viewAsCode(scene, keys, view, python) {
  const settings = Object.keys(CLASSES).filter((name) => view[name]).map((name) => [name, fields(view[name], scene.world)]);
  const spelt = (literal, open, close) => [
    ...settings.map(([name, value]) => `${name}=${open(name)}${pairs(value, literal)}${close}`),
    ...editsOf(scene, keys, view).map((edit) => pairs([edit], literal)),
  ];
  const text = python
    ? `fig.edit(\n${spelt(inPython, (name) => `motes.${CLASSES[name]}(`, ")").map((each) => `    ${each},\n`).join("")})`
    : `--edit '${spelt(inToml, () => "{", "}").join(", ").replaceAll("'", "'\\''")}'`;
  return { text, note: `It is the view alone, to add to the ${python ? "code" : "command"} that made the figure.` };
}

/** The views of a page's figures, from what `viewAsCode` gives for each. */
export function pageAsCode(parts, python) {
  if (!python) return { text: "", note: "No command makes a figure of several. The Python button gives its code." };
  const text = parts.map((part, number) => part.text.replace("fig", `figures[${number}]`)).join("\n");
  return { text, note: "It is the views alone, to add before the figures go into the grid." };
}

export function flightAsCode(scene, cameras, python) {
  const views = cameras.map((camera) => pairs(fields(camera, scene.world), python ? inPython : inToml));
  const text = python
    ? `fig.save("motes.mp4", cameras=[\n${views.map((each) => `    motes.Camera(${each}),\n`).join("")}])`
    : `-o motes.mp4 --cameras '${views.join("; ")}'`;
  return { text, note: `It is the flight alone, to add to the ${python ? "code" : "command"} that made the figure.` };
}

/** The arguments of `Figure.edit`, which knows columns and groups by the names that are shown. */
function editsOf({ time, scales, themes, firstView }, keys, view) {
  const lists = keys.filter(({ kind }) => kind === "groups");
  const hidden = lists.map(({ title, first, entries }) => [title, entries.filter((_, place) => view.hidden.includes(first + place)).map(({ label }) => label)]);
  const cuts = view.limits.map((limit, axis) => [`${"xyz"[axis]}lim`, limit && limit.map((end) => (end === null ? null : asLimit(scales[axis], end)))]);
  const all = {
    color: view.color,
    size: view.size === 1 ? null : view.size,
    finish: view.finish,
    hide: !view.hidden.length ? null : lists.length === 1 ? hidden[0][1] : Object.fromEntries(hidden.filter(([, labels]) => labels.length)),
    ...Object.fromEntries(cuts),
    frame: time && !time.isColumn ? view.step : null,
    step: time?.isColumn && view.step !== null ? { [time.name]: time.labels[view.step] } : null,
    shadows: view.shadows === firstView.shadows ? null : view.shadows,
    background: themes[view.theme]?.repainted ? themes[view.theme].page : null,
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

function pairs(entries, literal) {
  return entries.map(([name, value]) => `${name}=${literal(value)}`).join(", ");
}

function inPython(value) {
  if (Array.isArray(value)) return `[${value.map(inPython).join(", ")}]`;
  return value === null ? "None" : value === true ? "True" : value === false ? "False" : JSON.stringify(value);
}

/** TOML has no null, so an open end is infinite. */
function inToml(value, place) {
  if (value === null) return place ? "inf" : "-inf";
  if (Array.isArray(value)) return `[${value.map(inToml).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{${pairs(Object.entries(value).map(([name, each]) => [JSON.stringify(name), each]), inToml)}}`;
}

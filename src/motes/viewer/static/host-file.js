// The page that motes.viewer.archive writes. It answers the viewer as Python would.

import { placeColumns } from "./table.js";
import { Viewer } from "./viewer.js";
import { unpack } from "./wire.js";

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

const still = document.querySelector(".motes-still");
const packed = document.getElementById("archive").textContent;
// A part's `shapes` are those of the step that it shows.
const parts = unpack(await inflate(packed)).parts.map((part) => ({ ...part, shapes: part.scene }));

/** The columns that the file holds for some points of one layer, as motes.viewer.details stores them. */
function columnsOf({ scene, shapes }, panel, points) {
  const { centers, starts } = panel ? shapes.morePanels[panel - 1] : shapes;
  const layer = starts.findLastIndex((start) => start <= points[0]);
  const stored = shapes.tables[panel][layer].map(({ values, ...column }) => ({
    ...column,
    values: values.constructor.from(points, (point) => values[point - starts[layer]]),
  }));
  const axes = placeColumns({ ...scene, centers }, points).filter((axis) => !stored.some(({ name }) => name === axis.name));
  return [...stored, ...axes];
}

const answers = {
  hello: ({ scene }) => scene,
  recolor: ({ scene, paints }, { color }) => [scene.paint, ...paints].find((paint) => paint.color === color),
  step(part, { step }) {
    const found = part.steps.find((each) => each.step === step);
    if (found.type === "step") part.shapes = found;
    return found;
  },
  inspect(part, { panel, point }) {
    const cells = columnsOf(part, panel, [point]).map(({ name, values, labels }) => [name, labels ? labels[values[0]] : values[0]]);
    return { type: "details", panel, point, cells };
  },
};

still.remove();
const viewer = new Viewer(document.body, {
  python: false,
  still,
  columnsOf: (part, panel, points) => columnsOf(parts[part], panel, points),
  send: ({ type, part = 0, ...message }) => {
    if (type in answers) queueMicrotask(() => viewer.receive({ ...answers[type](parts[part], message), part }));
  },
});
viewer.open();

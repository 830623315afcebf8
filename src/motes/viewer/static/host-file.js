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
const { tabs } = unpack(await inflate(packed));
let scene, paints, steps; // of the tab that is open
let shapes; // those of the step that is shown

/** The columns that the file holds for some points of one layer, as motes.viewer.details stores them. */
function columnsOf(panel, points) {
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
  hello({ tab = 0 }) {
    ({ scene, paints, steps } = tabs[tab]);
    shapes = scene;
    return scene;
  },
  recolor: ({ color }) => [scene.paint, ...paints].find((paint) => paint.color === color),
  step({ step }) {
    const found = steps.find((each) => each.step === step);
    if (found.type === "step") shapes = found;
    return found;
  },
  inspect({ panel, point }) {
    const cells = columnsOf(panel, [point]).map(({ name, values, labels }) => [name, labels ? labels[values[0]] : values[0]]);
    return { type: "details", panel, point, cells };
  },
};

still.remove();
const viewer = new Viewer(document.body, {
  python: false,
  still,
  columnsOf,
  send: (message) => {
    if (message.type in answers) queueMicrotask(() => viewer.receive(answers[message.type](message)));
  },
});
viewer.open();

// @ts-check
// The selected rows as a CSV file, and the columns that a page can work out with no Python.

import { asCsv } from "./csv.js";
import { download } from "./dom.js";
import { roundedValue } from "./scales.js";

const NAME = "motes.csv";

/**
 * Returns what to tell the user.
 * @param {import("./csv.js").Column[]} columns
 */
export function saveTable(columns) {
  download(asCsv(columns), NAME);
  return `Saved as ${NAME}.`;
}

/** With no source at hand, it saves what the page holds, and names that. */
export function saveHeldRows({ host, panels, scene }) {
  // Each panel may colour the same rows by another column, so all of them fill in the table.
  const rows = [...new Set(panels.flatMap(({ cloud, selected }) => Array.from(selected, (point) => cloud.row(point))))];
  const places = new Map(rows.map((row, place) => [row, place])), cells = new Map();
  for (const panel of panels.filter(({ selected }) => selected.length)) {
    const points = [...panel.selected], held = host.columnsOf?.(scene.part, panel.number, points) ?? [...groupColumn(panel, points), ...placeColumns(panel.scene, points)];
    for (const { name, values, labels } of held) {
      if (!cells.has(name)) cells.set(name, { isSingle: values instanceof Float32Array, all: rows.map(() => null) });
      const { all } = cells.get(name);
      points.forEach((point, place) => (all[places.get(panel.cloud.row(point)) ?? 0] = labels ? labels[values[place]] : values[place]));
    }
  }
  let rowName = "row";
  while (cells.has(rowName)) rowName += "_number";
  const columns = [...cells].map(([name, { isSingle, all }]) => ({ name, values: isSingle ? Float32Array.from(all, (value) => value ?? NaN) : all }));
  saveTable([{ name: rowName, values: rows }, ...columns]);
  const reason = host.columnsOf ? "This file holds" : "With Python gone, this page holds";
  const held = ["row numbers", ...cells.keys()].join(", ");
  return `Saved as ${NAME}. ${reason} only these, to about seven digits: ${held}.`;
}

/** The points' coordinates along the axes of numbers. */
export function placeColumns({ scales, world: { middle, size }, centers }, points) {
  // Places were stored in single precision, and the digits past that would be noise.
  const place = (scale, axis, point) => roundedValue(scale, middle[axis] + size * centers[3 * point + axis], 1e-6 * size);
  return scales.flatMap((scale, axis) =>
    scale.kind === "numbers" ? { name: scale.column, values: Array.from(points, (point) => place(scale, axis, point)) } : [],
  );
}

function groupColumn({ figure, paint: { groups } }, points) {
  const holds = ({ kind, first, entries }) => kind === "groups" && groups?.[points[0]] >= first && groups[points[0]] < first + entries.length;
  const key = figure.panels[0].paint.keys.find(holds);
  return key ? [{ name: key.title || "group", values: points.map((point) => key.entries[groups[point] - key.first]?.label ?? null) }] : [];
}

// @ts-check
// The arguments of `scatter` that leave out what the viewer does: cuts, hidden groups, other steps.
// motes.viewer.arguments says why they come with scales.

import { asLimit } from "./scales.js";

/** The entries that are hidden, with their key, if one `where` can say that of every panel. */
export function hiddenGroups({ call, paint, groupings }, view) {
  const [key, ...others] = paint.keys.filter(({ kind }) => kind === "groups");
  const entries = key?.entries.filter((_, place) => view.hidden.includes(key.first + place)) ?? [];
  if (!call?.takesWhere || others.length || !entries[0]?.literals) return null;
  return groupings.every((groups) => groups.every((group) => group < key.entries.length)) ? { key, entries } : null;
}

/** Null if all the rows of the first step are shown. */
export function subsetOptions(scene, view) {
  const { call, time, scales, paint } = scene;
  const limits = view.limits.flatMap((limit, axis) => {
    const ends = limit?.map((end, side) => (end === null ? scales[axis].own[side] : asLimit(scales[axis], end)));
    return ends ? [[`${"xyz"[axis]}lim`, ends]] : [];
  });
  const hidden = hiddenGroups(scene, view);
  const tests = [
    hidden && groupTest(hidden.key, hidden.entries),
    call.takesWhere && time?.isColumn && view.step !== null && `\`${time.column}\` == ${time.literals[view.step]}`,
  ].filter(Boolean);
  const isOtherFrame = time && !time.isColumn && view.step !== scene.firstView.step;
  if (!limits.length && !tests.length && !isOtherFrame) return null;

  const gone = new Set(hidden?.entries.flatMap(({ categories }) => categories));
  const { palette, ...ramp } = paint.arguments;
  const kept = Object.entries(palette ?? {}).filter(([label]) => !gone.has(label));
  return {
    frame: isOtherFrame ? view.step : null,
    where: tests.length ? [call.where && `(${call.where})`, ...tests].filter(Boolean).join(" and ") : null,
    ...Object.fromEntries(limits),
    radius: call.radius && +call.radius.toPrecision(7),
    palette: kept.length ? Object.fromEntries(kept) : null,
    ...ramp,
  };
}

/** It lists the hidden labels, or the others if they are fewer. */
function groupTest(key, hidden) {
  const [gone, kept] = [hidden, key.entries.filter((entry) => !hidden.includes(entry))].map((some) => some.flatMap(({ literals }) => literals));
  return `\`${key.column}\` ${kept.length && kept.length < gone.length ? `in [${kept.join(", ")}]` : `not in [${gone.join(", ")}]`}`;
}

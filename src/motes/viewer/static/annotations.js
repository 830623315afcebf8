// @ts-check
// What is drawn behind and in front of a panel's picture: axes, a tripod, a scale bar and names.

import { layOutAxes } from "./axes.js";
import { axes as axesOf, distance, halfHeight, isParallel, project, ray } from "./camera.js";
import { svg } from "./dom.js";
import { asElement, drawMark, textWidth } from "./drawing.js";
import { fitMargins, keptInside, scaledMark, textScale } from "./margins.js";
import { layOutNames } from "./names.js";
import { sharesSeen } from "./occlusion.js";
import { toValue } from "./scales.js";
import { layOutNotes, layOutTags, layOutTripod } from "./tags.js";
import { clamp, dot, subtract } from "./vectors.js";

const BAR_SHARE = 0.3; // of the picture's width, at the most
const ASKED_SHARES = [0.002, 0.8]; // and what a bar of a given length may take of it
const DEPTH_CELL = 1 / 30; // of the picture's height
const BAR_MARGIN = 18, BAR_SIZE = 12; // CSS pixels
const MOST_MOVING_TAGS = 120;

/** The median depth of what is seen of a sample of the points, as in motes.plot.guides.sight. */
function seenDepth({ sample, side }, camera, page, room) {
  const forward = axesOf(camera)[2], letThrough = new Map();
  const seen = (isParallel(camera) ? [] : sample)
    .map((place) => ({ spot: page.project(place), depth: dot(subtract(place, camera.position), forward) }))
    .filter(({ spot }) => spot.every((at, axis) => at >= 0 && at <= room[axis]))
    .sort((a, b) => a.depth - b.depth);
  let total = 0;
  const totals = seen.map(({ spot, depth }) => {
    const cell = `${spot.map((at) => Math.floor(at / room[1] / DEPTH_CELL))}`, before = letThrough.get(cell) ?? 1;
    const share = (side / (2 * halfHeight(camera, room[0] / room[1]) * depth * DEPTH_CELL)) ** 2;
    letThrough.set(cell, before * Math.exp(-share));
    return (total -= before * Math.expm1(-share));
  });
  return seen[totals.findIndex((sum) => sum >= total / 2)]?.depth ?? distance(camera);
}

export class Annotations {
  behind = svg("svg", { class: "motes-annotations", "aria-hidden": "true" });
  inFront = svg("svg", { class: "motes-annotations" });
  /** @type {import("./drawing.js").Mark[]} */
  #marks = [];
  #inputs = [];
  #margins = [0, 0, 0, 0];
  #textScale = 1;
  #isResting = false;
  /** @type {Map<number, number>} How much showed of each tag's point at the last rest. */
  #seen = new Map();

  /** @param {import("./panel.js").Panel} panel */
  constructor(panel) {
    this.panel = panel;
  }

  /** Python has found where the clusters are best seen from here. */
  moveNames(names) {
    const { paint } = this.panel;
    // A cluster that is hidden or out of sight keeps the place that it had.
    paint.names = paint.names.map((old) => names.find(({ label }) => label === old.label) ?? old);
    this.update();
  }

  /** The margins that the axes need round the picture, in a cell of this width and height. */
  fitMargins(cell) {
    const { camera } = this.panel.scene.firstView;
    this.#textScale = textScale(cell);
    this.#inputs = [];
    return (this.#margins = fitMargins(cell, (size) => this.#axes(camera, size), this.#page(camera, cell).measure));
  }

  /** Only a view `atRest` has time to find what hides each name, and room for them all. */
  update(atRest = false) {
    const { scene, paint, view, size } = this.panel;
    const inputs = [view.camera, view.hidden, view.limits, view.step, view.size, paint.names, size];
    if (!size || !(scene.axes || scene.scaleBar || scene.tripod.length || paint.names.length || paint.tags.length || this.#marks.length)) return;
    const isSame = inputs.every((input, place) => input === this.#inputs[place]);
    if (isSame && (this.#isResting || !atRest || !paint.tags.length)) return;
    [this.#inputs, this.#isResting] = [inputs, atRest];
    const { clientWidth: width, clientHeight: height } = this.panel.stage;
    const page = this.#page(view.camera, [width, height]), [left, top, right, bottom] = this.#margins;
    const axes = keptInside(this.#axes(view.camera, [width, height]), [-left, -top, width + right, height + bottom], page.measure);
    const room = [width, height], tripod = layOutTripod(scene.tripod, view.camera, room, page.measure);
    const notes = layOutNotes(paint.tags.filter((tag) => tag.corner), this.#field(page, room), page.measure);
    this.#marks = [...axes, ...this.#names(page, room), ...this.#tags(page, room), ...notes, ...tripod, ...this.#scaleBar(page, room)];
    this.behind.replaceChildren(...this.#layer(true).map(asElement));
    this.inFront.replaceChildren(...this.#layer(false).map(asElement));
  }

  /** How far from the picture's middle the box goes, across and up. A flat one follows the view. */
  extent() {
    const { scene: { axes, flat }, world, projection } = this.panel;
    if (!axes || flat) return [0, 0];
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => world.place([0, 1, 2].map((axis) => axes.box[(corner >> axis) & 1][axis])));
    return projection.extent(corners, Array(8).fill(Number.MIN_VALUE));
  }

  /** Draw on a canvas, with `drawPicture` called between the two layers. */
  draw(pen, style, page, drawPicture) {
    for (const mark of this.#layer(true)) drawMark(pen, mark, style, page);
    drawPicture();
    for (const mark of this.#layer(false)) drawMark(pen, mark, style, page);
  }

  #layer(behind) {
    return this.#marks.filter((mark) => "behind" in mark === behind);
  }

  /** @param {number[]} size */
  #page(camera, size) {
    const [width, height] = size;
    const { fontFamily } = getComputedStyle(this.panel.stage);
    return {
      measure: (text, textSize) => textWidth(text, textSize, fontFamily),
      project: (place) => {
        const [x, y] = project(camera, place, 0, width / height)?.spot ?? [NaN, NaN];
        return [(width + x * height) / 2, ((1 - y) * height) / 2];
      },
    };
  }

  /** A flat figure's box is cut to the picture, so that its ticks stay in sight. */
  #axes(camera, size) {
    const { axes, flat } = this.panel.scene, [width, height] = size, aspect = width / height, by = this.#textScale;
    if (!axes) return [];
    const box = !flat ? axes.box : [-1, 1].map((way, side) => {
      const { origin, direction } = ray(camera, [way * aspect, way], aspect);
      const corner = (axis) => origin[axis] + (direction[axis] * (camera.look_at[2] - origin[2])) / direction[2];
      return axes.box[side].map((end, axis) => (axis < 2 ? (side ? Math.min : Math.max)(end, corner(axis)) : end));
    });
    if (box[0].some((low, axis) => low > box[1][axis])) return [];
    const page = this.#page(camera, [width / by, height / by]);
    return layOutAxes(box, axes.box, axes.guides, camera, page).map((mark) => scaledMark(mark, by));
  }

  /** The part of the picture inside a flat figure's axes, or else all of it: left, top, right and bottom. */
  #field(page, room) {
    const { axes, flat } = this.panel.scene;
    if (!(axes && flat)) return [0, 0, ...room];
    const [[left, bottom], [right, top]] = axes.box.map(page.project);
    return [left, top, right, bottom].map((at, side) => clamp(at, 0, room[side % 2]));
  }

  #names(page, room) {
    const { paint, scene, view, figure } = this.panel;
    const hidden = figure.panels[0].paint.keys.flatMap((key) => key.entries.filter((_, place) => view.hidden.includes(key.first + place)));
    const isCut = (place) => view.limits.some((limit, axis) => {
      const value = limit && toValue(scene.scales[axis], place[axis]);
      return limit && (value < (limit[0] ?? -Infinity) || value > (limit[1] ?? Infinity));
    });
    const shown = paint.names
      .filter(({ label, place }) => !hidden.some((entry) => entry.label === label) && !isCut(place))
      .map((name) => ({ ...name, spot: page.project(name.place) }))
      .filter(({ spot }) => spot.every((place, side) => place >= 0 && place <= room[side]));
    return layOutNames(shown, room, page.measure);
  }

  #tags(page, room) {
    const { paint, cloud, projection, world, view: { size } } = this.panel, half = room[1] / 2, shown = [];
    for (const [number, tag] of paint.tags.entries()) {
      if (!this.#isResting && shown.length === MOST_MOVING_TAGS) break;
      if (tag.corner || cloud.radii[tag.point] === 0 || !projection.project(world.place(tag.place), 0, (tag.radius * size) / world.size)) continue;
      const spot = [room[0] / 2 + projection.x * half, (1 - projection.y) * half];
      if (spot.every((at, side) => at >= 0 && at <= room[side])) shown.push({ number, label: tag.label, spot, radius: projection.radius * half });
    }
    if (this.#isResting && shown.length) {
      const shares = sharesSeen(shown.map(({ number }) => paint.tags[number]), this.panel);
      this.#seen = new Map(shown.map(({ number }, place) => [number, shares[place]]));
    }
    return layOutTags(shown.map((tag) => ({ ...tag, seen: this.#seen.get(tag.number) ?? 1 })), room, page.measure);
  }

  /** CSS pixels to a unit of the scene, at the depth of a sample of the points, or else of `look_at`. */
  magnification(points = { sample: [], side: 0 }) {
    const { view: { camera }, aspect, stage: { clientWidth: width, clientHeight: height } } = this.panel;
    return height / (2 * halfHeight(camera, aspect) * seenDepth(points, camera, this.#page(camera, [width, height]), [width, height]));
  }

  /** The length that was asked for while that fits, or else the longest round one. */
  #scaleBar(page, room) {
    const { scaleBar } = this.panel.scene, [width, height] = room;
    if (!scaleBar) return [];
    const pixelsPerUnit = scaleBar.factor * this.magnification(scaleBar);
    const most = (BAR_SHARE * width) / pixelsPerUnit, power = 10 ** Math.floor(Math.log10(most));
    const asked = (scaleBar.length * pixelsPerUnit) / width;
    const length = asked > ASKED_SHARES[0] && asked < ASKED_SHARES[1] ? scaleBar.length : power * ([5, 2].find((step) => step * power <= most) ?? 1);
    const text = `${+length.toPrecision(6)} ${scaleBar.unit ?? ""}`.trim();
    const right = width - BAR_MARGIN, left = right - length * pixelsPerUnit, y = height - BAR_MARGIN;
    const reach = Math.max(right - left, page.measure(text, BAR_SIZE)) / 2 + 6, middle = (left + right) / 2;
    return [
      { rect: [middle - reach, y - 2 * BAR_SIZE + 2, middle + reach, y + 7] },
      { from: [left, y], to: [right, y], width: 3 },
      { text, at: [middle, y - BAR_SIZE], size: BAR_SIZE },
    ];
  }
}

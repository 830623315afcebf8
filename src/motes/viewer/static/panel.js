// @ts-check
// One of a figure's pictures, and what gestures on it do. All of them share the figure's view.

import { Annotations } from "./annotations.js";
import { centeredOn, orbit, pan, zoom } from "./camera.js";
import { Cloud } from "./cloud.js";
import { element } from "./dom.js";
import { listen } from "./gestures.js";
import { Lasso, enclosed } from "./lasso.js";
import { Marks } from "./marks.js";
import { orbitAbout, zoomOn } from "./navigation.js";
import { Picture } from "./picture.js";
import { probe, surfaceAt } from "./probe.js";
import { Projection } from "./projection.js";
import { RowSet } from "./selection.js";
import { watch } from "./watch.js";

const SAME_SPOT = 0.02; // half heights by which the pointer may stray between turns of the wheel

export class Panel {
  /** @type {number[] | null} The picture's width and height in device pixels, once it has been laid out. */
  size = null;
  /** "moving", "live", "tracing" or "resolved". */
  state = "moving";
  #lasso = new Lasso();
  #roomObserver;
  /** @type {{spot: number[], camera: object, target: any} | null} */
  #lastZoom = null;
  /** @type {{selection: RowSet | null, radii: Float32Array | null, points: ArrayLike<number>}} */
  #selected = { selection: null, radii: null, points: [] };
  /** @type {RowSet[]} The selection before each of the last two clicks, which may be a double one. */
  #beforeClicks = [];

  /** `scene` is the figure's, with this panel's own shapes in it. */
  constructor(figure, number, scene, help) {
    this.figure = figure;
    this.number = number;
    this.table = scene.sources[number].table;
    this.pointLayers = scene.sources[number].pointLayers;
    this.world = figure.world;
    this.lighting = figure.lighting;
    this.host = figure.host;
    this.scene = scene;
    this.cloud = new Cloud(scene);
    this.paint = scene.paint;
    this.send = (message) => figure.host.send({ ...message, panel: number });
    /** @type {any} */
    this.marks = new Marks(this, this.send);
    /** @type {any} */
    this.picture = new Picture(this, Object.create(figure.host, { send: { value: this.send } }), figure.notices, {
      rest: () => {
        this.annotations.update(true);
        figure.rest();
      },
      state: (state) => {
        this.state = state;
        figure.page.showState();
      },
      still: () => figure.page.showStill(),
    });
    this.annotations = new Annotations(this);

    const { canvas, traced } = this.picture;
    const { behind, inFront } = this.annotations;
    const properties = { tabIndex: 0, role: "application", "aria-label": `${scene.heading ?? "A scatter plot"}. ${help}` };
    const layers = [behind, canvas, traced.canvas, this.marks.veil, inFront, this.marks.element, this.#lasso.element, traced.hud];
    this.stage = element(scene.seeThrough ? "div.motes-stage.motes-see-through" : "div.motes-stage", properties, layers);
    const room = element("div.motes-room", {}, this.stage);
    this.element = element(scene.axes ? "div.motes-cell.motes-with-axes" : "div.motes-cell", {}, scene.heading && element("div.motes-caption", {}, scene.heading), room);
    this.#roomObserver = new ResizeObserver(() => {
      const [left, top, right, bottom] = this.annotations.fitMargins([room.clientWidth, room.clientHeight]);
      this.stage.style.inset = `${top}px ${right}px ${bottom}px ${left}px`;
    });
    if (scene.axes) this.#roomObserver.observe(room);
    this.actionFor = listen(this.stage, figure.host.embedded, this.#gestures());
    this.unwatch = watch(this.stage, scene.constants, {
      resized: (size) => {
        this.size = size;
        figure.change({});
      },
      seen: (visible) => this.picture.setVisible(visible),
    });
  }

  get view() {
    return this.figure.view;
  }

  get aspect() {
    return this.size ? this.size[0] / this.size[1] : 1;
  }

  get projection() {
    return new Projection(this.world, this.view.camera, this.aspect);
  }

  /** The points that it shows of the figure's selection. */
  get selected() {
    const { selection } = this.figure, { radii } = this.cloud, last = this.#selected;
    if (last.selection !== selection || last.radii !== radii) this.#selected = { selection, radii, points: selection.pointsIn(this) };
    return this.#selected.points;
  }

  /** Take on the shapes of another step. */
  replace(scene) {
    this.scene = scene;
    this.cloud = new Cloud(scene);
    this.paint = scene.paint;
  }

  repaint(paint) {
    if (paint.bodies.length || this.paint.bodies.length) this.replace({ ...this.scene, paint });
    this.paint = paint;
  }

  /** How far from the picture's middle what is drawn goes, across and up. */
  extent() {
    const { projection, cloud } = this;
    const parts = [projection.extent(cloud.centers, cloud.radii), this.annotations.extent()];
    parts.push(...cloud.bodies.flatMap((each, kind) => each.extents(projection, cloud.bodyRadii[kind])));
    return [0, 1].map((axis) => Math.max(...parts.map((part) => part[axis])));
  }

  close() {
    this.unwatch();
    this.#roomObserver.disconnect();
    this.picture.close();
  }

  #gestures() {
    const { figure } = this;
    return {
      slides: this.scene.flat,
      orbit: (turn, climb) => {
        const { pivot } = figure, { camera } = this.view, { vertical } = this.scene;
        figure.move(pivot ? orbitAbout(camera, pivot, vertical, turn, climb) : orbit(camera, vertical, turn, climb), pivot);
      },
      pan: (by) => figure.move(pan(this.view.camera, by, this.aspect)),
      zoom: (factor, spot) => this.#zoom(factor, spot),
      center: (spot) => {
        const { point } = probe(this, spot);
        figure.select(this.#beforeClicks.at(-2) ?? figure.selection);
        if (point !== null) figure.move(centeredOn(this.view.camera, this.world.toData(this.cloud.center(point))));
      },
      hold: (held) => figure.panels.forEach(({ picture }) => picture.hold(held)),
      point: (spot) => figure.point(this, spot),
      tap: (spot, adding) => this.#tap(spot, adding),
      outlines: () => figure.tool !== "turn",
      outline: (spot) => {
        this.marks.hover(null);
        this.#lasso.extend(figure.tool, spot, this.aspect);
      },
      enclose: (adding) => this.#enclose(this.#lasso.finish(), adding),
      abandon: () => this.#lasso.finish(),
      keys: {
        a: () => {
          const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => [x * this.aspect, y]);
          const alike = figure.panels.filter(({ table }) => table === this.table);
          figure.select(alike.map((panel) => panel.#rowsWithin(corners)).reduce((all, more) => all.plus(more)));
        },
      },
    };
  }

  /** A target is kept for as long as the wheel goes on turning in one spot. */
  #zoom(factor, at) {
    const { figure, aspect, view: { camera } } = this, last = this.#lastZoom;
    const goesOn = last && last.camera === camera && Math.hypot(at[0] - last.spot[0], at[1] - last.spot[1]) < SAME_SPOT;
    const target = goesOn ? last.target : factor > 1 && !this.scene.flat && surfaceAt(this, at);
    const moved = target ? zoomOn(camera, factor, target, aspect, this.world.size) : zoom(camera, factor, at, aspect, this.world.size);
    this.#lastZoom = target ? { spot: goesOn ? last.spot : at, camera: moved, target } : null;
    figure.move(moved, target ? target.place : figure.pivot);
  }

  #tap(spot, adding) {
    const { figure } = this, { point } = probe(this, spot);
    const picked = RowSet.of(this, point === null || point >= this.scene.selectable ? [] : [point]);
    this.#beforeClicks = [...this.#beforeClicks.slice(-1), figure.selection];
    if (!adding) figure.select(picked);
    else if (picked.rows.length) figure.select(figure.shownSelection.toggled(picked));
  }

  #enclose(corners, adding) {
    const { figure } = this, rows = this.#rowsWithin(corners);
    figure.select(adding ? figure.shownSelection.plus(rows) : rows);
  }

  #rowsWithin(corners) {
    return RowSet.of(this, enclosed(corners, this.projection, this.cloud, this.scene.selectable));
  }
}

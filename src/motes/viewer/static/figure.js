// An open figure: its view, and what each gesture, control and message does to it.

import { Aim } from "./aim.js";
import { centeredOn, orbit, pan, zoom } from "./camera.js";
import { Cloud } from "./cloud.js";
import { asCommand, asPython, leftOut } from "./code.js";
import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { listen } from "./gestures.js";
import { Legend } from "./legend.js";
import { Lighting } from "./lighting.js";
import { Marks } from "./marks.js";
import { Picture } from "./picture.js";
import { probe } from "./probe.js";
import { savePng } from "./snapshot.js";
import { watch } from "./watch.js";
import { World } from "./world.js";

// Pixels that the pointer may stray before the light goes after it: from a live picture, and from
// a traced one, which reading a neighbour's values should not throw away.
const TREMOR = 2, WANDER = 14;
const HELP = "Drag to turn, Shift-drag to move, scroll to zoom. Click a point to select it.";

export class Figure {
  /** The picture's width and height in device pixels, once it has been laid out. */
  size = null;
  #told; // the view that Python has
  #pointer = null;
  #litSpot = null;
  #probing = 0;

  constructor(root, scene, host, notices) {
    Object.assign(this, { root, scene, host, notices, view: scene.view, paint: scene.paint, selected: scene.selected });
    this.#told = JSON.stringify(scene.view);
    this.world = new World(scene.world);
    this.cloud = new Cloud(scene);
    this.lighting = new Lighting(scene);
    this.aim = new Aim(this);
    this.legend = new Legend((hidden) => this.change({ hidden }));
    this.controls = new Controls(scene, this);
    this.marks = new Marks(this, host.send);
    this.picture = new Picture(this, host, notices, {
      rest: () => this.#rest(),
      state: (state) => !this.isStill && (root.dataset.state = state),
      still: () => this.#showStill(),
    });
    this.#layOut();
    this.picture.open();
    this.change({});
  }

  get aspect() {
    return this.size ? this.size[0] / this.size[1] : 1;
  }

  receive(message) {
    const { type } = message;
    if (type === "pass" || type === "draft") this.picture.receive(message);
    if (type === "details") this.marks.describe(message);
    if (type === "error" || type === "gone") {
      this.picture.abandon();
      this.controls.color.disabled ||= type === "gone";
      this.#showView();
    }
    if (type === "paint") {
      this.paint = message;
      this.change({ color: message.color, hidden: [] });
    }
    if (type === "pose") {
      if (message.lighting) Object.assign(this.lighting, message.lighting);
      if (message.changes.light) this.aim.freeze(message.changes.light);
      this.change(message.changes);
    }
  }

  /** Every change to the view goes through here. */
  change(changes, gently = false) {
    this.cloud.style(this.paint, { ...this.view, ...changes });
    const light = this.aim.light(changes.camera ?? this.view.camera);
    this.view = { ...this.view, ...changes, light };
    this.lighting.aim(light, performance.now());
    if (!gently) this.marks.hover(null);
    this.#showView();
    this.picture.moved(gently);
  }

  recolor(color) {
    this.host.send({ type: "recolor", color });
  }

  setDark(dark) {
    this.change({ theme: dark === this.scene.themes.own.dark ? null : dark ? "dark" : "light" });
  }

  setLightMode(mode) {
    if (mode === "frozen") this.aim.freeze(this.view.light);
    else this.aim.mode = mode;
    this.aim.follow(null);
    this.#litSpot = null;
    this.#relight();
  }

  reset() {
    this.aim.reset();
    this.#select([]);
    if (this.view.color !== null) this.recolor(null);
    this.change({ ...this.scene.firstView, color: this.view.color });
  }

  async savePicture() {
    const { scene, root } = this;
    if (this.host.python && root.dataset.state !== "resolved") this.notices.flash("Saving once it is traced…");
    const picture = await this.picture.finished();
    const { page } = scene.themes[this.view.theme ?? "own"];
    const scale = picture.height / this.stage.clientHeight;
    savePng(picture, { title: scene.title, keys: this.paint.keys, hidden: this.view.hidden, page, scale, style: getComputedStyle(root) });
    this.notices.flash("Saved as motes.png.");
  }

  copyPython() {
    return this.#copy(asPython(this.scene, this.view), true);
  }

  copyCommand() {
    return this.#copy(asCommand(this.scene, this.view), false);
  }

  close() {
    cancelAnimationFrame(this.#probing);
    this.unwatch();
    this.picture.close();
  }

  #layOut() {
    const { scene, picture, host } = this;
    const properties = { tabIndex: 0, role: "application", "aria-label": `A 3D scatter plot. ${HELP}` };
    this.stage = element("div.motes-stage", properties, picture.canvas, picture.traced.canvas, this.marks.element, picture.traced.hud);
    const count = `${this.cloud.count.toLocaleString("en")} ${scene.isPlot ? "point" : "sphere"}${this.cloud.count === 1 ? "" : "s"}`;
    const header = element("div.motes-header", { title: HELP }, element("div.motes-title", {}, scene.title ?? count), scene.title && count);
    const help = element("div.motes-help", {}, element("span", {}, HELP));
    this.root.prepend(this.stage, element("div.motes-panel", {}, header, this.legend.element, help, this.controls.element));

    const move = (camera) => this.change({ camera });
    listen(this.stage, host.embedded, {
      orbit: (turn, climb) => move(orbit(this.view.camera, scene.vertical, turn, climb)),
      pan: (by) => move(pan(this.view.camera, by, this.aspect)),
      zoom: (factor, spot) => move(zoom(this.view.camera, factor, spot, this.aspect, this.world.size)),
      center: (spot) => {
        const { point } = probe(this, spot);
        if (point !== null) move(centeredOn(this.view.camera, this.world.toData(this.cloud.center(point))));
      },
      hold: (held) => picture.hold(held),
      point: (spot) => this.#point(spot),
      tap: (spot, adding) => this.#tap(spot, adding),
      keys: {
        f: () => this.setLightMode(this.aim.mode === "frozen" ? "pointer" : "frozen"),
        s: () => this.change({ shadows: !this.view.shadows }),
        p: () => this.savePicture(),
        r: () => this.reset(),
        escape: () => this.#select([]),
      },
    });
    this.unwatch = watch(this.stage, scene.constants, {
      resized: (size) => {
        this.size = size;
        this.change({});
      },
      seen: (visible) => picture.setVisible(visible),
    });
  }

  #showView() {
    const { page, dark } = this.scene.themes[this.view.theme ?? "own"];
    this.root.dataset.theme = dark ? "dark" : "light";
    this.root.style.setProperty("--page", page);
    this.legend.update(this.paint.keys, this.view.hidden);
    this.controls.update(this.view, this.aim.mode, this.selected.length > 0);
    this.marks.update();
  }

  #showStill() {
    this.isStill = true;
    this.root.dataset.state = "still";
    this.root.replaceChildren(this.host.still, this.notices.element);
  }

  /** A search of every point is made at most once a frame. */
  #point(spot) {
    this.#pointer = spot;
    this.#probing ||= requestAnimationFrame(() => {
      this.#probing = 0;
      this.#lookUnderPointer(this.#pointer);
    });
  }

  #lookUnderPointer(spot) {
    const found = spot && probe(this, spot);
    this.marks.hover(found?.point ?? null);
    if (this.aim.mode !== "pointer") return;
    const last = this.view.light && this.#litSpot;
    const strayed = spot && last ? Math.hypot(spot[0] - last[0], spot[1] - last[1]) : Infinity;
    if ((strayed * this.stage.clientHeight) / 2 < (this.picture.traced.state === "none" ? TREMOR : WANDER)) return;
    this.#litSpot = spot;
    this.aim.follow(found?.ray ?? null, found?.reach);
    this.#relight();
  }

  #relight() {
    const moved = JSON.stringify(this.aim.light(this.view.camera)) !== JSON.stringify(this.view.light);
    if (moved) this.change({}, true);
    else this.#showView();
  }

  #tap(spot, adding) {
    const { point } = probe(this, spot);
    const others = adding ? this.selected.filter((each) => each !== point) : [];
    const dropped = point === null || (adding && this.selected.includes(point));
    this.#select(dropped ? others : [...others, point]);
  }

  #select(points) {
    this.selected = points;
    this.host.send({ type: "select", points });
    if (!points.length && this.aim.mode === "selected") this.aim.freeze(this.view.light);
    this.#relight();
  }

  #rest() {
    this.aim.rest();
    const view = JSON.stringify(this.view);
    if (view !== this.#told) this.host.send({ type: "view", view: this.view });
    this.#told = view;
  }

  async #copy(code, python) {
    const missing = leftOut(this.scene, this.view, python);
    const note = missing.length ? ` It leaves out the ${missing.join(" and the ")}.` : "";
    try {
      await navigator.clipboard.writeText(code);
      this.notices.flash(`Copied.${note}`, code);
    } catch {
      this.notices.flash(`This page may not use the clipboard, so copy it from here.${note}`, code);
    }
  }
}

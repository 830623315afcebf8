// An open figure: its view, and what each gesture, control and message does to it.

import { Aim } from "./aim.js";
import { asCommand, asPython, leftOut } from "./code.js";
import { Controls } from "./controls.js";
import { asCsv } from "./csv.js";
import { download, element } from "./dom.js";
import { Legend } from "./legend.js";
import { Lighting } from "./lighting.js";
import { holding } from "./navigation.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { probe } from "./probe.js";
import { pointsOf, selectMessages } from "./selection.js";
import { listenForShortcuts } from "./shortcuts.js";
import { joined, savePng } from "./snapshot.js";
import { keepTiled } from "./tiling.js";
import { World } from "./world.js";

// Pixels that the pointer may stray before the light goes after it: from a live picture, and from
// a traced one, which reading a neighbour's values should not throw away.
const TREMOR = 2, WANDER = 14;
const HELP = "Drag to turn, Shift-drag to move, scroll to zoom. Click a point to select it.";
const FLAT_HELP = "Drag to move, scroll to zoom. Click a point to select it.";
const STATES = ["moving", "live", "tracing", "resolved"];

/** A message holds the first panel's shapes at its top, and the others' in `morePanels`. */
const scenesOf = (scene, shapes) => [shapes, ...shapes.morePanels].map((own) => ({ ...scene, ...own }));

export class Figure {
  /** What a drag does: "turn", "lasso" or "box". */
  tool = "turn";
  /** The place that was zoomed in on, which turning goes round. */
  pivot = null;
  panels = [];
  /** The identities of the selected points, which include those that this step lacks. */
  #followed = null;
  keys = {
    f: () => this.setLightMode(this.aim.mode === "frozen" ? "pointer" : "frozen"),
    s: () => this.change({ shadows: !this.view.shadows }),
    p: () => this.savePicture(),
    r: () => this.reset(),
    t: () => this.setTool("turn"),
    l: () => this.setTool("lasso"),
    b: () => this.setTool("box"),
    " ": () => this.player?.toggle(),
    ",": () => this.player?.nudge(-1),
    ".": () => this.player?.nudge(1),
    escape: () => this.clearSelection(),
  };
  #told; // the view that Python has
  #givenCamera; // the last that came from Python, and goes back as it came
  #pointer = null;
  #litSpot = null;
  #probing = 0;

  constructor(root, scene, host, notices) {
    Object.assign(this, { root, scene, host, notices, view: scene.view, selected: scene.selected });
    this.#told = JSON.stringify(scene.view);
    this.#givenCamera = scene.view.camera;
    this.world = new World(scene.world);
    this.lighting = new Lighting(scene);
    this.aim = new Aim(this);
    this.legend = new Legend((hidden) => this.change({ hidden }));
    this.controls = new Controls(scene, this);
    this.player = scene.time && new Player(scene.time, scene.view.step, (step) => this.#askForStep(step));
    this.#layOut();
    this.selectedPanel = this.panels[scene.selectedPanel];
    for (const { cloud, paint } of this.panels) cloud.style(paint, this.view);
    for (const { picture } of this.panels) picture.open();
    this.change({});
    addEventListener("pagehide", this.#tell);
    // In a notebook, the keys outside the viewer are not ours.
    this.stopShortcuts = listenForShortcuts(host.embedded ? root : document, this.keys);
  }

  /** The one that the selection is of. */
  get cloud() {
    return this.selectedPanel.cloud;
  }

  receive(message) {
    const { type } = message;
    const panel = this.panels[message.panel ?? 0];
    if (type === "pass" || type === "draft") panel.picture.receive(message);
    if (type === "pass" && message.pass === 1) panel.annotations.moveNames(message.names);
    if (type === "steps") this.player.setSteps([...Array(message.count).keys()]);
    if (type === "details") panel.marks.describe(message);
    if (type === "table") {
      download(asCsv(message.columns), "motes.csv");
      this.notices.flash("Saved as motes.csv.");
    }
    if (type === "error" && "step" in message) this.player.failed(message.step);
    else if (type === "error" || type === "gone") {
      for (const { picture } of this.panels) picture.abandon();
      this.controls.color.disabled ||= type === "gone";
      this.#showView();
    }
    if (type === "gone") this.player?.failed();
    if (type === "step") this.#showStep(message);
    if (type === "paint") {
      // Another step's points may have come since it was asked for.
      if (message.colors.length !== panel.cloud.centers.length) return this.recolor(message.color);
      if (message.segments) panel.replace({ ...panel.scene, paint: message });
      panel.paint = message;
      this.change({ color: message.color, hidden: [] });
    }
    if (type === "pose") {
      if (message.lighting) Object.assign(this.lighting, message.lighting);
      if (message.changes.light) this.aim.freeze(message.changes.light);
      if (message.changes.camera) [this.#givenCamera, this.pivot] = [message.changes.camera, null];
      this.change(message.changes);
    }
  }

  /** Every change to the view goes through here. */
  change(changes, gently = false) {
    for (const { cloud, paint } of this.panels) cloud.style(paint, { ...this.view, ...changes });
    const light = this.aim.light(changes.camera ?? this.view.camera);
    this.view = { ...this.view, ...changes, light };
    this.lighting.aim(light, performance.now());
    if (!gently) for (const { marks } of this.panels) marks.hover(null);
    this.#showView();
    for (const { picture } of this.panels) picture.moved(gently);
  }

  move(camera, pivot = null) {
    this.pivot = pivot;
    this.change({ camera });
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

  setTool(tool) {
    this.tool = tool;
    this.#showView();
  }

  reset() {
    const { firstView } = this.scene;
    this.aim.reset();
    this.clearSelection();
    if (this.view.color !== null) this.recolor(null);
    [this.#givenCamera, this.pivot] = [firstView.camera, null];
    this.change({ ...firstView, color: this.view.color, step: this.view.step });
    this.player?.goTo(firstView.step);
  }

  select(points, panel) {
    this.#followed = null;
    this.#setSelection(points, panel);
  }

  #setSelection(points, panel) {
    [this.selected, this.selectedPanel] = [points, panel];
    for (const message of selectMessages(points, panel.cloud.count)) panel.send(message);
    if (!points.length && this.aim.mode === "selected") this.aim.freeze(this.view.light);
    this.#relight();
  }

  clearSelection() {
    this.select([], this.selectedPanel);
  }

  saveRows() {
    const { host, selected, selectedPanel, cloud } = this;
    if (host.python) return host.send({ type: "table" });
    const rows = { name: "row", values: Array.from(selected, (point) => cloud.row(point)) };
    this.receive({ type: "table", columns: [rows, ...(host.columnsOf?.(selectedPanel.number, selected) ?? [])] });
  }

  async savePicture() {
    const { scene, root, panels } = this;
    this.#catchUp();
    if (this.host.python && root.dataset.state !== "resolved") this.notices.flash("Saving once it is traced…");
    const pictures = await Promise.all(panels.map(({ picture }) => picture.finished()));
    const { page } = scene.themes[this.view.theme ?? "own"];
    const style = getComputedStyle(root);
    const { canvas, scale } = joined(panels, pictures, page, style);
    savePng(canvas, { title: scene.title, keys: panels[0].paint.keys, hidden: this.view.hidden, page, scale, style });
    this.notices.flash("Saved as motes.png.");
  }

  copyPython() {
    return this.#copy(asPython, true);
  }

  copyCommand() {
    return this.#copy(asCommand, false);
  }

  close() {
    cancelAnimationFrame(this.#probing);
    removeEventListener("pagehide", this.#tell);
    this.player?.close();
    this.stopTiling();
    this.stopShortcuts();
    for (const panel of this.panels) panel.close();
  }

  /** A search of every point is made at most once a frame. A pointer that leaves waits for none. */
  point(panel, spot) {
    this.#pointer = [panel, spot];
    this.#probing ||= requestAnimationFrame(() => this.#catchUp());
    if (!spot) this.#catchUp();
  }

  rest() {
    this.aim.rest();
    this.#tell();
  }

  /** The figure is as far on as its slowest panel. */
  showState() {
    if (!this.isStill) this.root.dataset.state = STATES.find((state) => this.panels.some((panel) => panel.state === state));
  }

  showStill() {
    this.isStill = true;
    this.root.dataset.state = "still";
    this.root.replaceChildren(this.host.still, this.notices.element);
  }

  #layOut() {
    const { scene } = this;
    const advice = scene.flat ? FLAT_HELP : HELP;
    this.panels = scenesOf(scene, scene).map((own, number) => new Panel(this, number, own, advice));
    const count = `${scene.count.toLocaleString("en")} ${scene.isPlot ? "point" : "sphere"}${scene.count === 1 ? "" : "s"}`;
    const header = element("div.motes-header", { title: advice }, element("div.motes-title", {}, scene.title ?? count), scene.title && count);
    const help = element("div.motes-help", {}, element("span", {}, advice));
    const grid = element("div.motes-grid", {}, this.panels.map((panel) => panel.element));
    this.stopTiling = keepTiled(grid, scene.tiling);
    this.root.prepend(
      element("div.motes-pictures", {}, grid, this.player?.element),
      element("div.motes-panel", {}, header, this.legend.element, help, this.controls.element),
    );
  }

  #showView() {
    const { page, dark } = this.scene.themes[this.view.theme ?? "own"];
    this.root.dataset.theme = dark ? "dark" : "light";
    this.root.style.setProperty("--page", page);
    this.legend.update(this.panels[0].paint.keys, this.view.hidden);
    this.controls.update(this.view, this.aim.mode, this.tool, this.selected.length);
    for (const { marks, annotations } of this.panels) {
      marks.update();
      annotations.update();
    }
  }

  #askForStep(step) {
    if (!this.scene.time.isColumn) return this.host.send({ type: "step", step, color: this.view.color });
    this.change({ step });
    this.player.arrived(step);
  }

  /** The selection stays with its atoms. With no ids, it cannot where their number changes. */
  #showStep(shapes) {
    const before = this.cloud.count;
    this.#followed ??= Array.from(this.selected, (point) => this.cloud.identity(point));
    scenesOf(this.scene, shapes).forEach((own, number) => this.panels[number].replace(own));
    for (const { cloud, paint } of this.panels) cloud.style(paint, this.view);
    if (this.selected.length && !shapes.ids && !shapes.rows && this.cloud.count !== before) this.clearSelection();
    if (this.#followed?.length) this.#setSelection(pointsOf(this.#followed, this.selectedPanel), this.selectedPanel);
    this.change({ step: shapes.step, color: shapes.paint.color });
    this.player.arrived(shapes.step);
  }

  #catchUp() {
    if (!this.#probing) return;
    cancelAnimationFrame(this.#probing);
    this.#probing = 0;
    this.#lookUnderPointer(...this.#pointer);
  }

  #lookUnderPointer(panel, spot) {
    const found = spot && probe(panel, spot);
    for (const each of this.panels) each.marks.hover((each === panel ? found?.point : null) ?? null);
    if (this.aim.mode !== "pointer") return;
    const last = this.view.light && this.#litSpot;
    const strayed = spot && last ? Math.hypot(spot[0] - last[0], spot[1] - last[1]) : Infinity;
    if ((strayed * panel.stage.clientHeight) / 2 < (panel.picture.traced.state === "none" ? TREMOR : WANDER)) return;
    this.#litSpot = spot;
    this.aim.follow(found?.ray ?? null, found?.reach);
    this.#relight();
  }

  #relight() {
    const moved = JSON.stringify(this.aim.light(this.view.camera)) !== JSON.stringify(this.view.light);
    if (moved) this.change({}, true);
    else this.#showView();
  }

  /** The view, with a camera that shows all that is seen here in a picture of any shape. */
  #forAnyShape() {
    const extents = this.panels.map((panel) => panel.extent());
    const extent = [0, 1].map((axis) => Math.max(...extents.map((each) => each[axis])));
    return { ...this.view, camera: holding(this.view.camera, this.panels[0].aspect, extent) };
  }

  #tell = () => {
    if (!this.host.python) return;
    const view = this.view.camera === this.#givenCamera ? this.view : this.#forAnyShape();
    if (JSON.stringify(view) !== this.#told) this.host.send({ type: "view", view });
    this.#told = JSON.stringify(view);
  };

  async #copy(write, python) {
    this.#catchUp();
    this.#tell();
    const scene = { ...this.scene, paint: this.panels[0].paint, groupings: this.panels.map(({ paint }) => paint.groups) };
    const code = write(scene, this.#forAnyShape());
    const missing = leftOut(scene, this.view, python);
    const note = missing.length ? ` No argument can carry the ${missing.join(" or the ")}, so its picture will differ.` : "";
    try {
      await navigator.clipboard.writeText(code);
      this.notices.flash(`Copied.${note}`, code);
    } catch {
      this.notices.flash(`This page may not use the clipboard, so copy it from here.${note}`, code);
    }
  }
}

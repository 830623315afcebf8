// An open figure: its view, and what each gesture, control and message does to it.

import { Aim } from "./aim.js";
import { copy } from "./clipboard.js";
import { flightAsCode, pageAsCode, viewAsCode } from "./code.js";
import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { countPoints } from "./filters.js";
import { Flight } from "./flight.js";
import { Legend } from "./legend.js";
import { Lighting } from "./lighting.js";
import { holding } from "./navigation.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { probe } from "./probe.js";
import { RowSet } from "./selection.js";
import { Sharing } from "./sharing.js";
import { sampleStrokes } from "./strokes.js";
import { saveHeldRows, saveTable } from "./table.js";
import { World } from "./world.js";

// Pixels that the pointer may stray before the light goes after it: from a live picture, and from
// a traced one, which reading a neighbour's values should not throw away.
const TREMOR = 2, WANDER = 14;
const HELP = "Drag to turn, Shift-drag to move, scroll to zoom. Click a point to select it.";
const FLAT_HELP = "Drag to move, scroll to zoom. Click a point to select it.";

/** A message holds the first panel's shapes at its top, and the others' in `morePanels`. */
const scenesOf = (scene, shapes) => [shapes, ...shapes.morePanels].map((own) => ({ ...scene, ...own }));

export class Figure {
  /** What a drag does: "turn", "lasso" or "box". */
  tool = "turn";
  /** The place that was zoomed in on, which turning goes round. */
  pivot = null;
  panels = [];
  /** It keeps rows that only this step lacks, for the steps that have them. */
  selection = new RowSet();
  keys = {
    f: () => this.setLightMode(this.aim.mode === "frozen" ? "pointer" : "frozen"),
    s: () => this.change({ shadows: !this.view.shadows }),
    p: () => this.savePicture(),
    r: () => this.reset(),
    v: () => this.addToFlight(),
    t: () => this.setTool("turn"),
    l: () => this.setTool("lasso"),
    b: () => this.setTool("box"),
    " ": () => this.player?.toggle(),
    ",": () => this.player?.nudge(-1),
    ".": () => this.player?.nudge(1),
    escape: () => this.clearSelection(),
  };
  #sharing;
  #derived = new Map();
  #copying = []; // each request for code that Python has yet to answer
  #givenCamera; // the last that came from Python, and goes back as it came
  #pointer = null;
  #litSpot = null;
  #probing = 0;

  constructor(page, scene, host) {
    const { notices } = page;
    Object.assign(this, { page, scene, host, notices, view: scene.view });
    this.selection = new RowSet(scene.selected.table, Float64Array.from(scene.selected.rows));
    this.#givenCamera = scene.view.camera;
    this.world = new World(scene.world);
    this.lighting = new Lighting(scene);
    this.aim = new Aim(this);
    this.#sharing = new Sharing(host, scene.view, this.aim.mode);
    this.legend = new Legend((hidden) => this.change({ hidden }));
    this.flight = new Flight((python) => this.#copy(python, this.flight.cameras), notices);
    this.controls = new Controls(scene, this);
    this.player = scene.time && new Player(scene.time, scene.view.step, scene.timeStep, (step) => this.#askForStep(step));
    this.advice = scene.flat ? FLAT_HELP : HELP;
    this.panels = scenesOf(scene, scene).map((own, number) => new Panel(this, number, own, this.advice));
    this.count = element("span");
  }

  /** Start drawing, once the page has laid it out. */
  open() {
    for (const { cloud, paint } of this.panels) cloud.style(paint, this.view);
    for (const { picture } of this.panels) picture.open();
    this.change({});
    addEventListener("pagehide", this.#tell);
  }

  get theme() {
    return this.scene.themes[this.view.theme ?? "own"];
  }

  /** The keys as a picture has them, with no hidden group. */
  get shownKeys() {
    const { hidden, size } = this.view, [{ paint, annotations }] = this.panels;
    const entriesOf = (key) => (key.kind === "strokes" ? sampleStrokes(key, annotations.magnification(), size) : key.entries);
    return paint.keys.map((key) => ({ ...key, entries: entriesOf(key).filter((_, place) => key.kind !== "groups" || !hidden.includes(key.first + place)) }));
  }

  get shownSelection() {
    return this.#derive("shown", [this.selection], () => this.selection.shownIn(this.panels));
  }

  get lastSelected() {
    const last = new RowSet(this.selection.table, this.shownSelection.rows.slice(-1));
    return this.panels.flatMap((panel) => Array.from(last.pointsIn(panel), (point) => ({ cloud: panel.cloud, point })))[0];
  }

  receive(message) {
    const { type } = message;
    const panel = this.panels[message.panel ?? 0];
    if (type === "pass" || type === "draft") panel.picture.receive(message);
    if (type === "names" || (type === "pass" && message.pass === 1)) panel.annotations.moveNames(message.names);
    if (type === "steps") this.player.setSteps([...Array(message.count).keys()]);
    if (type === "code") this.#copying.shift()?.resolve(message);
    if (type === "gone") for (const { python, cameras, resolve } of this.#copying.splice(0)) resolve(this.#viewAsCode(python, cameras));
    if (type === "bounds") this.controls.cuts.span(message.bounds);
    if (type === "details") panel.marks.describe(message);
    if (type === "table") this.notices.flash(saveTable(message.columns));
    if (type === "selection") this.#showSelection(new RowSet(message.table, Float64Array.from(message.rows)));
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
      panel.repaint(message);
      this.change({ color: message.color, hidden: [] });
    }
    if (type === "pose") this.#follow(message);
  }

  /** Every change to the view goes through here. */
  change(changes, gently = false) {
    for (const { cloud, paint } of this.panels) cloud.style(paint, { ...this.view, ...changes });
    const isThinned = ["hidden", "limits"].some((name) => name in changes && changes[name] !== this.view[name]);
    if (isThinned && this.shownSelection !== this.selection) this.#share(this.shownSelection);
    const light = this.aim.light(changes.camera ?? this.view.camera);
    this.view = { ...this.view, ...changes, light };
    this.lighting.aim(light, performance.now());
    if (!gently) for (const { marks } of this.panels) marks.hover(null);
    this.#showView();
    for (const { picture } of this.panels) picture.moved(gently);
    if ("theme" in changes) this.page.shareTheme(changes.theme);
  }

  move(camera, pivot = null) {
    this.pivot = pivot;
    if (this.flight.cameras.length) this.notices.passing.hidden = true; // its code would hide the next view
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
    this.#tell();
  }

  setTool(tool) {
    this.tool = tool;
    if (tool !== "turn") this.aim.follow(null);
    this.#relight();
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

  select(selection) {
    if (selection === this.selection) return;
    this.#tell(); // Python counts only the rows that it knows to be shown
    this.#share(selection);
    this.#showSelection(selection);
  }

  clearSelection() {
    this.select(new RowSet());
  }

  saveRows() {
    if (!this.host.python) return this.notices.flash(saveHeldRows(this));
    this.#tell();
    this.host.send({ type: "table" });
  }

  savePicture() {
    this.#catchUp();
    return this.page.savePicture();
  }

  copyPython() {
    return this.#copy(true);
  }

  addToFlight() {
    if (this.page.figures.length === 1) this.flight.add(this.#forAnyShape().camera);
  }

  copyCommand() {
    return this.#copy(false);
  }

  close() {
    cancelAnimationFrame(this.#probing);
    removeEventListener("pagehide", this.#tell);
    this.player?.close();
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

  #showView() {
    if (this.scene.part === 0) {
      this.page.root.dataset.theme = this.theme.dark ? "dark" : "light";
      this.page.root.style.setProperty("--page", this.theme.page);
    }
    const { keys } = this.panels[0].paint;
    const counts = this.#derive("counts", [keys], () => countPoints(this.panels, this.view.hidden));
    const unit = !this.scene.isPlot ? "sphere" : this.panels[0].pointLayers.length ? "point" : "row";
    this.count.textContent = `${counts.total.toLocaleString("en")} ${unit}${counts.total === 1 ? "" : "s"}`;
    this.legend.update(keys, this.view.hidden, counts.groups);
    if (this.panels[0].size) this.legend.scaleStrokes(() => this.panels[0].annotations.magnification(), this.view.size);
    this.controls.update(this.view, this.aim.mode, this.tool, this.shownSelection.rows.length);
    for (const { marks, annotations } of this.panels) {
      annotations.update();
      marks.update();
    }
  }

  #askForStep(step) {
    if (!this.scene.time.isColumn) return this.host.send({ type: "step", step, color: this.view.color });
    this.change({ step });
    this.player.arrived(step);
  }

  #showStep(shapes) {
    this.#replaceShapes(shapes);
    this.change({ step: shapes.step, color: shapes.paint.color });
    this.player.arrived(shapes.step);
  }

  /** The selection stays with its atoms. With no ids, it cannot where their number changes. */
  #replaceShapes(shapes) {
    const [{ cloud: { count }, scene: { rows } }] = this.panels;
    scenesOf(this.scene, shapes).forEach((own, number) => this.panels[number].replace(own));
    this.player.timeStep = shapes.timeStep;
    this.controls.cuts.span(shapes.bounds);
    const isOther = !shapes.ids && !shapes.rows && !rows && this.panels[0].cloud.count !== count;
    if (isOther && this.selection.rows.length) this.#share(new RowSet());
  }

  /** Code or another viewer has changed the figure. */
  #follow({ changes, lightMode, lighting, themes, shapes, paint }) {
    if (themes) Object.assign(this.scene.themes, themes);
    this.#sharing.heard(changes, lightMode);
    if (lighting) Object.assign(this.lighting, lighting);
    if (lightMode) this.aim.adopt(lightMode, changes.light);
    if (changes.camera) [this.#givenCamera, this.pivot] = [changes.camera, null];
    if (shapes) this.#replaceShapes(shapes);
    if (paint) this.panels[0].repaint(paint);
    if ("step" in changes) this.player?.standAt(changes.step);
    this.change(changes, Object.keys(changes).join() === "light");
  }

  #share(selection) {
    this.selection = selection;
    if (this.host.python) for (const message of selection.messages()) this.host.send(message);
    this.#keepLight();
  }

  #showSelection(selection) {
    this.selection = selection;
    this.#keepLight();
    this.#relight();
  }

  #keepLight() {
    if (!this.selection.rows.length && this.aim.mode === "selected") this.aim.freeze(this.view.light);
  }

  /** What `work` makes of the points that are shown, and of its other `inputs`, is kept until they change. */
  #derive(name, inputs, work) {
    const all = [...inputs, ...this.panels.map(({ cloud }) => cloud.radii)], last = this.#derived.get(name);
    if (!last || all.some((input, place) => input !== last.all[place])) this.#derived.set(name, { all, value: work() });
    return this.#derived.get(name).value;
  }

  actionFor(event) {
    const panel = this.panels.find(({ stage }) => stage === event.target) ?? this.#pointer?.[0] ?? this.panels[0];
    return this.keys[event.key.toLowerCase()] ?? panel.actionFor(event);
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
    // A lamp leaves all else in the dark, and with it most of what a lasso goes round.
    if (this.aim.mode !== "pointer" || this.tool !== "turn") return;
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
    if (this.host.python) this.#sharing.tell(this.view.camera === this.#givenCamera ? this.view : this.#forAnyShape(), this.aim.mode);
  };

  #viewAsCode(python, cameras) {
    if (cameras.length) return flightAsCode(this.scene, cameras, python);
    const parts = this.page.figures.map((each) => viewAsCode(each.scene, each.panels[0].paint.keys, each.#forAnyShape(), python));
    return parts.length > 1 ? pageAsCode(parts, python) : parts[0];
  }

  #copy(python, cameras = []) {
    this.#catchUp();
    if (!this.host.python) return copy(Promise.resolve(this.#viewAsCode(python, cameras)), this.notices);
    for (const figure of this.page.figures) figure.#tell();
    this.notices.flash("Asking Python for the code…");
    this.host.send({ type: "code", python, cameras });
    return copy(new Promise((resolve) => this.#copying.push({ python, cameras, resolve })), this.notices);
  }
}

// @ts-check
// All that a viewer shows: the panels of each figure in one grid, their keys, and the controls of
// the figure that was last pressed. Only `grid(share_view=False)` has more than one figure.

import { element } from "./dom.js";
import { Figure } from "./figure.js";
import { keepRoom } from "./room.js";
import { listenForShortcuts } from "./shortcuts.js";
import { joined, savePng } from "./snapshot.js";
import { keepTiled } from "./tiling.js";

const STATES = ["moving", "live", "tracing", "resolved"];

export class Page {
  /** @type {any[]} */
  figures = [];
  #chosen;
  #isStill = false;
  #header = element("div");
  #controls = element("div");
  #help = element("span");
  #grid = element("div.motes-grid");
  #stops = [];

  /** @param {import("./notices.js").Notices} notices */
  constructor(root, scenes, host, notices) {
    this.root = root;
    this.host = host;
    this.notices = notices;
    this.names = scenes.length > 1 ? scenes[0].page.parts : [];
    this.figures = scenes.map((scene, part) => new Figure(this, scene, Object.create(host, { send: { value: (message) => host.send({ ...message, part }) } })));
    this.#layOut(scenes[0].page);
    this.#choose(this.figures[0]);
    for (const figure of this.figures) figure.open();
    // In a notebook, the keys outside the viewer are not ours.
    this.#stops.push(listenForShortcuts(host.embedded ? root : document, (event) => this.#chosen.actionFor(event)));
  }

  get panels() {
    return this.figures.flatMap(({ panels }) => panels);
  }

  receive(message) {
    for (const figure of "part" in message ? [this.figures[message.part]] : this.figures) figure.receive(message);
  }

  /** The page has one colour, so a figure's theme is that of all. */
  shareTheme(theme) {
    for (const figure of this.figures) if (figure.view.theme !== theme) figure.change({ theme });
  }

  /** The page is as far on as its slowest panel. */
  showState() {
    if (!this.#isStill) this.root.dataset.state = STATES.find((state) => this.panels.some((panel) => panel.state === state));
  }

  showStill() {
    this.#isStill = true;
    this.root.dataset.state = "still";
    this.root.replaceChildren(this.host.still, this.notices.element);
  }

  /** Steps that are playing never rest, so the one that is shown is saved as it is drawn live. */
  async savePicture() {
    const { root, figures, panels } = this, [{ scene, theme: { page } }] = figures;
    const isPlaying = figures.some(({ player }) => player?.isPlaying);
    if (this.host.python && !isPlaying && root.dataset.state !== "resolved") this.notices.flash("Saving once it is traced…");
    const pictures = isPlaying ? panels.map(({ picture }) => picture.now()) : await Promise.all(panels.map(({ picture }) => picture.finished()));
    const style = getComputedStyle(root);
    const { canvas, scale } = joined(this.#grid, panels, pictures, page, style);
    const step = figures.map(({ player }) => player?.caption).filter(Boolean).join(", ");
    const name = `${["motes", ...(step.toLowerCase().match(/[\p{L}\p{N}]+(?:\.\d+)?/gu) ?? [])].join("-").slice(0, 80)}.png`;
    const title = [scene.title, step].filter(Boolean).join(" · ");
    const keys = figures.flatMap((figure, part) => figure.shownKeys.map((key) => ({ ...key, title: [this.names[part], key.title].filter(Boolean).join(": ") })));
    savePng(canvas, name, { title, keys, page, scale, style });
    this.notices.flash(`Saved ${step ? `${step} ` : ""}as ${name}.`);
  }

  close() {
    for (const stop of this.#stops) stop();
    for (const figure of this.figures) figure.close();
  }

  #layOut(tiling) {
    const { figures, names } = this, { letters, rowTitles, columns } = tiling;
    this.panels.forEach(({ element: cell }, number) => {
      if (rowTitles.length && number % columns === 0) this.#grid.append(element("div.motes-row-title", {}, rowTitles[number / columns]));
      if (letters[number]) cell.append(element("div.motes-letter", {}, letters[number]));
      this.#grid.append(cell);
    });
    const nameOf = (part) => names[part] && element("div.motes-part", { title: names[part] }, names[part]);
    const list = element("div.motes-key-list", {}, figures.map(({ legend }, part) => element("div.motes-part-keys", {}, nameOf(part), legend.element)));
    figures.forEach((figure, part) => {
      const choose = () => this.#choose(figure);
      for (const own of [...figure.panels, figure.legend, figure.player]) own?.element.addEventListener("focusin", choose);
      for (const { stage } of figure.panels) stage.addEventListener("wheel", (event) => event.defaultPrevented && choose(), { passive: true });
      if (names.length) figure.player?.element.prepend(nameOf(part));
    });
    const keys = element("div.motes-keys", {}, list), [header, controls] = [this.#header, this.#controls];
    const panel = element("div.motes-panel", {}, header, keys, element("div.motes-help", {}, this.#help), controls);
    this.root.prepend(element("div.motes-pictures", {}, this.#grid, figures.map(({ player }) => player?.element)), panel);
    this.#stops.push(keepTiled(this.#grid, letters.length, tiling), keepRoom(this.root, { panel, header, keys, list, controls }));
  }

  #choose(figure) {
    if (figure === this.#chosen) return;
    this.#chosen = figure;
    const { count, advice, scene, controls, legend } = figure, title = this.names[scene.part] ?? scene.title;
    this.#header.replaceChildren(element("div.motes-header", { title: advice }, element("div.motes-title", {}, title ?? count), title && count));
    this.#help.textContent = advice;
    this.#controls.replaceChildren(controls.element);
    if (this.figures.length === 1) return;
    for (const panel of this.panels) panel.element.classList.toggle("motes-chosen", panel.figure === figure);
    const keys = legend.element.closest(".motes-keys");
    if (!keys.matches(":focus-within")) keys.scrollBy({ top: legend.element.parentElement.getBoundingClientRect().top - keys.getBoundingClientRect().top });
  }
}

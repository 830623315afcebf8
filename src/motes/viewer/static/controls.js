// The few plain controls under the legend.

import { Cuts } from "./cuts.js";
import { element, icon } from "./dom.js";
import { SelectionBar } from "./selection.js";

const LIGHT_MODES = {
  pointer: ["Pointer", "The light follows the pointer"],
  frozen: ["Frozen", "Keep the light where the pointer last rested (F)"],
  selected: ["Selected", "Put the light on the selected point"],
  studio: ["Studio", "The figure's own light"],
};
const TOOLS = {
  turn: ["Turn", "A drag moves the view (T)"],
  lasso: ["Lasso", "A drag selects what it goes round (L)"],
  box: ["Box", "A drag selects a rectangle (B)"],
};
const BUTTONS = {
  reset: ["Reset", "Back to the first view (R)", "M2.8 6.2A5.4 5.4 0 1 1 2.7 9.4M2.4 2.6v3.8h3.8"],
  savePicture: ["PNG", "Save a PNG (P)", "M8 2v8M4.8 7 8 10.2 11.2 7M2.5 11.5v2h11v-2"],
  addToFlight: ["Flight", "Add this view to a flight, and copy its code (V)", "M3.5 12.5C4 7 12 9.5 12.5 3.5M2 13.2a1.4 1.4 0 1 0 2.8 0 1.4 1.4 0 1 0-2.8 0M10 5l2.5-2.5L14.5 5.3"],
  copyPython: ["Python", "Copy the Python that draws this", "M5 4.5 1.8 8 5 11.5M11 4.5 14.2 8 11 11.5M9.1 3 6.9 13"],
  copyCommand: ["CLI", "Copy the command that draws this", "M2.5 4.5 6.3 8l-3.8 3.5M8.5 12h5"],
};

export class Controls {
  /** `to` has a method for each control. */
  constructor(scene, to) {
    const toggle = (set) => element("input", { type: "checkbox", role: "switch", onchange: (e) => set(e.target.checked) });
    const finishes = Object.keys(scene.finishes).filter((name) => name !== scene.ownFinish);
    const [min, max] = scene.sizeRange.map(Math.log2);
    const oninput = ({ target }) => to.change({ size: +(2 ** target.value).toPrecision(3) });

    this.scene = scene;
    this.modes = Object.entries(LIGHT_MODES).map(([value, [name, title]]) =>
      element("button", { value, title, onclick: () => to.setLightMode(value) }, name),
    );
    this.tools = Object.entries(TOOLS).map(([value, [name, title]]) =>
      element("button", { value, title, onclick: () => to.setTool(value) }, scene.flat && value === "turn" ? "Move" : name),
    );
    this.selection = new SelectionBar(to);
    this.cuts = new Cuts(scene.scales, scene.bounds, (limits) => to.change({ limits }));
    this.color = menu("Colour by", scene.ownColor, scene.colors, (color) => to.recolor(color));
    this.finish = menu("Finish", scene.ownFinish ?? "as given", finishes, (finish) => to.change({ finish }));
    this.size = element("input", { type: "range", min, max, step: 0.1, oninput });
    this.shadows = toggle((shadows) => to.change({ shadows }));
    this.dark = toggle((dark) => to.setDark(dark));
    const offered = Object.entries(BUTTONS).filter(([action]) => action !== "addToFlight" || scene.page.parts.length === 1);
    const buttons = offered.map(([action, [name, title, path]]) =>
      element("button", { title, onclick: () => to[action]() }, icon(path), name),
    );
    this.element = element(
      "div.motes-controls",
      {},
      this.selection.element,
      element("div.motes-modes.motes-tools", { role: "group", "aria-label": "Drag" }, this.tools),
      element("div.motes-heading", {}, "Light"),
      element("div.motes-modes", { role: "group", "aria-label": "Light" }, this.modes),
      element("div.motes-switches", {}, row("Shadows", this.shadows), row("Dark", this.dark)),
      scene.colors.length > 0 && row("Colour by", this.color),
      row("Finish", this.finish),
      row("Point size", this.size),
      this.cuts.element,
      to.flight.element,
      element("div.motes-buttons", {}, buttons),
    );
  }

  update(view, lightMode, tool, selectedCount) {
    for (const button of this.tools) button.setAttribute("aria-pressed", button.value === tool);
    this.selection.update(selectedCount);
    this.cuts.update(view.limits);
    for (const button of this.modes) {
      button.setAttribute("aria-pressed", button.value === lightMode);
      button.disabled = button.value === "selected" && !selectedCount;
    }
    this.color.choose(view.color);
    this.finish.choose(view.finish);
    this.size.value = Math.log2(view.size);
    this.shadows.checked = view.shadows;
    this.dark.checked = this.scene.themes[view.theme ?? "own"].dark;
  }
}

function row(name, control) {
  return element("label.motes-row", {}, element("span", {}, name), control);
}

/** The first entry is the figure's own choice, which is null to `set` and to `choose`. */
function menu(name, own, others, set) {
  const values = [null, ...others];
  const onchange = ({ target }) => set(values[target.selectedIndex]);
  const choose = (value) => (select.selectedIndex = Math.max(values.indexOf(value), 0));
  const options = [own, ...others].map((text) => element("option", {}, text));
  const select = element("select", { "aria-label": name, onchange, choose }, options);
  return select;
}

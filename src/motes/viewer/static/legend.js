// The keys that motes.viewer.keys describes. An entry of a legend hides or isolates its group.

import { element, svg } from "./dom.js";
import { sampleStrokes } from "./strokes.js";

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" }; // which Unicode does not take apart
const LEAST_SEARCHED = 13; // entries
const LEAST_IN_COLUMNS = 7;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[øłđßæœı]/g, (letter) => PLAIN_LETTERS[letter]);
const swatch = ({ color, radius }) =>
  element("i.motes-swatch", { style: { backgroundColor: color, scale: radius ? radius / 5 : "" } });
const label = (entry) => element("span.motes-label", { title: entry.label }, entry.label);
const plainEntry = (entry) => element("div.motes-entry", {}, element("div", {}, swatch(entry), label(entry)));

export class Legend {
  #keys = null;
  #hidden = [];
  #counts = null;
  #toggles = [];
  #strokeLists = new Map();
  #groupsOfKey = [];

  constructor(onHide) {
    this.onHide = onHide;
    this.element = element("div");
  }

  update(keys, hidden, counts) {
    if (keys !== this.#keys) {
      [this.#keys, this.#toggles, this.#groupsOfKey] = [keys, [], []];
      this.#strokeLists.clear();
      this.element.replaceChildren(...keys.map((key) => this.#section(key)));
    }
    if (counts !== this.#counts) {
      this.#toggles.forEach((toggle, group) => (toggle.lastChild.textContent = counts.get(group)?.toLocaleString("en") ?? ""));
    }
    [this.#hidden, this.#counts] = [hidden, counts];
    this.#toggles.forEach((toggle, group) => toggle.setAttribute("aria-pressed", !hidden.includes(group)));
  }

  /** Sample arrows and lines follow the zoom. */
  scaleStrokes(magnification, size) {
    for (const [key, list] of this.#strokeLists) list.replaceChildren(...sampleStrokes(key, magnification(), size).map(strokeEntry));
  }

  #section(key) {
    const groups = key.kind === "groups" ? key.entries.map((_, place) => key.first + place) : [];
    for (const group of groups) this.#groupsOfKey[group] = groups;
    const entries = key.entries.map((entry, place) => (groups.length ? this.#groupEntry(entry, groups[place]) : plainEntry(entry)));
    const search = groups.length >= LEAST_SEARCHED && this.#search(key, groups, entries);
    const heading = key.title && element("div.motes-heading", { title: key.title }, key.title);
    const list = element("div.motes-entries", {}, entries);
    if (key.kind === "strokes") this.#strokeLists.set(key, list);
    if (entries.length >= LEAST_IN_COLUMNS) list.style.setProperty("--label", `${Math.max(...key.entries.map(({ label }) => label.length))}ch`);
    return element(key.kind === "ramp" ? "div.motes-key.motes-bar" : "div.motes-key", {}, heading, search, key.kind === "ramp" && ramp(key), list);
  }

  /** It lists the entries that hold what is typed. Enter, or its button, shows only their groups. */
  #search(key, groups, entries) {
    const isolate = () => this.#isolate(...groups.filter((_, place) => !entries[place].hidden));
    const oninput = ({ target }) => {
      const sought = folded(target.value.trim());
      key.entries.forEach(({ label }, place) => (entries[place].hidden = !folded(label).includes(sought)));
      const found = entries.filter((entry) => !entry.hidden).length;
      Object.assign(button, { hidden: found === entries.length, disabled: !found, textContent: found ? `only these ${found}` : "none" });
    };
    const button = element("button", { hidden: true, onclick: isolate });
    const onkeydown = (event) => {
      if (event.key === "Enter") button.click();
    };
    const placeholder = `Search ${groups.length} groups`;
    return element("div.motes-search", {}, element("input", { type: "search", placeholder, "aria-label": placeholder, oninput, onkeydown }), button);
  }

  #groupEntry(entry, group) {
    const count = element("span.motes-count");
    const onclick = (event) => (event.altKey ? this.#isolate(group) : this.#toggle(group));
    const toggle = element("button", { onclick }, swatch(entry), label(entry), count);
    const only = { onclick: () => this.#isolate(group), "aria-label": `Only ${entry.label}` };
    this.#toggles[group] = toggle;
    return element("div.motes-entry", {}, toggle, element("button.motes-only", only, "only"));
  }

  #groups(test) {
    return [...this.#toggles.keys()].filter(test);
  }

  #toggle(group) {
    this.onHide(this.#groups((each) => this.#hidden.includes(each) !== (each === group)));
  }

  /** Isolating a group that is alone brings the others back. */
  #isolate(...groups) {
    const ofKey = this.#groupsOfKey[groups[0]];
    const hiding = (test) => this.#groups((each) => (ofKey.includes(each) ? test(each) : this.#hidden.includes(each)));
    const others = hiding((each) => !groups.includes(each));
    this.onHide(String(others) === String(this.#hidden) ? hiding(() => false) : others);
  }
}

function strokeEntry(stroke) {
  const sample = svg("svg", { width: stroke.length, height: 16, viewBox: `0 -8 ${stroke.length} 16` }, svg("path", { d: stroke.path, fill: stroke.color }));
  return element("div.motes-entry", {}, element("div", {}, sample, label(stroke)));
}

function ramp({ stops, ticks }) {
  const bar = element("i", { style: { background: `linear-gradient(to top, ${stops})` } });
  const labels = ticks.map(([share, text]) => element("span", { style: { bottom: `${100 * share}%` } }, text));
  return element("div.motes-ramp", {}, bar, labels);
}

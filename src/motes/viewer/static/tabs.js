// @ts-check
// The tabs of a page whose figures each have a view of their own.

import { element } from "./dom.js";

/**
 * @param {{tabs: string[], tab: number}} scene
 * @param {(tab: number) => void} turnTo
 */
export function tabBar({ tabs, tab }, turnTo) {
  const button = (name, number) =>
    element("button", { title: name, "aria-pressed": number === tab, onclick: () => number !== tab && turnTo(number) }, name);
  return element("div.motes-modes.motes-tabs", { role: "group", "aria-label": "Figures" }, tabs.map(button));
}

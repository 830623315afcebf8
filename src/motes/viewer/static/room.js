// @ts-check
// Room for the keys beside the picture, and a sign on what still has to scroll.

import { element } from "./dom.js";

const SLACK = 2; // CSS pixels that may be cut without a word
const SELECTION_BAR = 32; // kept free, so that selecting does not resize a notebook's picture

/**
 * Tells the style sheet how high the keys and the whole panel would be if nothing were cut.
 * @param {HTMLElement} root
 * @param {{panel: HTMLElement, header: HTMLElement, keys: HTMLElement, list: HTMLElement, controls: HTMLElement}} parts `list` is in `keys`, which scrolls.
 * @returns {() => void} What stops it.
 */
export function keepRoom(root, { panel, header, keys, list, controls }) {
  const signs = [keys, panel].map(signBelow);
  let height = -1;
  const observer = new ResizeObserver(() => {
    for (const update of signs) update();
    if (list.offsetHeight === height) return;
    height = list.offsetHeight;
    // A size that an observer sets for what it observes is reported as a loop.
    requestAnimationFrame(() => {
      root.style.setProperty("--keys-height", `${height}px`);
      root.style.setProperty("--wanted-height", `${header.offsetHeight + height + controls.offsetHeight + SELECTION_BAR}px`);
    });
  });
  for (const part of [panel, keys, list, controls]) observer.observe(part);
  return () => observer.disconnect();
}

/** A button that shows while there is more below, and scrolls to it. Returns what updates it. */
function signBelow(scroller) {
  const onclick = () => scroller.scrollBy({ top: 0.7 * scroller.clientHeight });
  const sign = element("button.motes-more", { hidden: true, tabIndex: -1, onclick }, "more ▾");
  const update = () => (sign.hidden = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= SLACK);
  scroller.append(sign);
  scroller.addEventListener("scroll", update);
  return update;
}

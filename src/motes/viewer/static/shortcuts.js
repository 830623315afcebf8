// @ts-check
// Keys that work wherever the focus is, unless the control that has it needs them.

const TAKES_TEXT = "input[type=search], select";
const TAKES_SPACE = "button, input[type=checkbox]";

/**
 * @param {HTMLElement | Document} region
 * @param {Record<string, () => void>} actions By the key's name, in lower case.
 * @returns {() => void} What stops listening.
 */
export function listenForShortcuts(region, actions) {
  const onKey = (event) => {
    const key = event.key.toLowerCase();
    const isTaken = event.target.matches(TAKES_TEXT) || (key === " " && event.target.matches(TAKES_SPACE));
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !(key in actions)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[key]();
  };
  region.addEventListener("keydown", onKey);
  return () => region.removeEventListener("keydown", onKey);
}

// @ts-check
// Keys that work wherever the focus is, unless the control that has it needs them.

const TAKES_TEXT = "input[type=search]";
const TAKES_SPACE = "button, select, input[type=checkbox]";
const TAKES_ARROWS = "select, input[type=range]";

/**
 * Space presses a control only if Tab led to it. A click leaves the focus there by the way.
 * @param {HTMLElement | Document} region
 * @param {(event: KeyboardEvent) => (() => void) | undefined} actionFor
 * @returns {() => void} What stops listening.
 */
export function listenForShortcuts(region, actionFor) {
  let hasTabbed = false;
  const actionOf = (event) => {
    const { key, target } = event;
    const isTaken = target.matches(TAKES_TEXT)
      || (key === " " && hasTabbed && target.matches(TAKES_SPACE))
      || (key.startsWith("Arrow") && target.matches(TAKES_ARROWS));
    return isTaken || event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
  };
  const handlers = Object.entries({
    pointerdown: () => (hasTabbed = false),
    keydown(event) {
      const action = actionOf(event);
      if (!action) return;
      event.preventDefault(); // or a menu would jump to the entry that starts with that letter
      event.stopPropagation();
      action();
    },
    keyup(event) {
      hasTabbed ||= event.key === "Tab";
      if (event.key === " " && actionOf(event)) event.preventDefault(); // Firefox clicks now
    },
  });
  for (const [type, handler] of handlers) region.addEventListener(type, handler);
  return () => handlers.forEach(([type, handler]) => region.removeEventListener(type, handler));
}

// Turns mouse, touch and keys into what they mean. Places are spots, as in camera.js.

import { clamp } from "./vectors.js";

const TURN = 2; // radians for a drag of half the picture's height
const TAP = 5; // pixels that a click may slip
const KEY_STEP = 0.06;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1.2, "=": 1.2, "-": 1 / 1.2, _: 1 / 1.2 };

/** In a page that scrolls, the wheel is left alone until the viewer has been clicked. Returns what a key does. */
export function listen(element, pageScrolls, to) {
  const held = new Map();
  let slipped = 0;
  let outlining = false;

  function spotOf({ clientX, clientY }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [(2 * (clientX - left) - width) / height, (height - 2 * (clientY - top)) / height];
  }

  function grip() {
    const [a, b = a] = [...held.values()].map(spotOf);
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  function drag([x, y], sliding) {
    if (sliding || to.slides) to.pan([x, y]);
    else to.orbit(-TURN * x, -TURN * y);
  }

  function release(event) {
    if (!held.delete(event.pointerId) || held.size) return;
    to.hold(false);
    if (outlining && event.type === "pointerup" && slipped >= TAP) to.enclose(event.shiftKey);
    to.abandon();
    if (event.type === "pointerup" && slipped < TAP && event.button === 0) {
      to.point(spotOf(event));
      to.tap(spotOf(event), event.shiftKey);
    }
  }

  const handlers = {
    pointerdown(event) {
      element.focus({ preventScroll: true });
      element.setPointerCapture(event.pointerId);
      slipped = held.size ? Infinity : 0;
      outlining = !held.size && event.button === 0 && to.outlines();
      if (outlining) to.outline(spotOf(event));
      else to.abandon();
      held.set(event.pointerId, event);
    },
    pointermove(event) {
      const last = held.get(event.pointerId);
      if (!last) return to.point(spotOf(event));
      slipped = Math.max(slipped, Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY));
      if (slipped < TAP) return;
      const before = grip();
      held.set(event.pointerId, event);
      if (outlining) return to.outline(spotOf(event));
      const { middle, span } = grip();
      to.hold(true);
      const sliding = held.size > 1 || event.shiftKey || event.buttons > 1;
      drag([middle[0] - before.middle[0], middle[1] - before.middle[1]], sliding);
      if (span && before.span) to.zoom(span / before.span, middle);
    },
    pointerup: release,
    pointercancel: release,
    // A finger has to leave for the picture to be seen, so its light stays.
    pointerleave: (event) => event.pointerType !== "touch" && to.point(null),
    dblclick: (event) => to.center(spotOf(event)),
    contextmenu(event) {
      event.preventDefault();
      event.stopPropagation();
    },
    wheel(event) {
      if (pageScrolls && !event.ctrlKey && !element.matches(":focus")) return;
      event.preventDefault();
      // A trackpad's pinch comes as small turns of the wheel with Ctrl held.
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
      to.zoom(Math.exp(-0.0015 * clamp(pixels, -300, 300)), spotOf(event));
    },
  };
  for (const [type, handler] of Object.entries(handlers)) {
    element.addEventListener(type, handler, { passive: false });
  }
  return ({ key, shiftKey }) => {
    if (key in ARROWS) return () => drag(ARROWS[key].map((way) => way * KEY_STEP), shiftKey);
    return key in ZOOM_KEYS ? () => to.zoom(ZOOM_KEYS[key], [0, 0]) : to.keys[key.toLowerCase()];
  };
}

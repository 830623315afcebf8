// The front end of motes.viewer.widget.

import { element } from "./dom.js";
import { knock } from "./knock.js";
import { Viewer } from "./viewer.js";
import { unpack } from "./wire.js";

export function render({ model, el }) {
  let client = Math.random().toString(36).slice(2);
  let spare = null; // the channel that Python answers on, if not the widget's own
  const gone = () => viewer.receive({ type: "gone" });
  const send = (message) => {
    try {
      if (viewer.host.python) model.send({ client, message, spare: Boolean(spare) });
    } catch {
      queueMicrotask(gone);
    }
  };
  const viewer = new Viewer(el, { python: true, embedded: true, send });
  const receive = (content, buffers) => {
    if (content.client !== client) return;
    const message = unpack(buffers[0]);
    // Until now the still has stood in, as it must while the kernel runs the cells below.
    if (message.type === "scene") el.append(element("style", {}, `.${model.get("still_class")} { display: none !important }`));
    if (message.type === "scene") stopKnocking();
    viewer.receive(message);
  };
  const handlers = Object.entries({ "msg:custom": receive, comm_live_update: gone });
  for (const [event, handler] of handlers) model.on(event, handler);
  viewer.open();
  const stopKnocking = knock(model, () => send({ type: "knock" }), (channel) => {
    send(null);
    spare?.off("msg:custom", receive);
    [spare, client] = [channel, `${client}+`];
    spare.on("msg:custom", receive);
    viewer.open();
  });

  return () => {
    for (const [event, handler] of handlers) model.off(event, handler);
    stopKnocking();
    spare?.off("msg:custom", receive);
    viewer.close();
    send(null);
  };
}

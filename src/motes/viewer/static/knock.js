// @ts-check
// Finds out that a notebook's viewer will never get its answer, and another way to hear Python.
//
// anywidget drops every message to a widget that took two seconds to load, as one does on a busy
// page. Python's spare channel is a plain widget, which loads no code. The kernel answers in
// order, so once a knock is answered there, the answer to all that came before has been sent.

const INTERVAL = 2000; // milliseconds
const MOST_UNANSWERED = 3; // knocks, after which they slow down: a cell may run for hours

/**
 * Returns a function that stops it.
 * @param {() => void} send Asks Python to answer on the spare channel.
 * @param {(channel: any) => void} onLost
 */
export function knock(model, send, onLost) {
  let channel, timer = 0, unanswered = 0, stopped = false;
  const later = (action, delay) => {
    clearTimeout(timer);
    if (!stopped) timer = setTimeout(action, delay);
  };
  const ask = () => {
    send();
    later(ask, INTERVAL * (++unanswered > MOST_UNANSWERED ? 15 : 1));
  };
  const hear = ({ answered }) => {
    if (!answered || !unanswered) return;
    unanswered = 0;
    later(() => {
      onLost(channel);
      later(ask, INTERVAL);
    }, INTERVAL);
  };
  later(async () => {
    channel = await model.widget_manager?.get_model(model.get("spare_id"));
    if (stopped || !channel) return;
    channel.on("msg:custom", hear);
    ask();
  }, INTERVAL);
  return () => {
    stopped = true;
    clearTimeout(timer);
    channel?.off("msg:custom", hear);
  };
}

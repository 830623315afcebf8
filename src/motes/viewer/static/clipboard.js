// @ts-check
// Copying code that may still be on its way from Python.

/**
 * Safari lets a page write only during the click, so the clipboard is given the promise.
 * @param {Promise<{text: string, note: string}>} coming
 * @param {import("./notices.js").Notices} notices
 */
export async function copy(coming, notices) {
  const blob = coming.then(({ text }) => (text ? new Blob([text], { type: "text/plain" }) : Promise.reject(new Error("Nothing to copy"))));
  const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const [, { status }] = await Promise.allSettled([blob, write()]);
  const { text, note } = await coming;
  const outcome = status === "fulfilled" ? "Copied." : "This page may not use the clipboard, so copy it from here.";
  notices.flash(text ? `${outcome} ${note}`.trim() : note, text);
}

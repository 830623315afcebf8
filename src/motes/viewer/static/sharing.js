// @ts-check
// Keeps Python's figure in step with this viewer. Only what changed here is sent, so that a viewer
// never undoes what code or another viewer has done.

export class Sharing {
  /** @type {Record<string, string>} Each control as Python has it, in JSON. */
  #known = {};
  #lightMode;

  /** @param {{python: boolean, send(message: object): void}} host */
  constructor(host, view, lightMode) {
    this.host = host;
    this.heard(view, lightMode);
  }

  /** Python has these already. */
  heard(changes, lightMode) {
    for (const [name, value] of Object.entries(changes)) this.#known[name] = JSON.stringify(value);
    this.#lightMode = lightMode ?? this.#lightMode;
  }

  /** A light goes with its mode, and groups with the colours that number them. */
  tell(view, lightMode) {
    const names = new Set(Object.keys(view).filter((name) => JSON.stringify(view[name]) !== this.#known[name]));
    if (lightMode !== this.#lightMode) names.add("light");
    if (names.has("color")) names.add("hidden");
    if (!names.size) return;
    const changes = Object.fromEntries([...names].map((name) => [name, view[name]]));
    this.host.send({ type: "view", view: changes, lightMode: names.has("light") ? lightMode : null });
    this.heard(changes, lightMode);
  }
}

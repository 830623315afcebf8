// Where the light is wanted, in each light mode. Rays and lamps are in data units.

import { axes, distance, isParallel } from "./camera.js";
import { along, length, subtract, unit } from "./vectors.js";

const BESIDE_SELECTION = 0.4; // of the lamp's usual distance

export class Aim {
  #pointed = null; // the lamp at the pointer, while that is over the picture
  #kept = null; // the last that was rested on
  #reach = null;

  /** A scene comes with lights that someone placed, so it opens with those. */
  constructor(source) {
    this.source = source;
    this.reset();
    if (source.view.light) this.freeze(source.view.light);
  }

  reset() {
    this.mode = this.source.scene.isPlot ? "pointer" : "studio";
    this.#kept = null;
    this.follow(null);
  }

  /** The light to use, or null for the figure's own. */
  light(camera) {
    if (this.mode === "selected") return this.#onSelection(camera) ?? this.source.view.light;
    return { pointer: this.#pointed, frozen: this.#kept, studio: null }[this.mode];
  }

  /** Between clusters the lamp keeps its distance, so that crossing a gap does not put it out. */
  follow(ray, reach = null) {
    this.#reach = ray && (reach ?? this.#reach);
    this.#pointed = this.#reach && this.source.lighting.lampOn(ray, this.#reach);
  }

  /** Take on another viewer's light. */
  adopt(mode, light) {
    this.mode = mode;
    this.#pointed = mode === "pointer" ? light : null;
    this.#kept = light ?? this.#kept;
  }

  rest() {
    this.#kept = this.source.view.light ?? this.#kept;
  }

  /** Keep `light`, or else the last lamp, or else a new one in front of the cloud. */
  freeze(light) {
    const { view: { camera }, lighting } = this.source;
    const ahead = { origin: camera.position, direction: axes(camera)[2] };
    this.#kept = light ?? this.#kept ?? lighting.lampOn(ahead, distance(camera), 2);
    this.mode = "frozen";
  }

  /** Just off the sphere, towards the camera: inside, it would light nothing. */
  #onSelection(camera) {
    const { world, lighting, lastSelected } = this.source;
    if (!lastSelected) return null;
    const { cloud, point } = lastSelected;
    const center = world.toData(cloud.center(point));
    const towards = subtract(center, camera.position);
    const direction = isParallel(camera) ? axes(camera)[2] : unit(towards);
    const radius = cloud.radii[point] * world.size;
    const reach = Math.max(length(towards) - radius, radius);
    return lighting.lampOn({ origin: along(center, direction, -reach - radius), direction }, reach, BESIDE_SELECTION);
  }
}

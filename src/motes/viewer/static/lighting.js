// Which light is on: the figure's own, or a lamp that the pointer or the selection has placed.
// A light is the fields of motes.Light, in data units.

import { axes } from "./camera.js";
import { along, clamp, combine, dot, mix } from "./vectors.js";

const FADE = 260; // milliseconds from the figure's own light to a lamp
const GLIDE = 110; // and from one place to the next

/** A number or a vector on its way to a target. */
class Eased {
  constructor(value, duration) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) duration = 0;
    Object.assign(this, { from: value, to: value, start: -Infinity, duration });
  }

  aim(to, now) {
    if (String(to) !== String(this.to)) Object.assign(this, { from: this.at(now), to, start: now });
  }

  at(now) {
    if (!this.moving(now)) return this.to;
    return mix(this.from, this.to, 1 - (1 - (now - this.start) / this.duration) ** 2);
  }

  moving(now) {
    return now - this.start < this.duration;
  }
}

export class Lighting {
  #share = new Eased([0], FADE);
  #position = null;
  #lamp = null;

  constructor({ lighting, world, constants }) {
    Object.assign(this, lighting, { size: world.size, most: constants.MAX_LIGHTS });
  }

  /** A lamp in front of what lies `reach` along a ray. `nearness` below 1 brings it closer. */
  lampOn({ origin, direction }, reach, nearness = 1) {
    const { standoff, falloff, size, intensity } = this.lamp;
    // Seen from close by, the pool of light shrinks with the view.
    const scale = Math.min(this.size, reach / (2 * standoff));
    return {
      position: along(origin, direction, reach - nearness * standoff * scale),
      direction: null,
      color: [1, 1, 1],
      intensity,
      size: nearness * size * scale,
      falloff: falloff * scale,
    };
  }

  /** Head for `lamp`, or with null for the figure's own light. */
  aim(lamp, now) {
    if (lamp?.position && this.#position && this.#share.at(now)[0] > 0) this.#position.aim(lamp.position, now);
    else if (lamp) this.#position = lamp.position && new Eased(lamp.position, GLIDE);
    this.#lamp = lamp ?? this.#lamp;
    this.#share.aim([lamp ? 1 : 0], now);
  }

  /** The lights and the ambient level at a moment, and whether they are still changing. */
  at(camera, now) {
    const [share] = this.#share.at(now);
    const [own, ...others] = this.lights;
    const lights = [];
    let ambient = this.ambient.own;
    if (share > 0) {
      const lamp = this.#lamp;
      lights.push({ ...lamp, position: this.#position?.at(now), intensity: lamp.intensity * share });
      ambient += share * ((lamp.falloff ? this.ambient.dimmed : this.ambient.usual) - ambient);
    }
    if (own && share < 1) {
      const direction = this.key ? this.#keyDirection(camera) : own.direction;
      lights.push({ ...own, direction, intensity: own.intensity * (1 - share) });
    }
    const moving = this.#share.moving(now) || Boolean(this.#position?.moving(now));
    const pooled = (this.#lamp?.falloff ? share : 0) + (own?.falloff ? 1 - share : 0);
    return { lights: [...lights, ...others].slice(0, this.most), ambient, pooled, moving };
  }

  #keyDirection(camera) {
    const { up, ways } = this.key;
    const frame = axes(camera);
    const place = (0.5 - Math.asin(clamp(dot(frame[2], up), -1, 1)) / Math.PI) * (ways.length - 1);
    const below = Math.min(Math.floor(place), ways.length - 2);
    return combine(frame, mix(ways[below], ways[below + 1], place - below));
  }
}

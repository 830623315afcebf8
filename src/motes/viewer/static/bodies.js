// @ts-check
// What all shapes but spheres have in common, in the world. A file for each kind extends it, as
// motes.renderers.primitives does.

/**
 * @typedef {{values: Float32Array | Int16Array, size: number}} Attribute
 * @typedef {{origin: number[], direction: number[]}} Ray
 * @typedef {{center: number[], radius: number, reach: number, shape: number}} Pick A ball that stands for a shape where a ray meets it.
 */

export class Bodies {
  /**
   * @param {{program: string, attributes: (Attribute | null)[], radii: Float32Array, girths: Float32Array | null,
   *   colors: Uint8Array, opacity: Uint8Array | null, anchors: ArrayLike<number> | null, batches: object[],
   *   arrows?: {shafts: Uint32Array, heads: Uint32Array} | null}} given
   */
  constructor(given) {
    const { program, attributes, radii, girths, colors, opacity, anchors, batches } = (this.given = given);
    this.program = program;
    this.attributes = attributes;
    this.ownRadii = radii;
    this.girths = girths;
    this.colors = colors;
    this.opacity = opacity;
    this.anchors = anchors;
    this.batches = batches;
    this.count = radii.length;
  }

  /** The values of the shader's attribute number 3 + `place`. */
  valuesOf(place) {
    return this.attributes[place]?.values ?? new Float32Array();
  }

  /**
   * The shapes whose radii are to be multiplied by a size.
   * @returns {Bodies}
   */
  reshaped(_size) {
    return this;
  }

  opacityOf(shape) {
    return this.opacity ? this.opacity[shape] / 255 : 1;
  }

  /** The radius that a shape has in the density grid. */
  girthOf(shape, radii) {
    return radii[shape] * (this.girths?.[shape] ?? 1);
  }

  /**
   * Zero for a shape that is anchored to a hidden point. One that lacks an anchor keeps its size,
   * and one with only the first is an envelope, which holds only while its points `areWhole`.
   * @param {Float32Array} pointRadii
   */
  radiiBeside(pointRadii, size, areWhole) {
    const { anchors } = this, each = (anchors?.length ?? 0) / this.count;
    return this.ownRadii.map((radius, shape) => {
      if (!anchors) return radius * size;
      const first = anchors[each * shape], second = anchors[each * shape + 1], last = anchors[each * shape + each - 1];
      if (first < 0) return radius;
      if (second < 0) return areWhole && pointRadii[first] ? radius : 0;
      return pointRadii[first] && pointRadii[second] && pointRadii[last] ? radius * size : 0;
    });
  }

  /** The points that a shape is hidden with. */
  anchorsOf(shape) {
    const { anchors } = this, each = (anchors?.length ?? 0) / this.count;
    return Array.from({ length: each }, (_, place) => anchors?.[each * shape + place] ?? -1).filter((point) => point >= 0);
  }

  /**
   * Where light is baked: each shape's first probe and how many it has a side, and each probe's
   * place and the radius of the sphere that stands for its own shape.
   * @this {import("./kinds.js").Kind}
   */
  probes(radii, cell, constants) {
    const runs = new Int32Array(2 * this.count);
    let total = 0;
    for (let shape = 0; shape < this.count; shape++) {
      const side = this.probeSide(shape, radii, cell, constants);
      runs[2 * shape] = side && total;
      runs[2 * shape + 1] = side;
      total += this.probeCount(side);
    }
    const [places, ownRadii] = [new Float32Array(3 * total), new Float32Array(total)];
    for (let shape = 0; shape < this.count; shape++) {
      const first = runs[2 * shape], side = runs[2 * shape + 1];
      if (side === 0) continue;
      const own = this.ownCrossSection(shape, radii, cell, constants) * this.opacityOf(shape);
      ownRadii.fill(cell * Math.sqrt(own / Math.PI), first, first + this.probeCount(side));
      this.placeProbes(shape, side, places, 3 * first);
    }
    return { runs, places, ownRadii };
  }

  probeCount(side) {
    return side;
  }
}

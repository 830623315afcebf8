// @ts-check
// Shapes other than spheres on the graphics card, as in motes.renderers.gl.batches.

import { Points, spans, withOpacity } from "./points.js";

const PROBES_PER_ROW = 2048;
const FIRST_OWN = 3; // the location of a kind's own first attribute, after those of instance.glsl

export class Instances {
  /** @param {import("./kinds.js").Kind} bodies */
  constructor(device, bodies) {
    /** @type {WebGL2RenderingContext} */
    this.gl = device.gl;
    this.bodies = bodies;
    this.array = this.gl.createVertexArray();
    /** @type {Record<string, WebGLBuffer>} */
    this.buffers = {};
    this.textures = { u_probe_shadow: device.table(), u_probe_occlusion: device.table() };
    this.#upload("colors", withOpacity(bodies.colors, bodies.opacity));
    for (const [place, attribute] of bodies.attributes.entries()) if (attribute) this.#upload(place, attribute.values);
  }

  /** Probes are points that are marched and never drawn. They fill whole rows of a texture. */
  resize(radii, cell, constants) {
    const { runs, places, ownRadii } = this.bodies.probes(radii, cell, constants);
    this.#upload("radii", radii);
    this.#upload("runs", runs);
    const width = Math.min(ownRadii.length, PROBES_PER_ROW) || 1, height = Math.ceil(ownRadii.length / width) || 1;
    const [centers, padded] = [new Float32Array(3 * width * height), new Float32Array(width * height)];
    centers.set(places);
    padded.set(ownRadii);
    this.size = [width, height];
    this.probes?.release();
    this.probes = new Points(this.gl, { centers, count: padded.length });
    this.probes.resize(padded);
    this.#copy("shadows");
    this.#copy("occlusion");
  }

  /** As `Points.march`. */
  march(name, bytes) {
    this.probes?.march(name, bytes);
    this.#copy(name);
  }

  /** `setFirst` is told the number of each draw call's first shape. */
  draw(start, stop, setFirst) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    for (const [first, count] of spans(start, stop)) {
      gl.vertexAttribPointer(this.#attribute(0, "radii"), 1, gl.FLOAT, false, 0, 4 * first);
      gl.vertexAttribPointer(this.#attribute(1, "colors"), 4, gl.UNSIGNED_BYTE, true, 0, 4 * first);
      gl.vertexAttribIPointer(this.#attribute(2, "runs"), 2, gl.INT, 0, 8 * first);
      this.bodies.attributes.forEach((attribute, place) => {
        if (!attribute) return;
        const { values, size } = attribute, isShort = values instanceof Int16Array;
        const offset = size * values.BYTES_PER_ELEMENT * first;
        gl.vertexAttribPointer(this.#attribute(FIRST_OWN + place, place), size, isShort ? gl.SHORT : gl.FLOAT, isShort, 0, offset);
      });
      setFirst(first);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
  }

  release() {
    this.probes?.release();
    this.gl.deleteVertexArray(this.array);
    for (const buffer of Object.values(this.buffers)) this.gl.deleteBuffer(buffer);
    for (const texture of Object.values(this.textures)) this.gl.deleteTexture(texture);
  }

  /** From the buffer that feedback wrote to the texture that probed.glsl reads. */
  #copy(name) {
    const { gl, probes, size: [width, height] = [] } = this;
    const [texture, internal, format, type] = name === "shadows"
      ? [this.textures.u_probe_shadow, gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT]
      : [this.textures.u_probe_occlusion, gl.R32F, gl.RED, gl.FLOAT];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, probes?.buffers[name] ?? null);
    gl.texImage2D(gl.TEXTURE_2D, 0, internal, width, height, 0, format, type, 0);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  }

  #upload(name, data) {
    this.buffers[name] ??= this.gl.createBuffer();
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffers[name]);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, data, this.gl.STATIC_DRAW);
  }

  #attribute(location, name) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffers[name]);
    this.gl.enableVertexAttribArray(location);
    this.gl.vertexAttribDivisor(location, 1);
    return location;
  }
}

// @ts-check
// A cloud's segments on the graphics card, as in motes.renderers.gl.batches.

import { Points, spans, withOpacity } from "./points.js";

const PROBES_PER_ROW = 2048;

export class Capsules {
  /** @param {import("./segments.js").Segments} segments */
  constructor(device, segments) {
    /** @type {WebGL2RenderingContext} */
    this.gl = device.gl;
    this.segments = segments;
    this.array = this.gl.createVertexArray();
    const buffer = () => this.gl.createBuffer();
    this.buffers = { starts: buffer(), ends: buffer(), radii: buffer(), colors: buffer(), runs: buffer() };
    this.textures = { u_probe_shadow: device.table(), u_probe_occlusion: device.table() };
    this.#upload("starts", segments.starts);
    this.#upload("ends", segments.ends);
    this.#upload("colors", withOpacity(segments.colors, segments.opacity));
  }

  /** Probes are points that are marched and never drawn. They fill whole rows of a texture. */
  resize(radii, cell, constants) {
    const { runs, places, ownRadii } = this.segments.probes(radii, cell, constants);
    this.#upload("radii", radii);
    this.#upload("runs", runs);
    const width = Math.min(ownRadii.length, PROBES_PER_ROW), height = Math.ceil(ownRadii.length / width);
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

  /** `setFirst` is told the number of each draw call's first segment. */
  draw(start, stop, setFirst) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    for (const [first, count] of spans(start, stop)) {
      gl.vertexAttribPointer(this.#attribute(3, "starts"), 3, gl.FLOAT, false, 0, 12 * first);
      gl.vertexAttribPointer(this.#attribute(0, "radii"), 1, gl.FLOAT, false, 0, 4 * first);
      gl.vertexAttribPointer(this.#attribute(1, "colors"), 4, gl.UNSIGNED_BYTE, true, 0, 4 * first);
      gl.vertexAttribPointer(this.#attribute(4, "ends"), 3, gl.FLOAT, false, 0, 12 * first);
      gl.vertexAttribIPointer(this.#attribute(2, "runs"), 2, gl.INT, 0, 8 * first);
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

  /** From the buffer that feedback wrote to the texture that capsule.frag reads. */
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

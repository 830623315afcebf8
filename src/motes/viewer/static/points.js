// A cloud's buffers on the graphics card, and the two ways to draw them.

const BATCH = 2 ** 18; // points to a draw call; a driver gives up on a call that runs for seconds

export function* spans(start, stop) {
  for (let first = start; first < stop; first += BATCH) yield [first, Math.min(BATCH, stop - first)];
}

/** Four bytes each: Metal and Direct3D take no stride of three. */
export function withOpacity(rgb, opacity) {
  const rgba = new Uint8Array((4 * rgb.length) / 3).fill(255);
  for (let i = 0; i < rgb.length; i++) rgba[i + ((i / 3) | 0)] = rgb[i];
  opacity?.forEach((level, i) => (rgba[4 * i + 3] = level));
  return rgba;
}

export class Points {
  constructor(gl, cloud) {
    Object.assign(this, { gl, count: cloud.count, opacity: cloud.opacity });
    const names = ["centers", "radii", "ownRadii", "colors", "shadows", "occlusion"];
    this.buffers = Object.fromEntries(names.map((name) => [name, gl.createBuffer()]));
    // Two of them, since a buffer that feedback writes may not be an attribute at the time.
    this.arrays = { rays: gl.createVertexArray(), impostors: gl.createVertexArray() };
    this.upload("centers", cloud.centers);
    this.upload("shadows", 16 * cloud.count, gl.DYNAMIC_COPY);
    this.upload("occlusion", 4 * cloud.count, gl.DYNAMIC_COPY);
  }

  upload(name, data, usage = this.gl.STATIC_DRAW) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[name]);
    gl.bufferData(gl.ARRAY_BUFFER, data, usage);
  }

  paint(rgb) {
    this.upload("colors", withOpacity(rgb, this.opacity));
  }

  /** A faint sphere shades itself as a smaller, opaque one would. */
  resize(radii) {
    this.upload("radii", radii);
    if (this.opacity) this.upload("ownRadii", radii.map((radius, i) => radius * Math.sqrt(this.opacity[i] / 255)));
  }

  /** Run the vertex shader in use on each point, and keep its `bytes` of output in a buffer. */
  march(name, bytes) {
    const { gl } = this;
    gl.bindVertexArray(this.arrays.rays);
    this.#pointAtSpheres(0, this.opacity ? "ownRadii" : "radii");
    gl.enable(gl.RASTERIZER_DISCARD);
    for (const [first, count] of spans(0, this.count)) {
      gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, this.buffers[name], first * bytes, count * bytes);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, first, count);
      gl.endTransformFeedback();
      gl.flush();
    }
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    gl.disable(gl.RASTERIZER_DISCARD);
  }

  /** Draw some of the spheres. WebGL2 has no first instance, so the attributes move to it. */
  draw(start, stop, shadowed, setFirst) {
    const { gl } = this;
    gl.bindVertexArray(this.arrays.impostors);
    for (const [first, count] of spans(start, stop)) {
      setFirst(first);
      this.#pointAtSpheres(first, "radii");
      gl.vertexAttribPointer(this.#attribute(2, "colors"), 4, gl.UNSIGNED_BYTE, true, 0, 4 * first);
      gl.vertexAttribIPointer(this.#attribute(3, "shadows"), 4, gl.UNSIGNED_INT, 0, 16 * first);
      gl.vertexAttribPointer(this.#attribute(4, "occlusion"), 1, gl.FLOAT, false, 0, 4 * first);
      for (let location = 0; location < 5; location++) gl.vertexAttribDivisor(location, 1);
      if (!shadowed) {
        gl.disableVertexAttribArray(3);
        gl.disableVertexAttribArray(4);
        gl.vertexAttribI4ui(3, 0, 0, 0, 0);
      }
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
  }

  release() {
    for (const array of Object.values(this.arrays)) this.gl.deleteVertexArray(array);
    for (const buffer of Object.values(this.buffers)) this.gl.deleteBuffer(buffer);
  }

  #pointAtSpheres(first, radii) {
    const { gl } = this;
    gl.vertexAttribPointer(this.#attribute(0, "centers"), 3, gl.FLOAT, false, 0, 12 * first);
    gl.vertexAttribPointer(this.#attribute(1, radii), 1, gl.FLOAT, false, 0, 4 * first);
  }

  #attribute(location, name) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffers[name]);
    this.gl.enableVertexAttribArray(location);
    return location;
  }
}

// Sums samples of a stage in linear light, at the tracer's own sample positions.

import { Unavailable } from "./device.js";
import { Translucency } from "./translucency.js";
import { cameraUniforms } from "./uniforms.js";

export class Film {
  samples = 0;

  constructor(stage, width, height) {
    const { device, device: { gl } } = stage;
    Object.assign(this, { stage, width, height });
    const { opaque } = stage.cloud;
    if (!opaque && !device.drawsFloats) throw new Unavailable("This graphics driver cannot draw opacity");
    this.sums = device.target(!opaque && device.blendsFloats ? gl.RGBA32F : gl.RGBA16F, width, height, gl.NEAREST);
    this.sample = device.target(gl.RGBA16F, width, height);
    this.depth = device.table();
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, width, height);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.depth, 0);
    this.translucency = opaque ? null : new Translucency(stage, width, height, this.depth, this.sums);
  }

  expose() {
    const { stage, stage: { device, device: { gl }, scene } } = this;
    const shift = scene.constants.PIXEL_STEP.map((step) => ((0.5 + this.samples * step) % 1) - 0.5);
    const camera = this.#camera(shift, onLens(this.samples, scene.constants.GOLDEN_TURN));
    if (this.translucency) return this.translucency.expose(camera, this.samples++);
    this.sample.use();
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    stage.drawSurfaces(camera);
    gl.disable(gl.DEPTH_TEST);
    this.sums.use();
    if (this.samples++) gl.enable(gl.BLEND);
    const drawn = { u_surfaces: this.sample.texture, u_depth: this.depth, u_sample: this.samples };
    device.fill(stage.contact ? scene.shaders.contact : scene.shaders.add, { ...drawn, ...camera, ...stage.contact });
    gl.disable(gl.BLEND);
  }

  /** The picture so far. It is on the shared canvas, so copy it before anything else draws. */
  develop() {
    const { stage, stage: { device: { gl, canvas } }, width, height } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const surfaces = this.translucency?.resolve() ?? this.sums.texture;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    stage.compose(this.#camera(), surfaces, this.samples);
    return canvas;
  }

  release() {
    this.sums.release();
    this.sample.release();
    this.translucency?.release();
    this.stage.device.gl.deleteTexture(this.depth);
  }

  #camera(shift, lens) {
    return cameraUniforms(this.stage.world, this.stage.view.camera, this.width, this.height, shift, lens);
  }
}

/** Points that fill the unit disc evenly from its middle, however many are taken. */
function onLens(sample, goldenTurn) {
  const [radius, turn] = [Math.sqrt((sample * Math.SQRT2) % 1), 2 * Math.PI * goldenTurn * sample];
  return [radius * Math.cos(turn), radius * Math.sin(turn)];
}

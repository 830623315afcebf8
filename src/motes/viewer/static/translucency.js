// @ts-check
// The passes for shapes that rays may pass. translucent.glsl gives the method.

const GOLDEN_STEP = 0.6180339887498949; // fills 0..1 evenly, wherever the samples end

export class Translucency {
  /** `depth` is the film's buffer, and `sums` its target. */
  constructor(stage, width, height, depth, sums) {
    const { device } = stage;
    /** @type {WebGL2RenderingContext} */
    const gl = device.gl;
    this.stage = stage;
    this.gl = gl;
    this.sums = sums;
    const single = device.blendsFloats ? gl.R32F : gl.R16F;
    this.coverage = device.target(single, width, height, gl.NEAREST);
    this.opticalDepth = device.target(single, width, height, gl.NEAREST);
    this.stop = device.target(gl.RGBA32F, width, height, gl.NEAREST);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
    sums.use();
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, gl.TEXTURE_2D, this.opticalDepth.texture, 0);
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
  }

  /** Add one sample to the sums. Sample 0 starts them anew. */
  expose(camera, sample) {
    const { gl, stage } = this;
    for (const target of sample ? [this.opticalDepth, this.stop] : [this.sums, this.coverage, this.stop]) {
      target.use();
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    }
    const view = { ...camera, u_seed: 0, u_stratum: (sample * GOLDEN_STEP) % 1 };
    gl.enable(gl.DEPTH_TEST);
    // The sampler is idle in the first pass, but may not name the texture that is drawn on.
    stage.drawSurfaces({ ...view, u_accumulate: false, u_stop: this.coverage.texture }, "translucent ");
    gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    this.sums.use();
    stage.drawSurfaces({ ...view, u_accumulate: true, u_stop: this.stop.texture }, "translucent ");
    this.coverage.use();
    stage.device.fill(stage.scene.shaders.cover, { u_optical_depth: this.opticalDepth.texture });
    gl.disable(gl.BLEND);
  }

  /** The sums at their exact coverage, as a texture for compose.frag. */
  resolve() {
    const { device, scene } = this.stage;
    this.stop.use();
    device.fill(scene.shaders.rescale, { u_surfaces: this.sums.texture, u_coverage: this.coverage.texture });
    return this.stop.texture;
  }

  release() {
    for (const target of [this.coverage, this.opticalDepth, this.stop]) target.release();
  }
}

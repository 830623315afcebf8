// The page's one WebGL2 context. Browsers allow about sixteen and drop the oldest, so all viewers
// draw here in turn, and copy the picture to canvases of their own.

/** Why WebGL2 cannot do the job. */
export class Unavailable extends Error {}

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

let shared = null;

export function device() {
  if (!shared || shared.lost) shared = new Device();
  return shared;
}

class Device {
  #programs = new Map();

  constructor() {
    this.canvas = document.createElement("canvas");
    const gl = this.canvas.getContext("webgl2", { premultipliedAlpha: false, antialias: false, depth: false });
    if (!gl) throw new Unavailable("This browser has no WebGL2");
    // Samples are summed in linear light, and WebGL2 alone draws to no float target.
    if (!gl.getExtension("EXT_color_buffer_float") && !gl.getExtension("EXT_color_buffer_half_float")) {
      throw new Unavailable("This graphics driver cannot draw in floating point");
    }
    // Where a triangle's first vertex is the driver's own choice, ANGLE emulates the last slowly.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    const info = gl.getExtension("WEBGL_debug_renderer_info");
    this.gl = gl;
    this.drawsFloats = Boolean(gl.getExtension("EXT_color_buffer_float"));
    this.blendsFloats = this.drawsFloats && Boolean(gl.getExtension("EXT_float_blend"));
    this.isSoftware = SOFTWARE.test(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
    this.longestSide = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
    this.setters = setters(gl);
    gl.blendFunc(gl.ONE, gl.ONE);
  }

  get lost() {
    return this.gl.isContextLost();
  }

  /** Use a program of motes.renderers.gl.sources, with those of the `uniforms` that it has. Returns a way to set one more. */
  use(source, uniforms) {
    const { gl } = this;
    const key = source.key ??= source.join();
    if (!this.#programs.has(key)) this.#programs.set(key, this.#link(...source));
    const { program, slots } = this.#programs.get(key);
    gl.useProgram(program);
    let unit = 0;
    for (const { name, type, location } of slots) {
      const value = uniforms[name];
      if (type === gl.SAMPLER_2D || type === gl.UNSIGNED_INT_SAMPLER_2D || type === gl.SAMPLER_3D) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(type === gl.SAMPLER_3D ? gl.TEXTURE_3D : gl.TEXTURE_2D, value ?? null);
        gl.uniform1i(location, unit++);
      } else if (value !== undefined && value.length !== 0) {
        this.setters[type](location, [value].flat(2).map(Number));
      }
    }
    return (name, value) => {
      const slot = slots.find((each) => each.name === name);
      if (slot) this.setters[slot.type](slot.location, [value]);
    };
  }

  /** Run a fragment shader on every pixel of the viewport. */
  fill(source, uniforms) {
    this.use(source, uniforms);
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
  }

  /** A new texture, which is left bound for its storage to be given. */
  texture(target, filter = this.gl.LINEAR) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter);
    for (const axis of "STR") gl.texParameteri(target, gl[`TEXTURE_WRAP_${axis}`], gl.CLAMP_TO_EDGE);
    return texture;
  }

  /** A texture that is read texel by texel. */
  table() {
    return this.texture(this.gl.TEXTURE_2D, this.gl.NEAREST);
  }

  /** A texture to draw on. It starts as zeros. */
  target(format, width, height, filter = this.gl.LINEAR) {
    const { gl } = this;
    const [texture, framebuffer] = [this.texture(gl.TEXTURE_2D, filter), gl.createFramebuffer()];
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    const use = () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.viewport(0, 0, width, height);
    };
    const release = () => {
      gl.deleteFramebuffer(framebuffer);
      gl.deleteTexture(texture);
    };
    use();
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return { texture, use, release };
  }

  #link(vertex, fragment, varyings) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([kind, text]) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.transformFeedbackVaryings(program, varyings, gl.SEPARATE_ATTRIBS);
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const log = shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") || gl.getProgramInfoLog(program);
      const [reason] = String(log).trim().split("\n");
      throw new Unavailable(`The graphics driver rejected a shader (${reason.slice(0, 120)})`);
    }
    const slots = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, number) => {
      const { name, type } = gl.getActiveUniform(program, number);
      return { name: name.replace("[0]", ""), type, location: gl.getUniformLocation(program, name) };
    });
    return { program, slots };
  }
}

function setters(gl) {
  const vector = (suffix) => (location, numbers) => gl[`uniform${suffix}v`](location, numbers);
  const matrix = (shape) => (location, numbers) => gl[`uniformMatrix${shape}fv`](location, false, numbers);
  const table = { [gl.FLOAT]: vector("1f"), [gl.INT]: vector("1i"), [gl.BOOL]: vector("1i") };
  table[gl.UNSIGNED_INT] = vector("1ui");
  for (const size of [2, 3, 4]) table[gl[`FLOAT_VEC${size}`]] = vector(`${size}f`);
  for (const shape of ["3", "2x3", "2x4", "4x3"]) table[gl[`FLOAT_MAT${shape}`]] = matrix(shape);
  return table;
}

// @ts-check
// A WebGPU device with the tracer compiled for it, as in motes.renderers.gpu.device. It asks for no
// more than the default limits. `program` is what motes.viewer.tracer sends.

/** Why the browser cannot trace. */
export class GpuUnavailable extends Error {}

const ARRAYS = { f: Float32Array, u: Uint32Array, i: Int32Array };
const SCOPES = ["validation", "internal", "out-of-memory"];

/** @type {any} TypeScript does not know WebGPU yet. */
const browser = globalThis;

/** The fastest adapter, or null. */
export async function findAdapter(evenSoftware) {
  const adapter = await browser.navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  return adapter && (evenSoftware || !isSoftware(adapter)) ? adapter : null;
}

function isSoftware({ info, isFallbackAdapter }) {
  return Boolean(isFallbackAdapter || info?.isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(`${info?.architecture} ${info?.description}`));
}

export class GpuDevice {
  isLost = false;
  #module;
  /** @type {Map<string, Promise<any>>} */
  #pipelines = new Map();

  static async open(adapter, program) {
    const handle = await adapter.requestDevice().catch((error) => {
      throw new GpuUnavailable(`The graphics card cannot be used (${firstLine(error)})`);
    });
    return new GpuDevice(handle, program, isSoftware(adapter));
  }

  constructor(handle, program, software) {
    this.handle = handle;
    this.program = program;
    this.isSoftware = software;
    this.#module = handle.createShaderModule({ code: new TextDecoder().decode(program.source) });
    handle.lost.then(() => (this.isLost = true));
  }

  /**
   * WebGPU reports errors only later, and goes on with objects that do nothing.
   * @template T
   * @param {() => T} work It must not wait, or the errors of other work would be taken for its own.
   */
  async checked(work) {
    for (const scope of SCOPES) this.handle.pushErrorScope(scope);
    let result, reports;
    try {
      result = work();
    } finally {
      reports = Promise.all(SCOPES.map(() => this.handle.popErrorScope()));
    }
    const [memory, ...others] = await reports.catch(() => this.#reportLoss());
    if (memory) throw new GpuUnavailable("The graphics card has too little memory");
    const error = others.find(Boolean);
    if (error) throw new GpuUnavailable(`The graphics driver failed (${firstLine(error)})`);
    return result;
  }

  /** Of zeros. */
  buffer(size, usage = "STORAGE") {
    const flags = browser.GPUBufferUsage;
    return this.handle.createBuffer({ size, usage: flags[usage] | flags.COPY_DST | (usage === "MAP_READ" ? 0 : flags.COPY_SRC) });
  }

  write(buffer, data, offset = 0) {
    this.handle.queue.writeBuffer(buffer, offset, data);
  }

  /** A struct's bytes. A member that is left out is 0. */
  encode(name, values, data = new ArrayBuffer(this.sizeOf(name)), start = 0) {
    for (const [member, [offset, kind, size, length]] of Object.entries(this.program.structs[name][1])) {
      const given = values[member] === undefined ? [] : length ? values[member] : [values[member]];
      given.forEach((value, place) => {
        const at = start + offset + place * size;
        if (kind in ARRAYS) new ARRAYS[kind](data, at, size / 4).set([value].flat());
        else this.encode(kind, value, data, at);
      });
    }
    return data;
  }

  sizeOf(name) {
    return this.program.structs[name][0];
  }

  /** An entry point, compiled in the background. */
  pipeline(entryPoint, pageBits = 0) {
    const key = `${entryPoint} ${pageBits}`, compute = { module: this.#module, entryPoint, constants: { PAGE_BITS: pageBits } };
    if (!this.#pipelines.has(key)) {
      const compiled = this.handle.createComputePipelineAsync({ layout: "auto", compute }).catch((error) => {
        throw new GpuUnavailable(`The graphics driver rejected the tracer (${firstLine(error)})`);
      });
      this.#pipelines.set(key, compiled.then((handle) => ({ handle, bindings: this.program.bindings[entryPoint] })));
    }
    return this.#pipelines.get(key);
  }

  /** Record a pipeline's run over these buffers, so many `times`. */
  dispatch(encoder, { handle, bindings }, buffers, workgroups, times = 1) {
    const entries = Object.entries(bindings).map(([name, binding]) => ({ binding, resource: { buffer: buffers[name] } }));
    const commands = encoder.beginComputePass();
    commands.setPipeline(handle);
    commands.setBindGroup(0, this.handle.createBindGroup({ layout: handle.getBindGroupLayout(0), entries }));
    for (let time = 0; time < times; time++) commands.dispatchWorkgroups(...workgroups);
    commands.end();
  }

  /**
   * Submit what `record` records, and then read the first `size` bytes of `source` through `staging`.
   * @returns {Promise<ArrayBuffer>}
   */
  async run(record, source, staging, size) {
    const submitted = this.checked(() => {
      const encoder = this.handle.createCommandEncoder();
      record(encoder);
      encoder.copyBufferToBuffer(source, 0, staging, 0, size);
      this.handle.queue.submit([encoder.finish()]);
    });
    const mapped = staging.mapAsync(browser.GPUMapMode.READ, 0, size).then(() => true, () => false);
    await submitted;
    if (!(await mapped) || this.isLost) this.#reportLoss();
    const data = staging.getMappedRange(0, size).slice(0);
    staging.unmap();
    return data;
  }

  /** @returns {never} */
  #reportLoss() {
    this.isLost = true;
    throw new GpuUnavailable("The graphics card was reset");
  }
}

const firstLine = (error) => String(error.message).trim().split("\n")[0].slice(0, 120);

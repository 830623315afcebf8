// @ts-check
// The page's one WebGPU device, which must draw a tiny scene as the CPU does before it is trusted.

import { GpuDevice, GpuUnavailable, findAdapter } from "./gpu-device.js";
import { GpuFilm, UploadedGeometry } from "./gpu-film.js";

/** @type {{adapter: Promise<any>, device: Promise<GpuDevice | null>} | null} */
let shared = null;

/** Whether the address asks for the tracer even on a software adapter. */
export const isAskedFor = () => new URLSearchParams(location.hash.slice(1)).get("tracer") === "gpu";

/** Promises of the adapter and of the tested device. Both are null in a browser that has none. */
export function start(program) {
  if (shared) return shared;
  const adapter = findAdapter(isAskedFor());
  const device = adapter.then(async (found) => {
    if (!found && isAskedFor()) throw new GpuUnavailable("This browser has no WebGPU");
    return found && tested(await GpuDevice.open(found, program));
  });
  return (shared = { adapter, device });
}

/** @param {GpuDevice} device */
async function tested(device) {
  const { size, geometry, trials, tolerance } = device.program.selfTest;
  device.handle.lost.then(() => (shared = null)); // a viewer that opens later may try again
  const uploaded = await UploadedGeometry.of(device, geometry);
  for (const { plan, answer, mostWrong } of trials) {
    const film = await device.checked(() => new GpuFilm(device, size, plan)), [{ samples, filters }] = plan.passes;
    film.load(uploaded, {});
    await film.expose(samples);
    const { data } = await film.develop(filters);
    film.release();
    const wrong = [...data.keys()].filter((at) => Math.abs(data[at] - answer[at]) > tolerance);
    if (new Set(wrong.map((at) => at >> 2)).size > mostWrong) throw new GpuUnavailable("The graphics card drew a test picture wrongly");
  }
  uploaded.release();
  return device;
}

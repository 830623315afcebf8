"""The tracer's session: a film that passes add to, and that can be resolved at any time."""

import math
import time
from collections.abc import Callable
from functools import cached_property

import numpy as np

from motes import progress
from motes.checks import Array
from motes.kernels.film.denoise import DenoiseParams
from motes.kernels.film.floor_shade import FloorShade, denoise_floor
from motes.kernels.film.resolve import ResolveParams, read_hits, resolve
from motes.kernels.film.sums import ALL_CHANNELS, GUIDE, UNTESTED_SUM, Pass
from motes.kernels.integrators.direct import integrate_direct
from motes.kernels.integrators.occlusion import integrate_occlusion
from motes.kernels.integrators.path import integrate_paths
from motes.kernels.integrators.replay import WORDS_WITH_HITS
from motes.kernels.integrators.visibility import integrate_visibility
from motes.kernels.integrators.volume import integrate_volume
from motes.kernels.packed_scene import COUNTS, NO_MAP, OcclusionMap, PackedScene
from motes.kernels.simd.memory import TILE
from motes.renderers.cpu.film import Film
from motes.renderers.cpu.filters import NO_DENOISING, denoise_params, floor_filter
from motes.renderers.cpu.packing import pack_scene, sky_record
from motes.renderers.cpu.vacancy import vacant_tiles
from motes.renderers.prepared import PreparedScene
from motes.renderers.ray_log import FilmLog, RayLog
from motes.renderers.renderer import RenderSession
from motes.renderers.sampling import BLOCKS, Sampling
from motes.scene import Frame, Stats
from motes.scene.memory import FRAME_BYTES, check_memory, memory_for
from motes.threads import run_jobs, spans, thread_count

Rows = tuple[int, int]
Integrator = Callable[[PackedScene, Pass, Rows, Array, Array, Array], None]

_SAMPLES_PER_JOB = 2**20


class CpuSession(RenderSession):
    def __init__(
        self,
        prepared: PreparedScene,
        sampling: Sampling,
        threads: int | None,
        denoise: bool = True,
        log: RayLog | None = None,
        occlusion: OcclusionMap = NO_MAP,
    ) -> None:
        started, scene = time.perf_counter(), prepared.scene
        self._scene, self.sampling, self._threads = scene, sampling, thread_count(threads)
        self._packed = pack_scene(prepared, sampling, threads, denoise)._replace(
            occlusion=occlusion
        )
        self._space, self._denoise = prepared.space, denoise
        self._integrator: Integrator = integrate_direct
        self._volume = None
        if sampling.shadows == "bounce":
            params = self._packed.params._replace(direct_apart=scene.grey_shadows)
            self._integrator, self._packed = integrate_paths, self._packed._replace(params=params)
        elif sampling.shadows == "volume":
            from motes.renderers.cpu.volume import VolumeLight

            grid = prepared.grid()
            self._volume = VolumeLight(grid, scene, self._packed, self._space, threads)
            self._integrator, self._packed = integrate_volume, self._volume.packed
        size = sampling.width, sampling.height
        channels = UNTESTED_SUM if self._packed.params.denoised else GUIDE
        layered = denoise and sampling.shadows in ("soft", "bounce") and not scene.shapes.opaque
        channels = ALL_CHANNELS if sampling.shadow_samples or layered else channels
        self._logs = log.films(self._packed.bvh.leaves, self._view()) if log else None
        check_memory(*size, 4 * channels + FRAME_BYTES)
        self._film = Film(*size, channels)
        self._floor = Film(*size, 3 if sampling.shadows == "bounce" else 1, floor=True)
        self._counts = np.zeros(len(COUNTS), np.int64)
        self._abandoned = np.zeros(1, bool)
        self._seconds = time.perf_counter() - started

    def passes(self, coarse: bool = False) -> list[tuple[int, int]]:
        return self.sampling.passes(BLOCKS if coarse else ())

    def abandon(self) -> None:
        self._abandoned[0] = True

    def advance(self, block: int, samples: int) -> None:
        with memory_for(self.sampling.width, self.sampling.height):
            self._advance(block, samples)

    def _advance(self, block: int, samples: int) -> None:
        started, film, floor = time.perf_counter(), self._film, self._floor
        film.begin(block, samples)
        if self._volume:
            self._volume.light(self._find_visible(film.work))
        self._counts += self._trace(self._integrator, film.work, film.sums)
        if len(self._packed.floors):
            spacing = math.lcm(block, 2**self._packed.params.floor_shift)
            floor.begin(spacing, min(samples, self.sampling.floor_samples))
            self._counts += self._trace(self._integrator, floor.work, floor.sums)
        self._seconds += time.perf_counter() - started

    def visible(self) -> Array:
        """The numbers of the shapes that any camera ray of the whole render hits first."""
        seen = self._find_visible(self._film.next_pass(1, self.sampling.samples))
        return np.unique(self._packed.bvh.rows[seen])

    def map_occlusion(self) -> None:
        """Add a ray for each of the whole render's samples to the session's occlusion map."""
        work = self._film.next_pass(1, self.sampling.samples)
        self._trace(integrate_occlusion, work, self._packed.occlusion.texels)

    def resolve(self) -> Frame:
        with memory_for(self.sampling.width, self.sampling.height):
            return self._resolve()

    def _resolve(self) -> Frame:
        started, work, params = time.perf_counter(), self._film.work, self._resolve_params()
        shape = (work.height, work.width)
        pixels, index, depth = np.empty(shape, np.int32), np.empty(shape, np.int64), np.empty(shape)
        bvh, layer = self._packed.bvh, np.empty(shape, np.int16)
        film, floor = self._film.sums, self._floor_shade()

        size = self.sampling.width, self.sampling.height

        def finish(rows: Rows) -> None:
            resolve(film, work, params, rows, floor, pixels)
            read_hits(film, bvh.rows, self._space.size, rows, index, depth)
            band = slice(*rows)
            layer[band] = self._scene.identify(index[band], depth[band], size, rows[0], work.block)

        finish((0, 0))
        run_jobs(finish, spans(work.height, 1 + 2**17 // work.width), self._threads)
        rgba = self._enlarged(pixels)[..., None].view(np.uint8)
        index, depth, layer = (self._enlarged(each) for each in (index, depth, layer))
        self._seconds += time.perf_counter() - started
        counts = dict(zip(COUNTS, self._counts.tolist(), strict=True))
        stats = Stats(
            pixels=index.size, spheres=len(self._scene.spheres), seconds=self._seconds, **counts
        )
        return Frame(rgba, index, depth, stats, work.block, work.stop, layer=layer)

    def _floor_shade(self) -> FloorShade:
        film, work = self._floor.sums, self._floor.work
        if not len(film):
            return FloorShade(film, 0, 0, 1)
        samples = math.ceil(work.stop / self._packed.params.floor_stride)
        blurs = floor_filter(self._packed.params, samples, work.height, self._denoise)
        cells = np.zeros_like(film)

        def band(rows: Rows) -> None:
            denoise_floor(film, work, blurs, rows, np.zeros((2, film.shape[2]), np.float32), cells)

        run_jobs(band, spans(work.height, 1 + 2**17 // work.width), self._threads)
        return FloorShade(cells, work.width, work.height, work.block // self._film.work.block)

    def _find_visible(self, work: Pass) -> Array:
        seen = np.zeros(len(self._packed.bvh.rows), bool)
        self._trace(integrate_visibility, work, seen)
        return seen

    @cached_property
    def _vacant(self) -> Array:
        return vacant_tiles(self._packed, self.sampling.width, self.sampling.height)

    def _trace(self, integrator: Integrator, work: Pass, output: Array) -> Array:
        """Run a pass in bands of rows, and return its counts.

        Integrators go down each column of a band, so that neighbours find the BVH in the cache.
        """

        def band(rows: Rows) -> Array:
            counts = np.zeros(len(COUNTS), np.int64)
            integrator(packed, work, rows, output, counts, self._abandoned)
            return counts

        packed = self._packed
        if work.block == 1 and work.stop > 1 and not work.floor:
            packed = packed._replace(vacant=self._vacant)
        if log := self._log_for(work):
            packed = packed._replace(log=log.packed)
        band((0, 0))  # compiles on this thread, where Ctrl-C can reach it
        per_row = work.width * max(work.stop - work.start, 1)
        rows = min(_SAMPLES_PER_JOB // per_row, work.height // (8 * self._threads))
        bands = spans(work.height, max(rows // TILE, 1) * TILE)
        with progress.bar("Tracing", len(bands)) as step:
            counts = run_jobs(band, bands, self._threads, after_each=step, abandon=self.abandon)
        if log and not self._abandoned[0]:
            log.know(work.stop)
        return np.asarray(sum(counts))

    def _view(self) -> object:
        """All but the shapes that camera rays and occlusion rays depend on."""
        packed, params = self._packed, self._packed.params
        arrays = [packed.camera, packed.lens]
        arrays += [
            each[name] for each in (packed.planes, packed.floors) for name in ("normal", "height")
        ]
        numbers = params.contact_distance, params.floor_stride, params.floor_shift
        return self.sampling, numbers, [each.tobytes() for each in arrays]

    def _log_for(self, work: Pass) -> FilmLog | None:
        if self._logs is None or self._film.work.block > 1 or work.stop == 1:
            return None
        sampling, name = self.sampling, "floor" if work.floor else "shapes"
        if name not in self._logs:
            occupied = np.ones((-(-work.height // TILE), -(-work.width // TILE)), bool)
            if work.floor:
                log = FilmLog.blank(occupied, sampling.floor_samples, 1)
            else:
                words = WORDS_WITH_HITS if self._scene.shapes.opaque else sampling.layer_choices
                occupied = ~self._vacant if len(self._vacant) else occupied
                log = FilmLog.blank(occupied, sampling.samples, words)
            self._logs.setdefault(name, log)
        return self._logs[name]

    def _resolve_params(self) -> ResolveParams:
        scene, backdrop = self._scene, self._scene.backdrop
        red, green, blue = scene.floor_tint(self.sampling.shadows)
        return ResolveParams(
            camera=self._packed.camera,
            backdrop=sky_record(backdrop),
            plain=backdrop.horizon == backdrop.zenith == backdrop.ground,
            floor_tint=(red, green, blue),
            transparent=scene.transparent,
            rolloff=scene.rolls_off,
            denoise=self._denoise_params(),
        )

    def _denoise_params(self) -> DenoiseParams:
        work, packed = self._film.work, self._packed
        if not (packed.params.denoised and self._denoise):
            return NO_DENOISING
        camera = packed.camera[0]
        pixel = math.hypot(*camera["right"]) * (1 if camera["parallel"] else float(camera["focus"]))
        sharp = self._scene.shapes.opaque and not len(packed.lens)
        return denoise_params(packed.params, work.stop, max(pixel * work.block, 1e-7), sharp)

    def _enlarged(self, array: Array) -> Array:
        block, sampling = self._film.work.block, self.sampling
        if block == 1:
            return array
        wide = array.repeat(block, axis=1)[:, : sampling.width]
        return wide.repeat(block, axis=0)[: sampling.height]

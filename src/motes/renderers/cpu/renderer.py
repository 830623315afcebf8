"""The tracer as a `Renderer`."""

from dataclasses import replace

from motes.kernels.packed_scene import NO_MAP, OcclusionMap
from motes.renderers.cpu.session import CpuSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer
from motes.renderers.sampling import Sampling, is_plain
from motes.renderers.tour import Tour


class CpuRenderer(Renderer):
    def start(self, prepared: PreparedScene, width: int, height: int, shadows: str) -> CpuSession:
        options, scene, tour, occlusion = self.options, prepared.scene, self.tour, NO_MAP
        sampling = Sampling.for_tracer(width, height, shadows, self._samples, options.seed, scene)
        # A number of samples that the caller gives is exact.
        is_soft = shadows == "soft" and options.samples is None
        if tour and is_soft and is_plain(scene) and scene.shapes.opaque:
            occlusion = tour.occlusion(lambda: self._map_occlusion(tour, prepared, sampling))
        return CpuSession(prepared, sampling, options.threads, log=self.log, occlusion=occlusion)

    def _map_occlusion(self, tour: Tour, prepared: PreparedScene, frame: Sampling) -> OcclusionMap:
        """Each view casts half as many occlusion rays as a frame would."""
        size, samples = (
            (frame.width, frame.height),
            -(-(frame.shadow_samples or frame.samples) // 2),
        )
        occlusion = tour.blank_map(prepared.scene, *size)
        for number, camera in enumerate(tour.cameras if occlusion.slots else ()):
            view = self.prepare(replace(prepared.scene, camera=camera), like=prepared)
            sampling = Sampling(*size, "soft", samples, frame.seed ^ number)
            CpuSession(view, sampling, self.options.threads, occlusion=occlusion).map_occlusion()
        return occlusion

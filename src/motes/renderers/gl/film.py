"""The film: the tracer's own sample positions, summed in linear light, tile by tile."""

import math

import numpy as np

from motes.checks import Array
from motes.renderers.gl.device import Handle
from motes.renderers.gl.scene import GlScene
from motes.renderers.gl.uniforms import Uniforms
from motes.renderers.sampling import Sampling
from motes.scene import model

TILE = 2048  # the largest target that every driver offers


class GlFilm:
    def __init__(self, uploaded: GlScene, sampling: Sampling) -> None:
        self._uploaded, self._device, self.sampling = uploaded, uploaded.device, sampling
        self.size = size = min(sampling.width, TILE), min(sampling.height, TILE)
        device = self._device
        depth = device.keep(device.context.depth_renderbuffer(size))
        self._light, self._hits = device.table(size, 4, "f4"), device.table(size, 2, "u4")
        self._sums = device.table(size, 4, "f4")
        self._onto_sample = device.target(self._light, depth=depth)
        self._onto_hits = device.target(self._light, self._hits, depth=depth)
        self._onto_sums = device.target(self._sums)
        self._picture = device.target(device.texture(size, 4, "f1"))

    def resolve(self) -> tuple[Array, Array]:
        """The picture (H, W, 4), and the `o_hit` (H, W, 2) at each pixel's centre."""
        shape, (across, down) = (self.sampling.height, self.sampling.width), self.size
        rgba, hits = np.empty((*shape, 4), np.uint8), np.empty((*shape, 2), np.uint32)
        for top in range(0, shape[0], down):
            for left in range(0, shape[1], across):
                self._hits.write(bytes(8 * across * down))
                self.draw_tile(left, top)
                for whole, texture in (
                    (rgba, self._picture.color_attachments[0]),
                    (hits, self._hits),
                ):
                    tile = np.frombuffer(texture.read(), whole.dtype).reshape(down, across, -1)
                    part = whole[top : top + down, left : left + across]
                    part[:] = tile[::-1][: part.shape[0], : part.shape[1]]
        return rgba, hits

    def draw_tile(self, left: int = 0, top: int = 0) -> None:
        """Draw the tile whose corner is at that pixel, and leave it on the card."""
        device, samples = self._device, self.sampling.samples
        device.context.blend_func = device.gl.ONE, device.gl.ONE
        central = self._view(left, top, np.zeros(2))
        self._draw_nearest(self._onto_hits, central)
        views = []
        for sample in range(samples):
            right, down = (0.5 + sample * np.array(model.PIXEL_STEP)) % 1 - 0.5
            views.append(self._view(left + right, top + down, _on_lens(sample, samples)))
        sums = self._sum_samples(views)
        self._picture.use()
        device.context.enable_only(device.gl.NOTHING)
        self._uploaded.compose(central, sums, samples)

    def _sum_samples(self, views: list[Uniforms]) -> Handle:
        """A texture for `compose.frag`."""
        self._onto_sums.clear()
        for sample, view in enumerate(views):
            if sample or self._uploaded.scene.camera.aperture:  # or else it is the central view
                self._draw_nearest(self._onto_sample, view)
            self._blend_onto(self._onto_sums)
            self._device.fill("add", {"u_surfaces": self._light})
        return self._sums

    def _draw_nearest(self, target: Handle, view: Uniforms, translucent: bool = False) -> None:
        self._onto_sample.clear()
        target.use()
        self._device.context.enable_only(self._device.gl.DEPTH_TEST)
        self._uploaded.draw_surfaces(view, translucent)

    def _blend_onto(self, target: Handle) -> None:
        target.use()
        self._device.context.enable_only(self._device.gl.BLEND)

    def _view(self, left: float, top: float, lens: Array) -> Uniforms:
        width, height = self.sampling.width, self.sampling.height
        space, camera = self._uploaded.space, self._uploaded.scene.camera
        window = left - width / 2, height / 2 - top - self.size[1], *self.size
        scaled = space.pixel_size(camera, width, height) * np.array(window)
        return space.through_lens(camera, scaled, lens) | {"u_pixels": self.size}


class TranslucentGlFilm(GlFilm):
    """A film for shapes that rays may pass. `translucent.glsl` gives the method."""

    def __init__(self, uploaded: GlScene, sampling: Sampling) -> None:
        super().__init__(uploaded, sampling)
        device = self._device
        self._optical_depth, self._coverage = (device.table(self.size, 1, "f4") for _ in range(2))
        self._onto_optical_depth = device.target(self._optical_depth)
        self._onto_coverage = device.target(self._coverage)
        self._onto_both = device.target(self._sums, self._optical_depth)

    def _sum_samples(self, views: list[Uniforms]) -> Handle:
        device = self._device
        self._onto_sums.clear()
        self._onto_coverage.clear()
        for sample, view in enumerate(views):
            view = view | {"u_seed": self.sampling.seed % 2**32, "u_stratum": sample / len(views)}
            # The sampler is idle in the first pass, but may not name the texture that is drawn on.
            choose = {"u_accumulate": False, "u_stop": self._sums}
            self._draw_nearest(self._onto_sample, view | choose, translucent=True)
            self._onto_optical_depth.clear()
            self._blend_onto(self._onto_both)
            accumulate = {"u_accumulate": True, "u_stop": self._light}
            self._uploaded.draw_surfaces(view | accumulate, translucent=True)
            self._blend_onto(self._onto_coverage)
            device.fill("cover", {"u_optical_depth": self._optical_depth})
        self._onto_sample.use()
        device.context.enable_only(device.gl.NOTHING)
        device.fill("rescale", {"u_surfaces": self._sums, "u_coverage": self._coverage})
        return self._light


def _on_lens(sample: int, samples: int) -> Array:
    """A point of Vogel's spiral, which fills the unit disc evenly."""
    turn = math.tau * model.GOLDEN_TURN * sample
    radius = math.sqrt((sample + 0.5) / samples)
    return np.array([radius * math.cos(turn), radius * math.sin(turn)])

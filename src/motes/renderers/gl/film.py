"""Exposing a picture: the tracer's own sample positions, summed in linear light, tile by tile."""

import numpy as np

from motes.checks import Array
from motes.renderers.gl.stage import Stage
from motes.renderers.gl.uniforms import Uniforms
from motes.scene import model
from motes.scene.settings import Settings

TILE = 2048  # the largest target that every driver offers


class Film:
    def __init__(self, stage: Stage, settings: Settings) -> None:
        self.stage, self.settings, device = stage, settings, stage.device
        self.size = size = min(settings.width, TILE), min(settings.height, TILE)
        depth = device.keep(device.context.depth_renderbuffer(size))
        self._light, self._hits = device.texture(size, 4, "f4"), device.texture(size, 2, "u4")
        self._sample = device.target(self._light, depth=depth)
        self._sample_with_hits = device.target(self._light, self._hits, depth=depth)
        self._sums = device.target(device.texture(size, 4, "f4"))
        self._picture = device.target(device.texture(size, 4, "f1"))

    def develop(self) -> tuple[Array, Array]:
        """The picture (H, W, 4), and the `o_hit` (H, W, 2) at each pixel's centre."""
        shape, (across, down) = (self.settings.height, self.settings.width), self.size
        rgba, hits = np.empty((*shape, 4), np.uint8), np.empty((*shape, 2), np.uint32)
        for top in range(0, shape[0], down):
            for left in range(0, shape[1], across):
                self._hits.write(bytes(8 * across * down))
                self.expose(left, top)
                for whole, texture in (
                    (rgba, self._picture.color_attachments[0]),
                    (hits, self._hits),
                ):
                    tile = np.frombuffer(texture.read(), whole.dtype).reshape(down, across, -1)
                    part = whole[top : top + down, left : left + across]
                    part[:] = tile[::-1][: part.shape[0], : part.shape[1]]
        return rgba, hits

    def expose(self, left: int = 0, top: int = 0) -> None:
        """Draw the tile whose corner is at that pixel, and leave it on the card."""
        device, samples = self.stage.device, self.settings.samples
        device.context.blend_func = device.gl.ONE, device.gl.ONE
        self._sums.clear()
        for sample in range(samples):
            right, down = (0.5 + sample * np.array(model.PIXEL_STEP)) % 1 - 0.5
            self._sample.clear()
            (self._sample if sample else self._sample_with_hits).use()
            device.context.enable_only(device.gl.DEPTH_TEST)
            self.stage.draw_surfaces(self._view(left + right, top + down))
            self._sums.use()
            device.context.enable_only(device.gl.BLEND)
            device.fill("add", {"u_surfaces": self._light})
        self._picture.use()
        device.context.enable_only(device.gl.NOTHING)
        self.stage.compose(self._view(left, top), self._sums.color_attachments[0], samples)

    def _view(self, left: float, top: float) -> Uniforms:
        width, height = self.settings.width, self.settings.height
        pixel = self.stage.world.pixel_size(self.stage.scene.camera, width, height)
        window = left - width / 2, height / 2 - top - self.size[1], *self.size
        return {"u_window": pixel * np.array(window), "u_pixels": self.size}

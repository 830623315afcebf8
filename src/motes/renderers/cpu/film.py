"""A film, which grows finer and gains samples pass by pass."""

import math

import numpy as np

from motes.kernels.film.sums import MARGIN, Pass
from motes.kernels.simd.lanes import WIDTH
from motes.kernels.simd.memory import TILE


class Film:
    """`sums` are as `kernels.film` lays them out, and `work` is the latest pass."""

    def __init__(self, width: int, height: int, channels: int, floor: bool = False) -> None:
        self._size = width, height
        self.work = Pass(0, 0, 0, 0, 0, 0, floor)
        self.sums = np.empty((0, channels, 0), np.float32)

    def next_pass(self, block: int, samples: int) -> Pass:
        """The one that brings every `block`-th pixel up to `samples`."""
        before = self.work
        width, height = (-(-side // block) for side in self._size)
        if block == before.block:
            return Pass(block, 0, before.stop, samples, width, height, before.floor)
        return Pass(block, before.block // block, 0, samples, width, height, before.floor)

    def begin(self, block: int, samples: int) -> None:
        """Go on to the next pass. A finer film has the coarser one's samples in their places."""
        before, coarse, work = self.work, self.sums, self.next_pass(block, samples)
        self.work = work
        if block == before.block:
            return
        columns = math.ceil(work.width / WIDTH) * WIDTH + 2 * MARGIN
        rows = math.ceil(work.height / TILE) * TILE
        self.sums = np.zeros((rows, coarse.shape[1], columns), np.float32)
        if step := work.coarser:
            known = coarse[: before.height, :, MARGIN : MARGIN + before.width]
            self.sums[: work.height : step, :, MARGIN : MARGIN + work.width : step] = known

"""What a kind of shape tells the renderers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.fit import PIECE_FIELDS
from motes.kernels.bvh.forest import GUARD
from motes.renderers.bvh import Space
from motes.renderers.grid_layout import GridLayout
from motes.scene.shapes import ShapeArrays
from motes.threads import run_jobs, spans

JOB = 2**13  # shapes, few enough to stay in the cache

Attributes = dict[str, Array | None]


class Pieces(NamedTuple):
    """What fills a tree's slots, in BVH space."""

    table: Array  # float32, a row for each piece, as `kernels.bvh.fit` describes
    owners: Array  # int32: the number of each piece's shape

    @classmethod
    def of_jobs(
        cls,
        owners: Array,
        counts: Sequence[int],
        fields: int,
        make: Callable[[int], list[Any]],
        threads: int | None,
    ) -> "Pieces":
        """`make` gives the columns of the table, for the `counts[job]` pieces of each job."""
        table = np.empty((len(owners), PIECE_FIELDS + fields), np.float32)
        firsts = np.cumsum([0, *counts])

        def fill(job: int) -> None:
            table[firsts[job] : firsts[job + 1]] = np.array(make(job), np.float32).T

        run_jobs(fill, range(len(counts)), threads)
        return cls(table, owners)


class LightProbes(NamedTuple):
    """Points where light is baked, and the cross-section of its own shape that each ignores."""

    points: Array
    own: Array


@dataclass(frozen=True, eq=False)
class Primitive(ABC):
    """The shapes of a scene that one routine intersects, and one shader draws."""

    KIND: ClassVar[type[ShapeArrays]]
    CODE: ClassVar[int]  # in `kernels.shapes.kinds`
    PROGRAM: ClassVar[str]  # in `gl.sources`

    whole: Any  # all of the scene's shapes of this kind
    first: int  # the number of the first of those
    places: Array | None = None  # of these among those, if they are only some

    @classmethod
    def chosen(cls, whole: Any) -> Array | None:
        """The `places` of the shapes of its kind that this class takes."""
        return None

    @cached_property
    def shapes(self) -> Any:
        return self.whole if self.places is None else self.whole.take(self.places)

    @property
    def numbers(self) -> Array:
        """Each shape's number in the scene."""
        places = np.arange(len(self.whole), dtype=np.int32) if self.places is None else self.places
        return np.asarray(self.first + places, np.int32)

    def take(self, places: Array) -> Self:
        return replace(self, places=places if self.places is None else self.places[places])

    @abstractmethod
    def pieces(self, space: Space, threads: int | None) -> Pieces | None:
        """The slots' contents, with the fields that the kind's file in `kernels.shapes` reads."""

    def guards(self, space: Space) -> Array:
        """A few endless tubes that hold all the shapes, or none."""
        return np.zeros(0, GUARD)

    @abstractmethod
    def deposit(self, sums: Array, layout: GridLayout) -> None:
        """Add the shapes to a density grid."""

    @abstractmethod
    def probe_sides(self, layout: GridLayout) -> Array:
        """How many probes lie along each shape. With none, the grid does not shade it."""

    def probe_counts(self, sides: Array) -> Array:
        """How many probes each shape has in all."""
        return sides

    @abstractmethod
    def probes(self, layout: GridLayout, sides: Array) -> LightProbes:
        """The probes of each shape in turn."""

    @abstractmethod
    def attributes(self, space: Space) -> Attributes:
        """The shader's inputs for each shape: `a_radius`, and then those from location 3 on.

        All that depends on a shape's thickness is a share of `a_radius`, which a viewer can change.
        An input that no shape needs is None.
        """

    def girths(self) -> Array | None:
        """The radius that each shape has in the density grid, as a share of `a_radius`."""
        return None

    def _whole_pieces(
        self, fields: int, make: Callable[[slice], list[Any]], threads: int | None
    ) -> Pieces:
        """One piece for each shape."""
        jobs = [slice(*span) for span in spans(len(self.shapes), JOB)]
        counts = [job.stop - job.start for job in jobs]
        return Pieces.of_jobs(self.numbers, counts, fields, lambda job: make(jobs[job]), threads)


def numbered_within(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths, laid end to end: each item's run, and its place in that."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def ratios(above: Array, below: Array) -> Array:
    """0 where `below` is."""
    shape = np.broadcast_shapes(above.shape, below.shape)
    return np.asarray(np.divide(above, below, out=np.zeros(shape), where=below > 0))

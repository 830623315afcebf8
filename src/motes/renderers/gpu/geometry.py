"""The CPU's forest, laid out for a GPU, where each lane has a ray of its own.

The leaves are the CPU's, with each shape's numbers side by side. Their order came from median
splits, so pairing neighbours gives a binary tree over them with no sorting.
"""

from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.forest import Forest
from motes.kernels.bvh.layout import Bvh
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.forest import as_forest, trees_of
from motes.renderers.gpu.program import WORD, encode
from motes.renderers.gpu.setting import fields_of

EMPTY = 1e17  # an empty box goes from here down to minus this. Over any slope, it is still finite.


class Geometry(NamedTuple):
    """As `shaders/scene.wgsl` describes it."""

    words: Array  # uint32 (N, 4)
    trees: list[dict[str, Any]]


def least_bytes(packed: PackedScene) -> int:
    """Of the geometry, without making it."""
    return 2 * WORD * len(packed.bvh.rows) + 4 * len(getattr(packed.bvh, "fields", ()))


def geometry_of(packed: PackedScene) -> Geometry:
    parts = [encode("Material", fields_of(each)) for each in packed.materials]
    trees = []

    def append(part: Array) -> int:
        parts.append(part.reshape(-1).view(np.uint8))
        return sum(map(len, parts[:-1])) // WORD

    if np.isfinite(packed.bvh.bound).all():  # or else no shape can be seen
        forest = as_forest(packed.bvh)
        for record, bvh in zip(forest.trees, trees_of(forest), strict=True):
            boxes = _boxes(bvh)
            trees.append(
                {
                    "kind": int(record["kind"]),
                    "first_leaf": len(boxes) // 2,
                    "fields": int(record["leaf_size"]) // WIDTH,
                    "boxes": append(boxes),
                    "shapes": append(_shapes(forest, record, bvh)),
                    "looks": append(_looks(packed, bvh, forest.opacity[record["base"] * WIDTH :])),
                }
            )
    return Geometry(np.concatenate(parts).view(np.uint32).reshape(-1, 4), trees)


def _boxes(bvh: Bvh) -> Array:
    """(nodes, low and high, 4)."""
    leaves = len(bvh.rows) // WIDTH
    level = max(2, 1 << (leaves - 1).bit_length())
    boxes = np.empty((2 * level, 2, 4), np.float32)
    boxes[:] = [[EMPTY], [-EMPTY]]
    nodes = bvh.nodes.reshape(-1, 3, 2, WIDTH).transpose(0, 3, 2, 1).reshape(-1, 2, 3)
    boxes[level : level + leaves, :, :3] = nodes[bvh.first_leaf - 1 :][:leaves].clip(-EMPTY, EMPTY)
    while level := level // 2:
        left, right = boxes[2 * level : 4 * level : 2], boxes[2 * level + 1 : 4 * level : 2]
        boxes[level : 2 * level, 0] = np.minimum(left[:, 0], right[:, 0])
        boxes[level : 2 * level, 1] = np.maximum(left[:, 1], right[:, 1])
    return boxes


def _shapes(forest: Forest, record: Any, bvh: Bvh) -> Array:
    """(leaves, slots, numbers), with 0 for the NaNs of an empty slot."""
    leaves, count = len(bvh.rows) // WIDTH, record["leaf_size"] // WIDTH
    fields = forest.fields[record["fields_at"] :][: leaves * record["leaf_size"]]
    shapes = np.zeros((leaves, WIDTH, (count + 7) // 4 * 4), np.float32)
    shapes[..., :4] = bvh.leaves.reshape(leaves, 4, WIDTH).swapaxes(1, 2)
    shapes[..., 4 : 4 + count] = fields.reshape(leaves, count, WIDTH).swapaxes(1, 2)
    shapes[np.isnan(shapes)] = 0
    return shapes


def _looks(packed: PackedScene, bvh: Bvh, opacity: Array) -> Array:
    looks = np.empty(
        len(bvh.rows), [("srgb", "u2", 3), ("material", "u2"), ("opacity", "f4"), ("row", "i4")]
    )
    looks["srgb"] = packed.colors.take(bvh.rows, axis=0, mode="clip") * 0xFFFF + 0.5
    looks["material"] = packed.material_ids.take(bvh.rows, mode="clip")
    looks["opacity"] = opacity[: len(looks)] if len(opacity) else 1
    looks["row"] = bvh.rows
    return looks

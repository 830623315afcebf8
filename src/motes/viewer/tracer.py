"""What a browser needs to trace by itself, for `static/gpu-*.js`.

It is sent the GPU's program, and all of that program's settings that a view does not change.
"""

import math
import re
from functools import cache
from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np

from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.film.denoise import _RADIUS as RADIUS
from motes.kernels.packed_scene import COUNTS, IntegratorParams
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.bvh import Space
from motes.renderers.gl.uniforms import ShaderSpace
from motes.renderers.gpu import film, program, self_test
from motes.renderers.gpu.device import BUFFER_BYTES
from motes.renderers.gpu.geometry import EMPTY, geometry_of
from motes.renderers.gpu.setting import filters_of, pack_for_gpu, setting_of
from motes.renderers.grid_layout import GridLayout
from motes.renderers.prepared import Domain, PreparedScene
from motes.renderers.primitives import PRIMITIVES
from motes.renderers.sampling import Sampling
from motes.scene import Scene, Shapes
from motes.viewer.wire import Message

# The least height and pixels at which the sampling policy changes, and a picture that has both.
_SIZES = {
    (0, 0): (200, 160),
    (200, 0): (500, 400),
    (200, 300_000): (700, 500),
    (600, 300_000): (900, 700),
    (600, 1_000_000): (1400, 1000),
}
_PLANNED = ("shadows", "samples", "floor_stride", "floor_shift", "direct_apart")
_FIXED = ("seed", "bounces", "occlusion_distance", "floor", "planes", "plane_count")
_ENCODED = ("Setting", "Work")
_ALLOCATED = ("Sums", "FloorCell", "Tally", "Lane")


def tracing_message(scene: Scene, shadows: str, world: ShaderSpace) -> Message:
    """With `volume` shadows there are no plans, for the live picture has those already."""
    domain = Domain(Space(world.middle, world.size), GridLayout.of(scene))
    bare, plans = PreparedScene(scene.with_shapes(Shapes()), domain), dict[str, list[Message]]()
    for mode in () if shadows == "volume" else (shadows, "off"):
        plans[mode] = []
        for (height, pixels), size in _SIZES.items():
            sampling = Sampling.checked(*size, mode, None, 0, scene)
            params = pack_for_gpu(bare, sampling, 1).params
            params = params._replace(denoised=params.denoised or not scene.shapes.opaque)
            plan = _plan(scene, sampling, params, [count for _, count in sampling.passes(())])
            plans[mode].append(plan | {"least": {"height": height, "pixels": pixels}})
    sampling = Sampling(1, 1, "hard", 1, 0)
    setting = setting_of(bare, pack_for_gpu(bare, sampling, 1), sampling)
    fixed = {name: setting[name] for name in _FIXED} | {"lens_turn": setting["camera"]["lens"][1]}
    given = _program() | {"bufferBytes": BUFFER_BYTES}
    return {"program": given, "plans": plans, "setting": fixed}


def traced_paint(scene: Scene, shadows: str, world: ShaderSpace) -> Message:
    """What the light takes from a panel's colours and sizes."""
    radius = float(world.length(scene.median_radius))
    return {"floorTint": scene.floor_tint(shadows).tolist(), "radius": radius}


def _plan(scene: Scene, sampling: Sampling, params: IntegratorParams, passes: list[int]) -> Message:
    """A picture's passes, each with its samples and its filters."""
    sharp, block = scene.shapes.opaque and not scene.camera.aperture, 2**params.floor_shift

    def filters(samples: int) -> Any:
        return _rounded(filters_of(params, sharp, samples, math.ceil(sampling.height / block)))

    return {
        "floorBlock": block if scene.floor and sampling.shadows != "off" else 0,
        "floorReach": filters(1)["floor_wide"],
        "setting": {name: getattr(params, name) for name in _PLANNED},
        "passes": [{"samples": samples, "filters": filters(samples)} for samples in passes],
    }


@cache
def _program() -> Message:
    structs, waiting = dict[str, program.Struct](), list(_ENCODED)
    for name in waiting:
        structs[name] = program.struct(name)
        waiting += [each.kind for each in structs[name].members.values() if each.kind.istitle()]
    numbers = program.binding_numbers()
    dispatching = ("LANES", "SOFTWARE_LANES", "LEAST_WORK", "MOST_BUDGET", "MOST_DISPATCHES")
    return {
        # As an array, which a file of several views holds only once.
        "source": np.frombuffer(_minified(program.source()).encode(), np.uint8),
        "structs": structs | {name: (program.struct(name).size, {}) for name in _ALLOCATED},
        "bindings": {
            entry: {name: numbers[name] for name in names}
            for entry, names in program.BINDINGS.items()
        },
        "kinds": {each.PROGRAM: each.CODE for each in PRIMITIVES},
        "limits": {name: getattr(film, name) for name in dispatching}
        | {"PAGES": program.PAGES, "WORKGROUP": program.WORKGROUP}
        | {"COUNTS": len(COUNTS), "LEAF_SLOTS": WIDTH, "DENOISE_RADIUS": RADIUS}
        | {"ROUNDING": ROUNDING, "EMPTY": EMPTY},
        "selfTest": _self_test(),
    }


def _minified(source: str) -> str:
    """WGSL with short names and no spare spaces, for every saved file holds it."""
    routines = set(re.findall(r"\b(?:fn|struct) (\w+)", source))
    values = {"".join(each) for each in re.findall(r"\b(?:let|var|const) (\w+)|(\w+): ", source)}
    # A value may share its name with a built-in function, and a short one with a swizzle.
    kept = set(re.findall(r"(\w+)\(", source)) - routines | {*program.BINDINGS, "default"}
    names = sorted(name for name in (routines | values) - kept if re.match(r"[A-Za-z]\w{3}", name))
    short = dict(zip(names, map("".join, product(ascii_uppercase, ascii_lowercase)), strict=False))
    renamed = re.sub(r"\w+", lambda word: short.get(word[0], word[0]), source)
    return re.sub(r"\s*([+*/=!&|^%,;:{}()\[\]])\s*(?!-)", r"\1", renamed)


def _self_test() -> Message:
    prepared, trials = PreparedScene(self_test.trial_scene()), []
    answers = self_test.stored_answers()
    for (sampling, most_wrong), answer in zip(self_test.TRIALS, answers, strict=True):
        packed = pack_for_gpu(prepared, sampling, 1)
        plan = _plan(prepared.scene, sampling, packed.params, [sampling.samples])
        plan["setting"] = _rounded(setting_of(prepared, packed, sampling), 7)
        trials.append({"plan": plan, "answer": np.ravel(answer), "mostWrong": most_wrong})
    words, trees = geometry_of(packed)
    geometry = {"words": words, "trees": trees, "bound": packed.bvh.bound.tolist()}
    size = sampling.width, sampling.height
    return {"size": size, "geometry": geometry, "trials": trials, "tolerance": self_test.TOLERANCE}


def _rounded(value: Any, digits: int = 3) -> Any:
    """More digits would only make the file larger."""
    if isinstance(value, dict):
        return {name: _rounded(each, digits) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each, digits) for each in value]
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value

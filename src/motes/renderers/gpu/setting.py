"""All that the shaders are told but the geometry, by the names of their structs' members."""

import math
from typing import Any

import numpy as np

from motes.kernels.packed_scene import IntegratorParams, PackedScene, Record
from motes.renderers.cpu.filters import NO_DENOISING, denoise_params, floor_filter
from motes.renderers.cpu.packing import pack_scene, sky_record
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import Sampling

Values = dict[str, Any]


def pack_for_gpu(prepared: PreparedScene, sampling: Sampling, threads: int | None) -> PackedScene:
    """With none of the CPU's savings. A lane that cast fewer rays would only wait for others."""
    plain = Sampling(
        sampling.width, sampling.height, sampling.shadows, sampling.samples, sampling.seed
    )
    return pack_scene(prepared, plain, threads, denoise=True)


def fields_of(record: Record) -> Values:
    return {name: record[name].tolist() for name in record.dtype.names}


def setting_of(prepared: PreparedScene, packed: PackedScene, sampling: Sampling) -> Values:
    """A `Setting`, but for its trees."""
    scene, params = prepared.scene, packed.params
    turn = np.random.default_rng(sampling.seed).random()
    lens = min(scene.camera.lens_radius / prepared.space.size, 1e18), turn
    return params._asdict() | {
        "seed": divmod(params.seed, 2**32)[::-1],
        "camera": fields_of(packed.camera[0]) | {"lens": lens},
        "surroundings": fields_of(packed.surroundings[0]),
        "backdrop": fields_of(sky_record(scene.backdrop)[0]),
        "floor": _plane(packed, packed.floors[0]) if len(packed.floors) else {},
        "bound": np.nan_to_num(packed.bvh.bound).tolist(),
        "floor_tint": scene.floor_tint(sampling.shadows).tolist(),
        "transparent": scene.transparent,
        "rolloff": scene.rolls_off,
        "light_count": len(packed.lights),
        "lights": list(map(fields_of, packed.lights)),
        "plane_count": len(packed.planes),
        "planes": [_plane(packed, each) for each in packed.planes],
    }


def filters_of(params: IntegratorParams, sharp: bool, samples: int, floor_rows: int) -> Values:
    """The `Filters` for a film that has so many `samples`. `sharp` is as for `denoise_params`."""
    denoise = denoise_params(params, samples, 1.0, sharp) if params.denoised else NO_DENOISING
    floor = floor_filter(params, math.ceil(samples / params.floor_stride), floor_rows)
    return (
        denoise._asdict()
        | {"ambient": denoise.ambient._asdict(), "direct": denoise.direct._asdict()}
        | {f"floor_{name}": value for name, value in floor._asdict().items()}
    )


def _plane(packed: PackedScene, record: Record) -> Values:
    return fields_of(record) | {"material": fields_of(packed.materials[record["material"]])}

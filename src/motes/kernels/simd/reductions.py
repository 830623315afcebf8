"""From 16 lanes to one number: reductions, and masks as the bits of an integer."""

from typing import Any

from motes.kernels.jit import device
from motes.kernels.simd.lanes import WIDTH, Mask, ints, lane_numbers

ALL_LANES = 2**WIDTH - 1


def least(lanes: Any) -> Any: ...
def greatest(lanes: Any) -> Any: ...
def product(lanes: Any) -> Any: ...
def lane_of(lanes: Any, number: int) -> Any: ...
def bits(mask: Mask) -> Any:
    """Lane i of a mask as bit i of an integer."""


def first_bit(number: int) -> Any:
    """The place of the lowest bit that is set, or 64."""


def count_bits(number: int) -> Any: ...


@device
def any_of(mask: Mask) -> bool:
    return bool(bits(mask) != 0)


@device
def mask_of(number: int) -> Mask:
    """The reverse of `bits`. Without AVX-512, LLVM would build a bitcast's lanes one by one."""
    return ints(number) & ints(1) << lane_numbers() != 0


@device
def deposit_bits(packed: int, lanes: int) -> int:
    """The low bits of `packed`, one for each of a set of lanes: the reverse of `store_packed`."""
    before = ints(lanes) & (ints(1) << lane_numbers()) - 1
    before -= before >> 1 & 0x5555
    before = (before & 0x3333) + (before >> 2 & 0x3333)
    before = before + (before >> 4) & 0x0F0F
    return int(bits(ints(packed) >> (before + (before >> 8) & 15) & 1 != 0) & lanes)

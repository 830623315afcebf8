"""Vector algebra and a few functions, on 16 lanes at once."""

import math

from motes.checks import Array, Vector
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    Floats,
    Vec3,
    floats,
    floor,
    fma,
    ints,
    maximum,
    minimum,
    reinterpret,
    sqrt,
    vec3,
    where,
)
from motes.scene.model import LUMINANCE

# x ** 0.8 from 0.3 to 1, to about a part in a million: Chebyshev's polynomial, highest power first.
_FOUR_FIFTHS = (
    0.12549622,
    -0.67819459,
    1.5969144,
    -2.16526906,
    1.90629204,
    -1.23791489,
    1.42418576,
    0.02849031,
)


@device
def splat(three: Array | Vector) -> Vec3:
    """The same vector in every lane."""
    return vec3(three[0], three[1], three[2])


@device
def dot(a: Vec3, b: Vec3) -> Floats:
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z))


@device
def cross(a: Vec3, b: Vec3) -> Vec3:
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@device
def normalize(vector: Vec3) -> Vec3:
    return vector * (1.0 / sqrt(maximum(dot(vector, vector), 1e-36)))


@device
def mix(a: Floats, b: Floats, share: Floats) -> Floats:
    return fma(b - a, share, a)


@device
def largest(vector: Vec3) -> Floats:
    return maximum(vector.x, maximum(vector.y, vector.z))


@device
def reflect(direction: Vec3, normal: Vec3) -> Vec3:
    return fma(normal, -2.0 * dot(direction, normal), direction)


@device
def in_tangent_plane(axis: Vec3, u: Floats, v: Floats) -> Vec3:
    """The point (u, v) in the plane across a unit axis (Duff and others, 2017)."""
    sign = where(axis.z < 0.0, -1.0, 1.0)
    a = -1.0 / (sign + axis.z)
    b = axis.x * axis.y * a
    first = vec3(1.0 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x)
    second = vec3(b, sign + axis.y * axis.y * a, -axis.y)
    return first * u + second * v


@device
def cosine_of_turns(turns: Floats) -> Floats:
    """cos(2 pi turns), to 4e-6: the Taylor series of a sine, over a quarter turn each way."""
    x = (0.25 - abs(turns - floor(turns + 0.5))) * math.tau
    x2 = x * x
    return x * fma(x2, fma(x2, fma(x2, fma(x2, 1 / 362880, -1 / 5040), 1 / 120), -1 / 6), 1.0)


@device
def power(base: Floats, exponent: Floats) -> Floats:
    """base ** exponent, to a few parts in a million, for a positive exponent. 0 for base <= 0."""
    # Split off a power of two, leaving a mantissa near 1, where the series for artanh is short.
    safe = maximum(base, 1e-30)
    octave = (reinterpret(safe) - 0x3F3504F3) >> 23
    mantissa = reinterpret(reinterpret(safe) - (octave << 23))
    s = (mantissa - 1.0) / (mantissa + 1.0)
    s2 = s * s
    log2 = fma(s * (2 / math.log(2)), fma(s2, fma(s2, fma(s2, 1 / 7, 0.2), 1 / 3), 1.0), octave)

    # The floor keeps denormal numbers, which are slow, out of whatever uses the result.
    total = minimum(maximum(log2 * exponent, -60.0), 60.0)
    whole = floor(total + 0.5)
    x = (total - whole) * math.log(2)
    series = fma(x, fma(x, fma(x, fma(x, fma(x, 1 / 120, 1 / 24), 1 / 6), 0.5), 1.0), 1.0)
    return where(base > 0.0, reinterpret(reinterpret(series) + (ints(whole) << 23)), 0.0)


@device
def decode_srgb(color: Vec3) -> Vec3:
    return vec3(_decode(color.x), _decode(color.y), _decode(color.z))


@device
def _decode(value: Floats) -> Floats:
    base = fma(value, 1 / 1.055, 0.055 / 1.055)
    root, curve = sqrt(base), floats(0)
    for coefficient in _FOUR_FIFTHS:
        curve = fma(curve, root, coefficient)
    curve *= base * base
    return where(value <= 0.04045, value * (1 / 12.92), curve)


@device
def encode_srgb(light: Floats) -> Floats:
    value = minimum(maximum(light, 0.0), 1.0)
    return where(value <= 0.0031308, value * 12.92, 1.055 * power(value, floats(1 / 2.4)) - 0.055)


@device
def luminance(color: Vec3) -> Floats:
    return dot(color, vec3(LUMINANCE[0], LUMINANCE[1], LUMINANCE[2]))

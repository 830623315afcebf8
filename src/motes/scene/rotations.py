"""Rotations as quaternions (w, x, y, z) and as matrices."""

import numpy as np

from motes.checks import Array


def turned_axes(quaternions: Array) -> Array:
    """Where quaternions (N, 4) of any length turn x, y and z: (3 axes, 3 coordinates, N)."""
    w, x, y, z = np.array(quaternions.T, np.float64, order="C")
    scale = 2 / (w * w + x * x + y * y + z * z)
    xs, ys, zs = x * scale, y * scale, z * scale
    xx, yy, zz, xy, yz, zx = x * xs, y * ys, z * zs, x * ys, y * zs, z * xs
    wx, wy, wz = w * xs, w * ys, w * zs
    return np.array(
        [
            [1 - yy - zz, xy + wz, zx - wy],
            [xy - wz, 1 - xx - zz, yz + wx],
            [zx + wy, yz - wx, 1 - xx - yy],
        ]
    )


def facing(normals: Array) -> Array:
    """Quaternions (N, 4) that turn z along unit `normals` (N, 3), or against them: for discs."""
    x, y, z = normals.T * np.where(normals[:, 2] < 0, -1, 1).astype(normals.dtype)
    return np.stack([1 + z, -y, x, np.zeros_like(z)], axis=1)


def quaternions_of(matrices: Array) -> Array:
    """Quaternions (N, 4) that turn x, y and z along the columns of orthogonal matrices (N, 3, 3).

    A mirror's last column is reversed. Of four multiples of the quaternion, the longest is the
    best conditioned (Shepperd, 1978).
    """
    proper = np.array(matrices, np.float64)
    proper[:, :, 2] *= np.sign(np.linalg.det(proper))[:, None]
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = proper.transpose(1, 2, 0)
    multiples = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    longest = multiples[np.diagonal(multiples).argmax(axis=1), :, np.arange(len(proper))]
    return np.asarray(longest / np.linalg.norm(longest, axis=1, keepdims=True))

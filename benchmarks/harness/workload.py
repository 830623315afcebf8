"""The clouds, the view and the rays. The peers import this too, so it needs only NumPy."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cloud import CLUSTERS, cloud

REAL_FILES = {"scan": "lonestar_519k.copc.laz", "embedding": "mnist_umap3d.csv"}
CLOUDS = ("benchmark", *REAL_FILES)

TOWARDS_LIGHT = np.array([-0.5, 0.7, 0.5]) / math.hypot(-0.5, 0.7, 0.5)
LIGHT_INTENSITY = 0.7
LIGHT_DEGREES = 22.5  # the radius of the soft light: that of fresnel's own key light
AMBIENT = 0.55
BOUNCES = 5
OCCLUSION_REACH = 0.4


@dataclass(frozen=True)
class Cloud:
    """Spheres of one size. With `ends` they are capsules, and with `normals` discs. With `faces`,
    the centres are the vertices of triangles.

    Clouds compare by name and radius, so that a tree can be cached.
    """

    name: str
    centers: np.ndarray = field(compare=False)
    labels: np.ndarray = field(compare=False)
    radius: float
    ends: np.ndarray | None = field(default=None, compare=False)
    normals: np.ndarray | None = field(default=None, compare=False)
    faces: np.ndarray | None = field(default=None, compare=False)

    @property
    def kind(self) -> str:
        given = {"capsules": self.ends, "discs": self.normals, "triangles": self.faces}
        return next((kind for kind, array in given.items() if array is not None), "spheres")

    @property
    def colors(self) -> np.ndarray:
        """(N, 3) sRGB: a hue for each label."""
        turns = np.arange(CLUSTERS)[:, None] * 5 / CLUSTERS + np.arange(3) / 3
        return (0.6 + 0.3 * np.cos(2 * np.pi * turns)).astype(np.float32)[self.labels]


class View(NamedTuple):
    width: int = 1280
    height: int = 720
    position: tuple[float, float, float] = (0, 0, 3.5)
    look_at: tuple[float, float, float] = (0, 0, 0)
    up: tuple[float, float, float] = (0, 1, 0)
    fov: float = 30.75  # vertical, degrees

    @property
    def half_height(self) -> float:
        """Of the picture, one unit in front of the camera."""
        return math.tan(math.radians(self.fov) / 2)

    def window(self, share: float) -> "View":
        """The middle of the picture, with pixels of the same size."""
        fov = 2 * math.degrees(math.atan(self.half_height * share))
        return self._replace(
            width=round(self.width * share), height=round(self.height * share), fov=fov
        )


class Rays(NamedTuple):
    origins: np.ndarray  # (K, 3) float32
    directions: np.ndarray  # (K, 3) float32, unit
    reach: float = math.inf


def real_file(name: str) -> Path:
    return Path(os.environ["MOTES_TEST_DATA"]).resolve() / REAL_FILES[name]


def load_cloud(name: str, most: int) -> Cloud:
    """A cloud of at most `most` points. A real one is turned and scaled to fill the view."""
    if name == "benchmark":
        return Cloud(name, *cloud(most))
    import motes

    table = motes.read(real_file(name)).rename(columns=str.lower)
    table = table.iloc[:: math.ceil(len(table) / most)]
    points = table[["x", "y", "z"]].to_numpy(float)
    if name == "embedding":
        labels = table.iloc[:, 0].to_numpy(int)
    else:
        labels = (table["z"].rank(pct=True).to_numpy() * (CLUSTERS - 1)).astype(int)
    sine, cosine = math.sin(math.radians(25)), math.cos(math.radians(25))
    points = (points - np.median(points, axis=0)) @ [
        [1, 0, 0],
        [0, sine, -cosine],
        [0, cosine, sine],
    ]
    points /= np.quantile(np.linalg.norm(points, axis=1), 0.95)
    radius = 0.2 / len(points) ** (1 / 3)
    return Cloud(name, np.ascontiguousarray(points, np.float32), labels, radius)


def bonds(count: int) -> Cloud:
    """A melt of chains, each a random walk of 100 bonds, as thick as a ball-and-stick model's."""
    rng, length = np.random.default_rng(0), 0.7 / count ** (1 / 3)
    steps = length * _unit(rng.normal(size=(count, 3))).reshape(-1, 100, 3)
    ends = rng.uniform(-0.55, 0.55, (len(steps), 1, 3)) + steps.cumsum(axis=1)
    starts, ends = (tips.reshape(-1, 3).astype(np.float32) for tips in (ends - steps, ends))
    return Cloud("bonds", starts, np.zeros(count, int), 0.12 * length, ends)


def neighbour_pairs(points: np.ndarray) -> np.ndarray:
    """(5 N, 2) row numbers: each point with its five nearest."""
    from scipy.spatial import KDTree

    nearest = KDTree(points).query(points, 6)[1]
    return np.column_stack([nearest[:, 0].repeat(5), nearest[:, 1:].ravel()])


def neighbour_graph(count: int) -> Cloud:
    points, labels, radius = cloud(count // 5)
    first, second = np.unique(np.sort(neighbour_pairs(points)), axis=0).T
    return Cloud("graph", points[first], labels[first], radius / 4, points[second])


def boulder_discs(count: int) -> Cloud:
    """A scan of a lumpy boulder, with a little noise, as discs that close its surface."""
    rng = np.random.default_rng(0)
    ways = _unit(rng.normal(size=(count, 3)))
    points, radius = _on_boulder(ways), 3.4 / math.sqrt(count)
    across = _unit(np.cross(ways, (0.6, 0.48, 0.64)))
    steps = (
        _on_boulder(_unit(ways + 1e-5 * way)) - points for way in (across, np.cross(ways, across))
    )
    normals = _unit(np.cross(*steps))
    points += normals * rng.normal(0, 0.05 * radius, (count, 1))
    arrays = points.astype(np.float32), np.zeros(count, int), radius
    return Cloud("boulder", *arrays, normals=normals.astype(np.float32))


def boulder_mesh(count: int) -> Cloud:
    """The same boulder as about `count` triangles, on the six faces of a cube."""
    side = round(math.sqrt(count / 12)) + 1
    u, v = np.tan(np.pi / 4 * np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j].reshape(2, -1))
    face = np.column_stack([u, v, np.ones_like(u)])
    ways = np.vstack([sign * np.roll(face, axis, axis=1) for axis in range(3) for sign in (1, -1)])
    low = np.arange(len(ways)).reshape(6, side, side)[:, :-1, :-1].reshape(-1, 1, 1)
    faces = (low + np.array([(0, side, side + 1), (0, side + 1, 1)])).reshape(-1, 3)
    vertices = _on_boulder(_unit(ways)).astype(np.float32)
    return Cloud("boulder mesh", vertices, np.zeros(len(ways), int), 1 / side, faces=faces)


def _on_boulder(ways: np.ndarray) -> np.ndarray:
    waves = np.random.default_rng(1).normal(size=(3, 12)) * np.geomspace(2, 20, 12)
    lumps = np.sin(ways @ waves) @ np.geomspace(0.06, 0.008, 12)
    return ways * (0.8 + lumps[:, None])


def camera_rays(view: View) -> Rays:
    """One ray a pixel, looking down -z, in 4 x 4 blocks within 16 x 16 tiles to suit packets."""
    y, x = np.indices((view.height, view.width)).reshape(2, -1)
    order = np.lexsort((x, y, x // 4, y // 4, x // 16, y // 16))
    pixel = view.half_height / (view.height / 2)
    right, up = (x + 0.5 - view.width / 2) * pixel, (view.height / 2 - y - 0.5) * pixel
    directions = _unit(np.column_stack([right, up, -np.ones(len(x))]))[order]
    return _rays(view.position, directions)


def light_rays(
    cloud: Cloud, camera: Rays, distance: np.ndarray, index: np.ndarray
) -> dict[str, Rays]:
    """Shadow rays from the hits that face the light, and an occlusion ray from every hit."""
    hit = index >= 0
    points = camera.origins[hit] + distance[hit, None] * camera.directions[hit]
    if cloud.kind in ("spheres", "capsules"):
        origins, normals = _off_round_shapes(cloud, index[hit], points)
    else:
        normals = _flat_normals(cloud, index[hit])
        normals *= -np.sign(np.vecdot(normals, camera.directions[hit]))[:, None]
        origins = points + normals * cloud.radius * 0.05
    scattered = _unit(normals + _unit(np.random.default_rng(0).normal(size=normals.shape)))
    return {
        "shadow": _rays(origins[normals @ TOWARDS_LIGHT > 0], TOWARDS_LIGHT),
        "occlusion": _rays(origins, scattered, OCCLUSION_REACH),
    }


def _off_round_shapes(
    cloud: Cloud, rows: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    centers = cloud.centers[rows].astype(float)
    if cloud.ends is not None:
        axes = cloud.ends[rows] - centers
        along = np.vecdot(points - centers, axes) / np.vecdot(axes, axes)
        centers += axes * along.clip(0, 1)[:, None]
    normals = _unit(points - centers)
    return centers + normals * cloud.radius * 1.01, normals


def _flat_normals(cloud: Cloud, rows: np.ndarray) -> np.ndarray:
    if cloud.normals is not None:
        return cloud.normals[rows]
    a, b, c = cloud.centers[cloud.faces[rows]].swapaxes(0, 1)
    return _unit(np.cross(b - a, c - a))


def to_linear(srgb: np.ndarray) -> np.ndarray:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def _rays(origins: object, directions: object, reach: float = math.inf) -> Rays:
    arrays = np.broadcast_arrays(origins, directions)
    return Rays(*(np.ascontiguousarray(array, np.float32) for array in arrays), reach)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def write_salt(path: Path, cells: int) -> Path:
    """Rock salt as extended XYZ, with that many cubic cells along each edge."""
    sites, side = np.indices((2 * cells,) * 3).reshape(3, -1).T, 5.64 * cells
    elements = np.where(sites.sum(axis=1) % 2, "Cl", "Na")
    with path.open("w") as file:
        file.write(f'{len(sites)}\nLattice="{side} 0 0 0 {side} 0 0 0 {side}"\n')
        atoms = zip(elements, (2.82 * sites).tolist(), strict=True)
        file.writelines(f"{name} {x:.2f} {y:.2f} {z:.2f}\n" for name, (x, y, z) in atoms)
    return path

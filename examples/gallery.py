"""Make the gallery's pictures: python examples/gallery.py [FOLDER] [WIDTH] [DATA ...]

Each function is one figure. Those in `OWN` have their data in this folder, or make it. Those in
`PUBLIC` each take a public file, and are made if one of the DATA folders has it.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import motes

HERE = Path(__file__).parent
DIGITS = HERE / "digits.csv"


def penguins(file):
    labels = {"x": "Bill length (mm)", "y": "Bill depth (mm)", "z": "Body mass (g)"}
    axes = "bill_length_mm", "bill_depth_mm", "body_mass_g"
    return motes.scatter(file, *axes, color="species", labels=labels, azim=-130)


def quakes(file):
    labels = {"x": "Latitude (°)", "y": "Longitude (°)", "z": "Depth (km)", "mag": "Magnitude"}
    view = {"up": "-z", "azim": 155}
    return motes.scatter(
        file, "lat", "long", "depth", sheet="quakes", color="mag", size=0.7, labels=labels, **view
    )


def outliers(file):
    table = motes.read(file).dropna(subset="body_mass_g")
    axes = "bill_length_mm", "bill_depth_mm", "body_mass_g"
    ends = {"longest bill": table[axes[0]].idxmax(), "deepest bill": table[axes[1]].idxmax()}
    ends |= {"heaviest": table[axes[2]].idxmax(), "lightest": table[axes[2]].idxmin()}
    table["name"] = pd.Series({row: name for name, row in ends.items()})
    labels = {"x": "Bill length (mm)", "y": "Bill depth (mm)", "z": "Body mass (g)"}
    return motes.scatter(table, *axes, color="species", text="name", labels=labels, azim=-130)


def biplot(file):
    table = motes.read(file).dropna(subset="body_mass_g")
    sizes = table[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    left, spread, right = np.linalg.svd((sizes - sizes.mean()) / sizes.std(), full_matrices=False)
    scores = table.assign(**{f"PC{n + 1}": left[:, n] * spread[n] for n in range(3)})
    names = ["bill length", "bill depth", "flipper length", "body mass"]
    view = {"axes": True, "elev": 55, "azim": -100}
    return motes.overlay(
        motes.scatter(scores, "PC1", "PC2", "PC3", color="species", **view),
        motes.arrows(vectors=right[:3].T, scale=4.5, text=names, color="0.3", legend=False),
    )


def errors(file):
    """The mean of each colony and sex, with its standard deviation."""
    axes = "bill_length_mm", "bill_depth_mm", "body_mass_g"
    groups = motes.read(file).query("sex != 'NA'").groupby(["species", "island", "sex"])[list(axes)]
    means, spreads = groups.mean().reset_index(), groups.std().to_numpy().T
    far = [means[axes[0]].idxmax(), means[axes[2]].idxmax(), means[axes[2]].idxmin()]
    means["name"] = (means.sex + "s, " + means.island)[far]
    labels = {"x": "Bill length (mm)", "y": "Bill depth (mm)", "z": "Body mass (g)"}
    bars = dict(zip(["xerr", "yerr", "zerr"], spreads, strict=True))
    return motes.scatter(
        means, *axes, color="species", text="name", labels=labels, azim=-130, **bars
    )


def forces(file):
    return motes.scatter(
        file, arrows="forces", bonds=True, labels={"forces": "Force (eV/Å)"}, elev=50
    )


def velocity():
    """Made-up cells, which leave one state for two others."""
    rng = np.random.default_rng(0)
    age, fate = rng.random(6000), rng.choice([-1, 1], 6000)
    turned = fate * (age - 0.35).clip(0)
    umap = np.c_[10 * age, 9 * turned * abs(turned) + np.sin(3 * age)] + rng.normal(
        0, 0.5, (6000, 2)
    )
    drift = np.c_[np.ones(6000), 1.8 * turned + 0.3 * np.cos(3 * age)] + rng.normal(
        0, 0.6, (6000, 2)
    )
    state = np.select([age < 0.25, age < 0.55, fate > 0], ["stem", "progenitor", "alpha"], "beta")
    cells = {"umap": umap, "velocity": drift, "state": state}
    return motes.scatter(cells, "umap_0", "umap_1", color="state", arrows="velocity")


def network():
    """A pile of grains, each of which shares its load at random among the four below."""
    rng, side = np.random.default_rng(3), 9
    sites = [(level, i, j) for level in range(side) for i, j in np.ndindex(level + 1, level + 1)]
    rows, load, edges, force = (
        {site: n for n, site in enumerate(sites)},
        np.ones(len(sites)),
        [],
        [],
    )
    for level, i, j in sites[: -(side**2)]:
        for (di, dj), share in zip(np.ndindex(2, 2), rng.dirichlet([0.5] * 4), strict=True):
            edges.append((rows[level, i, j], rows[level + 1, i + di, j + dj]))
            force.append(share * load[edges[-1][0]])
            load[edges[-1][1]] += force[-1]
    grains = np.array([(i - level / 2, j - level / 2, -0.71 * level) for level, i, j in sites])
    force = pd.Series(force, name="Force (grains)")
    chains = {"edges": edges, "edge_color": force, "edge_radius": 0.03 * force, "cmap": "magma_r"}
    return motes.scatter(
        grains, color="0.8", radius=0.11, labels={"edge_radius": "Radius"}, azim=-70, **chains
    )


def sweep():
    """A made-up street, as a spinning LiDAR sees it."""
    things = pd.DataFrame(
        [
            ("car", 7, 3, 4.4, 1.8, 1.5, 0.1),
            ("car", -8, -3.5, 4.2, 1.8, 1.4, 3.0),
            ("van", -5, 7, 5.5, 2.1, 2.4, 0.6),
            ("cyclist", 3, -6, 1.8, 0.7, 1.7, -0.4),
            ("person", 9, -4, 0.7, 0.7, 1.8, 0),
        ],
        columns=["kind", "x", "y", "length", "width", "height", "yaw"],
    ).eval("z = height / 2")
    turn, tilt = np.radians(np.mgrid[:360:0.25, -24:3:0.5].reshape(2, -1))
    depth, eye = (
        np.where(tilt < 0, -1.9 / np.tan(tilt.clip(max=-1e-9)), np.inf),
        np.array([0, 0, 1.9]),
    )
    for thing in things.itertuples():
        start = -complex(thing.x, thing.y) * np.exp(-1j * thing.yaw)
        way = np.c_[np.cos(turn - thing.yaw), np.sin(turn - thing.yaw), np.tan(tilt)] + 1e-12
        half = 0.45 * np.array([thing.length, thing.width, thing.height])
        low, high = np.sort(
            [(s * half - (start.real, start.imag, 1.9 - thing.z)) / way for s in (-1, 1)], 0
        )
        is_hit = (low.max(axis=1) < high.min(axis=1)) & (low.max(axis=1) > 0)
        depth = np.where(is_hit, np.minimum(depth, low.max(axis=1)), depth)
    returns = (eye + np.c_[np.cos(turn), np.sin(turn), np.tan(tilt)] * depth.clip(max=99)[:, None])[
        depth < 15
    ]
    sides = ["length", "width", "height"]
    return motes.overlay(
        motes.scatter(returns, color="height", radius=0.045, floor=False, elev=38, legend=False),
        motes.boxes(
            things,
            extents=sides,
            yaw="yaw",
            color="kind",
            palette="Set1",
            text="kind",
            legend=False,
        ),
    )


def steps(file):
    return motes.scatter(file, frame=[0, 9, -1], bonds=True, axes="corner")


def flight(file, path, width):
    """From a map of the whole survey, down to its trees."""
    figure = motes.scatter(file, color="height", scalebar=True)
    middle = motes.read(file)[["x", "y", "z"]].mean()
    stops = [
        {"elev": 90, "azim": -90},
        {"azim": -50},
        {"elev": 8, "azim": 10, "zoom": 2.4, "look_at": middle},
    ]
    figure.save(path, width, width * 3 // 4, cameras=stops, frames=width // 12, fps=12)


def names(file):
    return motes.scatter(file, basis="umap", color="bulk_labels", legend="on data")


def genes(file):
    italic = {gene: rf"$\mathit{{{gene}}}$" for gene in ("CD3D", "CD79A", "LYZ")}
    return motes.scatter(file, basis="umap", panels=list(italic), labels=italic, vmax=5)


def facets(file):
    return motes.scatter(file, color="genetic_region", facet="genetic_region", legend=False)


def graph(file):
    return motes.scatter(file, basis="umap", color="clusters", edges="connectivities")


def molecule(file):
    return motes.scatter(file, shadows="bounce")


def cell(file):
    return motes.scatter(file, bonds=True, unwrap=True, azim=-20)


def octahedra():
    """Strontium titanate."""
    return motes.scatter(HERE / "perovskite.xyz", repeat=(2, 2, 2), polyhedra="Ti", axes="corner")


def spins():
    """Manganese fluoride, whose two sublattices point opposite ways."""
    file = HERE / "antiferromagnet.xyz"
    return motes.scatter(file, arrows="spin", repeat=(2, 1, 2), bonds=False, radius={"F": 0.22})


def trails(file):
    """One in forty of the solvent's particles, each in a colour of its own."""
    some = {"where": "type == 2 and id % 40 == 0", "color": "id", "cmap": "turbo"}
    return motes.scatter(file, frame=[5, 20, -1], trails=20, legend=False, **some)


def polymer(file):
    return motes.scatter(file, unwrap=True, bonds=True, opacity={2: 0.15})


def protein(file):
    return motes.scatter(file, opacity={"HOH": 0.2}, cell=False, shadows="bounce")


def lidar(file):
    where = "classification in ['ground', 'high vegetation']"
    return motes.scatter(file, color="classification", where=where, scalebar=True)


def line():
    """Lorenz's attractor, by Euler's method."""
    path = [np.array([1.0, 1.0, 20.0])]
    for _ in range(30_000):
        x, y, z = path[-1]
        path.append(
            path[-1] + 0.002 * np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])
        )
    time = pd.Series(0.002 * np.arange(len(path)), name="time")
    return motes.lines(np.array(path[2000::2]), color=time[2000::2], cmap="plasma", azim=-50)


def overlay():
    table = motes.read(DIGITS)
    centroids = table.groupby("digit", as_index=False)[["x", "y", "z"]].mean()
    return motes.overlay(
        motes.scatter(table, color="digit", opacity=0.2),
        motes.scatter(centroids, color="digit", size=2.2, finish="glossy"),
    )


def lens():
    return motes.scatter(DIGITS, color="digit", shadows="bounce", aperture=0.025, finish="glossy")


def digits():
    return motes.scatter(DIGITS, color="digit", title="1,797 handwritten digits")


def highlight():
    return motes.scatter(DIGITS, color="digit", highlight=[3, 8])


def axes():
    return motes.scatter(DIGITS, color="ink", cmap="magma_r", vmax="p99", axes=True)


def attractor():
    """Thomas's attractor: many paths, followed together until they have settled on it."""
    points = np.random.default_rng(0).normal(0, 1.5, (120_000, 3)).astype(np.float32)
    for _ in range(300):
        velocity = np.sin(np.roll(points, -1, axis=1)) - 0.19 * points
        points += 0.1 * velocity
    speed = pd.Series(np.linalg.norm(velocity, axis=1), name="speed")
    return motes.scatter(
        points, color=speed, cmap="plasma", vmax="p99", size=1.6, background="#23262f", azim=20
    )


def hills(side):
    """Noise with a falling spectrum, sampled on a grid as a survey would be."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))).clip(0.004)
    noise = np.fft.fft2(np.random.default_rng(4).normal(size=(side, side)))
    height = np.fft.ifft2(noise / frequency**2.3).real
    east, north = np.indices(height.shape)
    height = (20 * height / height.std()).clip(-15)
    return np.c_[east.ravel(), north.ravel(), height.ravel()]


def terrain():
    low_sun = (-1, -0.3, 0.6)
    return motes.scatter(
        hills(400), color="height", cmap="gist_earth", vmin=-30, light=low_sun, elev=34
    )


def crystal():
    """An alloy: a face-centred cubic lattice, cut to a truncated octahedron."""
    sites = np.indices((17, 17, 17)).reshape(3, -1).T - 8
    inside = (np.abs(sites).sum(axis=1) <= 10) & (np.abs(sites).max(axis=1) <= 7)
    sites = sites[inside & (sites.sum(axis=1) % 2 == 0)]
    metal = np.random.default_rng(1).choice(["gold", "copper"], len(sites), p=[0.75, 0.25])
    palette = {"gold": "#ffc94d", "copper": "#e8825a"}
    return motes.scatter(sites, color=metal, palette=palette, radius=0.707, finish="metallic")


def page():
    above = {"camera": {"direction": (0, 0, 1)}, "projection": "orthographic", "floor": False}
    land = {"color": "height", "cmap": "gist_earth", "vmin": -30, "unit": "m", "scalebar": 100}
    figures = [
        motes.scatter(DIGITS, color="digit", legend="on data", axes="corner"),
        motes.scatter(hills(400)[::3], radius=2.2, **land, **above),
        crystal().annotate("(111) face", (4, -3, 4)),
        motes.scatter(DIGITS, color="ink", cmap="magma_r", axes=True),
    ]
    return motes.grid(figures, 2, share_view=False, letters=True)


def overview():
    """The README's picture."""
    figures = [
        motes.scatter(DIGITS, color="digit", legend="on data", title="Embeddings"),
        motes.overlay(fit(), title="Tables"),
        motes.overlay(octahedra(), title="Crystals"),
        motes.overlay(sweep(), title="Scans"),
    ]
    return motes.grid(figures, 4, share_view=False)


def spheres():
    return motes.Figure(motes.load_scene(HERE / "spheres.toml"))


def closeup(file):
    view = {"zoom": 1.9, "elev": 12, "azim": -110, "camera": {"look_at": (-0.05, 0.125, 0.02)}}
    return motes.scatter(file, shape="disc", color="#c9a27a", **view)


def mesh(file):
    """A made-up second scan of the model, coloured by how far each point was moved."""
    random = np.random.default_rng(0)
    points = motes.read(file).sample(2500, random_state=0)[["x", "y", "z"]].to_numpy()
    errors = random.normal(0, 2e-4, points.shape) + 8e-4 * np.sin(40 * points[:, [1, 2, 0]])
    error = pd.Series(1000 * np.linalg.norm(errors, axis=1), name="error (mm)")
    return motes.overlay(
        motes.mesh(file, color="0.8", shadows="soft"),
        motes.scatter(points + errors, color=error, cmap="plasma", radius=0.0011),
    )


def envelopes(file):
    labels = {"x": "Bill length (mm)", "y": "Bill depth (mm)", "z": "Body mass (g)"}
    axes = "bill_length_mm", "bill_depth_mm", "body_mass_g"
    return motes.scatter(
        file, *axes, color="species", envelope="ellipsoid", labels=labels, azim=-130
    )


def cholesteric():
    """A liquid crystal of rods, whose director turns half way round from bottom to top."""
    random = np.random.default_rng(0)
    along, across, layer = np.mgrid[-4:5, -10:11, 0:13].reshape(3, -1)
    along = 3.1 * (along + random.uniform(0, 1, (21, 13))[across, layer])
    turns = np.exp(1j * np.pi * layer / 12)
    places = (along + 1.1j * across) * turns
    directors = np.c_[turns.real, turns.imag, 0 * layer] + random.normal(0, 0.07, (len(layer), 3))
    angle = pd.Series(np.degrees(np.angle(directors @ (1, 1j, 0))) % 180, name="director (°)")
    return motes.scatter(
        np.c_[places.real, places.imag, 1.1 * layer],
        semiaxes=(0.5, 0.5, 1.5),
        normals=directors,
        where=np.maximum(abs(places.real), abs(places.imag)) < 7.5,
        color=angle,
        cmap="twilight_shifted",
        finish="glossy",
    )


def fit():
    """Noisy measurements, and the quadratic that fits them by least squares."""
    random = np.random.default_rng(3)
    x, y = random.uniform(-2, 2, (2, 260))
    z = 0.3 * x**2 - 0.25 * y**2 + 0.15 * x * y + random.normal(0, 0.22, len(x))
    terms = np.polynomial.polynomial.polyvander2d
    weights = np.linalg.lstsq(terms(x, y, (2, 2)), z)[0]
    grid = np.meshgrid(*[np.linspace(-2, 2, 40)] * 2)
    return motes.overlay(
        motes.scatter(x, y, z, color="crimson", axes=True, elev=32),
        motes.surface(
            *grid, terms(*grid, (2, 2)) @ weights, cmap="YlGnBu", opacity=0.8, legend=False
        ),
    )


def panels(path, width):
    """The four finishes, as panels of a matplotlib figure."""
    sheet = Figure(figsize=(8, 2.3), dpi=width / 8, layout="constrained")
    points = np.random.default_rng(2).normal(size=(60, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True) ** 0.7
    finishes = ["flat", "matte", "glossy", "metallic"]
    for ax, finish in zip(sheet.subplots(1, 4), finishes, strict=True):
        look = {"radius": 0.27, "finish": finish, "legend": False, "title": finish}
        figure = motes.scatter(points, color=np.arange(60) % 4, **look)
        figure.to_matplotlib(ax, width // 4, width // 4)
    sheet.savefig(path, pil_kwargs={"quality": 92})


OWN = digits, highlight, axes, overlay, lens, line, attractor, terrain, crystal, page, spheres
OWN += velocity, network, sweep, octahedra, spins, cholesteric, fit
PUBLIC = {
    penguins: "penguins.csv",
    outliers: "penguins.csv",
    biplot: "penguins.csv",
    errors: "penguins.csv",
    envelopes: "penguins.csv",
    forces: "forces_traj.xyz",
    quakes: "datasets.xlsx",
    steps: "mace_md_ext.xyz",
    names: "pbmc68k_current.h5ad",
    genes: "pbmc68k_current.h5ad",
    facets: "genomes_pca.csv",
    graph: "cellrank_100.h5ad",
    molecule: "aspirin.sdf",
    cell: "cod_1544173.cif",
    polymer: "polymer.lammpstrj",
    trails: "polymer.lammpstrj",
    protein: "ubiquitin.gro",
    lidar: "aerial_14.las",
    closeup: "bunny_ascii.ply",
    mesh: "bunny_ascii.ply",
}
# In millimetres. The others take one column of a journal.
PAGES = {"genes": (183, 58), "facets": (183, 75), "page": (183, 130), "steps": (183, 62)}
PAGES["trails"] = PAGES["steps"]
COLUMN = 89, 66.75


def figures(*data):
    """Each figure that can be made from these folders, after its name."""
    yield from ((make.__name__, make()) for make in OWN)
    for make, name in PUBLIC.items():
        for file in filter(Path.exists, (Path(folder, name) for folder in data)):
            yield make.__name__, make(file)


def main(folder="gallery", width=960, *data):
    folder, width = Path(folder), int(width)
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures(*data):
        sides = (f"{side}mm" for side in PAGES.get(name, COLUMN))
        figure.save(folder / f"gallery-{name}.jpg", *sides, dpi=width / COLUMN[0] * 25.4)
    panels(folder / "gallery-finishes.jpg", 2 * width)
    overview().save(folder / "gallery-overview.jpg", "250mm", "66mm", dpi=width / 125 * 25.4)
    for file in filter(Path.exists, (Path(each, "aerial_14.las") for each in data)):
        flight(file, folder / "gallery-flight.webp", width // 2)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""What a file's meaning does to its default figure."""

import numpy as np
import pandas as pd
import pytest
from point_files import dump

import motes
from motes.plot.view.pose import standing_axis

rng = np.random.default_rng(0)


def ply(path, table):
    names = "".join(f"property float {name}\n" for name in table)
    header = f"ply\nformat ascii 1.0\nelement vertex {len(table)}\n{names}end_header\n"
    path.write_text(header + table.to_csv(sep=" ", header=False, index=False))
    return path


def test_a_sweep_is_framed_on_its_dense_part(tmp_path):
    turn, reach = rng.uniform(0, 2 * np.pi, 5000), 3 / rng.uniform(0.03, 1, 5000) ** 0.7
    points = np.column_stack([reach * np.cos(turn), reach * np.sin(turn), rng.random(5000) - 1.7])
    path = ply(tmp_path / "a.ply", pd.DataFrame(points, columns=list("xyz")))
    for data in (path, motes.read(path)):
        with pytest.warns(motes.MotesWarning, match="far points"):
            figure = motes.scatter(data)
        assert tuple(figure.camera.up) == (0, 0, 1)
        across = figure.project(points[reach < np.quantile(reach, 0.9)], 400, 300)[:, 0]
        assert 0 < across.min() < across.max() < 400
        assert np.ptp(across) > 0.55 * 400


@pytest.mark.parametrize("is_thinned", [False, True])
def test_splats_have_their_size_and_opacity_but_never_vanish(tmp_path, is_thinned):
    sizes = rng.uniform(0.02, 0.05, 300) / (100 if is_thinned else 1)
    sizes[0], opacity = 0.1, rng.uniform(0.2, 0.9, 300)
    columns = dict(zip("xyz", rng.random((3, 300)), strict=True))
    columns |= {f"f_dc_{i}": 0.5 for i in range(3)} | {"opacity": np.log(opacity / (1 - opacity))}
    columns |= {f"scale_{i}": np.log(sizes) for i in range(3)}
    path = ply(tmp_path / "a.ply", pd.DataFrame(columns))
    if is_thinned:
        with pytest.warns(motes.MotesWarning, match="too small to see"):
            splats = motes.scatter(path).scene.ellipsoids
        assert splats.semiaxes.min() > 0.01
    else:
        splats = motes.scatter(path).scene.ellipsoids
        np.testing.assert_allclose(splats.radii, 2**0.5 * sizes, rtol=1e-5)
    assert splats.radii[0] == pytest.approx(0.1 * 2**0.5)
    np.testing.assert_allclose(splats.opacity, opacity, rtol=1e-5)


def test_a_ball_does_not_tip_over_and_a_model_stands_on_the_origin():
    for _ in range(20):
        ball = rng.normal(size=(600, 3))
        ball /= np.linalg.norm(ball, axis=1, keepdims=True)
        assert standing_axis(ball) == "z"
    assert standing_axis(ball + np.array([0, 1.2, 0])) == "y"
    assert standing_axis(ball + np.array([0, 0, 1.2])) == "z"


def test_a_few_particles_show_in_their_box(tmp_path):
    box = "pp pp pp\n0 100\n0 100\n0 100"
    (tmp_path / "a.dump").write_text(dump("x y z", "1 1 1\n9 1 1\n", box))
    assert (motes.scatter(tmp_path / "a.dump").render(200, 150, 1).index >= 0).sum() > 10


@pytest.mark.filterwarnings("ignore::motes.MotesWarning")
@pytest.mark.parametrize("far", [1e98, 3e99, 9e99, 1e100, 2e100])
@pytest.mark.parametrize("aspect", ["auto", "equal"])
def test_near_the_limit_there_is_a_picture_or_the_limit_is_named(far, aspect):
    try:
        figure = motes.scatter([[1, 2, 3], [2, 3, 1], [far, 0, 0]], aspect=aspect)
    except motes.MotesError as error:
        assert far > 1e99
        assert "1e+100" in str(error)
    else:
        assert figure.render(200, 150, 1).index.max() == 2

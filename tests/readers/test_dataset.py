"""Finding coordinates, columns and colours."""

import numpy as np
import pandas as pd
import pytest
from point_files import POINTS

from motes import MotesError
from motes.readers import load, unit_rgb


def with_columns(names):
    return load({name: [0.5, 1.5] for name in names.split(",")})


@pytest.mark.parametrize(
    ("names", "axes"),
    [
        ("id,Z,Y,X", "X,Y,Z"),
        ("X,Y,Z,x,y,z", "x,y,z"),
        ("n,UMAP_1,UMAP_2,UMAP_3", "UMAP_1,UMAP_2,UMAP_3"),
        ("PC10,PC3,PC2,PC1,PC4", "PC1,PC2,PC3"),
        ("n,t-SNE 1,t-SNE 2,t-SNE 3", "t-SNE 1,t-SNE 2,t-SNE 3"),
        ("umap_0,umap_1,umap_2,umap_3", "umap_0,umap_1,umap_2"),
        ("UMAP1,UMAP2,PC1,PC2,PC3", "PC1,PC2,PC3"),
        ("t,x (mm),y (mm),z (mm)", "x (mm),y (mm),z (mm)"),
        ("vel_x,vel_y,vel_z,posX,posY,posZ", "posX,posY,posZ"),
        ("t,Northing,Easting,Elevation", "Easting,Northing,Elevation"),
        ("mass,age,speed", "mass,age,speed"),
        ("UMAP_1,UMAP_2,count", "UMAP_1,UMAP_2"),
        ("t,y,x", "x,y"),
        ("a,b", "a,b"),
        ("lat,long,depth,mag,stations", "long,lat,depth"),
        ("n,m,Latitude,Longitude", "Longitude,Latitude"),
        ("index,axis-0,axis-1,axis-2", "axis-2,axis-1,axis-0"),
        ("axis-0,axis-1,axis-2,axis-3", "axis-3,axis-2,axis-1"),
        ("n,Axis.1,Axis.2,Axis.3", "Axis.1,Axis.2,Axis.3"),
    ],
)
def test_coordinates_are_found_by_their_usual_names(names, axes):
    assert with_columns(names).axes() == tuple(axes.split(","))


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        ("UMAP1,UMAP2,UMAP3,PC1,PC2,PC3", "could be"),
        ("UMAP_1,UMAP_2,tSNE_1,tSNE_2", "could be"),
        ("a,b,c,d", "Cannot tell"),
        ("a", "there are 1"),
    ],
)
def test_doubt_about_coordinates_lists_the_columns(names, problem):
    with pytest.raises(MotesError, match=problem) as error:
        with_columns(names).axes()
    assert all(repr(name) in str(error.value).splitlines()[1] for name in names.split(","))


def test_a_leading_count_is_not_taken_for_x(loaded):
    with pytest.raises(MotesError, match="Cannot tell"):
        loaded("1 0.5 0.25 0.75\n2 1.5 1.25 1.75\n").axes()
    assert loaded("0.5 0.25 0.75 1\n1.5 1.25 1.75 2\n").axes() == ("0", "1", "2")


def test_named_axes_and_found_ones_mix():
    dataset = with_columns("UMAP_1,UMAP_2,time")
    assert dataset.axes(z="time") == ("UMAP_1", "UMAP_2", "time")
    assert dataset.axes(2, 1, 0) == ("time", "UMAP_2", "UMAP_1")


def test_z_is_filled_in_only_beside_its_own_x_and_y():
    dataset = with_columns("x,y,z,t")
    assert dataset.axes("x", "y") == ("x", "y", "z")
    assert dataset.axes("x", "t") == ("x", "t")
    assert dataset.axes("x", "z") == ("x", "z")
    assert dataset.axes(z="none") == ("x", "y")
    assert with_columns("a,b,c,d").axes("a", "b") == ("a", "b")
    assert with_columns("lat,long,depth,mag").axes("long", "lat") == ("long", "lat")


@pytest.mark.parametrize(
    ("names", "kind"),
    [("PC1,PC2,PC3", "embedding"), ("umap_x,umap_y", "embedding"), ("pos_0,pos_1,pos_2", "table")],
)
def test_components_make_an_embedding(names, kind):
    assert with_columns(names).kind == kind


@pytest.mark.parametrize("before", [["id"], ["type"], ["id", "type"], ["id", "mol", "type"]])
@pytest.mark.parametrize("header", [True, False])
def test_counts_and_types_are_no_coordinates(loaded, before, header):
    numbers = {"id": np.arange(12)[::-1] + 1, "type": [1, 2] * 6, "mol": [1, 2, 3] * 4}
    names = {"mol": "mol_id"}
    table = pd.DataFrame({names.get(name, name): numbers[name] for name in before})
    table[["a", "b", "c"]] = POINTS
    dataset = loaded(table.to_csv(index=False, header=header))
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS)


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(MotesError, match="Did you mean 'cell_type'"):
        with_columns("x,y,z,cell_type").column("CellType")


def test_dates_are_no_coordinates():
    dataset = load({"x": pd.date_range("2020", periods=2), "y": [1, 2], "z": [1, 2]})
    with pytest.raises(MotesError, match="'x' holds datetime"):
        dataset.positions(dataset.axes())


@pytest.mark.parametrize(("full", "dtype"), [(1, float), (255, "u1"), (255, "u2"), (65_535, "u2")])
def test_the_scale_of_colors_is_decided_from_the_whole_array(full, dtype):
    rgb = unit_rgb(np.array([[0, 0, 1], [full, 0, 0]], dtype))
    np.testing.assert_allclose(rgb, [[0, 0, 1 / full], [1, 0, 0]], rtol=1e-6)


@pytest.mark.parametrize("values", [[[-5, 0, 0]], [[1e6, 0, 0]], [["a"] * 3], [[1, 2, 3], [1]]])
def test_what_is_no_color_is_refused(values):
    with pytest.raises(MotesError, match="RGB colours"):
        unit_rgb(values)


@pytest.mark.parametrize(
    "columns",
    [
        {"Red": [255], "Green": [51], "Blue": [0]},
        {"r": [1.0], "g": [0.2], "b": [0.0]},
        {"diffuse_red": [255], "diffuse_green": [51], "diffuse_blue": [0]},
        {"colors": [[65_535, 13_107, 0]]},
        {"color": ["#FF3300"]},
        {"rgba": np.array([0xFFFF3300], np.uint32)},
        {"rgb": np.array([0xFFFF3300], np.uint32).view(np.float32)},
        {"f_dc_0": [9.0], "f_dc_1": [-0.3 / 0.28209479], "f_dc_2": [-9.0]},
    ],
)
def test_stored_colors_are_found(columns):
    np.testing.assert_allclose(load(columns).rgb(), [[1, 0.2, 0]], atol=1e-6)


@pytest.mark.parametrize(
    "columns",
    [{"red": [0], "green": [0], "blue": [0]}, {"r": [-3], "g": [1], "b": [2]}, {"color": ["tan"]}],
)
def test_what_only_looks_like_colors_is_passed_over(columns):
    assert load(columns).rgb() is None

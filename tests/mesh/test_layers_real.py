"""Real rasters, against gdallocationinfo."""

import json

import numpy as np
import pytest
from harness import Mesh
from rasters import ask_gdal, sample, tool

COADS = ["SST", "AIRT", "SPEH", "WSPD", "UWND", "VWND", "SLP"]
ERA5 = ["vegh", "vegl", "lai_hv", "lai_lv"]
GLCNMO = "glcnmo2008_landcover_20min.tif"
# The file, its variable or band, and the timing that it must be understood to have.
LAYERS = [
    ("etopo20.nc", None, "STATIC"),
    ("etopo5.tif", None, "STATIC"),
    ("ncep_air_temperature_monthly_ltm.nc", "air", "MONTHLY"),
    ("cmap_precipitation_monthly_ltm.nc", "precip", "MONTHLY"),
    *[("coads_monthly_climatology.nc", variable, "MONTHLY") for variable in COADS],
    *[("era5_vegetation_cover_lai.nc", variable, "STATIC") for variable in ERA5],
    *[(GLCNMO, band, "STATIC") for band in (1, 2, 3, 4)],
    *[(f"modis_ndvi_2022-{month}.tif", None, "STATIC") for month in ("08", "09", "10")],
    ("north-america_ndvi_monthly_2001.tif", None, "MONTHLY"),
    ("north-america_temperature_monthly.tif", None, "MONTHLY"),
    ("north-america_precipitation_monthly.tif", None, "MONTHLY"),
]


@pytest.fixture(scope="module")
def mesh(real_data, tmp_path_factory):
    mesh = Mesh(tmp_path_factory.mktemp("layers"), "--no-demo", "--services", "habitat")
    yield mesh
    assert mesh.stop() == 0


def places_to_check(west):
    """Random ones, and those on both sides of the grid's edge, 0, 180 and near the poles."""
    random = np.random.default_rng(1)
    anywhere = np.column_stack([random.uniform(-90, 90, 1500), random.uniform(-180, 180, 1500)])
    seams = [
        (latitude, (seam + side + 180) % 360 - 180)
        for seam in (west, 0, 180)
        for side in (-0.21, -0.003, 0.003, 0.21)
        for latitude in [89.99, -89.99, *random.uniform(-90, 90, 25)]
    ]
    return [(float(latitude), float(longitude)) for latitude, longitude in [*anywhere, *seams]]


def test_every_file_is_checked(real_data):
    found = {path.name for path in (real_data / "rasters").iterdir() if path.suffix != ".csv"}
    assert found == {file for file, _, _ in LAYERS}


@pytest.mark.parametrize(("file", "part", "timing"), LAYERS)
def test_values_agree_with_gdallocationinfo(mesh, real_data, file, part, timing):
    dataset = path = real_data / "rasters" / file
    flags = []
    if isinstance(part, str):
        dataset, flags = f'NETCDF:"{path}":{part}', ["--variable", part]
    elif part:
        flags = ["--band", str(part)]
    layer = mesh.json("layers", "add", path, "--name", "real", *flags)["layer"]
    assert layer["timing"] == f"TIMING_{timing}"

    info = json.loads(tool("gdalinfo", "-json", dataset))
    corners = info["cornerCoordinates"]
    (west, north), (east, south) = corners["upperLeft"], corners["lowerRight"]
    places = places_to_check(west)
    # GDAL is asked in the file's own longitudes, since it does not wrap them.
    own = np.array([(latitude, (longitude - west) % 360 + west) for latitude, longitude in places])
    inside = (south < own[:, 0]) & (own[:, 0] < north) & (own[:, 1] < east)
    stored = np.full((len(places), len(info["bands"])), np.nan)
    stored[inside] = ask_gdal(dataset, own[inside], "-geoloc")
    bands = [part - 1] if isinstance(part, int) else range(len(info["bands"]))
    for month, band in enumerate(bands, start=1):
        expected = stored[:, band]
        expected[np.isclose(expected, float(info["bands"][band].get("noDataValue", "nan")))] = (
            np.nan
        )
        assert np.isfinite(expected).sum() > 50
        found = sample(mesh, "real", places, f"2021-{month:02}-01")
        np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_three_modis_files_make_one_dated_layer(mesh, real_data):
    files = sorted((real_data / "rasters").glob("modis_*.tif"))
    assert "--nodata 99999" in mesh.run("layers", "add", *files)
    assert "Note" not in mesh.run("layers", "add", *reversed(files), "--nodata", "99999")
    sahel, ocean = (14.2, -10.2), (0.2, -30.2)
    for file, day in zip(files, ["2022-08-01", "2022-09-30", "2022-10-31"], strict=True):
        expected = [ask_gdal(file, [sahel], "-geoloc")[0, 0], np.nan]
        np.testing.assert_allclose(sample(mesh, "modis_ndvi", [sahel, ocean], day), expected, 1e-6)
    for day in ["2022-07-31", "2022-11-01", "2021-09-15"]:
        assert np.isnan(sample(mesh, "modis_ndvi", [sahel], day)[0])


def test_a_legend_of_several_bands_names_the_chosen_one(mesh, real_data):
    add = ["layers", "add", real_data / "rasters" / GLCNMO]
    assert "1 (cover), 2 (cover_cls), 3 (trees), 4 (elevation)" in mesh.error(*add)
    legend = ["--legend", real_data / "rasters/glcnmo2008_legend.csv"]
    names = mesh.json(*add, "--band", "cover", *legend)["layer"]["class_names"]
    assert (len(names), names["16"]) == (20, "Bare area,consolidated (gravel,rock)")
    assert "only for: cover, cover_cls" in mesh.error(*add, "--band", "trees", *legend)

"""Makes small rasters with GDAL's and NetCDF's own tools, and asks GDAL what they hold."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

PREFIX = Path(os.environ.get("CONDA_PREFIX", sys.prefix))
WORLD = (-180, 90, 180, -90)


def tool(name, *arguments, stdin="", check=True):
    return subprocess.run(
        [PREFIX / "bin" / name, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        check=check,
        env=os.environ | {"PROJ_DATA": str(PREFIX / "share/proj")},
    ).stdout


def geotiff(path, values, corners=WORLD, crs="EPSG:4326", options=()):
    """`values` are rows, or bands of rows. `corners` are the west, north, east and south edges."""
    bands = np.array(values, dtype="<f4", ndmin=3)
    raw = path.with_suffix(".raw")
    bands.tofile(raw)
    count, lines, samples = bands.shape
    raw.with_suffix(".hdr").write_text(
        f"ENVI\nsamples = {samples}\nlines = {lines}\nbands = {count}\n"
        "data type = 4\ninterleave = bsq\nbyte order = 0\n"
    )
    place = ["-a_ullr", *corners] if corners else []
    tool("gdal_translate", *place, *(["-a_srs", crs] if crs else []), *options, raw, path)
    return path


def netcdf(path, dimensions, variables, data, kind="nc4"):
    """A global grid of 2 by 4 cells, with the CDL of further dimensions, variables and data."""
    text = f"""netcdf test {{
        dimensions: lat = 2; lon = 4; {dimensions}
        variables:
            float lat(lat); lat:units = "degrees_north";
            float lon(lon); lon:units = "degrees_east"; {variables}
        data: lat = -45, 45; lon = 45, 135, 225, 315; {data} }}"""
    tool("ncgen", "-k", kind, "-o", path, stdin=text)
    return path


def each_cell(*values):
    """CDL for one grid after another, each of one value."""
    return ", ".join(str(value) for value in values for _ in range(8))


def ask_gdal(dataset, places, *options):
    """The stored numbers at (latitude, longitude) pairs, with a column for each band."""
    asked = "".join(f"{longitude:.10f} {latitude:.10f}\n" for latitude, longitude in places)
    lines = tool("gdallocationinfo", "-valonly", *options, dataset, stdin=asked, check=False)
    numbers = [float(line or "nan") for line in lines.splitlines()]
    return np.array(numbers).reshape(len(places), -1)


def sample(mesh, layer, places, time="2020-01-01", how="NEAREST", study=""):
    when = time if "T" in time else f"{time}T00:00:00Z"
    request = {
        "study": study,
        "layers": [layer],
        "points": [{"time": when, "latitude": lat, "longitude": lon} for lat, lon in places],
        "interpolation": f"INTERPOLATION_{how}",
    }
    (column,) = mesh.call("/v1/layers:sample", request)["columns"]
    return np.array([float(value) for value in column["values"]])

"""An upload opens no other file and no URL, and does the service no harm."""

import ctypes
import http.server
import os
import threading

import numpy as np
import pytest
from harness import Mesh
from rasters import PREFIX, each_cell, geotiff, netcdf, sample, tool

IN_OPEN = 0x20


@pytest.fixture(scope="module")
def mesh(tmp_path_factory):
    mesh = Mesh(tmp_path_factory.mktemp("guards"), "--no-demo", "--services", "habitat")
    yield mesh
    assert not list(mesh.data.glob("habitat/scratch/*/*/"))
    assert mesh.stop() == 0
    assert "Restarting" not in mesh.output()


@pytest.fixture
def watch():
    """watch(path) gives a function that tells whether the file was opened since it last told."""
    libc = ctypes.CDLL(None)
    events = libc.inotify_init1(os.O_NONBLOCK)

    def was_opened():
        try:
            return bool(os.read(events, 65536))
        except BlockingIOError:
            return False

    def start(path):
        assert libc.inotify_add_watch(events, bytes(path), IN_OPEN) >= 0
        return was_opened

    yield start
    os.close(events)


@pytest.fixture
def web():
    """A server on loopback that notes each request."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    requests = []
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def refusal(mesh, path, **settings):
    return mesh.refusal("/v1/layers:add", path.read_bytes(), layer="x", **settings)[1]


def link_externally(path, name, target):
    """Makes a variable of a NetCDF-4 file stand for the one of that name in another file."""
    hdf5 = ctypes.CDLL(str(PREFIX / "lib/libhdf5.so"))
    hdf5.H5Fopen.restype = handle = ctypes.c_int64
    file = handle(hdf5.H5Fopen(bytes(path), 1, handle(0)))
    assert hdf5.H5Lcreate_external(bytes(target), name, file, name, handle(0), handle(0)) >= 0
    assert hdf5.H5Fclose(file) >= 0


def test_a_vrt_is_refused(mesh, watch, web, tmp_path):
    url, requests = web
    private = geotiff(tmp_path / "private.tif", [[42]])
    local, remote = tmp_path / "local.vrt", tmp_path / "remote.vrt"
    tool("gdal_translate", private, local)
    text = local.read_text().replace('relativeToVRT="1">private.tif', f">{private}")
    local.write_text(text)
    remote.write_text(text.replace(str(private), f"/vsicurl/{url}/a.tif"))
    was_opened = watch(private)
    for path in (local, remote):
        assert refusal(mesh, path, file_name="a.tif") == "RASTER_FORMAT_UNSUPPORTED"
        disguised = tmp_path / "disguised.tif"
        disguised.write_text("II" + path.read_text())
        assert refusal(mesh, disguised) == "RASTER_UNREADABLE"
    assert (was_opened(), requests) == (False, [])
    for path in (local, remote):
        tool("gdalinfo", "-checksum", path, check=False)
    assert was_opened()  # So GDAL itself does follow them.
    assert requests


def test_an_hdf5_external_link_is_not_followed(mesh, watch, tmp_path):
    private = netcdf(tmp_path / "private.nc", "", "float v(lat, lon);", f"v = {each_cell(42)};")
    crafted = netcdf(tmp_path / "crafted.nc", "", "", "")
    link_externally(crafted, b"v", private)
    was_opened = watch(private)
    assert refusal(mesh, crafted) == "RASTER_UNREADABLE"
    assert not was_opened()
    tool("gdalinfo", crafted, check=False)
    assert was_opened()


def test_hdf5_external_storage_is_not_read(mesh, watch, tmp_path):
    private, crafted = tmp_path / "private.bin", netcdf(tmp_path / "crafted.nc", "", "", "")
    (tmp_path / "v.txt").write_text("42 " * 8)
    (tmp_path / "v.conf").write_text(
        "PATH v\nINPUT-CLASS TEXTFP\nRANK 2\nDIMENSION-SIZES 2 4\nOUTPUT-CLASS FP\n"
        f"OUTPUT-SIZE 32\nEXTERNAL-STORAGE {private}\n"
    )
    tool("h5import", tmp_path / "v.txt", "-c", tmp_path / "v.conf", "-o", crafted)
    was_opened = watch(private)
    assert refusal(mesh, crafted) == "RASTER_UNREADABLE"
    assert not was_opened()
    assert "Maximum=42" in tool("gdalinfo", "-stats", crafted)
    assert was_opened()


def test_a_file_that_metadata_or_the_uploads_name_point_to_is_left_alone(
    mesh, watch, web, tmp_path
):
    url, requests = web
    private = geotiff(tmp_path / "private.tif", [[42]])
    was_opened = watch(private)
    for number, target in enumerate([private, f"/vsicurl/{url}/a.tif"]):
        item = b'OVERVIEW_FILE" domain="OVERVIEWS'  # No tool writes it, so it replaces a stand-in.
        stand_in = "X" * len(item)
        path = geotiff(
            tmp_path / f"{number}.tif", [[1, 1], [1, 1]], options=["-mo", f"{stand_in}={target}"]
        )
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), item))
        mesh.call("/v1/layers:add", path.read_bytes(), layer="x", file_name=target)
        assert sample(mesh, "x", [(0, 0)]) == [1]
    assert (was_opened(), requests) == (False, [])
    for number in (0, 1):
        tool("gdalinfo", tmp_path / f"{number}.tif")
    assert was_opened()
    assert requests


def test_a_coordinate_system_loads_no_grid_file_or_url(mesh, watch, web, tmp_path):
    url, requests = web
    private = tmp_path / "private.prj"
    private.write_text("+proj=longlat +datum=WGS84")
    path = geotiff(tmp_path / "a.tif", [[1]])
    was_opened = watch(private)
    grids = [f"+proj=longlat +ellps=clrk66 +nadgrids={grid}" for grid in (private, f"{url}/a.tif")]
    for crs in [private, url, f"/vsicurl/{url}/a.prj", f"+init={private}:a", *grids]:
        assert refusal(mesh, path, crs=crs) == "CRS_UNSUPPORTED"
    cells = netcdf(tmp_path / "a.nc", "", "float v(lat, lon);", f"v = {each_cell(1)};")
    assert refusal(mesh, cells, variable=f'v":{private}') == "VARIABLE_NOT_FOUND"
    assert (was_opened(), requests) == (False, [])


def test_damaged_files_are_refused_or_read_but_never_crash_the_service(mesh, tmp_path):
    random = np.random.default_rng(4)
    variable, data = "float v(lat, lon);", f"v = {each_cell(1)};"
    for path in [
        geotiff(tmp_path / "a.tif", random.random((40, 40)), options=["-co", "COMPRESS=LZW"]),
        netcdf(tmp_path / "3.nc", "", variable, data, "classic"),
        netcdf(tmp_path / "4.nc", "", variable, data),
    ]:
        whole = path.read_bytes()
        assert mesh.refusal("/v1/layers:add", whole[:-20], layer="x")[1] == "RASTER_UNREADABLE"
        for _ in range(4):
            damaged = bytearray(whole)
            for position in random.integers(8, min(len(whole), 600), 3):
                damaged[position] ^= 0xFF
            assert mesh.http("/v1/layers:add", bytes(damaged), layer="x")[0] in (200, 400)
    assert mesh.refusal("/v1/layers:add", b"", layer="x")[1] == "RASTER_UNREADABLE"


def test_a_small_file_of_too_many_cells_is_refused(mesh, tmp_path):
    blocks = ["TILED=YES", "BLOCKXSIZE=8192", "BLOCKYSIZE=8192", "SPARSE_OK=YES"]
    options = [word for option in blocks for word in ("-co", option)]
    place = ["-a_srs", "EPSG:4326", "-a_ullr", -180, 90, 180, -90]
    tool("gdal_create", "-outsize", 400_000, 200_000, *options, *place, tmp_path / "a.tif")
    assert refusal(mesh, tmp_path / "a.tif") == "RASTER_TOO_LARGE"

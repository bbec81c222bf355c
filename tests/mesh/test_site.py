"""The files that the gateway serves beside the API."""

import gzip
import json
import subprocess

import pytest
from harness import MISA, PATIENCE

GZIP = {"Accept-Encoding": "br, gzip;q=0.8"}


def fetch(mesh, path, headers=None):
    with mesh.open(path, headers=headers) as reply:
        return reply.status, reply.headers, reply.read()


@pytest.mark.parametrize(
    ("path", "content_type", "holds"),
    [
        ("/assets/leaflet/leaflet.js", "text/javascript", b"Leaflet 1.9"),
        ("/assets/leaflet/leaflet.css", "text/css", b".leaflet-pane"),
        ("/assets/basemap/labels.json", "application/json", "Zürich".encode()),
        ("/assets/basemap/land-10m.json", "application/json", b'"Polygon"'),
        ("/assets/relief/5/31/31.jpg", "image/jpeg", b"JFIF"),
        ("/assets/licenses/NOTICE.txt", "text/plain", b"Natural Earth"),
    ],
)
def test_the_map_library_and_the_base_map_are_served(mesh, path, content_type, holds):
    status, headers, body = fetch(mesh, path)
    assert (status, headers.get_content_type()) == (200, content_type)
    assert holds in body


@pytest.mark.parametrize(
    "path", ["/assets/leaflet/leaflet.js", "/assets/basemap/land-50m.json", "/openapi.json"]
)
def test_a_file_is_compressed_on_request_and_not_sent_twice(mesh, path):
    _, plain_headers, plain = fetch(mesh, path, {"Accept-Encoding": "gzip;q=0"})
    _, headers, packed = fetch(mesh, path, GZIP)
    assert (plain_headers["Content-Encoding"], headers["Content-Encoding"]) == (None, "gzip")
    assert gzip.decompress(packed) == plain
    assert fetch(mesh, path, {"If-None-Match": headers["ETag"]})[::2] == (304, b"")


@pytest.mark.parametrize(
    "path",
    [
        "/assets/",
        "/assets/leaflet",
        "/assets/nothing.js",
        "/assets/../assets/leaflet/leaflet.js",
        "/assets/%2e%2e/assets/leaflet/leaflet.js",
        f"/assets/{MISA.resolve().parents[1]}/share/misa/assets/leaflet/leaflet.js",
        "/assets/leaflet/leaflet.js%00.css",
    ],
    ids=range(7),
)
def test_only_plain_paths_to_files_are_served(mesh, path):
    assert mesh.refusal(path) == (404, "ROUTE_NOT_FOUND")


def test_the_page_needs_no_token_and_is_fenced_in(start_mesh, tmp_path):
    for name in ("index.html", "embed.html", ".hidden.js", "notes.md"):
        (tmp_path / name).write_text(name)
    tiles = "https://{s}.tiles.example.org:8443/{z}/{x}/{y}.png"
    settings = {"MISA_TOKEN": "sesame", "MISA_ATLAS_DIR": str(tmp_path), "MISA_TILE_URL": tiles}
    mesh = start_mesh("--no-demo", "--services", "ingestion", **settings)

    for path, name, framed in (
        ("/", b"index.html", False),
        ("/embed", b"embed.html", True),
        ("/atlas/embed.html", b"embed.html", False),
    ):
        _, headers, body = fetch(mesh, path)
        policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
        assert body == name
        assert policy["default-src"] == "'self'"
        assert policy["img-src"] == "'self' data: blob: https://*.tiles.example.org:8443"
        assert policy["frame-ancestors"] == ("*" if framed else "'none'")
        assert headers["X-Frame-Options"] == (None if framed else "DENY")
    assert json.loads(fetch(mesh, "/atlas/config.json")[2])["tile_url"] == tiles
    assert fetch(mesh, "/atlas/.hidden.js")[0] == fetch(mesh, "/atlas/notes.md")[0] == 404

    tag = fetch(mesh, "/")[1]["ETag"]
    (tmp_path / "index.html").write_text("a new version")
    assert fetch(mesh, "/", {"If-None-Match": tag})[::2] == (200, b"a new version")


@pytest.mark.parametrize(
    "url", ["https://example.org/tiles", "https://a; script-src */{z}/{x}/{y}"]
)
def test_a_malformed_tile_address_is_refused_by_name(tmp_path, url):
    settings = {"MISA_TILE_URL": url, "MISA_DATA": str(tmp_path), "MISA_MESH_SECRET": "secret"}
    settings |= {"MISA_LISTEN_ADDRESS": f"unix:{tmp_path}/s", "MISA_HTTP_ADDRESS": "127.0.0.1:0"}
    settings["MISA_INGESTION_ADDRESS"] = f"unix:{tmp_path}/absent"
    gateway = MISA.with_name("misa-gateway")
    result = subprocess.run(gateway, env=settings, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode != 0
    assert "MISA_TILE_URL must be like" in result.stderr

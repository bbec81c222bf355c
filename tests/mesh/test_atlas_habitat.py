"""From a first layer to a habitat map and a scenario, in Chromium."""

import base64

import rasters
from browser import PHONE
from desk import drop, items, press
from harness import PATIENCE, wait_for
from playwright.sync_api import expect
from test_habitat import CORNERS, greenness, grid, migrants_csv


def test_a_dropped_layer_leads_to_a_map_by_month_and_a_scenario(
    atlas, open_atlas, mesh, name, tmp_path
):
    def draw(**request):
        return mesh.call("/v1/habitat:drawMap", {"study": name, "month": 2, **request})

    mesh.load(name, migrants_csv())
    page = atlas.visit("habitat", study=name)
    atlas.allow("status of 400")
    drop(page, "notes.tif", "This is no raster.")
    press(page, "Add the layer")
    expect(page.get_by_role("alert")).to_contain_text("notes.tif")
    raster = rasters.geotiff(tmp_path / "green.tif", grid(greenness), CORNERS)
    drop(page, "green.tif", raster.read_bytes())
    page.get_by_text("How to read the file").click()
    page.get_by_label("Variable").fill("ndvi")
    press(page, "Add the layer")
    expect(page.get_by_role("alert")).to_contain_text("Use “Band”.")
    page.get_by_label("Variable").clear()
    press(page, "Add the layer")
    expect(items(page, "Layers")).to_contain_text(["covers 100% of the fixes"])
    assert "green" not in [layer["name"] for layer in mesh.call("/v1/layers")["layers"]]
    press(page, "Train")

    page.get_by_role("slider", name="Month").fill("2", timeout=PATIENCE * 1000)
    expect(page.get_by_text("Suitability in Feb")).to_be_visible()
    wait_for(lambda: atlas.painted_share("habitat") > 0.1)
    expect(page.get_by_role("application")).to_have_count(1)
    page.get_by_role("group", name="green").get_by_label("Add").fill("-0.5")
    press(page, "Compare")
    expect(page.get_by_text("Change in Feb")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Save the change")
    change = draw(scenario=[{"layer": "green", "shift": -0.5}])
    assert download.value.path().read_bytes() == base64.b64decode(change["geotiff"])
    expect(page.locator("dd").first).to_have_text(f"{draw()['mean_value']:.2f}")

    page.get_by_role("tab", name="Reasons").click()
    expect(page.get_by_role("img", name="highest where green is about")).to_be_visible()
    expect(page.get_by_role("figure")).to_contain_text("Place and month alone")
    page.get_by_role("tab", name="Stopovers").click()
    expect(items(page, "Stopover sites").first).to_contain_text("5 animals")

    phone = open_atlas(mesh, **PHONE)
    phone.page.goto(page.url)
    expect(phone.page.get_by_text("Change in Feb")).to_be_visible()
    assert not phone.overflows()

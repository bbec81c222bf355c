"""From an empty server to a published story with no terminal, in Chromium."""

import re

import pytest
from animals import as_csv, migrant
from browser import PHONE
from desk import confirm, drop, items, press, train
from harness import wait_for
from playwright.sync_api import expect


@pytest.fixture(params=["real", pytest.param("invented", marks=pytest.mark.slow)])
def tracks(request):
    """A file's name and bytes, and an animal in it that migrates."""
    if request.param == "invented":
        herd = {f"m{n}": migrant(40 + n, 100, -40 + n / 10) for n in range(5)}
        return "migrants.csv", as_csv(**herd), "m0"
    path = request.getfixturevalue("real_data") / "tracks/lesser-black-backed-gulls.csv.gz"
    return path.name, path.read_bytes(), "Nico"


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def open_animal(page, animal, tab):
    follow(page, "Study")
    page.get_by_role("link", name=animal).click()
    page.get_by_role("tab", name=tab).click()


def test_from_an_empty_server_to_a_forecast_an_alert_and_a_published_story(
    start_mesh, open_atlas, tracks
):
    file_name, content, animal = tracks
    mesh = start_mesh("--no-demo")
    owner = open_atlas(mesh)
    page = owner.visit()
    expect(page.get_by_text("No studies yet")).to_be_visible()
    drop(page, file_name, content)
    follow(page, "Train models")
    expect(train(page, "Route").get_by_role("figure")).to_contain_text("Staying put")

    open_animal(page, animal, "Forecast")
    expect(page.get_by_text(re.compile(r"The model was tested on \d+ animals"))).to_be_visible()
    wait_for(lambda: owner.painted_share("answer") > 0)

    follow(page, "Alerts")
    page.get_by_role("tab", name="Areas").click()
    press(page, "Draw an area")
    surface = page.get_by_role("application")
    box = surface.bounding_box()
    for x, y in [(0.3, 0.4), (0.7, 0.4), (0.7, 0.6), (0.3, 0.6)]:
        surface.click(position={"x": x * box["width"], "y": y * box["height"]})
    page.get_by_label("Name", exact=True).fill("Wind farm")
    press(page, "Save the area")
    expect(items(page, "Areas")).to_have_count(1)
    page.get_by_role("tab", name="History").click()
    page.get_by_role("button", name=re.compile(f"{animal} Area entry.*Wind farm")).first.click()
    press(page, "Acknowledge")
    expect(page.get_by_text("Acknowledged")).to_be_visible()

    follow(page, "Sharing")
    press(page, "Publish the study")
    confirm(page, "Publish")
    expect(page.get_by_label("Its link")).to_be_visible()
    open_animal(page, animal, "Story")
    press(page, "Write a story")
    headline = page.get_by_role("article").get_by_role("heading").inner_text()
    press(page, "Publish")
    expect(page.get_by_text("Open it in the public atlas")).to_be_visible()

    anonymous = {"authorization": "Bearer anonymous"}
    reader = open_atlas(mesh, **PHONE, extra_http_headers=anonymous).visit("atlas")
    follow(reader, headline)
    expect(reader.get_by_role("heading", level=1)).to_have_text(headline)
    expect(reader.locator(".prose")).to_contain_text(animal)
    expect(reader.get_by_role("link", name="Sign in")).to_be_visible()

"""The list of studies, signing in, and a study's map, list and briefing, in Chromium."""

import re

import pytest
from animals import as_csv, migrant, roaming, still
from browser import MARKUP, PHONE
from desk import make_token, press
from harness import fix, wait_for
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def herd(mesh):
    """Zoë crosses the date line from 10 to 20 February 2020. One stays, and one lies still."""
    east = [one | {"latitude": one["latitude"] - 80, "longitude": 170} for one in roaming(0, 80)]
    lying = east[: 40 * 8] + still(40, 80, -40, 170)
    mesh.load("herd", as_csv(**{"Zoë": migrant(40, 79), "stayer": east, "sleeper": lying}))
    return "herd"


def names(page):
    return page.get_by_role("list", name="Animals").locator("strong")


def test_the_list_of_studies_leads_to_an_animal_by_keyboard_alone(atlas, herd):
    page = atlas.visit()
    page.get_by_role("link", name=herd, exact=True).press("Enter")
    expect(page.get_by_text("States on")).to_be_visible()
    expect(page.get_by_role("main")).to_be_focused()
    page.get_by_label("Search the animals").press_sequentially("zoe")
    expect(names(page)).to_have_text(["Zoë"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Zoë")
    page.go_back()
    expect(page.get_by_label("Search the animals")).to_have_value("zoe")
    page.get_by_label("Search the animals").fill("nobody")
    expect(page.get_by_text("No animal matches")).to_be_visible()


def test_states_and_the_briefing_follow_the_time_and_so_does_the_link(atlas, herd):
    page = atlas.visit("study", study=herd, time="2020-02-05T00:00:00Z")
    expect(page.get_by_role("link", name="Zoë")).to_contain_text("Resident")
    page.get_by_label("Date").fill("2020-02-15")
    expect(page.get_by_role("link", name="Zoë")).to_contain_text("Travelling")
    page.get_by_label("Search the animals").fill("travelling")
    expect(names(page)).to_have_text(["Zoë"])
    page.get_by_role("tab", name="Animals").press("ArrowRight")
    page.reload()
    briefing = page.get_by_role("tabpanel")
    expect(briefing).to_contain_text("Replayed for 15 Feb 2020")
    expect(briefing.locator("section", has=page.get_by_text("Left", exact=True))).to_contain_text(
        "Zoë"
    )
    briefing.get_by_role("link", name="Zoë").first.click()
    expect(page.get_by_text("Replay of 15 Feb 2020")).to_be_visible()


def test_playback_runs_from_the_start_and_stops_at_the_end(atlas, herd):
    page = atlas.visit("study", study=herd)
    expect(page.get_by_label("Date")).to_have_value("2020-03-20")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_label("Date")).to_have_value(re.compile("2020-01"))
    page.get_by_label("Speed").select_option("1 month/s")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.get_by_label("Date")).to_have_value("2020-03-20")


def test_a_track_takes_the_short_way_over_the_date_line(atlas, mesh, name):
    """It runs mostly north, in the middle of the map. The long way would reach the sides."""
    mesh.load(name, as_csv(a=[fix(day, day, (358 + day / 5) % 360 - 180) for day in range(21)]))
    atlas.visit("study", study=name)
    wait_for(lambda: atlas.painted_share("tracks", 0.4, 0.5) > 0)
    assert atlas.painted_share("tracks", 0.5, 0.6) > 0
    assert atlas.painted_share("tracks", 0, 0.35) == 0
    assert atlas.painted_share("tracks", 0.65, 1) == 0


def test_a_close_map_shows_its_surroundings_and_can_be_reset(atlas, herd):
    page = atlas.visit("study", study=herd)
    scale = page.locator(".leaflet-control-scale")
    wait_for(lambda: atlas.painted_share("tracks") > 0)
    whole = scale.inner_text()
    for _ in range(4):
        press(page, "Zoom in")
    expect(page.locator(".map-locator")).to_be_visible()
    expect(scale).not_to_have_text(whole)
    press(page, "Reset the map")
    expect(scale).to_have_text(whole)
    expect(page.locator(".map-locator")).to_be_hidden()


def test_markup_in_names_shows_as_text_and_fits_a_phone(open_atlas, mesh):
    study = "<b>a&b=c#d</b>"
    rows = as_csv(**{'"' + MARKUP.replace('"', '""') + '"': migrant(40, 45)})
    mesh.call("/v1/files:import", rows.encode(), study=study, simulated="true")
    phone = open_atlas(mesh, **PHONE)
    page = phone.visit()
    tile = page.get_by_role("article").filter(has_text=study)
    expect(tile).to_contain_text("Simulated")
    tile.get_by_role("link").click()
    expect(page.get_by_role("banner")).to_contain_text("Simulated")
    expect(names(page)).to_have_text([MARKUP])
    assert not phone.overflows()
    page.get_by_role("tab", name="Briefing").click()
    page.get_by_role("tabpanel").get_by_role("link", name=MARKUP).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    page.get_by_role("tab", name="Forecast").click()
    expect(page.get_by_text("80% region", exact=True)).to_be_visible()
    assert not phone.overflows()
    assert page.locator("main :is(img, script, b)").count() == 0


def test_a_wrong_link_says_what_is_wrong(atlas, herd):
    atlas.allow("status of 404")
    expect(atlas.visit("constructor").get_by_text("There is no such page")).to_be_visible()
    expect(atlas.visit("study", study="missing").get_by_role("alert")).to_contain_text("missing")
    expect(
        atlas.visit("animal", study=herd, animal="x").get_by_text("no such animal")
    ).to_be_visible()
    page = atlas.visit("study", study=herd, time="soon")
    expect(page.get_by_label("Date")).to_have_value("2020-03-20")


def test_a_lost_connection_is_explained_and_can_be_retried(atlas, herd):
    atlas.allow("ERR_INTERNET_DISCONNECTED")
    page = atlas.visit("study", study=herd)
    expect(page.get_by_text("States on")).to_be_visible()
    atlas.context.set_offline(True)
    page.get_by_role("tab", name="Briefing").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    atlas.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Replayed for")


def test_a_server_with_no_public_still_lets_a_token_sign_in(open_atlas, mesh, herd):
    afar = open_atlas(mesh, extra_http_headers={"Forwarded": "for=unknown"})
    afar.allow("status of 401")
    expect(afar.visit().get_by_text("Sign in to see this")).to_be_visible()
    afar.sign_in(make_token(mesh, herd, "VIEWER"))
    expect(afar.page.get_by_role("link", name=herd, exact=True)).to_be_visible()


def test_a_token_opens_a_private_study_until_it_is_revoked(open_atlas, start_mesh):
    mesh = start_mesh("--no-demo", "--services", "ingestion", MISA_TOKEN="the-owner's-secret")
    owner = {"Authorization": "Bearer the-owner's-secret"}
    mesh.load("private", as_csv(a=roaming(0, 3)))
    grant = {"study": "private", "role": "ROLE_VIEWER"}
    made = mesh.call("/v1/tokens:create", {"name": "Ann", "grants": [grant]}, owner)
    visitor = open_atlas(mesh)
    visitor.allow("status of (401|404|501|503)")
    page = visitor.visit()
    expect(page.get_by_text("No studies to show")).to_be_visible()

    visitor.visit("study", study="private")
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("token")
    page.get_by_label("Token").fill(made["secret"])
    page.keyboard.press("Enter")
    # With no story service, the list has no states but the map and the names still show.
    expect(names(page)).to_have_text(["a"])
    assert made["secret"] not in page.url
    assert page.evaluate("localStorage.length") == 0

    mesh.call("/v1/tokens:revoke", {"token": made["token"]["id"]}, owner)
    page.reload()
    expect(page.get_by_text("Sign in to see this")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0

"""An animal's forecast, replay, timeline, habitat and similar journeys, in Chromium."""

import re

import pytest
from animals import as_csv, migrant, roaming, still
from harness import wait_for
from playwright.sync_api import expect
from test_habitat import prepare


@pytest.fixture(scope="module")
def migrants(mesh):
    """Each crosses the date line, `young` a year after `twin`."""
    tracks = {"twin": migrant(364, 450), "young": migrant(732, 790)}
    mesh.load("migrants", as_csv(**tracks, fallen=roaming(0, 40) + still(40, 46)))
    return "migrants"


def area_of(day):
    """The 80% region's, to two digits."""
    rounded = float(f"{day['regions'][1]['area_km2']:.2g}")
    return f"80% region{rounded:,.10g} km²"


def test_a_forecast_gives_its_measured_skill_in_words(atlas, mesh, trained):
    forecast = mesh.forecast(trained, animal="a0", horizon_days=7)
    skill = forecast["model"]["route_skill"]
    (held,) = (c for c in skill["coverage"] if (c["horizon_days"], c["level"]) == (7, 0.8))
    page = atlas.visit("animal", study=trained, animal="a0", tab="forecast")
    page.get_by_label("Horizon").select_option("7 days ahead")
    panel = page.get_by_role("tabpanel")
    expect(panel).to_contain_text("Day 7, 7 Mar 2020")
    expect(panel).to_contain_text(f"tested on {skill['held_out_animal_count']} animals")
    share = re.search(r"held the animal (\d+)% of", panel.inner_text())[1]
    assert int(share) == pytest.approx(100 * held["inside_share"], abs=0.5)
    expect(panel).to_contain_text(area_of(forecast["days"][6]))
    wait_for(lambda: atlas.painted_share("answer") > 0)
    page.get_by_role("slider", name="Day 7").press("Home")
    expect(panel).to_contain_text(area_of(forecast["days"][0]))


def test_a_replay_uses_nothing_later_and_is_judged_by_what_happened(atlas, migrants):
    page = atlas.visit("animal", study=migrants, animal="twin", tab="forecast", days=7)
    page.get_by_label("Replay a date").fill("2020-12-29")
    panel = page.get_by_role("tabpanel")
    expect(panel).to_contain_text("nothing later than the fix of 29 Dec 2020")
    # By then nobody had migrated. Six days on it was 12 degrees east, at 40 degrees south.
    expect(panel).to_contain_text(re.compile(r"outside every region, (9\d\d|1,0\d\d) km from"))
    page.reload()
    expect(panel).to_contain_text("Replay of 29 Dec 2020")
    page.get_by_role("slider", name="Timeline").press("ArrowLeft")
    expect(page.get_by_label("Replay a date")).to_have_value("2020-12-28")
    page.get_by_role("button", name="Back to the latest").click()
    expect(panel).to_contain_text("From its last fix")
    assert "date=" not in page.url


def test_a_replay_finds_a_steady_animal_inside_its_region(atlas, trained):
    page = atlas.visit("animal", study=trained, animal="a2", date="2020-02-01", days=7)
    expect(page.get_by_text(re.compile(r"In fact it was inside the \d+% region"))).to_be_visible()


def test_seasons_and_anomalies_are_listed_and_set_the_date(atlas, migrants):
    page = atlas.visit("animal", study=migrants, animal="twin", tab="seasons")
    seasons = page.get_by_role("list", name="Seasons").get_by_role("button")
    expect(seasons).to_have_text(["Residence", re.compile("east"), "Residence"])
    seasons.nth(1).click()
    expect(page.get_by_label("Replay a date")).to_have_value(re.compile("2020-12-3"))
    atlas.visit("animal", study=migrants, animal="fallen", tab="seasons")
    expect(page.get_by_role("button", name="Stationary")).to_be_visible()
    expect(page.get_by_title(re.compile("Stationary.*score"))).to_be_attached()


def test_similar_journeys_are_overlaid_and_later_ones_only_on_request(atlas, migrants):
    page = atlas.visit("animal", study=migrants, animal="young", tab="similar")
    matches = page.get_by_role("list", name="Similar journeys").get_by_role("link")
    expect(matches).to_have_text([re.compile("twin")])
    wait_for(lambda: atlas.painted_share("answer") > 0)
    matches.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("twin")
    expect(page.get_by_label("Also journeys that began later")).to_be_visible()
    expect(matches).to_have_count(0)
    page.get_by_label("Also journeys that began later").check()
    expect(matches).to_have_text([re.compile("young")])
    atlas.visit("animal", study=migrants, animal="fallen", tab="similar")
    expect(page.get_by_text("No journey to compare")).to_be_visible()


def test_habitat_shows_the_score_of_the_day_with_its_reasons(atlas, mesh, name, migrants, tmp_path):
    page = atlas.visit("animal", study=migrants, animal="twin", tab="habitat")
    expect(page.get_by_text("No habitat model yet")).to_be_visible()
    prepare(mesh, name, tmp_path)
    score = mesh.call("/v1/habitat:scoreTrack", study=name, animal="a0")["scores"][9]
    atlas.visit("animal", study=name, animal="a0", tab="habitat", date="2020-01-10")
    panel = page.get_by_role("tabpanel")
    expect(panel).to_contain_text(f"on 10 Jan 2020{score['suitability']:.2f}")
    (green,) = (reason for reason in score["reasons"] if reason["layer"] == "green")
    reason = page.get_by_role("row", name=re.compile("^green"))
    expect(reason).to_contain_text(f"{green['contribution']:+.2f}")
    expect(page.get_by_role("row", name="24 Jan 2020")).to_be_visible()


def test_a_region_around_the_pole_is_filled_up_to_it(atlas):
    page = atlas.visit("sign-in")
    ring = page.evaluate("""async () => {
        const { Line, outlineOf } = await import("./atlas/map/geo.js");
        const center = { latitude: 80, longitude: 170 };
        const ellipse = { center, semi_major_km: 3000, semi_minor_km: 2500, bearing_degrees: 0 };
        const { left, right, ys } = Line.around(outlineOf(ellipse));
        return { width: right - left, closing: ys.slice(-2) };
    }""")
    assert ring == {"width": pytest.approx(1), "closing": [0, 0]}

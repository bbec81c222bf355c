"""Publishing, hiding, tokens and contributors' sightings, in Chromium."""

from animals import add_area
from browser import MARKUP, PHONE
from desk import confirm, holds_no_markup, items, press
from playwright.sync_api import expect

PUBLIC = {"authorization": "Bearer anonymous"}


def test_the_owner_sets_the_rules_hides_and_publishes(open_atlas, mesh, study):
    add_area(mesh, study, MARKUP, 30, 9, 50, 15)
    phone = open_atlas(mesh, **PHONE)
    page = phone.visit("sharing", study=study)
    expect(page.locator("dd")).to_have_text(["4 of 4", "480 of 480"])
    page.get_by_label("Delay, days").fill("30")
    page.get_by_label("Grid, degrees").fill("0.5")
    page.get_by_label("Citation").fill(MARKUP)
    page.get_by_label("Licence").fill("CC0 1.0")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    for hidden in ("a1", MARKUP):
        page.get_by_role("checkbox", name=hidden).click()
        expect(page.get_by_role("checkbox", name=hidden)).to_be_checked()
    assert mesh.http("/v1/studies:get", headers=PUBLIC, study=study)[0] != 200

    press(page, "Publish the study")
    expect(page.get_by_role("dialog")).to_contain_text("after 30 days, rounded to about 56 km")
    confirm(page, "Publish")
    expect(page.get_by_label("Its link")).to_have_value(f"{mesh.url}/#/study?study={study}")
    seen = mesh.call("/v1/studies:get", headers=PUBLIC, study=study)["study"]
    assert (seen["citation"], seen["license"]) == (MARKUP, "CC0 1.0")
    assert seen["fix_count"] < 3 * 120
    expect(page.locator("dd")).to_have_text(["3 of 4", f"{seen['fix_count']} of 480"])
    assert holds_no_markup(page)
    assert not phone.overflows()

    press(page, "Make it private")
    expect(page.get_by_text("Private", exact=True)).to_be_visible()
    assert mesh.http("/v1/studies:get", headers=PUBLIC, study=study)[0] != 200


def test_a_box_stays_clear_when_hiding_fails(atlas, mesh, study):
    page = atlas.visit("sharing", study=study)
    box = page.get_by_role("checkbox", name="a1")
    expect(box).to_be_visible()
    mesh.call("/v1/animals:update", {"study": study, "animal": "a1", "new_id": "renamed"})
    atlas.allow("status of 404")
    box.click()
    expect(page.get_by_text("a1 may not have changed.")).to_be_visible()
    expect(box).not_to_be_checked()


def test_a_contributor_gets_a_token_and_reports_sightings_for_review(
    atlas, open_atlas, mesh, study
):
    page = atlas.visit("sharing", study=study, tab="tokens")
    page.get_by_label("For whom").fill(MARKUP)
    press(page, "Make a token")
    secret = page.get_by_role("textbox", name="Token").input_value()

    phone = open_atlas(mesh, **PHONE, timezone_id="Pacific/Auckland")
    phone.context.grant_permissions(["geolocation"])
    phone.context.set_geolocation({"latitude": -36.5, "longitude": 174.75, "accuracy": 12})
    form = phone.page
    form.goto(page.get_by_label("Where to sign in").input_value())
    form.get_by_label("Token").fill(secret)
    press(form, "Sign in")
    form.get_by_role("application").tap()
    expect(form.get_by_label("Latitude")).not_to_be_empty()
    press(form, "Where I am now")
    expect(form.get_by_label("Latitude")).to_have_value("-36.50000")
    expect(form.get_by_label("Accuracy")).to_have_value("12")
    for animal in ("a0", "stranger"):
        form.get_by_label("Animal's name").fill(animal)
        form.get_by_label("Time (UTC)").fill("2020-03-05T09:30")
        form.get_by_label("Latitude").fill("40.25")
        form.get_by_label("Longitude").fill("31.5")
        form.get_by_label("Note").fill(MARKUP)
        press(form, "Send")
        expect(form.get_by_text(f"Your sighting of {animal}")).to_be_visible()
    assert not phone.overflows()

    atlas.visit("data", study=study, tab="submissions")
    waiting = items(page, "Submissions")
    expect(waiting).to_contain_text([f"From {MARKUP}", "New animal"])
    assert holds_no_markup(page)
    press(page, "Compare with its track")
    press(page, "Reject stranger")
    confirm(page, "Reject")
    expect(waiting).to_have_count(1)
    press(page, "Accept")
    expect(page.get_by_text("No submissions wait")).to_be_visible()
    (added,) = [row for row in mesh.export(study) if row["timestamp"] > "2020-03"]
    assert added["timestamp"].startswith("2020-03-05 09:30")
    assert (added["individual-local-identifier"], added["location-lat"]) == ("a0", "40.25")

    atlas.visit("sharing", study=study, tab="tokens")
    press(page, f"Revoke {MARKUP}")
    confirm(page, "Revoke")
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert mesh.http("/v1/caller", headers={"authorization": f"Bearer {secret}"})[0] == 401


def test_a_study_is_renamed_and_deleted_only_by_its_name(atlas, mesh, study):
    renamed = f"{study} & co"
    page = atlas.visit("sharing", study=study, tab="settings")
    page.get_by_label("Name", exact=True).fill(renamed)
    press(page, "Save")
    expect(page.get_by_role("banner")).to_contain_text(renamed)
    press(page, "Delete the study")
    page.get_by_label("Type its name").fill(study)
    press(page, "Delete for good")
    expect(page.get_by_role("dialog").locator("input:invalid")).to_be_visible()
    assert renamed in mesh.studies()
    page.get_by_label("Type its name").fill(renamed)
    confirm(page, "Delete for good")
    assert renamed not in mesh.studies()

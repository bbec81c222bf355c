"""Story cards, from a track to the public."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from animals import TODAY, add_area, append, as_csv, roaming, still
from harness import PATIENCE, fix, wait_for

PUBLIC = {"misa-precision": "public"}


def migration(first_day=0, longitude=10.013):
    """Leaves 50 north after 40 days, and settles 16 days later at 34 north."""
    days = [step / 2 for step in range(200)]
    return [fix(first_day + d, 50.013 - min(max(d - 40, 0), 16), longitude) for d in days]


@pytest.fixture
def storks(mesh, name):
    mesh.load(name, as_csv(Ada=migration(), Bob=migration(3, 10.213)))
    return name


def write(mesh, study, animal="Ada", **request):
    return mesh.call("/v1/cards:write", {"study": study, "animal": animal, **request})["card"]


def change(mesh, verb, card, **request):
    return mesh.call(f"/v1/cards:{verb}", {"study": card["study"], "card": card["id"], **request})


def facts(card):
    return " ".join(fact["text"] for fact in card["record"]["fact_sheet"]["facts"])


def shows(mesh, card):
    """Whether the public sees the card. Getting and listing must agree."""
    status, _ = mesh.http("/v1/cards:get", headers=PUBLIC, study=card["study"], card=card["id"])
    listed = mesh.call("/v1/cards", headers=PUBLIC, study=card["study"])["cards"]
    assert status == (200 if card["id"] in [one["id"] for one in listed] else 404)
    return status == 200


def update_study(mesh, study, **settings):
    mesh.call("/v1/studies:update", {"study": study, **settings})


@pytest.fixture
def published(mesh, storks):
    update_study(mesh, storks, published=True)
    card = write(mesh, storks)
    change(mesh, "publish", card)
    assert shows(mesh, card)
    return card


def test_with_no_model_the_template_tells_the_journey_and_says_so(mesh, storks):
    update_study(mesh, storks, citation="Stork team (2020)", license="CC0 1.0")
    text = " ".join(mesh.run("story", "--study", storks, "--animal", "Ada").split())
    for words in ["1,780 km south", "10 February 2020", "Stork team (2020)", "CC0", "template"]:
        assert words in text
    again = mesh.json("story", "--study", storks, "--animal", "Ada")
    assert again["cached"]
    assert again["card"]["state"] == "STATE_DRAFT"
    assert "Bob" in facts(again["card"])
    assert any("misa train route --public" in note for note in again["card"]["record"]["warnings"])


def test_a_public_card_is_rounded_and_ignores_fixes_that_are_too_recent(mesh, storks):
    card = write(mesh, storks)
    assert {point["longitude"] for point in card["map_line"]} == {10}
    append(mesh, storks, "Ada", [fix(TODAY - 1, 20, 10)])
    assert write(mesh, storks) == card
    append(mesh, storks, "Ada", [fix(101, 34, 10)])
    assert write(mesh, storks)["id"] != card["id"]


def test_a_card_from_precise_data_can_never_be_published(mesh, storks):
    card = write(mesh, storks, audience="AUDIENCE_SCIENTISTS")
    assert {point["longitude"] for point in card["map_line"]} == {10.013}
    assert "precise data" in mesh.error("story", "publish", "--study", storks, card["id"])
    flags = ["--study", storks, "--animal", "Ada", "--audience", "scientists", "--public"]
    mesh.run("story", "publish", "--study", storks, mesh.json("story", *flags)["card"]["id"])


def add_note(mesh, study, text):
    flags = ["--name", "notes", "--animal", "Ada", "--study", study, "--publish"]
    return mesh.json("events", "add", "-", *flags, stdin=text)


def test_coordinates_do_not_reach_a_public_card_unremarked(mesh, storks):
    place = "43.21671, -123.34172"
    added = add_note(mesh, storks, f"It is breeding in the nest on the barn at {place}.")
    assert "seems to hold coordinates in 1 passage, from line 1" in added["warnings"][0]
    card = write(mesh, storks)
    assert "43.2" not in card["story"]
    assert "barn" not in json.dumps(card)
    assert '"notes" is left out' in " ".join(card["record"]["warnings"])
    assert place in write(mesh, storks, audience="AUDIENCE_SCIENTISTS")["story"]

    edited = change(mesh, "edit", card, story=f"Ada lives at {place}.")["card"]
    (objection,) = edited["record"]["sentences"][0]["objections"]
    assert objection["kind"] == "KIND_COORDINATES"
    assert objection["message"].startswith(f'"{place}" looks like coordinates')


def test_coordinates_cannot_be_edited_into_a_published_card(mesh, storks):
    card = change(mesh, "publish", write(mesh, storks))["card"]
    for flag, place in (
        ("--headline", "43.21671, -123.34172"),
        ("--text", "Lat. 43.21671, Long. -123.34172"),
    ):
        edit = ["story", "edit", card["id"], flag, f"Ada nests at {place}."]
        assert "unpublish the card first" in mesh.error(*edit, "--study", storks)
    assert "43.2" not in mesh.run("story", "show", card["id"], "--study", storks)


def test_a_card_whose_document_changed_names_the_way_to_one_that_can_be_published(mesh, storks):
    add_note(mesh, storks, "It is breeding in the nest on the barn.")
    card = write(mesh, storks)
    add_note(mesh, storks, "It is breeding in the nest on the barn. Two chicks have hatched.")
    error = mesh.error("story", "publish", "--study", storks, card["id"])
    assert "has been changed" in error
    assert "`misa story --rewrite`" in error
    assert "--public" not in error
    fresh = mesh.json("story", "--study", storks, "--animal", "Ada", "--rewrite")["card"]
    mesh.run("story", "publish", "--study", storks, fresh["id"])


def test_the_public_gets_only_published_cards_of_a_published_study(mesh, storks):
    card = write(mesh, storks)
    assert "not published" in change(mesh, "publish", card)["card"]["withheld_reason"]
    assert not shows(mesh, card)
    update_study(mesh, storks, published=True)
    draft = write(mesh, storks, "Bob")
    assert not shows(mesh, draft)
    page = mesh.call("/v1/cards", headers=PUBLIC, study=storks, page_size=1)
    assert ([one["id"] for one in page["cards"]], page["next_page_token"]) == ([card["id"]], "")
    seen = mesh.call("/v1/cards:get", headers=PUBLIC, study=storks, card=card["id"])["card"]
    assert seen["map_line"] == card["map_line"]
    assert "record" not in seen
    change(mesh, "unpublish", card)
    assert not shows(mesh, card)


STRICTER = {
    "study": lambda mesh, study: update_study(mesh, study, published=False),
    "grid": lambda mesh, study: update_study(mesh, study, public_grid_degrees=0.5),
    "delay": lambda mesh, study: update_study(mesh, study, public_delay_days=TODAY - 50),
    "animal": lambda mesh, study: mesh.run("public", "hide", "--study", study, "--animal", "Ada"),
    "named": lambda mesh, study: mesh.run("public", "hide", "--study", study, "--animal", "Bob"),
    "area": lambda mesh, study: mesh.run("public", "hide", "--study", study, "--area", "nest"),
}


@pytest.mark.parametrize("rule", STRICTER)
def test_a_stricter_public_view_withholds_a_card_at_once(mesh, storks, published, rule):
    add_area(mesh, storks, "nest", 49.9, 9.9, 50.1, 10.1)
    assert shows(mesh, published)
    STRICTER[rule](mesh, storks)
    assert not shows(mesh, published)
    assert "is withheld" in mesh.run("story", "list", "--study", storks)


def test_a_published_card_stays_as_it_is_while_the_study_moves_on(mesh, storks, published):
    append(mesh, storks, "Ada", [fix(20.25, 50, 10), fix(120, 34, 10)])
    add_area(mesh, storks, "elsewhere", 0, 0, 1, 1)
    mesh.run("public", "hide", "--study", storks, "--area", "elsewhere")
    update_study(mesh, storks, public_delay_days=30, public_grid_degrees=0.05)
    assert write(mesh, storks)["id"] != published["id"]
    seen = mesh.call("/v1/cards:get", headers=PUBLIC, study=storks, card=published["id"])["card"]
    assert seen["story"] == published["story"]


def test_deleting_an_animal_deletes_the_cards_that_name_it(mesh, storks, published):
    mesh.call("/v1/animals:delete", {"study": storks, "animal": "Bob"})
    assert not shows(mesh, published)
    wait_for(lambda: not mesh.call("/v1/cards", study=storks)["cards"])


def test_a_card_is_out_of_reach_through_another_study(mesh, published, trained):
    request = {"study": trained, "card": published["id"]}
    assert mesh.refusal("/v1/cards:get", **request) == (404, "CARD_NOT_FOUND")
    for verb in ["edit", "publish", "unpublish", "delete"]:
        assert mesh.refusal(f"/v1/cards:{verb}", request) == (404, "CARD_NOT_FOUND")


def test_an_edit_is_kept_and_checked(mesh, storks):
    card = write(mesh, storks)
    edit = ["story", "edit", "--study", storks, card["id"]]
    assert "doubts" not in mesh.run(*edit, "--text", "Ada travelled nearly 1,800 km south.")
    assert "doubts" in mesh.run(*edit, "--file", "-", stdin="Ada travelled 5,000 km south.\r\n")
    assert write(mesh, storks)["story"] == "Ada travelled 5,000 km south."
    request = {"study": storks, "card": card["id"]}
    assert mesh.refusal("/v1/cards:publish", request | {"version": 1})[1] == "CARD_CHANGED"
    for text in [{"story": " "}, {"story": "a" * 20_001}, {"headline": "two\nlines"}]:
        assert mesh.refusal("/v1/cards:edit", request | text) == (400, "INVALID_CARD_TEXT")


def test_publishing_repeats_what_the_checker_still_doubts(mesh, storks):
    card = write(mesh, storks)
    publish = ["story", "publish", "--study", storks, card["id"]]
    assert mesh.attempt(*publish).stderr == ""
    mesh.run("story", "unpublish", "--study", storks, card["id"])
    change(mesh, "edit", card, story="Ada travelled 5,000 km south.")
    published = mesh.attempt(*publish)
    assert published.returncode == 0
    assert 'doubts "Ada travelled 5,000 km south."' in published.stderr


def test_cards_are_listed_in_pages(mesh, storks):
    audiences = ["AUDIENCE_PUBLIC", "AUDIENCE_CHILDREN", "AUDIENCE_SCIENTISTS"]
    ids = [write(mesh, storks, audience=audience)["id"] for audience in audiences]
    first = mesh.call("/v1/cards", study=storks, page_size=2)
    second = mesh.call("/v1/cards", study=storks, page_token=first["next_page_token"])
    assert [card["id"] for card in first["cards"] + second["cards"]] == ids[::-1]
    assert mesh.refusal("/v1/cards", study=storks, page_token="x")[1] == "INVALID_PAGE_TOKEN"


def test_errors_name_the_cause(mesh, storks):
    append(mesh, storks, "New", [fix(TODAY - 1)])
    story = ["story", "--study", storks]
    assert "--animal" in mesh.error(*story)
    assert "Nobody" in mesh.error(*story, "--animal", "Nobody")
    assert "under 14 days old" in mesh.error(*story, "--animal", "New")
    assert "no journey" in mesh.error(*story, "--animal", "Ada", "--on", "2020-01-05")
    assert "New" in mesh.run(*story, "--animal", "New", "--audience", "scientists")


def test_a_still_tag_is_told_to_the_editor_and_not_to_the_public(mesh, name):
    mesh.load(name, as_csv(Ada=roaming(0, 20) + still(20, 30)))
    card = write(mesh, name)
    assert "may have died" in card["record"]["warnings"][0]
    assert "still" not in facts(card)
    assert "still" in facts(write(mesh, name, audience="AUDIENCE_SCIENTISTS"))


def test_publishing_warns_of_a_tag_that_came_to_rest_after_the_writing(mesh, name):
    mesh.load(name, as_csv(Ada=roaming(0, 20)))
    publish = ["story", "publish", write(mesh, name)["id"], "--study", name]
    assert "may have died" not in mesh.run(*publish)
    mesh.load(name, as_csv(Ada=still(20, 30)))
    assert "may have died" in mesh.run(*publish)


def test_the_editor_is_told_when_a_hidden_area_ends_the_public_track(mesh, storks):
    assert "goes on" not in " ".join(write(mesh, storks)["record"]["warnings"])
    add_area(mesh, storks, "roost", 33, 9, 35, 11)
    mesh.run("public", "hide", "--study", storks, "--area", "roost")
    assert "The track goes on" in " ".join(write(mesh, storks)["record"]["warnings"])


def test_a_forecast_comes_only_from_a_model_of_the_cards_view(mesh, trained):
    def forecasts(audience):
        reply = mesh.call("/v1/factSheets:get", study=trained, animal="a0", audience=audience)
        return [fact for fact in reply["fact_sheet"]["facts"] if fact["forecast"]]

    assert forecasts("AUDIENCE_SCIENTISTS")[0]["source"].startswith("Route model, version")
    assert not forecasts("AUDIENCE_PUBLIC")


def test_published_cards_are_exported_for_llama_factory(mesh, storks, published, tmp_path):
    write(mesh, storks, "Bob")
    (tmp_path / "dataset_info.json").write_text('{"other": {"file_name": "other.json"}}')
    export = ["story", "export-training", "--study", storks, "--output", tmp_path]
    assert mesh.json(*export)["example_count"] == 1
    info = json.loads((tmp_path / "dataset_info.json").read_text())
    assert list(info) == ["other", "misa_stories"]
    messages = json.loads((tmp_path / info["misa_stories"]["file_name"]).read_text())["messages"]
    assert (messages[0]["role"], messages[-1]["role"]) == ("system", "assistant")
    assert published["record"]["sentences"][0]["text"] in messages[-1]["content"]
    mesh.run("public", "hide", "--study", storks, "--animal", "Ada")
    assert "no longer shows" in mesh.error(*export)


def test_missing_services_mean_fewer_facts_and_a_hung_model_holds_up_nobody(start_mesh):
    with socket.create_server(("127.0.0.1", 0)) as llm, ThreadPoolExecutor(1) as pool:
        llm.settimeout(PATIENCE)
        url = f"http://127.0.0.1:{llm.getsockname()[1]}"
        services = ["--services", "ingestion,story"]
        mesh = start_mesh("--no-demo", *services, MISA_LLM_URL=url, MISA_STORY_WRITES="1")
        mesh.load("storks", as_csv(Ada=migration(), Bob=migration(3)))
        waiting = pool.submit(write, mesh, "storks")
        with llm.accept()[0]:
            request = {"study": "storks", "animal": "Bob"}
            assert mesh.refusal("/v1/cards:write", request) == (429, "WRITER_BUSY")
            change(mesh, "publish", write(mesh, "storks", "Bob", use_template=True))
            assert len(mesh.call("/v1/cards", study="storks")["cards"]) == 1
            assert not waiting.done()
            llm.close()
        card = waiting.result()
    assert card["writer"] == "template"
    assert "1,780 km south" in card["story"]
    notes = " ".join(card["record"]["warnings"])
    for words in ["No forecast", "No similar journey", "The template wrote this card"]:
        assert words in notes


def test_every_real_stork_gets_a_story_that_the_checker_accepts(mesh, name, real_data):
    mesh.run("import", real_data / "tracks/white-storks-sw-germany.csv.gz", "--study", name)
    for animal in mesh.call("/v1/animals", study=name)["animals"]:
        card = write(mesh, name, animal["id"])
        assert "white stork" in card["story"]
        assert "DER" not in card["headline"]
        assert len(card["record"]["fact_sheet"]["facts"]) >= 5
        assert 2 <= len(card["map_line"]) <= 300
        edited = change(mesh, "edit", card, story=facts(card))["card"]
        assert not [one for one in edited["record"]["sentences"] if one["objections"]]

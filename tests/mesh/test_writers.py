"""The mesh with a language model that misbehaves. The clients' own rules have unit tests."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Mesh, fix, tracks_csv, wait_for
from model_servers import HANG, StandIn

KEY = "sk-never-in-a-log"
ANIMAL_COUNT = 12
FAILURES = {
    "429": (429, json.dumps({"error": {"message": f"Too many requests for {KEY}."}})),
    "529": (529, json.dumps({"type": "error", "error": {"type": "overloaded_error"}})),
    "401": (401, json.dumps({"error": {"message": f"{KEY} is wrong."}})),
    "truncated": (200, '{"choices": [{"message": {"content": "It fl'),
    "refusal": (
        200,
        json.dumps(
            {"choices": [{"message": {"refusal": "No."}}], "content": [], "stop_reason": "refusal"}
        ),
    ),
}


@pytest.fixture(scope="module")
def stand_in():
    with StandIn() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module", params=["openai", "anthropic"])
def writing(request, stand_in, tmp_path_factory):
    directory = tmp_path_factory.mktemp("writing")
    (directory / "key").write_text(KEY + "\n")
    settings = {"MISA_WRITER": request.param, "MISA_LLM_MODEL": "m", "MISA_LOG_LEVEL": "info"}
    settings["MISA_STORY_WRITES"] = "8"
    settings |= dict.fromkeys(["MISA_LLM_URL", "MISA_ANTHROPIC_URL"], stand_in.url)
    settings |= dict.fromkeys(["MISA_LLM_KEY_FILE", "ANTHROPIC_API_KEY_FILE"], directory / "key")
    mesh = Mesh(directory, "--no-demo", "--services", "story", **settings)
    mesh.load("storks", tracks_csv(animals=ANIMAL_COUNT))
    yield mesh
    assert mesh.stop() == 0
    assert KEY not in mesh.output()
    assert "Restarting" not in mesh.output()


def write(mesh, animal="a0", **options):
    request = {"study": "storks", "animal": animal, "rewrite": True, **options}
    return mesh.call("/v1/cards:write", request)["card"]


@pytest.mark.parametrize("failure", FAILURES)
def test_the_template_takes_over_and_the_key_stays_secret(writing, stand_in, failure):
    stand_in.answer, stand_in.requests = FAILURES[failure], []
    card = write(writing)
    assert KEY in str(stand_in.requests[0]["headers"])
    assert card["writer"] == "template"
    assert card["story"]
    assert KEY not in json.dumps(card) + writing.call("/metrics")


def test_a_hung_model_holds_up_no_other_call(writing, stand_in):
    stand_in.answer, stand_in.requests, stand_in.abandoned = HANG, [], []
    draft = write(writing, use_template=True)
    ask = ["story", "--study", "storks", "--animal"]
    writers = [writing.spawn(*ask, f"a{animal}") for animal in range(1, ANIMAL_COUNT)]
    try:
        wait_for(lambda: len(stand_in.requests) == 8)
        assert writing.healthy()
        assert write(writing, "a1", use_template=True)["writer"] == "template"
        writing.call("/v1/cards:publish", {"study": "storks", "card": draft["id"]})
        assert writing.call("/v1/cards", study="storks")["cards"]
        writing.call("/v1/fixes:append", {"study": "storks", "animal": "new", "fixes": [fix(0)]})
        writing.run("briefing", "--study", "storks")
        # All that came back while the model still had every request.
        assert stand_in.abandoned == []
    finally:
        with ThreadPoolExecutor() as pool:
            pool.map(lambda writer: (writer.kill(), writer.communicate()), writers)
    wait_for(lambda: len(stand_in.abandoned) == len(stand_in.requests), patience=60)


def test_a_key_in_the_environment_is_no_choice(start_mesh, stand_in):
    stand_in.answer, stand_in.requests = FAILURES["401"], []
    settings = {"ANTHROPIC_API_KEY": KEY, "MISA_ANTHROPIC_URL": stand_in.url, "MISA_LLM_MODEL": "m"}
    mesh = start_mesh("--no-demo", "--services", "story", **settings)
    mesh.load("storks", tracks_csv(animals=1))
    assert write(mesh)["writer"] == "template"
    assert stand_in.requests == []

"""What other people's programs start from: the OpenAPI description and the examples."""

import re
import shutil
import subprocess

import pytest
from harness import ROOT, Mesh, fix, python_example, tracks_csv
from openapi_schema_validator import OAS30Validator, oas30_format_checker
from openapi_spec_validator import validate

ANIMAL = "Mirabell / DER #0 & co"


@pytest.fixture(scope="module")
def description(mesh):
    return mesh.call("/openapi.json")


def test_the_description_is_valid_and_has_every_route_with_its_comments(description):
    validate(description)
    protos = "".join(path.read_text() for path in ROOT.glob("proto/misa/v1/*.proto"))
    routes = re.findall(r'\b(get|post)(?: =|:) "(/v1/[^"]+)"', protos)
    described = [(verb, path) for path, verbs in description["paths"].items() for verb in verbs]
    assert sorted(described) == sorted(routes)
    schemas = description["components"]["schemas"]
    assert schemas["Fix"]["properties"]["time"] == {
        "type": "string",
        "format": "date-time",
        "description": "Required. Kept to the millisecond.",
    }
    assert {} in description["paths"]["/v1/tracks:simplify"]["get"]["security"]
    assert "security" not in description["paths"]["/v1/studies:delete"]["post"]


def without_extras(schema):
    """The same, but refusing properties that it does not name."""
    if not isinstance(schema, dict):
        return schema
    closed = {"additionalProperties": False} if "properties" in schema else {}
    return {key: without_extras(value) for key, value in schema.items()} | closed


def test_real_requests_and_replies_match_the_description(mesh, trained, name, description):
    components = without_extras(description["components"])

    def check(value, part):
        schema = part["content"]["application/json"]["schema"] | {"components": components}
        OAS30Validator(schema, format_checker=oas30_format_checker).validate(value)

    for path, body in (
        ("/v1/routes:forecast", {"study": trained, "animal": "a0", "sample_count": 2}),
        ("/v1/fixes:append", {"study": name, "animal": "a", "fixes": [fix(1), fix(1)]}),
    ):
        operation = description["paths"][path]["post"]
        check(body, operation["requestBody"])
        check(mesh.call(path, body), operation["responses"]["200"])

    checked = 0
    for path, verbs in description["paths"].items():
        parameters = [p for p in verbs.get("get", {}).get("parameters", []) if p.get("required")]
        if [parameter["name"] for parameter in parameters] != ["study"]:
            continue
        success = verbs["get"]["responses"]["200"]
        if "application/json" in success["content"]:
            status, reply = mesh.http(path, study=trained)
            check(
                reply, success if status == 200 else description["components"]["responses"]["error"]
            )
            checked += status == 200
    assert checked >= 10


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """A mesh that wants a token."""
    services = ["--services", "ingestion,route"]
    mesh = Mesh(tmp_path_factory.mktemp("locked"), "--no-demo", *services, MISA_TOKEN="sesame")
    mesh.load("Störche 2020", tracks_csv(name="Mirabell / DER #{} & co"))
    yield mesh
    mesh.stop()


@pytest.fixture(scope="module", params=["Python", "R"])
def example(request, tmp_path_factory):
    """The command that runs it."""
    if request.param == "R":
        probe = ["Rscript", "-e", "library(httr2); library(jsonlite)"]
        if not shutil.which("Rscript") or subprocess.run(probe).returncode != 0:
            pytest.skip("no R with httr2 and jsonlite")
        return ["Rscript", ROOT / "examples/forecast.R"]
    return python_example(tmp_path_factory.mktemp("python"))


def run(example, mesh, *arguments, **settings):
    environment = mesh.environment | {"MISA_URL": mesh.url, "LC_ALL": "C.UTF-8"} | settings
    return subprocess.run([*example, *arguments], env=environment, capture_output=True, text=True)


def path_lines(forecast):
    return [
        f"{day['time'][:10]} {point['latitude']:.3f} {point['longitude']:.3f}"
        for day, point in zip(forecast["days"], forecast["median"]["points"], strict=True)
    ]


def test_an_example_prints_the_forecast(example, mesh, trained):
    result = run(example, mesh, trained, "a0")
    expected = path_lines(mesh.forecast(trained, animal="a0", horizon_days=14))
    assert result.stdout.splitlines()[-14:] == expected, result.stderr


def test_an_example_sends_its_token_and_shows_a_refusal(example, locked):
    owner = {"Authorization": "Bearer sesame"}
    result = run(example, locked, "Störche 2020", ANIMAL)
    expected = path_lines(locked.forecast("Störche 2020", owner, animal=ANIMAL, horizon_days=14))
    assert result.stdout.splitlines()[-14:] == expected, result.stderr

    refused = run(example, locked, "Störche 2020", ANIMAL, MISA_TOKEN="wrong")
    assert refused.returncode != 0
    assert "token" in refused.stderr

"""The models' memory budget, and overload."""

import contextlib
import http.client
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import MISA, PATIENCE, ROOT, fix, tracks_csv, wait_for

ROUTE = ("--services", "ingestion,route")


def metric(mesh, name, **labels):
    """The sum of the series that have those labels."""
    wanted = [f'{label}="{value}"' for label, value in labels.items()]
    series = re.findall(rf"^{name}{{(.*)}} (\S+)$", mesh.call("/metrics"), re.MULTILINE)
    return sum(float(value) for has, value in series if all(label in has for label in wanted))


def loads(mesh):
    return metric(mesh, "misa_model_load_seconds_count", kind="trained")


def resident(mesh, kind="trained"):
    return metric(mesh, "misa_models_loaded", kind=kind)


def train(mesh, study, seed=1):
    mesh.run("train", "route", "--study", study, "--seed", str(seed))


def path_ahead(mesh, study):
    forecast = mesh.forecast(study, animal="a0", seed=1)
    assert forecast["model"]["version"] == 1
    return [value for point in forecast["median"]["points"] for value in point.values()]


def test_models_load_on_demand_and_take_turns_in_a_small_budget(start_mesh):
    mesh = start_mesh("--no-demo", *ROUTE)
    studies = {"west": -60, "east": 100}
    for study, longitude in studies.items():
        mesh.load(study, tracks_csv(days=120, longitude=longitude))
        train(mesh, study)
    assert resident(mesh) == 0
    expected = {study: path_ahead(mesh, study) for study in [*studies] * 2}
    assert (loads(mesh), resident(mesh)) == (2, 2)
    both_bytes = metric(mesh, "misa_model_memory_bytes", kind="trained")

    mesh.stop()
    mesh.environment["MISA_MODEL_MEMORY_MB"] = "1"
    mesh.start("--no-demo", *ROUTE)
    assert metric(mesh, "misa_model_memory_budget_bytes") == 2**20
    assert metric(mesh, "misa_model_memory_budget_bytes", kind="trained") < both_bytes
    assert loads(mesh) == 1  # `up` starts with a forecast for the latest study.
    for study in [*studies] * 2:
        assert path_ahead(mesh, study) == expected[study]
    assert (loads(mesh), resident(mesh)) == (5, 1)
    assert metric(mesh, "misa_model_evictions_total") == 4

    # Now a model leaves while requests are using it.
    asked = [*studies] * 20
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda study: path_ahead(mesh, study), asked))
    for study, path in zip(asked, paths, strict=True):
        assert path == pytest.approx(expected[study], abs=1e-3)
    assert resident(mesh) == 1


def test_each_replica_loads_the_next_version_unasked_and_lets_the_last_go(start_replicas):
    meshes = first, _ = start_replicas(*ROUTE)
    first.load("storks", tracks_csv(animals=2, days=30))
    train(first, "storks")
    for mesh in meshes:
        mesh.forecast("storks", animal="a0")

    train(first, "storks", seed=2)
    wait_for(lambda: all(loads(mesh) >= 2 and resident(mesh) == 1 for mesh in meshes))
    for mesh in meshes:
        before = loads(mesh)
        assert mesh.forecast("storks", animal="a0")["model"]["seed"] == 2
        assert loads(mesh) == before

    first.call("/v1/studies:delete", {"study": "storks"})
    wait_for(lambda: not any(resident(mesh) for mesh in meshes))


def test_live_fixes_leave_no_old_baselines_behind(start_mesh):
    mesh = start_mesh("--no-demo", *ROUTE)
    mesh.load("storks", tracks_csv(days=30))
    for day in (30, 31):
        mesh.call("/v1/fixes:append", {"study": "storks", "animal": "a0", "fixes": [fix(day)]})
        mesh.forecast("storks", animal="a0")
    assert metric(mesh, "misa_model_load_seconds_count", kind="baseline") == 2
    assert resident(mesh, "baseline") == 1


@pytest.mark.parametrize("setting", ["MISA_MODEL_MEMORY_MB", "MISA_MAX_CALLS"])
def test_a_limit_of_nothing_is_refused_by_name(start_mesh, setting):
    with pytest.raises(AssertionError, match=setting):
        start_mesh("--no-demo", *ROUTE, **{setting: "0"})


class SlowAppend(http.client.HTTPConnection):
    """Its call stays open from begin() until finish() sends the body."""

    def __init__(self, mesh, animal):
        super().__init__(mesh.url.removeprefix("http://"), timeout=PATIENCE)
        self.body = json.dumps({"study": "storks", "animal": animal, "fixes": [fix(1)]}).encode()

    def begin(self):
        self.putrequest("POST", "/v1/fixes:append")
        self.putheader("Content-Length", str(len(self.body)))
        self.endheaders()

    def finish(self):
        self.send(self.body)
        reply = self.getresponse()
        return reply, json.load(reply)


@pytest.fixture
def full(start_mesh):
    """A mesh, and the two calls of AppendFixes that are all it has room for."""
    mesh = start_mesh("--no-demo", "--services", "ingestion", MISA_MAX_CALLS="2")
    mesh.load("storks", tracks_csv(animals=1))
    held = [SlowAppend(mesh, f"held-{number}") for number in range(2)]

    def open_calls():
        return metric(mesh, "misa_calls_in_flight", service="gateway")

    def fill():
        """Fails if the probe takes a place just before a held call does."""
        for call in held:
            call.close()
        wait_for(lambda: open_calls() == 0)
        for call in held:
            call.begin()
        wait_for(lambda: open_calls() == 2)
        return mesh.refusal("/v1/fixes:append", {})[0] == 503

    wait_for(fill)
    yield mesh, held
    for call in held:
        call.close()


def animals(mesh):
    return {animal["id"] for animal in mesh.call("/v1/animals", study="storks")["animals"]}


def test_a_call_with_no_room_is_refused_by_name_and_can_be_repeated(full):
    mesh, held = full
    refused_before = metric(mesh, "misa_overloaded_total", limit="method")
    with contextlib.closing(SlowAppend(mesh, "late")) as late:
        late.begin()
        socket = late.sock
        reply, body = late.finish()
        assert (reply.status, body["error"]["reason"]) == (503, "OVERLOADED")
        assert reply.headers["Retry-After"] == "1"
        assert late.sock is socket  # It was not told to hang up.

        assert held[0].finish()[0].status == 200
        late.begin()
        assert late.finish()[0].status == 200
    assert metric(mesh, "misa_overloaded_total", limit="method") == refused_before + 1
    assert animals(mesh) == {"a0", "held-0", "late"}


def test_grpc_shares_the_limit_while_health_and_other_methods_answer(full):
    mesh, _ = full
    request = json.dumps({"study": "storks", "animal": "late", "fixes": [fix(1)]})
    method = "misa.v1.IngestionService/AppendFixes"
    command = ["grpcurl", "-plaintext", "-v", "-d", request, mesh.address, method]
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert "misa-reason: OVERLOADED" in refusal.stdout
    assert "Code: Unavailable" in refusal.stderr
    wait_for(mesh.healthy)
    mesh.run("health")
    assert animals(mesh) == {"a0"}


def test_a_caller_that_hangs_up_makes_room(full):
    mesh, held = full
    held[0].close()
    request = {"study": "storks", "animal": "late", "fixes": [fix(1)]}
    wait_for(lambda: mesh.http("/v1/fixes:append", request)[0] == 200)
    assert animals(mesh) == {"a0", "late"}


def benchmark(script, *arguments):
    command = [sys.executable, ROOT / "benchmarks" / script, *arguments, "--misa", MISA]
    result = subprocess.run(command, capture_output=True, text=True, timeout=4 * PATIENCE)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.slow
def test_a_short_soak_fails_no_call_and_a_flood_is_shed():
    sizes = ["--minutes=0.5", "--swaps=6", "--rate=10", "--overload-seconds=4", "--days=60"]
    assert "300 calls and 6 swaps. 0 failed." in benchmark("soak.py", *sizes)


@pytest.mark.slow
def test_the_benchmark_of_many_studies_reports_what_it_loaded(tmp_path):
    benchmark("scale.py", "load", tmp_path, "--studies=20", "--fixes=100000")
    report = benchmark("scale.py", "measure", tmp_path, "--restarts=1", "--rounds=10")
    assert "crowd: 100,000 fixes in 20 studies" in report
    assert "alone: 5,000 fixes in 1 " in report

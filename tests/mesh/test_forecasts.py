import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import fix, tracks_csv, wait_for


def coordinates(forecast):
    return [v for s in forecast["samples"] for p in s["points"] for v in p.values()]


def versions(mesh, study):
    return [
        (m["version"], m["serving"])
        for m in mesh.json("models", "--kind", "route", "--study", study)["models"]
    ]


def test_a_forecast_takes_a_stored_area_by_name_and_comes_as_csv(mesh, study, tmp_path):
    def add(name, shape, *flags):
        mesh.run("areas", "add", "-", "--study", study, "--name", name, *flags, stdin=shape)

    ring = [[29, 39], [33, 39], [33, 41], [29, 41], [29, 39]]
    box = tmp_path / "box.json"
    box.write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    add("Box", box.read_text())
    add("Wide", box.read_text(), "--buffer-km", "5")
    add("Nest", '{"type": "Point", "coordinates": [31, 40]}', "--buffer-km", "150")
    command = ["forecast", "--study", study, "--animal", "a0", "--area"]
    for name, shape in {"Box": box, "Nest": "40,31,150"}.items():
        arrival = mesh.json(*command, name)["arrival"]
        assert arrival == mesh.json(*command, shape)["arrival"]
        assert arrival["probability"] > 0
    assert "Give a circle around it" in mesh.error(*command, "Wide")
    assert "AREA_NOT_FOUND" in mesh.error(*command, "Adana")
    rows = csv.DictReader(io.StringIO(mesh.run(*command, "Nest", "--format", "csv")))
    (origin,) = (row for row in rows if row["kind"] == "origin")
    assert float(origin["arrival_probability"]) == pytest.approx(arrival["probability"], abs=1e-3)


@pytest.mark.parametrize(("south", "north", "inside"), [(30, 39.5, False), (39.5, 45, True)])
def test_an_areas_long_edges_follow_their_parallel(mesh, study, south, north, inside):
    """Along 39.5° N, a great circle between these corners would pass north of the animal."""
    last = {"time": "2020-02-01T12:00:00Z", "latitude": 40, "longitude": 10}
    mesh.call("/v1/fixes:append", {"study": study, "animal": "new", "fixes": [last]})
    ring = [[-10, south], [30, south], [30, north], [-10, north], [-10, south]]
    box = json.dumps({"type": "Polygon", "coordinates": [ring]})
    mesh.run("areas", "add", "-", "--study", study, "--name", "Box", stdin=box)
    for area in ("Box", "-"):
        told = mesh.run("forecast", "--study", study, "--animal", "new", "--area", area, stdin=box)
        assert ("It was in the area at its last fix" in told) == inside


def test_a_forecast_has_paths_nested_regions_and_its_measured_skill(mesh, trained):
    forecast = mesh.forecast(trained, animal="a0", horizon_days=60, sample_count=5)
    assert [len(path["points"]) for path in forecast["samples"]] == [60] * 5
    assert forecast["origin"]["time"] == "2020-02-29T12:00:00Z"
    assert forecast["days"][0]["time"] == "2020-03-01T12:00:00Z"
    for day in forecast["days"]:
        assert [region["level"] for region in day["regions"]] == [0.5, 0.8, 0.95]
        areas = [region["area_km2"] for region in day["regions"]]
        assert 0 < areas[0] <= areas[1] <= areas[2]
    scored = {score["method"] for score in forecast["model"]["route_skill"]["scores"]}
    assert scored >= {"stay", "random_walk", "analogues", forecast["model"]["method"]}


def test_an_unseen_animal_is_forecast_to_go_the_way_of_the_others(mesh, trained):
    history = [fix(day, 41.2, 158 + day / 3) for day in reversed(range(20))]
    end = mesh.forecast(trained, history=history, horizon_days=9)["median"]["points"][-1]
    assert end["longitude"] == pytest.approx(158 + 28 / 3, abs=1)


def test_the_seed_decides_the_draws_whatever_they_are_batched_with(mesh, trained):
    requests = [{"study": trained, "animal": f"a{i % 6}", "seed": i} for i in range(24)]
    alone = [coordinates(mesh.forecast(**request)) for request in requests]
    with ThreadPoolExecutor(24) as pool:
        crowded = list(pool.map(lambda request: mesh.forecast(**request), requests))
    batched = mesh.call("/v1/routes:batchForecast", {"requests": requests})["results"]
    for expected, second, third in zip(alone, crowded, batched, strict=True):
        assert coordinates(second) == pytest.approx(expected, abs=1e-3)
        assert coordinates(third["forecast"]) == pytest.approx(expected, abs=1e-3)
    assert alone[0] != alone[6]


def test_one_bad_request_does_not_fail_its_batch(mesh, trained):
    requests = [{"study": trained, "animal": animal} for animal in ("nobody", "a0")]
    bad, good = mesh.call("/v1/routes:batchForecast", {"requests": requests})["results"]
    assert bad["error_reason"] == "ANIMAL_NOT_FOUND"
    assert good["forecast"]["animal"] == "a0"


def test_an_area_ahead_is_reached_and_one_far_away_is_not(mesh, trained):
    history = [fix(day, 41.2, 158 + day / 3) for day in range(20)]

    def arrival(latitude, longitude):
        circle = {"center": {"latitude": latitude, "longitude": longitude}, "radius_km": 100}
        return mesh.forecast(trained, history=history, area={"circle": circle})["arrival"]

    ahead = arrival(41.2, 167)
    assert ahead["probability"] > 0.7
    assert "2020-01-22" < ahead["median_time"] < "2020-01-29"
    assert arrival(-30, 20) == {"probability": 0, "path_count": 512}


def test_geojson_is_cut_at_the_date_line(mesh, trained):
    flags = ["--study", trained, "--days", "30", "--format", "geojson"]
    features = json.loads(mesh.run("forecast", *flags))["features"]
    samples = [f["geometry"]["coordinates"] for f in features if "sample" in f["properties"]]
    assert len(samples) == 6 * 64
    assert any(len(parts) > 1 for parts in samples)
    for line in (line for parts in samples for line in parts):
        assert max(lon for lon, _ in line) - min(lon for lon, _ in line) < 90


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({}, "ANIMAL_OR_HISTORY"),
        ({"animal": "a0", "horizon_days": 61}, "INVALID_HORIZON"),
        ({"animal": "a0", "sample_count": -1}, "INVALID_SAMPLE_COUNT"),
        ({"animal": "a0", "area": {}}, "INVALID_AREA"),
        ({"history": [fix(0, latitude=91)]}, "INVALID_FIX"),
        ({"history": [fix(0)], "taxon": "Ciconia"}, "INVALID_TAXON"),
    ],
)
def test_a_bad_request_is_refused_by_name(mesh, trained, request_, reason):
    assert mesh.refusal("/v1/routes:forecast", {"study": trained, **request_}) == (400, reason)


def test_a_replay_rests_on_no_later_fix(mesh, study):
    as_of = {"misa-as-of-time": "2020-02-01T00:00:00Z"}
    before = mesh.forecast(study, as_of, animal="a0")
    mesh.run("train", "route", "--study", study)
    later = ["--from", "2020-02-02", "--to", "2020-02-20"]
    mesh.run("fixes", "hide", "--study", study, "--animal", "a1", *later)
    after = mesh.forecast(study, as_of, animal="a0")
    assert after["origin"]["time"] == "2020-02-01T00:00:00Z"
    assert after["model"]["version"] == 0
    assert "baseline" in after["warnings"][0]
    assert after["samples"] == before["samples"]


def test_a_forecast_starts_from_a_fix_that_has_just_arrived(mesh, study):
    mesh.forecast(study, animal="a0")
    latest = fix(60, 40, 30)
    mesh.call("/v1/fixes:append", {"study": study, "animal": "a0", "fixes": [latest]})
    assert mesh.forecast(study, animal="a0")["origin"]["time"] == latest["time"]


def test_a_public_forecast_never_uses_the_precise_model(mesh, trained):
    forecast = mesh.forecast(trained, {"misa-precision": "public"}, animal="a0")
    assert forecast["model"]["public_view"]
    assert forecast["origin"]["longitude"] == pytest.approx(
        round(forecast["origin"]["longitude"], 1)
    )


def test_models_roll_back_and_follow_deletions(mesh, study):
    for seed in ("1", "2"):
        study_id = mesh.json("train", "route", "--study", study, "--seed", seed)["study_id"]
    mesh.run("models", "activate", "1", "--kind", "route", "--study", study)
    assert "KIND_REQUIRED" in mesh.error("models", "--study", study, "--json")
    assert versions(mesh, study) == [(2, False), (1, True)]
    assert mesh.forecast(study, animal="a0")["model"]["seed"] == 1

    mesh.run("animals", "delete", "--study", study, "--animal", "a3", "--yes")
    wait_for(lambda: versions(mesh, study) == [(3, True)])
    directory = mesh.data / "route/models" / study_id
    assert [path.name for path in directory.iterdir()] == ["v3"]

    mesh.run("studies", "delete", "--study", study, "--yes")
    wait_for(lambda: not directory.exists())


def test_a_cancelled_job_leaves_no_model(mesh, name):
    mesh.load(name, tracks_csv(animals=12, days=700))
    job = mesh.json("train", "route", "--study", name, "--detach")["id"]
    wait_for(lambda: mesh.call("/v1/routes/jobs:get", study=name, job=job)["job"]["progress"] > 0)
    mesh.load(f"{name}-other", tracks_csv(animals=1, days=2))
    stray = {"study": f"{name}-other", "job": job}
    assert mesh.http("/v1/routes/jobs:get", **stray)[1]["error"]["reason"] == "JOB_NOT_FOUND"
    assert mesh.http("/v1/routes/jobs:cancel", stray)[1]["error"]["reason"] == "JOB_NOT_FOUND"
    assert mesh.json("jobs", "cancel", job, "--study", name)["job"]["state"] == "STATE_CANCELLED"
    wait_for(lambda: not any(mesh.data.glob("route/scratch/*/misa-*")))
    assert versions(mesh, name) == []


def test_too_little_data_says_what_is_missing(mesh, name):
    mesh.call("/v1/fixes:append", {"study": name, "animal": "a", "fixes": [fix(0)]})
    assert "TOO_LITTLE_DATA" in mesh.error("train", "route", "--study", name)
    assert "TOO_LITTLE_DATA" in mesh.error("forecast", "--study", name, "--animal", "a")


def test_evaluate_holds_out_every_animal_once(mesh, study):
    (taxon,) = mesh.json("evaluate", "route", "--study", study, "--folds", "2")["taxa"]
    assert taxon["skill"]["held_out_animal_count"] == 4
    assert versions(mesh, study) == []


def test_bench_measures_every_row(mesh, tmp_path):
    (tmp_path / "tracks.csv").write_text(tracks_csv())
    rows = mesh.json("bench", "route", tmp_path / "tracks.csv", "--seconds", "0.1")["rows"]
    assert len(rows) == 5
    assert all(row["forecasts_per_second"] > 0 for row in rows)

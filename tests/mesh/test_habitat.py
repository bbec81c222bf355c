"""Habitat models, from a raster and a CSV file to maps and scenarios."""

import csv
import io
import json
import math
import random
from datetime import timedelta

import numpy as np
import pytest
import rasters
from harness import HEADER, START, fix, wait_for

CORNERS = (70, 56, 110, 32)  # Central Asia, where all is land.
BOX = {"west": 0, "south": 0, "east": 5, "north": 5}
GREEN, BARE = (44.5, 90.6), (44.5, 91.6)


def greenness(latitude, longitude):
    return np.sin(3 * latitude) * np.sin(3 * longitude)


def grid(formula):
    latitudes, longitudes = np.meshgrid(
        np.arange(55.95, 32, -0.1), np.arange(70.05, 110, 0.1), indexing="ij"
    )
    return formula(latitudes, longitudes)


def migrants_csv(animals=5):
    """They rest, travel east by way of a stop at GREEN, and rest again, always on green patches."""
    draws = random.Random(1)
    rows = [HEADER]
    for animal in range(animals):
        latitude, west, east = ((n + animal + 0.5) * math.pi / 3 for n in (40, 74, 98))
        days = [(latitude, west)] * 40 + [(45.5, 85.3)] + [GREEN] * 5
        days += [(43.5, 95.8)] + [(latitude, east)] * 40
        for day, middle in enumerate(days):
            for hour in (3, 15):
                when = START + timedelta(days=day, hours=hour)
                place = [degrees + draws.uniform(-0.1, 0.1) for degrees in middle]
                rows.append(f"a{animal},{when:%Y-%m-%d %H:%M:%S},{place[0]:.5f},{place[1]:.5f}\n")
    return "".join(rows)


def add_layer(mesh, study, directory, name, values, *flags):
    path = rasters.geotiff(directory / f"{name}.tif", values, CORNERS)
    mesh.run("layers", "add", path, *(["--study", study] if study else []), *flags)


def prepare(mesh, study, directory, share=False):
    mesh.load(study, migrants_csv())
    add_layer(mesh, "" if share else study, directory, "green", grid(greenness))
    legend = directory / "legend.csv"
    legend.write_text("code,label\n1,=Sand\n2,Loam\n")
    soil = grid(lambda _, longitudes: 1 + longitudes // 7 % 2)
    add_layer(mesh, study, directory, "soil", soil, "--legend", legend)
    return mesh.json("train", "habitat", "--study", study, "--layers", "green,soil")["models"][0]


@pytest.fixture(scope="module")
def green(mesh, tmp_path_factory):
    """A study with a habitat model, which the tests must not change."""
    prepare(mesh, "green", tmp_path_factory.mktemp("green"))
    return "green"


def score(mesh, study, *places, headers=None, **request):
    body = {"study": study, "points": [fix(0, *place) for place in places], **request}
    return mesh.call("/v1/habitat:scorePoints", body, headers)


def test_training_reports_three_methods_on_animals_and_blocks(mesh, green):
    (model,) = mesh.json("models", "--study", green, "--kind", "habitat")["models"]
    skill = model["habitat_skill"]
    aucs = {(s["held_out"], s["method"]): s["auc"] for s in skill["scores"]}
    assert len(aucs) == 6
    assert aucs["animals", "trees"] > 0.9 > aucs["animals", "place_and_month"]
    assert (skill["used_count"], skill["availability_km"]) == (5 * 87, 500)
    assert (skill["surface"], skill["adds_nothing"]) == ("SURFACE_LAND", False)
    assert skill["inputs"][0]["layer"] == "green"
    assert model["device"] == "cpu"
    assert "misa_model_auc_ratio" in mesh.call("/metrics")


def test_evaluate_gives_the_scores_of_training(mesh, green):
    (model,) = mesh.json("models", "--study", green, "--kind", "habitat")["models"]
    report = mesh.json("evaluate", "habitat", "--study", green, "--layers", "green,soil")
    assert report["taxa"][0]["skill"] == model["habitat_skill"]
    assert "LAYER_NOT_FOUND" in mesh.error("evaluate", "habitat", "--study", green, "--layers", "x")


def test_a_score_has_reasons_that_sum_to_it(mesh, green):
    good, bad, nowhere = score(mesh, green, GREEN, BARE, (0, 20))["scores"]
    assert good["suitability"] > 0.7 > 0.3 > bad["suitability"]
    log_odds = good["baseline"] + sum(reason["contribution"] for reason in good["reasons"])
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(good["suitability"], abs=1e-4)
    assert good["reasons"][0]["value"] == pytest.approx(greenness(*GREEN), abs=0.03)
    assert good["reasons"][1]["class_name"] == "=Sand"
    assert not good["outside_training_range"]
    assert "suitability" not in nowhere
    assert nowhere["outside_training_range"]


def test_a_track_is_scored_in_pages_and_in_a_view(mesh, green):
    whole = mesh.json("habitat", "score", "--study", green, "--animal", "a0")["scores"]
    assert len(whole) == 87
    paged, token = [], ""
    while token or not paged:
        page = mesh.call(
            "/v1/habitat:scoreTrack", study=green, animal="a0", page_size=40, page_token=token
        )
        paged, token = paged + page["scores"], page["next_page_token"]
    assert [s["fix"] for s in paged] == [s["fix"] for s in whole]
    point = "{latitude},{longitude},{time}".format(**whole[0]["fix"])
    alone = mesh.json("habitat", "score", "--study", green, "--point", point, "--point", point)
    assert [s["suitability"] for s in alone["scores"]] == 2 * [whole[0]["suitability"]]

    flags = ["--animal", "a0", "--every-fix", "--to", "2020-01-10", "--format", "csv"]
    rows = list(csv.DictReader(io.StringIO(mesh.run("habitat", "score", "--study", green, *flags))))
    assert len(rows) == 20
    assert float(rows[1]["shap-green"]) == pytest.approx(
        whole[0]["reasons"][0]["contribution"], abs=1e-4
    )


@pytest.mark.parametrize("view", [["--public"], ["--as-of", "2020-02-01"]])
def test_a_model_of_precise_or_later_fixes_answers_no_other_view(mesh, green, view):
    for command in (["curves"], ["stopovers"], ["score", "--animal", "a0"]):
        assert "NO_HABITAT_MODEL" in mesh.error("habitat", *command, "--study", green, *view)


def test_curves_rise_with_greenness_and_keep_class_names_as_text(mesh, green):
    steps = mesh.json("habitat", "curves", "--study", green)["curves"][0]["steps"]
    assert steps[0]["suitability"] < 0.2
    assert steps[-1]["suitability"] > 0.7
    assert ",'=Sand," in mesh.run("habitat", "curves", "--study", green, "--format", "csv")


def test_gdal_reads_the_scores_from_a_map(mesh, green, tmp_path):
    flags = [
        "--month",
        "1",
        "--cell-degrees",
        "0.5",
        "--bounds",
        "60,40,100,50",
        "-o",
        tmp_path / "m",
    ]
    (saved,) = mesh.json("habitat", "map", "--study", green, *flags)["maps"]
    places = [(44.25, 90.75), (47.75, 81.25), (40.25, 99.75)]
    values = rasters.ask_gdal(saved["geotiff_path"], [*places, (45.25, 62.25)], "-wgs84")
    expected = [s["suitability"] for s in score(mesh, green, *places)["scores"]]
    assert values[:3, 0] == pytest.approx(expected, abs=1e-5)
    assert np.isnan(values[3]).all()
    assert json.loads(rasters.tool("gdalinfo", "-json", saved["png_path"]))["size"] == [80, 20]
    assert '"green" has no value on 2' in saved["map"]["basis"]["warnings"][0]


def test_a_limit_on_sites_holds_in_every_format(mesh, green):
    command = ["habitat", "stopovers", "--study", green, "--radius-km", "0.001", "--limit"]
    assert len(mesh.json(*command, "0")["sites"]) == 5
    assert [site["rank"] for site in mesh.json(*command, "2")["sites"]] == [1, 2]
    cut = mesh.attempt(*command, "2", "--format", "geojson")
    assert len(json.loads(cut.stdout)["features"]) == 2
    assert "2 of 5 sites" in cut.stderr


def test_the_shared_stopover_comes_first_and_loses_when_it_withers(mesh, green, tmp_path):
    (site,) = mesh.json("habitat", "stopovers", "--study", green)["sites"]
    assert (site["animal_count"], site["months"]) == (5, [2])
    assert (site["center"]["latitude"], site["center"]["longitude"]) == pytest.approx(
        GREEN, abs=0.1
    )
    assert site["priority"] == pytest.approx(site["use"] * site["suitability"], abs=1e-4)
    features = json.loads(mesh.run("habitat", "stopovers", "--study", green, "--format", "geojson"))
    assert features["features"][0]["properties"]["animal_count"] == 5

    flags = ["--shift", "green=-1", "--month", "2", "--cell-degrees", "0.2", "-o", tmp_path / "c"]
    report = mesh.json("habitat", "scenario", "--study", green, *flags)
    assert report["sites"][0]["scenario_suitability"] < 0.3
    assert report["sites"][0]["priority_loss"] > site["priority"] / 2
    assert rasters.ask_gdal(tmp_path / "c-02.tif", [GREEN], "-wgs84")[0, 0] < -0.4


def test_a_forecast_scores_its_paths_or_says_why_not(mesh, green, study):
    forecast = mesh.forecast(
        green, animal="a0", horizon_days=3, sample_count=5, include_habitat=True
    )
    for path in (forecast["median"], forecast["samples"][4]):
        places = [(point["latitude"], point["longitude"]) for point in path["points"]]
        expected = [s["suitability"] for s in score(mesh, green, *places)["scores"]]
        assert [s["suitability"] for s in path["habitat"]] == pytest.approx(expected, abs=1e-4)
    assert len(forecast["median"]["habitat"][0]["reasons"]) == 2
    last = sorted(path["habitat"][2]["suitability"] for path in forecast["samples"])
    summary = forecast["days"][2]["habitat"]
    assert [summary[f"{part}_suitability"] for part in ("low", "median", "high")] == last[::2]
    assert "main reasons" in mesh.run("forecast", "--study", green, "--animal", "a0", "--habitat")

    without = mesh.forecast(study, animal="a0", include_habitat=True)
    assert "no habitat model yet" in without["warnings"][-1]
    assert without["median"]["points"]
    assert not without["median"]["habitat"]


@pytest.mark.parametrize(
    ("route", "body", "reason"),
    [
        (":scorePoints", {}, "NO_POINTS"),
        (":scorePoints", {"points": [fix(0)] * 10_001}, "TOO_MANY_POINTS"),
        (":scorePoints", {"points": [fix(0)], "scenario": [{"layer": "x"}]}, "INVALID_SCENARIO"),
        (":drawMap", {}, "INVALID_MONTH"),
        (":drawMap", {"month": 1, "cell_degrees": 0.001}, "MAP_TOO_LARGE"),
        (":drawMap", {"month": 1, "cell_degrees": "NaN"}, "INVALID_CELL_SIZE"),
        (":drawMap", {"month": 1, "bounds": BOX | {"south": 5}}, "INVALID_BOUNDS"),
        (":drawMap", {"month": 1, "bounds": BOX | {"west": None}}, "INVALID_BOUNDS"),
        ("/stopoverSites:list", {"radius_km": -1}, "INVALID_RADIUS"),
        ("/models:train", {"habitat_settings": {"availability_km": -5}}, "INVALID_AVAILABILITY"),
        ("/models:train", {"habitat_settings": {"layers": ["a", "a"]}}, "LAYER_REPEATED"),
        ("/models:train", {"false_alerts_per_animal_year": 1}, "INVALID_FALSE_ALERT_RATE"),
    ],
)
def test_a_wrong_request_is_refused_by_name(mesh, green, route, body, reason):
    assert mesh.refusal(f"/v1/habitat{route}", {"study": green, **body}) == (400, reason)


def test_other_models_refuse_habitat_settings(mesh, green):
    body = {"study": green, "habitat_settings": {"any_month": True}}
    for kind in ("routes", "anomalies"):
        assert mesh.refusal(f"/v1/{kind}/models:train", body) == (400, "INVALID_HABITAT_SETTINGS")


def test_a_model_outlives_a_crash_guards_its_layers_and_forgets_an_animal(start_mesh, tmp_path):
    mesh = start_mesh("--no-demo", "--services", "habitat")
    prepare(mesh, "s", tmp_path, share=True)
    before = score(mesh, "s", GREEN)
    mesh.crash_and_recover("habitat")
    assert score(mesh, "s", GREEN) == before

    assert "LAYER_IN_USE" in mesh.error("layers", "delete", "green", "--yes")
    assert "LAYER_IN_USE" in mesh.error("layers", "add", tmp_path / "green.tif", "--study", "s")
    add_layer(mesh, "s", tmp_path, "green", grid(greenness) * 0.99, "--force")
    assert "not the one" in score(mesh, "s", GREEN)["basis"]["warnings"][0]

    mesh.run("animals", "delete", "--animal", "a0", "--yes")
    (model,) = wait_for(
        lambda: [
            m for m in mesh.call("/v1/habitat/models", study="s")["models"] if m["version"] > 1
        ]
    )
    assert model["habitat_skill"]["animal_count"] == 4
    assert model["habitat_settings"]["layers"] == ["green", "soil"]
    assert [path.name for path in mesh.data.glob("habitat/models/*/v*")] == ["v2"]

    mesh.run("layers", "delete", "green", "--study", "s", "--yes", "--force")
    mesh.run("layers", "delete", "green", "--yes", "--force")
    assert "LAYER_REMOVED" in mesh.error("habitat", "curves")


def test_a_job_whose_layer_is_removed_publishes_no_model(mesh, name, tmp_path):
    mesh.load(name, migrants_csv())
    add_layer(mesh, name, tmp_path, "green", grid(greenness))
    started = mesh.json("train", "habitat", "--study", name, "--layers", "green", "--detach")

    def job():
        return mesh.call("/v1/habitat/jobs:get", study=name, job=started["id"])["job"]

    wait_for(lambda: job()["progress"] > 0)
    if mesh.http("/v1/layers:delete", {"layer": "green", "study": name})[0] != 200:
        pytest.skip("the job ended before its layer could be removed")
    wait_for(lambda: job()["state"] != "STATE_RUNNING")
    assert job()["error_reason"] == "LAYER_NOT_FOUND"


LAND_LAYERS = {
    "elevation": ["etopo5.tif"],
    "temperature": ["ncep_air_temperature_monthly_ltm.nc", "--variable", "air"],
    "precipitation": ["cmap_precipitation_monthly_ltm.nc", "--variable", "precip"],
    **{
        v: ["era5_vegetation_cover_lai.nc", "--variable", v]
        for v in ("vegh", "vegl", "lai_hv", "lai_lv")
    },
    "cover": ["glcnmo2008_landcover_20min.tif", "--band", "cover", "--categorical"],
    "trees": ["glcnmo2008_landcover_20min.tif", "--band", "trees"],
}
SEA_LAYERS = {
    "elevation": ["etopo5.tif"],
    "sea-temperature": ["coads_monthly_climatology.nc", "--variable", "SST"],
    "wind-speed": ["coads_monthly_climatology.nc", "--variable", "WSPD"],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tracks", "layers"),
    [
        ("turkey-vultures", LAND_LAYERS),
        ("white-storks-mpiab-argos", LAND_LAYERS),
        ("blue-whales-pacific", SEA_LAYERS),
    ],
    ids=["vultures", "storks", "whales"],
)
def test_real_animals_habitat_beats_the_logistic_regression(mesh, name, real_data, tracks, layers):
    mesh.run("import", real_data / f"tracks/{tracks}.csv.gz", "--study", name)
    for layer, (file, *flags) in layers.items():
        mesh.run(
            "layers", "add", real_data / "rasters" / file, "--name", layer, "--study", name, *flags
        )
    job = mesh.json("train", "habitat", "--study", name, "--layers", ",".join(layers))
    scores = job["models"][0]["habitat_skill"]["scores"]
    aucs = {s["method"]: s["auc"] for s in scores if s["held_out"] == "animals"}
    assert aucs["trees"] > max(0.73, aucs["logistic"])

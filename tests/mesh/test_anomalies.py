import pytest
from animals import as_csv, roaming, still
from harness import fix, tracks_csv, wait_for

STOPPED = roaming(0, 40) + still(40, 46)


def detect(mesh, study, headers=None, **request):
    return mesh.call("/v1/anomalies:detect", {"study": study, **request}, headers)


def versions(mesh, study):
    models = mesh.json("models", "--kind", "anomaly", "--study", study)["models"]
    return [(model["version"], model["serving"]) for model in models]


def test_the_rules_answer_from_the_first_day_for_a_stored_or_an_inline_history(mesh, name):
    mesh.load(name, as_csv(a=STOPPED))
    stored = detect(mesh, name, animal="a")
    (anomaly,) = stored["anomalies"]
    assert (anomaly["kind"], anomaly["start_time"]) == ("KIND_STATIONARY", fix(40)["time"])
    assert anomaly["drivers"]
    assert stored["model"]["version"] == 0
    assert "misa train anomaly" in stored["warnings"][0]
    assert detect(mesh, name, history=STOPPED[::-1])["anomalies"] == [anomaly]
    assert anomaly["explanation"] in mesh.run("anomalies", "--study", name, "--animal", "a")

    before = {"misa-as-of-time": fix(40)["time"]}
    assert detect(mesh, name, before, animal="a")["anomalies"] == []
    assert detect(mesh, name, before, history=STOPPED)["anomalies"] == []


def test_a_mortality_signal_in_an_inline_history_is_used(mesh, study):
    history = roaming(0, 40) + still(40, 41)[:6]
    assert detect(mesh, study, history=history)["anomalies"] == []
    for one in history[-6:]:
        one["readings"] = {"mortality": True}
    (anomaly,) = detect(mesh, study, history=history[::-1])["anomalies"]
    assert anomaly["kind"] == "KIND_MORTALITY_SIGNAL"

    history = roaming(0, 40) + still(40, 46)
    history[-1]["readings"] = {"mortality": True}
    kinds = [one["kind"] for one in detect(mesh, study, history=history)["anomalies"]]
    assert kinds == ["KIND_STATIONARY", "KIND_MORTALITY_SIGNAL"]


@pytest.mark.parametrize(
    ("path", "request_", "reason"),
    [
        ("anomalies:detect", {}, "ANIMAL_OR_HISTORY"),
        ("anomalies:detect", {"history": [fix(0, latitude=91)]}, "INVALID_FIX"),
        ("anomalies:detect", {"history": [fix(0)], "taxon": "Ciconia"}, "INVALID_TAXON"),
        (
            "anomalies/models:train",
            {"false_alerts_per_animal_year": -1},
            "INVALID_FALSE_ALERT_RATE",
        ),
        ("routes/models:train", {"false_alerts_per_animal_year": 1}, "INVALID_FALSE_ALERT_RATE"),
        ("alerts:review", {"alert": "x", "review": {"fate": "FATE_DEAD"}}, "INVALID_REVIEW"),
        (
            "alerts/areaWarnings:set",
            {"area_warning": {"area": "x", "probability": 2}},
            "INVALID_AREA_WARNING",
        ),
        ("alerts/destinations:add", {"webhook_url": "ftp://127.0.0.1/"}, "INVALID_ADDRESS"),
        ("alerts/destinations:add", {"webhook_url": "http://127.0.0.1/"}, "INVALID_SECRET"),
        ("alerts/destinations:add", {"email": "a@example.org, b@example.org"}, "INVALID_ADDRESS"),
        ("alerts/destinations:add", {"email": "a@example.org"}, "NO_MAIL_SERVER"),
    ],
)
def test_a_bad_request_is_refused_by_name(mesh, trained, path, request_, reason):
    assert mesh.refusal(f"/v1/{path}", {"study": trained, **request_}) == (400, reason)


def test_models_keep_their_rate_through_a_rollback_and_a_deletion(mesh, study):
    mesh.run("train", "anomaly", "--study", study, "--false-alerts", "0.25")
    job = mesh.json("train", "anomaly", "--study", study)
    assert job["models"][0]["false_alerts_per_animal_year"] > 0.25
    assert job["id"] in mesh.run("jobs", "--study", study)
    assert "already succeeded" in mesh.run("jobs", "cancel", job["id"], "--study", study)
    mesh.run("models", "activate", "1", "--kind", "anomaly", "--study", study)
    assert versions(mesh, study) == [(2, False), (1, True)]
    assert "Set for 0.25 false alerts" in mesh.run("models", "--study", study)

    mesh.run("animals", "delete", "--study", study, "--animal", "a3", "--yes")
    wait_for(lambda: versions(mesh, study) == [(3, True)])
    assert detect(mesh, study, animal="a0")["model"]["false_alerts_per_animal_year"] == 0.25


def test_the_season_in_which_an_animal_stopped_ranks_first(mesh, name):
    def migrant(fixes):
        away = [fix(60 + step / 8, 40 - step / 5, 10) for step in range(40)]
        return fixes + away + [one | {"latitude": one["latitude"] - 8} for one in roaming(65, 120)]

    usual = {f"a{i}": migrant(roaming(0, 60, phase=i)) for i in range(3)}
    mesh.load(name, as_csv(**usual, odd=migrant(roaming(0, 20) + still(20, 45) + roaming(45, 60))))
    ranked = mesh.json("anomalies", "seasons", "--study", name)
    first = ranked["scores"][0]
    assert (first["rank"], first["animal"], first["season"]) == (1, "odd", "residence")
    assert first["main_kind"] == "KIND_STATIONARY"
    assert ranked["ranked_count"] == 8  # Each animal's last residence is not finished.
    own = mesh.json("anomalies", "seasons", "--study", name, "--animal", "a1")["scores"]
    assert own == [score for score in ranked["scores"] if score["animal"] == "a1"]
    public = {"misa-precision": "public"}
    refusal = mesh.refusal("/v1/anomalies/seasonScores", headers=public, study=name)
    assert refusal == (403, "PRECISE_VIEW_REQUIRED")


def test_evaluate_runs_the_tool_and_stores_nothing(mesh, name):
    mesh.load(name, tracks_csv(days=120, per_day=4))
    flags = ["--study", name, "--folds", "2", "--false-alerts", "2"]
    assert "plain rules" in mesh.run("evaluate", "anomaly", *flags)
    report = mesh.json("evaluate", "anomaly", *flags)
    assert report["target_per_year"] == 2
    assert report["taxa"][0]["detectors"][0]["name"] == "plain rules"
    assert versions(mesh, name) == []

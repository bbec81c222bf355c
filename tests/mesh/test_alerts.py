import csv
import io
import json
from datetime import UTC, datetime

from animals import (
    TODAY,
    add_area,
    alerts,
    append,
    as_csv,
    events,
    morning_list,
    roaming,
    still,
    summary,
)
from harness import fix, tracks_csv, wait_for


def stop_live(mesh, study, animal="a"):
    """Returns the alert of an animal that stops on day 40."""
    append(mesh, study, animal, roaming(0, 40) + still(40, 46))
    (alert,) = alerts(mesh, study, "--animal", animal)
    assert summary(alert) == ("STATIONARY", "OPEN")
    return alert


def test_an_episode_is_one_alert_with_an_all_clear_however_its_fixes_arrive(mesh, name):
    track = roaming(0, 40) + still(40, 46) + roaming(46, 50)
    append(mesh, name, "a", track[:310])
    for one in track[310:]:
        append(mesh, name, "a", [one])
        wait_for(lambda: mesh.call("/v1/alerts", study=name)["up_to_date"])
    (alert,) = alerts(mesh, name)
    at_once = mesh.call("/v1/anomalies:detect", {"study": name, "history": track})
    assert [alert["anomaly"]] == at_once["anomalies"]
    assert events(mesh, name) == [f"{alert['id']}-raised", f"{alert['id']}-cleared"]
    assert morning_list(mesh, name) == [alert["id"]]  # It came and went unseen.

    (then,) = alerts(mesh, name, "--as-of", fix(45)["time"])
    assert then["state"] == "STATE_OPEN"
    assert "last_fix" not in then
    assert alerts(mesh, name, "--as-of", fix(40)["time"]) == []
    public = {"misa-precision": "public"}
    assert mesh.refusal("/v1/alerts", headers=public, study=name)[1] == "PRECISE_VIEW_REQUIRED"


def test_an_import_fills_the_history_and_only_a_live_fix_sends_out_what_lasts(mesh, name):
    mesh.load(
        name, as_csv(a=roaming(0, 30) + still(30, 36) + roaming(36, 80) + still(80, 90, 40.1))
    )
    over, lasting = alerts(mesh, name)
    assert (over["state"], lasting["state"]) == ("STATE_CLEARED", "STATE_OPEN")
    assert morning_list(mesh, name) == [lasting["id"]]
    assert events(mesh, name) == []
    append(mesh, name, "a", still(90, 91, 40.1))
    assert events(mesh, name) == [f"{lasting['id']}-raised"]


def test_a_manager_works_the_morning_list(mesh, name):
    a, b, c = (stop_live(mesh, name, animal)["id"] for animal in "abc")
    mesh.run("alerts", "acknowledge", a, "--note", "Ann drives out", "--study", name)
    mesh.run("alerts", "dismiss", b, "--study", name)
    text = mesh.run("alerts", "--study", name)
    assert "2 alerts on 2 animals" in text
    assert text.index(c) < text.index(a) < text.index("Ann drives out")
    assert "Last fix: 40.0000" in text

    review = mesh.json("alerts", "fate", a, "tag-dropped", "--study", name)["alert"]["review"]
    assert (review["fate"], review["note"]) == ("FATE_TAG_DROPPED", "Ann drives out")
    assert (
        mesh.json("alerts", "fate", a, "tag-dropped", "--study", name)["alert"]["review"] == review
    )
    mesh.run("alerts", "reopen", b, "--study", name)
    assert sorted(morning_list(mesh, name)) == sorted([b, c])
    assert "ALERT_NOT_FOUND" in mesh.error("alerts", "dismiss", "none", "--study", name)
    assert "ANIMAL_NOT_FOUND" in mesh.error("alerts", "--animal", "none", "--study", name)

    pages = [mesh.call("/v1/alerts", study=name, include_history="true", page_size=2)]
    token = pages[0]["next_page_token"]
    pages.append(mesh.call("/v1/alerts", study=name, include_history="true", page_token=token))
    assert sorted(one["id"] for page in pages for one in page["alerts"]) == sorted([a, b, c])


def test_a_note_alone_leaves_a_fate_and_only_reopening_takes_it_back(mesh, name):
    alert = {"study": name, "alert": stop_live(mesh, name)["id"]}

    def review(**fields):
        return mesh.call("/v1/alerts:review", alert | {"review": fields})["alert"]["review"]

    dead = review(decision="DECISION_RESOLVED", fate="FATE_DEAD")
    assert review(note="Under the pylon") == dead | {"note": "Under the pylon"}
    assert mesh.refusal("/v1/alerts:review", alert | {"review": {}}) == (400, "INVALID_REVIEW")
    for decision in ("acknowledge", "dismiss"):
        assert "FATE_RECORDED" in mesh.error("alerts", decision, alert["alert"], "--study", name)
    assert morning_list(mesh, name) == []
    again = review(decision="DECISION_REOPENED")
    assert (again["decision"], again["fate"]) == ("DECISION_UNSPECIFIED", "FATE_UNSPECIFIED")
    assert again["note"] == "Under the pylon"
    assert morning_list(mesh, name) == [alert["alert"]]


def test_reopening_the_wrong_alert_names_the_one_that_holds_the_fate(mesh, name):
    later = stop_live(mesh, name)["id"]
    add_area(mesh, name, "Home", 30, 0, 50, 20)
    earlier = alerts(mesh, name)[0]["id"]
    assert earlier != later
    mesh.run("alerts", "fate", later, "dead", "--study", name)
    wrong = mesh.attempt("alerts", "reopen", earlier, "--study", name)
    assert f"alerts reopen {later}" in wrong.stderr
    assert mesh.attempt("alerts", "reopen", earlier, later, "--study", name).stderr == ""


def test_a_visit_early_in_a_live_backlog_is_listed_though_not_sent(mesh, name):
    track = [fix(step / 2, 40, 9 + step / 2) for step in range(24)]
    mesh.load(name, as_csv(imported=track))
    add_area(mesh, name, "Wind farm", 39.9, 9.9, 40.1, 10.1)
    append(mesh, name, "live", track)
    (visit,) = alerts(mesh, name, "--animal", "live")
    assert summary(visit) == ("AREA_ENTRY", "CLEARED")
    assert len(alerts(mesh, name)) == 2
    assert morning_list(mesh, name) == [visit["id"]]
    assert events(mesh, name) == []
    mesh.run("alerts", "dismiss", visit["id"], "--study", name)
    assert morning_list(mesh, name) == []
    mesh.run("alerts", "reopen", visit["id"], "--study", name)
    assert morning_list(mesh, name) == [visit["id"]]


def test_a_fate_holds_for_the_animal_after_its_collar_is_collected(start_mesh):
    mesh = start_mesh("--no-demo", "--services", "anomaly", MISA_SILENCE_GRACE_SECONDS="1")
    append(mesh, "s", "elk", roaming(TODAY - 70, TODAY - 30) + still(TODAY - 30, TODAY - 20))
    wait_for(lambda: len(alerts(mesh, "s")) == 2)
    stopped, silent = (one["id"] for one in alerts(mesh, "s"))
    assert "Silent for 20.0 days so far" in mesh.run(
        "alerts", "--as-of", fix(TODAY - 0.125)["time"]
    )
    mesh.run("alerts", "fate", stopped, "dead")
    assert morning_list(mesh, "s") == []

    in_the_office = [*still(TODAY - 10, TODAY, 40.5), fix(TODAY, 40.5)]
    for piece in (in_the_office[:16], in_the_office[16:]):
        append(mesh, "s", "elk", piece)
        assert [summary(one)[1] for one in alerts(mesh, "s")] == ["CLEARED", "CLEARED"]
    assert events(mesh, "s") == [f"{stopped}-raised", f"{silent}-raised"]
    assert morning_list(mesh, "s") == []
    assert "Not watched" not in mesh.run("alerts")
    append(mesh, "s", "elk", [fix(0, 40.5) | {"time": datetime.now(UTC).isoformat()}])
    assert stopped in mesh.run("alerts").split("Not watched")[1]

    mesh.run("alerts", "reopen", stopped)
    (again,) = [one for one in alerts(mesh, "s") if one["state"] == "STATE_OPEN"]
    assert summary(again) == ("STATIONARY", "OPEN")
    assert again["id"] in morning_list(mesh, "s")


def test_the_list_takes_several_animals_and_a_note_keeps_the_decision(mesh, name):
    a, _, c = (stop_live(mesh, name, animal)["id"] for animal in "abc")
    both = alerts(mesh, name, "--animal", "c", "--animal", "a", "--animal", "c")
    assert sorted(one["id"] for one in both) == sorted([a, c])
    mesh.run("alerts", "acknowledge", a, "--study", name)
    review = mesh.json("alerts", "note", a, "Ann is there", "--study", name)["alert"]["review"]
    assert (review["decision"], review["note"]) == ("DECISION_ACKNOWLEDGED", "Ann is there")


def test_alerts_on_tracks_that_ended_long_ago_take_a_line_each_at_the_end(mesh, name):
    old = stop_live(mesh, name, "old")["id"]
    append(mesh, name, "new", roaming(100, 140) + still(140, 146))
    new = alerts(mesh, name)[-1]["id"]
    current, ended = mesh.run("alerts", "--study", name).split("On tracks that ended over 90 days")
    assert "1 alert on 1 animal" in current
    assert (new in current, old in current, old in ended) == (True, False, True)
    assert "evidence" not in ended

    then = mesh.run("alerts", "--study", name, "--as-of", fix(45)["time"])
    assert "Going on for 5.0 days so far.\n  The evidence when it was raised" in then
    assert "On tracks" not in then


def test_the_list_as_csv_keeps_a_note_text(mesh, name):
    alert = stop_live(mesh, name)
    mesh.run("alerts", "fate", alert["id"], "lost", "--note", '=1+1, "far"', "--study", name)
    (row,) = csv.DictReader(
        io.StringIO(mesh.run("alerts", "--all", "--format", "csv", "--study", name))
    )
    assert (row["alert"], row["kind"], row["fate"]) == (alert["id"], "stationary", "lost")
    assert row["start_time"] == alert["anomaly"]["start_time"].replace("Z", ".000Z")
    assert row["clear_time"] == ""
    assert row["note"] == '\'=1+1, "far"'
    assert round(float(row["latitude"]), 3) == 40


def test_a_decision_survives_late_fixes_corrections_renames_and_a_new_model(mesh, name):
    mesh.load(name, as_csv(**{f"other{i}": roaming(0, 100, phase=i) for i in range(3)}))
    alert = stop_live(mesh, name)
    mesh.run("alerts", "acknowledge", alert["id"], "--study", name)
    append(mesh, name, "a", [fix(39.95), fix(2.01)])
    (moved,) = alerts(mesh, name, "--animal", "a")
    assert moved["anomaly"]["start_time"] == fix(39.95)["time"]

    mesh.run("fixes", "hide", "--study", name, "--animal", "a", "--at", fix(39.95)["time"])
    mesh.run("animals", "rename", "Ada", "--study", name, "--animal", "a")
    mesh.run("studies", "rename", name + "-new", "--study", name)
    name += "-new"
    mesh.run("train", "anomaly", "--study", name)
    append(mesh, name, "Ada", still(46, 47))
    (kept,) = [one for one in alerts(mesh, name) if summary(one)[0] == "STATIONARY"]
    assert (kept["id"], kept["animal"], kept["study"]) == (alert["id"], "Ada", name)
    assert kept["review"]["decision"] == "DECISION_ACKNOWLEDGED"
    assert events(mesh, name) == [f"{alert['id']}-raised"]


def test_hiding_its_fixes_withdraws_an_alert_and_restoring_them_brings_it_back(mesh, name):
    alert = stop_live(mesh, name)
    span = ["--study", name, "--animal", "a", "--from", fix(40)["time"], "--to", fix(50)["time"]]
    mesh.run("fixes", "hide", *span)
    assert [summary(one) for one in alerts(mesh, name)] == [("STATIONARY", "WITHDRAWN")]
    assert morning_list(mesh, name) == []
    (then,) = alerts(mesh, name, "--as-of", fix(45)["time"])
    assert (then["state"], then["anomaly"].get("clear_time")) == ("STATE_OPEN", None)
    assert mesh.json("alerts", "--study", name, "--as-of", fix(45)["time"])["alerts"] == [then]
    mesh.run("fixes", "restore", *span)
    assert alerts(mesh, name) == [alert]
    assert events(mesh, name) == [f"{alert['id']}-raised", f"{alert['id']}-withdrawn"]

    mesh.run("animals", "delete", "--study", name, "--animal", "a", "--yes")
    assert alerts(mesh, name) == []
    assert events(mesh, name) == []


def test_the_clock_finds_silent_tags_and_spares_an_archive(start_mesh):
    mesh = start_mesh("--no-demo", "--services", "anomaly", MISA_SILENCE_GRACE_SECONDS="2")
    recent = roaming(TODAY - 40, TODAY - 10)
    mesh.load("s", as_csv(archived=roaming(0, 30), imported=recent))
    append(mesh, "s", "replayed", roaming(0, 30))
    append(mesh, "s", "live", recent)
    (silent,) = wait_for(lambda: alerts(mesh, "s", "--animal", "live"))
    found = {(one["animal"], *summary(one)) for one in alerts(mesh, "s")}
    assert found == {("imported", "SILENT_TAG", "OPEN"), ("live", "SILENT_TAG", "OPEN")}
    assert events(mesh, "s") == [f"{silent['id']}-raised"]

    append(mesh, "s", "live", [*roaming(TODAY - 10, TODAY), fix(TODAY)])  # Back in coverage.
    assert events(mesh, "s") == [f"{silent['id']}-raised", f"{silent['id']}-cleared"]
    (deployment,) = mesh.json("deployments", "--animal", "imported")["deployments"]
    mesh.run("deployments", "trim", deployment["id"], "--to", recent[-1]["time"])
    assert alerts(mesh, "s", "--animal", "imported") == []


def test_a_run_of_impossible_jumps_raises_an_alert_and_a_lone_one_does_not(mesh, name):
    track = roaming(0, 12)
    for step, longitude in ((40, 60), (80, 60), (81, -60), (82, 120)):
        track[step]["longitude"] = longitude
    append(mesh, name, "a", track[:80])
    assert alerts(mesh, name) == []
    for one in track[80:83]:
        append(mesh, name, "a", [one])
    (alert,) = alerts(mesh, name)
    assert summary(alert) == ("IMPLAUSIBLE_FIXES", "OPEN")
    assert alert["last_fix"]["time"] == track[79]["time"]
    append(mesh, name, "a", track[83:])
    assert events(mesh, name) == [f"{alert['id']}-raised", f"{alert['id']}-cleared"]


def test_entering_or_crossing_an_area_raises_one_alert_a_visit(mesh, name):
    append(mesh, name, "a", [fix(0, 40, 9), fix(0.1, 40, 9.1)])
    add_area(mesh, name, "Wind farm", 39.9, 9.9, 40.1, 10.1)
    add_area(mesh, name, "Road", 39, 10.5, 41, 10.501)
    append(mesh, name, "a", [fix(0.5, 40, 10), fix(0.6, 40, 10.2), fix(0.7, 40, 10.05)])
    (farm,) = alerts(mesh, name)
    assert (farm["anomaly"]["area"], *summary(farm)) == ("Wind farm", "AREA_ENTRY", "OPEN")
    append(mesh, name, "a", [fix(1.2, 40, 10.4), fix(1.3, 40, 10.6), fix(1.8, 40, 10.8)])
    _, road = alerts(mesh, name)
    assert "crosses Road" in road["anomaly"]["explanation"]
    assert all("Check where" in one["anomaly"]["explanation"] for one in (farm, road))

    add_area(mesh, name, "Reserve", 39.9, 10.7, 40.1, 10.9)  # It is there already: no news.
    mesh.call("/v1/areas:delete", {"study": name, "area": "Road"})
    assert [summary(one)[1] for one in alerts(mesh, name)] == ["CLEARED", "WITHDRAWN", "OPEN"]
    sent = [(farm, "raised"), (farm, "cleared"), (road, "raised"), (road, "withdrawn")]
    assert sorted(events(mesh, name)) == sorted(f"{one['id']}-{what}" for one, what in sent)


def test_the_forecast_warns_of_an_area_ahead_and_not_of_one_far_away(mesh, name):
    mesh.load(name, tracks_csv(animals=6))
    mesh.run("train", "route", "--study", name)
    add_area(mesh, name, "Ahead", 38, 18, 45, 19)
    add_area(mesh, name, "Far", 10, 18, 11, 19)
    for area in ("Ahead", "Far"):
        mesh.run("alerts", "warn", "--study", name, area, "--chance", "0.4", "--days", "10")
    assert len(mesh.json("alerts", "warnings", "--study", name)["area_warnings"]) == 2
    track = [fix(40 + step / 2, 41.2, 10 + step / 6) for step in range(52)]
    append(mesh, name, "new", track[:40])
    (warning,) = wait_for(lambda: alerts(mesh, name, "--animal", "new"))
    assert (warning["anomaly"]["area"], *summary(warning)) == ("Ahead", "AREA_APPROACH", "OPEN")
    assert warning["anomaly"]["drivers"][0]["seen"] >= 40

    append(mesh, name, "new", track[40:])
    wait_for(lambda: alerts(mesh, name, "--animal", "new")[0]["state"] == "STATE_CLEARED")
    _, entry = alerts(mesh, name, "--animal", "new")
    assert events(mesh, name) == [f"{warning['id']}-raised", f"{entry['id']}-raised"]

    mesh.run("alerts", "unwarn", "--study", name, "Far")
    (kept,) = mesh.json("alerts", "warnings", "--study", name)["area_warnings"]
    assert kept["area"] == "Ahead"


def test_a_silent_or_untagged_animal_is_heading_nowhere(mesh, name):
    def heading():
        found = alerts(mesh, name)
        return {one["animal"] for one in found if summary(one) == ("AREA_APPROACH", "OPEN")}

    def untag(animal):
        (one,) = mesh.json("deployments", "--study", name, "--animal", animal)["deployments"]
        mesh.run("deployments", "trim", one["id"], "--study", name, "--to", fix(59.75)["time"])

    mesh.load(name, tracks_csv(animals=6))
    add_area(mesh, name, "Ahead", 38, 18, 45, 19)
    for animal, first_day in (("silent", 32), ("untagged", 40), ("a", 40), ("b", 40)):
        track = [fix(first_day + step / 2, 41.2, 10 + step / 6) for step in range(40)]
        append(mesh, name, animal, track)
    append(mesh, name, "latest", [fix(60, 10, 10)])
    untag("untagged")
    mesh.run("train", "route", "--study", name)
    mesh.run("alerts", "warn", "Ahead", "--study", name, "--chance", "0.1", "--days", "10")
    wait_for(lambda: heading() >= {"a", "b"})
    untag("b")
    wait_for(lambda: "b" not in heading())
    assert heading() == {"a"}


def test_a_silent_animal_is_heading_nowhere_even_with_the_studys_latest_fix(mesh, name):
    def approach(animal, last_day):
        track = [fix(last_day + (step - 39) / 2, 41.2, 10 + step / 6) for step in range(40)]
        append(mesh, name, animal, track)

    def heading():
        return [one["animal"] for one in alerts(mesh, name) if summary(one)[0] == "AREA_APPROACH"]

    mesh.load(name, tracks_csv(animals=6))
    add_area(mesh, name, "Ahead", 38, 18, 45, 19)
    mesh.run("train", "route", "--study", name)
    mesh.run("alerts", "warn", "Ahead", "--study", name, "--chance", "0.01", "--days", "60")
    approach("silent", TODAY - 10)
    assert heading() == []
    approach("reporting", TODAY)
    assert wait_for(heading) == ["reporting"]


def test_a_watcher_misses_nothing_across_a_crash(start_mesh):
    mesh = start_mesh("--no-demo", "--services", "anomaly")
    first = stop_live(mesh, "s", "a")
    watcher = mesh.spawn("alerts", "watch", "--json", "--after", "0")
    try:
        assert json.loads(watcher.stdout.readline())["id"] == f"{first['id']}-raised"
        append(mesh, "s", "b", roaming(0, 40) + still(40, 46))
        mesh.crash_and_recover("anomaly")
        append(mesh, "s", "a", roaming(46, 50))
        later = [json.loads(watcher.stdout.readline()) for _ in range(2)]
    finally:
        watcher.kill()
        watcher.communicate()
    happened = {(event["alert"]["animal"], event["type"]) for event in later}
    assert happened == {("b", "TYPE_RAISED"), ("a", "TYPE_CLEARED")}
    assert mesh.refusal("/v1/alerts:watch", study="s", after_sequence=4) == (
        400,
        "INVALID_SEQUENCE",
    )

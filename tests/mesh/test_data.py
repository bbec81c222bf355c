import csv
import io
from datetime import datetime

import pytest
from harness import HEADER, fix, tracks_csv


def fix_count(mesh, study, *flags):
    return sum(a["fix_count"] for a in mesh.json("animals", "--study", study, *flags)["animals"])


def test_real_files_give_the_counts_that_pandas_gives(mesh, real_data):
    with (real_data / "expected.tsv").open() as file:
        cases = [c for c in csv.DictReader(file, delimiter="\t") if ".csv" in c["file"]]
    assert cases
    for case in cases:
        study = case["file"]
        report = mesh.json("import", real_data / study, "--study", study)
        jumps = report["set_aside"].get("impossible_jump", 0)
        assert report["row_count"] == int(case["rows"]), study
        assert report["row_count"] == report["stored_count"] + sum(report["set_aside"].values())
        assert report["stored_count"] + jumps == int(case["fixes"]), study
        assert report["animal_count"] == int(case["animals"]), study
        allowed = (
            5 if "godwit" in study else report["row_count"] / (10 if "whale" in study else 200)
        )
        assert jumps <= allowed, study

        exported = mesh.export(study)
        assert len(exported) == report["stored_count"], study
        first = min(exported, key=lambda row: row["timestamp"])
        time = datetime.fromisoformat(first["timestamp"] + "Z")
        assert time == datetime.fromisoformat(case["first_time"]), study
        place = [float(first["location-lat"]), float(first["location-long"])]
        expected = [float(case["first_latitude"]), float(case["first_longitude"])]
        assert place == pytest.approx(expected, abs=1e-5), study


def test_flags_settle_what_a_file_leaves_open(mesh, name, tmp_path):
    path = tmp_path / "wolves.txt"
    path.write_text("Tier;Datum;Uhrzeit;x;y\nBo;01.02.2020;03:00;500000,0;0\n", "utf-16")
    command = ["import", path, "--study", name, "--column", "animal=Tier"]
    for flag, value in ("--date-order", "dmy"), ("--time-zone", "UTC+3"), ("--crs", "EPSG:32637"):
        assert flag in mesh.error(*command)
        command += [flag, value]
    assert 'date "Datum"' in mesh.run(*command)
    (row,) = mesh.export(name)
    assert (row["individual-local-identifier"], row["timestamp"]) == (
        "Bo",
        "2020-02-01 00:00:00.000",
    )
    assert float(row["location-long"]) == pytest.approx(39)


def test_repeating_an_import_changes_nothing(mesh, study):
    before = mesh.call("/v1/studies:get", study=study)
    assert not mesh.load(study, tracks_csv())["changed"]
    assert mesh.call("/v1/studies:get", study=study) == before


def test_one_bad_line_in_one_file_stores_nothing_and_is_pointed_at(mesh, name, tmp_path):
    (tmp_path / "good.csv").write_text(tracks_csv())
    (tmp_path / "bad.csv").write_text(HEADER + "b,2020-01-01 00:00:00,north,10\n")
    error = mesh.error("import", tmp_path / "good.csv", tmp_path / "bad.csv", "--study", name)
    for part in ("bad.csv", "line 2", "location-lat", "north"):
        assert part in error
    assert name not in mesh.studies()


def test_fixes_can_be_hidden_listed_and_restored(mesh, study):
    animal = ["--study", study, "--animal", "a0"]
    assert mesh.json("fixes", "hide", *animal, "--at", "2020-01-05")["hidden_count"] == 2
    rows = mesh.json("fixes", "set-aside", *animal)["rows"]
    assert [row["reason"] for row in rows] == ["hidden"] * 2
    assert mesh.json("fixes", "restore", *animal, "--at", rows[0]["time"])["restored_count"] == 1
    assert fix_count(mesh, study) == 480 - 1


def test_a_deployment_can_be_trimmed_and_opened_again(mesh, study):
    (deployment,) = mesh.json("deployments", "--study", study, "--animal", "a0")["deployments"]
    trim = ["deployments", "trim", "--study", study, deployment["id"]]
    assert mesh.json(*trim, "--to", "2020-01-10")["animal"]["fix_count"] == 20
    assert mesh.json(*trim, "--to", "open")["animal"]["fix_count"] == 120


def test_set_aside_rows_and_deployments_come_as_csv(mesh, study):
    def table(*command):
        text = mesh.run(*command, "--study", study, "--format", "csv")
        return list(csv.DictReader(io.StringIO(text)))

    mesh.run("fixes", "hide", "--study", study, "--animal", "a1", "--at", "2020-01-05")
    rows = mesh.json("fixes", "--study", study)["rows"]
    assert [(row["animal"], row["reason"], row["explanation"]) for row in table("fixes")] == [
        ("a1", "hidden", row["explanation"]) for row in rows
    ]
    assert [bool(row["explanation"]) for row in rows] == [True, True]
    assert rows[0]["explanation"] in mesh.run("fixes", "set-aside", "--study", study)
    deployments = table("deployments", "--animal", "a2", "--animal", "a0")
    assert [(one["animal"], one["end_time"]) for one in deployments] == [("a0", ""), ("a2", "")]


def test_several_animals_can_be_left_out_at_once(mesh, study):
    exclude = ["animals", "exclude", "--study", study]
    mesh.run(*exclude, "--animal", "a0", "--animal", "a2")
    assert "Changed only a3." in mesh.error(*exclude, "--animal", "a3", "--animal", "nobody")
    animals = mesh.json("animals", "--study", study)["animals"]
    assert [one["id"] for one in animals if not one["excluded_from_training"]] == ["a1"]


def test_a_live_import_goes_to_the_only_study_and_a_new_study_is_announced(start_mesh, tmp_path):
    mesh = start_mesh("--no-demo", "--services", "ingestion")
    for name in ("storks", "download"):
        (tmp_path / f"{name}.csv").write_text(f"{HEADER}{name},2020-01-01 00:00:00,40,10\n")
    live = ["import", tmp_path / "download.csv", "--live"]
    assert "STUDY_REQUIRED" in mesh.error(*live)
    assert "made a new study, storks." in mesh.attempt("import", tmp_path / "storks.csv").stderr
    added = mesh.attempt(*live)
    assert "The study storks has 2 animals" in added.stdout
    assert "new study" not in added.stderr
    assert "STUDY_NOT_FOUND" in mesh.error(*live, "--study", "stokrs")
    assert list(mesh.studies()) == ["storks"]
    assert "go to nobody" in mesh.attempt(*live, "--study", "stokrs", "--create").stderr
    assert "STUDY_REQUIRED" in mesh.error(*live)
    assert sorted(mesh.studies()) == ["stokrs", "storks"]


def test_names_are_any_text_and_can_change(mesh, study):
    odd = 'Jörg / "1", <b>\'; DROP TABLE animals; $(x) %2F'
    mesh.run("animals", "rename", "--study", study, "--animal", "a0", odd)
    mesh.run("studies", "rename", "--study", study, odd)
    assert mesh.forecast(odd, animal=odd)["animal"] == odd
    assert mesh.export(odd, "--animal", odd)[0]["individual-local-identifier"] == odd


def test_deleting_needs_consent(mesh, study):
    assert "--yes" in mesh.error("studies", "delete", "--study", study)
    assert study in mesh.studies()


def test_live_fixes_may_come_late_and_twice(mesh, name):
    def append(*days):
        fixes = [fix(day) for day in days]
        return mesh.call("/v1/fixes:append", {"study": name, "animal": "a", "fixes": fixes})

    append(3, 1)
    reply = append(2, 3)
    assert (reply["stored_count"], reply["set_aside"]) == (1, {"duplicate": 1})
    assert [row["timestamp"][:10] for row in mesh.export(name)] == [
        f"2020-01-0{day}" for day in (2, 3, 4)
    ]


@pytest.mark.parametrize(("as_of", "count"), [("2020-01-10", 80), ("2020-01-10 00:00", 76)])
def test_a_view_ends_at_its_as_of_time(mesh, study, as_of, count):
    assert len(mesh.export(study, "--as-of", as_of)) == count
    assert fix_count(mesh, study, "--as-of", as_of) == count

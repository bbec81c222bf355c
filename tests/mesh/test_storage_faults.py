"""A database that goes away, a disk that fills, and data that do not belong together."""

import contextlib
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from appender import Appender
from harness import fix, tracks_csv, wait_for
from postgres import Postgres, query

FEW_SERVICES = ("--no-demo", "--services", "route")
ANY_PORTS = ("--http-port", "0", "--grpc-port", "0")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "data"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True, check=False).returncode != 0:
        pytest.skip("cannot mount a small disk: it takes root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@contextlib.contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, contextlib.suppress(OSError):
        while True:
            file.write(bytes(1 << 20))
    yield
    ballast.unlink()


@contextlib.contextmanager
def writers_turn(url):
    """Keeps ingestion's writers waiting, as a replica would that froze in a write."""
    psql = ["psql", "--no-psqlrc", "--tuples-only", "--no-align", url]
    with subprocess.Popen(psql, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        lock = "SELECT 'held' FROM pg_advisory_lock(hashtextextended('misa_ingestion', 0));"
        print(lock, file=holder.stdin, flush=True)
        assert holder.stdout.readline() == "held\n"
        yield


@pytest.mark.usefixtures("postgres")
@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_database_restart_is_named_and_loses_nothing(start_mesh, mode):
    with Postgres() as server:
        mesh = start_mesh(*FEW_SERVICES, MISA_DATABASE=server.url())
        mesh.load("geese", tracks_csv(animals=2, days=10))
        appender = Appender(mesh)
        appender.start()
        appender.wait_for_more()

        server.stop(mode)
        live = {"study": "live", "animal": "b", "fixes": [fix(0)]}
        assert mesh.refusal("/v1/fixes:append", live) == (503, "DATABASE_UNAVAILABLE")
        complaint = mesh.error("animals", "--study", "geese")
        assert "PostgreSQL database is not answering" in complaint
        assert str(server.port) not in complaint

        server.start()
        assert mesh.studies() == ["geese", "live"]
        appender.wait_for_more()
        assert not appender.finish()
        mesh.run("train", "route", "--study", "geese")
        mesh.run("studies", "delete", "--study", "geese", "--yes")
        wait_for(lambda: not list(mesh.data.glob("route/models/*/v*")))  # The log is followed.
        assert mesh.stop() == 0
        assert "Restarting" not in mesh.output()


def check_a_full_disk(mesh, disk):
    mesh.load("geese", tracks_csv(animals=2, days=10))
    before = mesh.export("geese")
    more = tracks_csv(animals=10, days=200, per_day=24)
    with filled(disk):
        assert "Free some space" in mesh.error("import", "-", "--study", "geese", stdin=more)
        assert mesh.export("geese") == before
    assert mesh.load("more", more)["stored_count"] == more.count("\n") - 1
    mesh.run("train", "route", "--study", "geese")
    assert mesh.export("geese") == before
    assert mesh.stop() == 0
    assert "Restarting" not in mesh.output()


def test_a_full_disk_under_sqlite_is_named_and_recovered_from(small_disk, start_mesh):
    check_a_full_disk(start_mesh(*FEW_SERVICES, MISA_DATABASE=""), small_disk)


@pytest.mark.usefixtures("postgres")
def test_a_full_disk_under_postgres_is_named_and_recovered_from(small_disk, start_mesh):
    with Postgres(small_disk) as server:
        check_a_full_disk(start_mesh(*FEW_SERVICES, MISA_DATABASE=server.url()), small_disk)


def test_a_full_shared_volume_fails_the_training_and_keeps_the_old_model(
    small_disk, start_mesh, postgres
):
    mesh = start_mesh(*FEW_SERVICES, MISA_DATABASE=postgres.database_for(small_disk))
    mesh.load("geese", tracks_csv(animals=2, days=10))
    mesh.run("train", "route")
    with filled(small_disk):
        assert "Free some space" in mesh.error("train", "route")
        assert mesh.forecast("geese", animal="a0")["model"]["version"] == 1
    mesh.run("train", "route")
    assert mesh.forecast("geese", animal="a0")["model"]["version"] == 2


def test_a_directory_opens_only_with_its_own_database(start_mesh, postgres, tmp_path):
    url = postgres.database_for(tmp_path)
    mesh = start_mesh(*FEW_SERVICES, "--database", url, MISA_DATABASE="")
    mesh.load("geese", tracks_csv(animals=2, days=10))
    mesh.run("train", "route")
    assert mesh.stop() == 0

    def complaint(directory, *flags):
        return mesh.error("up", "--data", directory, *ANY_PORTS, *FEW_SERVICES, *flags)

    other = postgres.database_for(tmp_path / "other")
    assert "goes with a PostgreSQL database" in complaint(mesh.data)
    assert "do not belong together" in complaint(mesh.data, "--database", other)
    assert "do not belong together" in complaint(tmp_path / "empty", "--database", url)

    mesh.start(*FEW_SERVICES, "--database", url)
    assert mesh.forecast("geese", animal="a0")["model"]["version"] == 1


def test_sqlites_directory_is_not_taken_over_and_a_bad_url_keeps_its_password(
    start_mesh, postgres, tmp_path
):
    mesh = start_mesh(*FEW_SERVICES, MISA_DATABASE="")
    assert mesh.stop() == 0

    def complaint(directory, url):
        text = mesh.error("up", "--data", directory, *ANY_PORTS, *FEW_SERVICES, "--database", url)
        assert "s3cret" not in text
        return text

    assert "misa backup" in complaint(mesh.data, postgres.database_for(tmp_path))
    assert "must be a URL" in complaint(tmp_path / "new", "mysql://misa:s3cret@127.0.0.1/misa")
    for password in ("s3cret/x", "x/s3cret"):
        url = f"postgresql://127.0.0.1:{password}@127.0.0.1:{postgres.port}/misa"
        assert "%2F" in complaint(tmp_path / "new", url)
    assert "%40" in complaint(tmp_path / "new", "postgresql://misa:x@%2Fs3cret@/misa")
    query(postgres.url(), "CREATE USER visitor")
    assert "Grant" in complaint(tmp_path / "new", postgres.url().replace("misa@", "visitor@"))
    absent = postgres.url("absent").replace("misa@", "misa:s3cret@")
    assert '"absent" does not exist' in complaint(tmp_path / "new", absent)


@pytest.mark.parametrize("path", ["/v1/tracks", "/v1/fixes:export"])
def test_a_stalled_download_keeps_no_other_read_waiting(start_mesh, postgres, tmp_path, path):
    settings = {"MISA_DATABASE": postgres.database_for(tmp_path), "MISA_DATABASE_READERS": "1"}
    mesh = start_mesh("--no-demo", "--services", "ingestion", **settings)
    mesh.load("geese", tracks_csv(animals=10, days=1500, per_day=48))  # More than buffers take.
    with mesh.open(path, study="geese") as whole, mesh.open(path, study="geese") as stalled:
        beginning = stalled.read(100)
        assert mesh.studies() == ["geese"]
        assert beginning + stalled.read() == whole.read()
    wait_for(lambda: not list(mesh.data.rglob("backlog")))


def test_an_administrators_time_limits_do_not_cut_a_write_short(start_mesh, postgres, tmp_path):
    url = postgres.database_for(tmp_path)
    limits = ("statement_timeout", "transaction_timeout", "idle_in_transaction_session_timeout")
    options = "%20".join(f"-c{limit}%3D2000" for limit in limits)
    mesh = start_mesh(
        "--no-demo", "--services", "ingestion", MISA_DATABASE=f"{url}?options={options}"
    )
    with writers_turn(url):
        importer = mesh.spawn("import", "-", "--study", "geese")
        importer.stdin.write(tracks_csv(animals=1, days=2))
        importer.stdin.close()
        waiting = "SELECT 1 FROM pg_locks WHERE waitstart < now() - interval '3s'"
        wait_for(lambda: query(url, waiting) or importer.poll() is not None)
    with importer:
        assert importer.wait() == 0, importer.stderr.read()


@pytest.mark.slow
def test_writers_behind_a_frozen_replica_give_up_together(start_mesh, postgres, tmp_path):
    url = postgres.database_for(tmp_path)
    mesh = start_mesh("--no-demo", "--services", "ingestion", MISA_DATABASE=url)

    def append(number):
        request = {"study": f"live-{number}", "animal": "a", "fixes": [fix(0)]}
        return mesh.http("/v1/fixes:append", request)

    with writers_turn(url), ThreadPoolExecutor(6) as pool:
        errors = [reply["error"] for _, reply in pool.map(append, range(6))]
    assert {error["reason"] for error in errors} == {"DATABASE_BUSY"}
    assert any("Earlier writes" in error["message"] for error in errors)
    assert append(0)[0] == 200

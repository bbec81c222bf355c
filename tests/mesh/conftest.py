import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import small_models
from harness import ROOT, Mesh, tracks_csv, wait_for
from model_servers import is_loaded
from postgres import Postgres
from receivers import Receiver

pytest_plugins = ["browser"]

STUDY_NUMBERS = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests")
    parser.addoption("--postgres", action="store_true", help="keep every mesh's data in PostgreSQL")


def pytest_runtest_setup(item):
    if "slow" in item.keywords and not item.config.getoption("--full"):
        pytest.skip("slow: runs with ./run test --full")


@pytest.fixture(scope="session")
def postgres():
    """A real server, shared by the tests that leave it running."""
    if not shutil.which("initdb"):
        pytest.skip("no PostgreSQL: `./run test` installs one")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def _engine(request):
    if request.config.getoption("--postgres"):
        Mesh.postgres = request.getfixturevalue("postgres")


@pytest.fixture(scope="session")
def mesh(tmp_path_factory):
    """Shared by the tests that leave its processes alone."""
    mesh = Mesh(tmp_path_factory.mktemp("mesh"), "--no-demo")
    yield mesh
    assert mesh.stop() == 0
    assert "Restarting" not in mesh.output()


@pytest.fixture
def start_mesh(tmp_path):
    """Starts a mesh for one test alone."""
    meshes = []

    def start(*arguments, **environment):
        meshes.append(Mesh(tmp_path, *arguments, **environment))
        return meshes[-1]

    yield start
    for mesh in meshes:
        mesh.stop()


@pytest.fixture
def start_replicas(start_mesh, postgres, tmp_path):
    """Starts two meshes on one directory and database, for one test alone."""
    twins = []

    def start(*arguments, **environment):
        url = postgres.database_for(tmp_path)
        first = start_mesh("--no-demo", *arguments, MISA_DATABASE=url, **environment)
        twins.append(first.twin(*arguments))
        return first, twins[-1]

    yield start
    for twin in twins:
        twin.stop()


@pytest.fixture
def receiver(tmp_path):
    """Starts receivers of webhooks and mail, for one test alone."""
    started = []

    def start(kind):
        started.append(Receiver(kind, tmp_path / f"receiver-{len(started)}"))
        return started[-1]

    yield start
    for one in started:
        one.kill()


@pytest.fixture
def name():
    """A study's name that no other test has."""
    return f"study-{next(STUDY_NUMBERS)}"


@pytest.fixture
def study(mesh, name):
    mesh.load(name, tracks_csv())
    return name


@pytest.fixture(scope="session")
def trained(mesh):
    """A study with a model, which the tests must not change. Its animals cross the date line."""
    mesh.load("trained", tracks_csv(animals=6, longitude=158))
    mesh.run("train", "route", "--study", "trained")
    return "trained"


@pytest.fixture(scope="session")
def real_data():
    path = Path(os.environ.get("MISA_TEST_DATA", ROOT.parent / "shared/data"))
    if not (path / "tracks").is_dir():
        pytest.skip("no real tracks: set MISA_TEST_DATA")
    return path


@pytest.fixture(scope="session")
def llama_server():
    path = os.environ.get("MISA_LLAMA_SERVER") or shutil.which("llama-server")
    if not path:
        pytest.skip("no llama-server: `./run test` installs one")
    return path


@pytest.fixture(scope="session")
def models(llama_server, tmp_path_factory):
    """A folder with a real small chat model, chat.gguf, and a real embedding model."""
    folder = tmp_path_factory.mktemp("models")
    for name, repository in {
        "chat": small_models.CHAT,
        "embedding": small_models.EMBEDDING,
    }.items():
        try:
            (folder / f"{name}.gguf").symlink_to(small_models.gguf_file(repository))
        except OSError as error:
            pytest.skip(f"{repository} cannot be downloaded: {error}")
    return folder


@pytest.fixture(scope="session")
def llm_mesh(llama_server, models, tmp_path_factory):
    """`misa up --llm` with both real models. Shared, like `mesh`."""
    settings = {"MISA_LLAMA_SERVER": llama_server, "MISA_THREADS": "1"}
    mesh = Mesh(tmp_path_factory.mktemp("llm-mesh"), "--no-demo", "--llm", models, **settings)
    yield mesh
    assert mesh.stop() == 0
    assert "Restarting" not in mesh.output()


@pytest.fixture(scope="session")
def embedding_url(llama_server, models, tmp_path_factory):
    """A real embedding server, for MISA_EMBEDDING_URL."""
    path = tmp_path_factory.mktemp("embedding") / "s.sock"
    options = ["--model", models / "embedding.gguf", "--embedding", "--threads", "1"]
    with subprocess.Popen([llama_server, "--host", path, "--log-disable", *options]) as server:
        try:
            wait_for(lambda: is_loaded(path) or server.poll() is not None)
            assert server.poll() is None
            yield f"unix:{path}"
        finally:
            server.kill()

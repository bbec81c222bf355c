import itertools
import os
from pathlib import Path

import pytest
from harness import ROOT, Mesh, tracks_csv

pytest_plugins = ["browser"]

STUDY_NUMBERS = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests")


def pytest_runtest_setup(item):
    if "slow" in item.keywords and not item.config.getoption("--full"):
        pytest.skip("slow: runs with ./run test --full")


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

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from containers import CONTAINERS, ISOLATED_DNS, Deployment, Docker, write_override
from harness import ROOT

PROJECT = f"misa-test-{os.getpid()}"


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """Enough to read Compose files, with or without an engine."""
    return Docker(tmp_path_factory.mktemp("docker"))


@pytest.fixture(scope="session")
def docker(client):
    if client.attempt("info").returncode != 0:
        pytest.skip("no Docker engine")
    yield client
    images = client.run("images", "--format", "{{.Repository}}:{{.Tag}}", f"{PROJECT}*").split()
    subprocess.run(["docker", "rmi", *images], env=client.environment, capture_output=True)


@pytest.fixture(scope="session")
def base_images(docker):
    """The Dockerfile's arguments, for a machine that pulls nothing."""
    base = docker.find_base()
    prometheus = shutil.which("prometheus")
    return {
        "CPU_IMAGE": base,
        "CUDA_IMAGE": base,
        "PROMETHEUS_IMAGE": docker.build_stand_in(
            "prometheus", f"{PROJECT}-base:prometheus", base, prometheus
        ),
        "MODEL_SERVER_IMAGE": docker.build_stand_in("llama-server", f"{PROJECT}-base:llama", base),
        "GRAFANA_IMAGE": docker.build_stand_in("grafana", f"{PROJECT}-base:grafana", base),
    }


@pytest.fixture(scope="session")
def prebuilt(docker, base_images, tmp_path_factory):
    """An override that builds the CPU images from the tree that is already built."""
    tree = docker.import_built_tree(f"{PROJECT}-base:tree")
    build = {"build": {"args": base_images | {"PLATFORM": "cpu", "TREE_IMAGE": tree}}}
    services = dict.fromkeys(CONTAINERS, build | ISOLATED_DNS)
    return write_override(tmp_path_factory.mktemp("compose") / "prebuilt.yaml", services)


@pytest.fixture(scope="session")
def with_models(llama_server, models, tmp_path_factory):
    """An override that serves the real small models, with this machine's llama-server."""
    volumes = [f"{Path(llama_server).resolve().parents[1]}:/llama:ro"]
    services = {
        name: {
            "volumes": [*volumes, f"{(models / file).resolve()}:/small/{name}.gguf:ro"],
            "environment": {"MISA_LLM_MODEL": f"/small/{name}.gguf", "MISA_THREADS": "1"},
        }
        for name, file in {"llm": "chat.gguf", "embedding": "embedding.gguf"}.items()
    }
    return write_override(tmp_path_factory.mktemp("compose") / "models.yaml", services)


@pytest.fixture(scope="session")
def deploy(docker):
    """Lays override files over compose.yaml. The project and its volumes go at the end."""
    deployments = []

    def make(*overrides, suffix=""):
        deployments.append(Deployment(docker, PROJECT + suffix, ROOT / "compose.yaml", *overrides))
        return deployments[-1]

    yield make
    for deployment in deployments:
        deployment.compose("down", "--volumes", "--timeout", "1")

"""Builds the project's images on a real Docker engine, and runs Compose with them."""

import json
import os
import shutil
import subprocess
import tempfile
import urllib.parse
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness import MISA, OPENER, PATIENCE, ROOT, Mesh
from rasters import geotiff

HERE = Path(__file__).parent
BASE = "debian:12-slim"
TORCH_SERVICES = ["route", "anomaly"]
GPU_SERVICES = [*TORCH_SERVICES, "habitat", "memory"]  # In the order of their slots.
SERVICES = ["gateway", "ingestion", *GPU_SERVICES, "story"]
TRAINERS = [f"{service}-trainer" for service in TORCH_SERVICES]
MODEL_SERVERS = ["llm", "embedding"]
GPU_CONTAINERS = [*GPU_SERVICES, "llm"]
CONTAINERS = [*SERVICES, *MODEL_SERVERS, "prometheus", "grafana"]
# The name of a container that is not running would be looked up outside.
ISOLATED_DNS = {"dns": ["127.0.0.1"]}


class Docker:
    """The test environment's client and plug-ins, on the user's engine."""

    def __init__(self, directory):
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("MISA_")}
        host = self.run("context", "inspect", "--format", "{{.Endpoints.docker.Host}}").strip()
        (directory / "cli-plugins").mkdir()
        for plugin in ("docker-compose", "docker-buildx"):
            (directory / "cli-plugins" / plugin).symlink_to(shutil.which(plugin))
        self.environment |= {"DOCKER_HOST": host, "DOCKER_CONFIG": str(directory)}
        self.environment["COMPOSE_BAKE"] = "false"  # See docker-compose in tests/environment.yml.

    def attempt(self, *arguments, stdin="", timeout=4 * PATIENCE, **environment):
        return subprocess.run(
            ["docker", *map(str, arguments)],
            env=self.environment | environment,
            cwd=ROOT,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def run(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stdout[-5000:] + result.stderr[-5000:]
        return result.stdout

    def inspect(self, name):
        return json.loads(self.run("inspect", name))[0]

    def has_image(self, name):
        return self.attempt("image", "inspect", name).returncode == 0

    def import_directory(self, directory, name):
        with subprocess.Popen(["tar", "-cC", directory, "."], stdout=subprocess.PIPE) as tar:
            command = ["docker", "import", "-", name]
            subprocess.run(command, stdin=tar.stdout, env=self.environment, check=True)
        assert tar.returncode == 0

    def find_base(self):
        """The real base if it has been pulled, and otherwise one made with debootstrap."""
        stand_in = "misa-test-debian:12"
        if self.has_image(BASE):
            return BASE
        if not self.has_image(stand_in):
            if os.geteuid() != 0 or not shutil.which("debootstrap"):
                pytest.skip(f"no base image: pull {BASE}, or install debootstrap and be root")
            with tempfile.TemporaryDirectory() as directory:
                root = Path(directory) / "root"
                command = [
                    "debootstrap",
                    "--variant=minbase",
                    "--include=busybox",
                    "bookworm",
                    root,
                ]
                subprocess.run(command, check=True, capture_output=True)
                # What the slim image leaves out too.
                for unused in (
                    "var/cache/apt",
                    "var/lib/apt/lists",
                    "usr/share/doc",
                    "usr/share/locale",
                    "usr/share/man",
                ):
                    shutil.rmtree(root / unused)
                self.import_directory(root, stand_in)
        return stand_in

    def build_stand_in(self, target, name, base, *files):
        with tempfile.TemporaryDirectory() as context:
            for file in files:
                shutil.copy(file, context)
            dockerfile = HERE / "stand-ins.Dockerfile"
            options = ["--file", dockerfile, "--target", target, "--build-arg", f"BASE={base}"]
            self.run("build", *options, "--tag", name, context)
        return name

    def import_built_tree(self, name):
        with tempfile.TemporaryDirectory() as directory:
            bundle = ROOT / "deploy/image/bundle.sh"
            subprocess.run([bundle, MISA.parents[1], f"{directory}/tree"], check=True)
            self.import_directory(directory, name)
        return name


class Deployment(Mesh):
    """One Compose project on free ports. Commands run in the gateway's container."""

    def __init__(self, docker, project, *files):
        self.docker, self.project, self.files = docker, project, files
        ports = ("GRPC", "HTTP", "PROMETHEUS", "GRAFANA")
        self.environment = docker.environment | {f"MISA_{port}_PORT": "0" for port in ports}
        self.environment["COMPOSE_PROJECT_NAME"] = project
        self.environment["COMPOSE_FILE"] = ":".join(map(str, files))

    def with_files(self, *files):
        return Deployment(self.docker, self.project, *files)

    def compose(self, *arguments, **options):
        return self.docker.run("compose", *arguments, **(self.environment | options))

    def start(self):
        try:
            self.compose("up", "--wait")
        except AssertionError as error:
            error.add_note(self.compose("logs", "--tail", "20"))
            raise
        self.url = self.address_of("gateway", 8080)

    def address_of(self, service, port):
        return "http://" + self.compose("port", service, port).strip()

    def container(self, service):
        return self.docker.inspect(f"{self.project}-{service}-1")

    def shell(self, script, stdin=b""):
        """Runs a script in the gateway's container, with bytes in and out."""
        command = ["docker", "compose", "exec", "-T", "gateway", "sh", "-c", script]
        result = subprocess.run(
            command, env=self.environment, cwd=ROOT, input=stdin, capture_output=True
        )
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    def add_layer(self, name, path):
        self.shell(f"misa layers add - --name {name}", path.read_bytes())

    def spawn(self, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = ["docker", "compose", "exec", "gateway", "misa", *arguments]
        return subprocess.Popen(command, env=self.environment, cwd=ROOT, text=True, **pipes)


def ask_prometheus(url, path, **query):
    with OPENER.open(f"{url}/api/v1/{path}?{urllib.parse.urlencode(query)}") as reply:
        return json.load(reply)["data"]


def dashboard_queries():
    for path in sorted((ROOT / "deploy/grafana/dashboards").glob("*.json")):
        for panel in json.loads(path.read_text())["panels"]:
            for target in panel["targets"]:
                yield panel["title"], target["expr"].replace("$__rate_interval", "20s")


def write_relief(directory):
    """Hills over the world, as a GeoTIFF."""
    hills = np.add.outer(np.sin(np.arange(180) / 3), np.cos(np.arange(360) / 5))
    return geotiff(directory / "relief.tif", hills)


def write_override(path, services):
    path.write_text(yaml.safe_dump({"services": services}))
    return path

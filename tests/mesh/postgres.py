"""A real PostgreSQL server, for tests.

As a program, it runs a command with MISA_TEST_DATABASE naming a new database.
"""

import csv
import io
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

# PostgreSQL refuses to be root. In a namespace of its own, root has another number.
AS_A_USER = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []


def query(url, statement, schema="public"):
    """The statement's rows, as text."""
    psql = ["psql", "--no-psqlrc", "--quiet", "--csv", "--tuples-only", "--set=ON_ERROR_STOP=1"]
    commands = ["-c", f"SET search_path = {schema}", "-c", statement]
    text = subprocess.check_output([*psql, *commands, url], text=True)
    return list(csv.reader(io.StringIO(text)))


class Postgres:
    """Listens on loopback, with its files under `parent`."""

    def __init__(self, parent=None):
        self._directory = tempfile.TemporaryDirectory(prefix="misa-postgres-", dir=parent)
        self.data = Path(self._directory.name) / "data"
        self._names = {}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        # As on most servers, this locale does not sort text by its bytes.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        self._run("initdb", "--no-sync", "--auth=trust", "--username=misa", *locale)
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write("unix_socket_directories = ''\nmax_connections = 500\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        self._directory.cleanup()

    def start(self):
        self._run("pg_ctl", "start", "--log", self.data.parent / "log")

    def stop(self, mode="fast"):
        """`immediate` is as good as a crash."""
        self._run("pg_ctl", "stop", "--mode", mode)

    def url(self, name="postgres"):
        return f"postgresql://misa@127.0.0.1:{self.port}/{name}"

    def database_for(self, key):
        """The URL of a database, which is new unless the key has been here before."""
        if key not in self._names:
            self._names[key] = f"test_{len(self._names)}"
            query(self.url(), f"CREATE DATABASE {self._names[key]}")
        return self.url(self._names[key])

    def _run(self, *command):
        command = [*AS_A_USER, *command, "--pgdata", self.data]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"MISA_TEST_DATABASE": server.database_for("unit tests")}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))

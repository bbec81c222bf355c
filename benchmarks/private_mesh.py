"""Runs a mesh for one benchmark alone."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

RUN = Path(__file__).resolve().parent.parent / "run"


@contextlib.contextmanager
def private_mesh(misa: Path, directory: Path, services: str) -> Iterator[tuple[str, int]]:
    """Yields the gateway's URL and the process id of `misa up`, and sets MISA_ADDRESS."""
    command = [str(misa), "up", "--services", services, "--no-demo", "--data", str(directory)]
    command += ["--http-port", "0", "--grpc-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as up:
        try:
            line = up.stdout.readline() if up.stdout else ""
            if not (serving := re.search(r"on (\S+) and HTTP on (\S+),", line)):
                raise SystemExit("misa up did not start.")
            os.environ["MISA_ADDRESS"] = serving[1]
            yield serving[2], up.pid
        finally:
            up.terminate()

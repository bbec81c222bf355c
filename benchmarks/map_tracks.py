#!/usr/bin/env python3
"""Times the simplified tracks of a large study, and weighs them.

Each time runs from just before the HTTP request until its JSON is parsed, through the gateway of a
private mesh. docs/maps.md has the figures.
"""

import argparse
import gzip
import json
import statistics
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd
from private_mesh import RUN, private_mesh

QUERIES: dict[str, dict[str, float]] = {
    "no zoom": {},
    "zoom 4": {"zoom": 4},
    "zoom 12, in a window": {"zoom": 12, "south": 49.8, "north": 50.2, "west": 9.7, "east": 10.3},
}


def write_study(path: Path, fix_count: int, animal_count: int) -> None:
    """Animals that migrate 4,000 km twice a year, and roam from a roost each day."""
    random = np.random.default_rng(1)
    tracks = []
    for animal in range(animal_count):
        days = np.linspace(0, 730, fix_count // animal_count)
        southward = np.clip(0.5 + 3 * np.sin(2 * np.pi * (days + animal % 30) / 365), 0, 1)
        outing = np.maximum(np.sin(2 * np.pi * days), 0)
        bearing = random.uniform(0, 2 * np.pi, 731)[days.astype(int)]
        drift = random.normal(0, 0.5 / np.sqrt(len(days)), (2, len(days))).cumsum(axis=1)
        times = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D").round("s")
        columns = {
            "individual-local-identifier": f"Stork {animal}",
            "timestamp": times,
            "location-lat": 50 - 35 * southward + 0.05 * outing * np.cos(bearing) + drift[0],
            "location-long": 10 - 15 * southward + 0.07 * outing * np.sin(bearing) + drift[1],
        }
        tracks.append(pd.DataFrame(columns))
    pd.concat(tracks).to_csv(path, index=False, float_format="%.7f")


def measure(url: str, label: str, query: dict[str, float], repeats: int) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    address = f"{url}/v1/tracks:simplify?study=benchmark&{urllib.parse.urlencode(query)}"
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        request = urllib.request.Request(address, headers={"Accept-Encoding": "gzip"})
        with direct.open(request) as response:
            sent = response.read()
            text = gzip.decompress(sent) if response.headers["Content-Encoding"] else sent
        reply = json.loads(text)
        seconds.append(time.perf_counter() - start)
    fix_count = sum(track["fix_count"] for track in reply["tracks"])
    point_count = sum(len(track["latitudes"]) for track in reply["tracks"])
    print(
        f"{label:21} first {seconds[0]:.2f} s, median {statistics.median(seconds):.2f} s; "
        f"{point_count:,} of {fix_count:,} fixes, true to zoom {reply['zoom']}; "
        f"{len(text) / 1e6:.2f} MB, {len(sent) / 1e6:.2f} MB sent"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fixes", type=int, default=1_000_000)
    parser.add_argument("--animals", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--file", type=Path, nargs="+", help="tracks in place of generated ones")
    parser.add_argument("--misa", type=Path, default=RUN, help="the misa command")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory(prefix="misa-benchmark-") as directory,
        private_mesh(options.misa, Path(directory) / "data", "ingestion") as (url, _),
    ):
        files = options.file or [Path(directory) / "tracks.csv"]
        if not options.file:
            write_study(files[0], options.fixes, options.animals)
        command = [options.misa, "import", *files, "--study", "benchmark"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for label, query in QUERIES.items():
            measure(url, label, query, options.repeats)


if __name__ == "__main__":
    main()

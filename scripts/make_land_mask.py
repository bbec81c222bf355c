#!/usr/bin/env python3
"""Makes services/habitat/layers/land.bin from Natural Earth's land polygons.

    make_land_mask.py ne_10m_land.shp

Natural Earth (naturalearthdata.com) is in the public domain. It needs gdal_rasterize.

The mask has 4320 by 2160 cells, row by row from the north-west. The file is a zlib stream of the
lengths of its runs of sea and land, in turn, starting with sea. A byte of 255 adds to the next.
"""

import itertools
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "services/habitat/layers/land.bin"


def rasterize(polygons: str) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        cells = Path(directory) / "land.raw"
        grid = ["-te", "-180", "-90", "180", "90", "-ts", "4320", "2160"]
        form = ["-burn", "1", "-ot", "Byte", "-of", "ENVI"]
        subprocess.run(["gdal_rasterize", "-q", *grid, *form, polygons, cells], check=True)
        return cells.read_bytes()


def main() -> None:
    runs = bytearray()
    for _, run in itertools.groupby(rasterize(sys.argv[1])):
        whole, rest = divmod(len(list(run)), 255)
        runs += bytes([255] * whole + [rest])
    OUTPUT.write_bytes(zlib.compress(runs, 9))


if __name__ == "__main__":
    main()

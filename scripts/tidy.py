"""Runs clang-tidy on the files named on standard input: tidy.py BUILD_DIRECTORY.

The build joins sources into larger units, and a header is only ever compiled as part of one, so
this checks enough units to cover every named file.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def reach(path: Path, found: set[Path]) -> set[Path]:
    """Adds the file, and the project's files that it includes at any depth."""
    found.add(path)
    for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
        included = ROOT / name
        if included not in found and included.is_file():
            reach(included, found)
    return found


def choose_units(build: Path, changed: set[Path]) -> list[Path]:
    units = [Path(e["file"]) for e in json.loads((build / "compile_commands.json").read_text())]
    contents = {unit: reach(unit, set()) for unit in units if build / "proto" not in unit.parents}
    chosen = []
    while changed:
        best = max(contents, key=lambda unit: len(contents[unit] & changed))
        if not contents[best] & changed:
            sys.exit(f"No target compiles {min(changed)}.")
        chosen.append(best)
        changed = changed - contents[best]
    return chosen


def check(build: Path, unit: Path) -> bool:
    # Without these, clang would read the system's headers and not the environment's.
    prefix = Path(os.environ["CONDA_PREFIX"])
    toolchain = [
        f"--extra-arg=--gcc-install-dir={next(prefix.glob('lib/gcc/*/*'))}",
        f"--extra-arg=-isystem{prefix / 'include'}",
        f"--extra-arg=--sysroot={next(prefix.glob('*/sysroot'))}",
    ]
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"-p={build}"]
    result = subprocess.run([*command, *toolchain, unit], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    named = (ROOT / line.strip() for line in sys.stdin)
    units = choose_units(build, {p for p in named if p.suffix in (".h", ".cc") and p.is_file()})
    print(f"clang-tidy checks {len(units)} translation units", flush=True)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        sys.exit(0 if all(list(pool.map(lambda unit: check(build, unit), units))) else 1)


if __name__ == "__main__":
    main()

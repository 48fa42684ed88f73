"""Checks that cockpit installs without a compiler on every system and Python that it claims.

Run it with `uv run .ci/wheels.py`. It asks the package index, and installs nothing.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.specifiers import SpecifierSet

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PLATFORMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)
OLDEST_MACOS = "13.0"


def claimed_pythons() -> list[str]:
    claim = SpecifierSet(tomllib.loads(PROJECT.read_text("utf-8"))["project"]["requires-python"])
    if "3.99" in claim:
        sys.exit("requires-python has no upper bound, so it claims Pythons that have no wheels")
    return list(claim.filter(f"3.{minor}" for minor in range(99)))


def compiled(*arguments: str, pins: str = "") -> str:
    return subprocess.run(
        ["uv", "pip", "compile", "--no-python-downloads", *arguments],
        input=pins,
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout


def fault(platform: str, python: str) -> str:
    """What would be built from source, if anything.

    An installer takes the newest release, even if only an older one has a wheel. So the versions
    are chosen freely first, and only then must each have a wheel.
    """
    target = ("--python-platform", platform, "--python-version", python)
    try:
        compiled(*target, "--only-binary", ":all:", "-", pins=compiled(*target, str(PROJECT)))
    except subprocess.CalledProcessError as error:
        return str(error.stderr)
    return ""


def main() -> int:
    platforms, pythons = zip(*product(PLATFORMS, claimed_pythons()), strict=True)
    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(fault, platforms, pythons))
    for platform, python, found in zip(platforms, pythons, faults, strict=True):
        print(f"{platform}, Python {python}: {found or 'ok'}")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())

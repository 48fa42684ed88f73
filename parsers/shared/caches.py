"""Keeps what many sessions ask of one file or folder. Results are shared: do not change them."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from cockpit.parsers.base import file_stamp

Found = TypeVar("Found")
Survey = Callable[[Path], dict[str, str]]

_FRESH_SECONDS = 1


def until_changed(files: int) -> Callable[[Callable[[Path], Found]], Callable[[Path], Found]]:
    """Keeps what a function makes of a file, for that many of the latest files."""

    def decorate(read: Callable[[Path], Found]) -> Callable[[Path], Found]:
        @lru_cache(files)
        def stamped(path: Path, stamp: str) -> Found:
            return read(path)

        return lambda path: stamped(path, file_stamp(path))

    return decorate


def kept_briefly(survey: Survey) -> Survey:
    """For a look through a whole store. One for each session would cost their number squared."""
    kept: dict[Path, tuple[str, float, dict[str, str]]] = {}

    def look(folder: Path) -> dict[str, str]:
        stamp, last = file_stamp(folder), kept.get(folder)
        if not last or last[0] != stamp or last[1] < time.monotonic():
            found = survey(folder)
            last = kept[folder] = (stamp, time.monotonic() + _FRESH_SECONDS, found)
        return last[2]

    return look

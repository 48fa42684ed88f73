"""Facts about a session that only a look through its whole store gives."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

from cockpit.parsers.base import file_stamp

Survey = Callable[[Path], dict[str, str]]

_FRESH_SECONDS = 1


def kept_briefly(survey: Survey) -> Survey:
    """Sessions read in a row share one look. One each would cost the square of their number."""
    kept: dict[Path, tuple[str, float, dict[str, str]]] = {}

    def look(folder: Path) -> dict[str, str]:
        stamp, last = file_stamp(folder), kept.get(folder)
        if not last or last[0] != stamp or last[1] < time.monotonic():
            found = survey(folder)
            last = kept[folder] = (stamp, time.monotonic() + _FRESH_SECONDS, found)
        return last[2]

    return look

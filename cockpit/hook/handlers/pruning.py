"""Deletes old state and old log entries, once a day."""

import os
import time
from contextlib import suppress
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.paths import Paths
from cockpit.state import log
from cockpit.state.sessions import SUFFIX, State, read_state_file

_DAY = 86400


def prune_daily(paths: Paths) -> None:
    marker = paths.state / "pruned"
    if not marker.exists() or not 0 <= time.time() - marker.stat().st_mtime < _DAY:
        marker.touch(0o600)
        prune(paths)


def prune(paths: Paths) -> None:
    """Deletes old log entries, and a session's files once none has changed for a month."""
    log.prune(paths)
    sessions: dict[str, list[Path]] = {}
    for file in paths.state.glob("*?.*.*"):
        name, checksum, kind = file.name.lstrip(".").split(".", 2)
        if kind.partition(".")[0] in ("json", "lock", "digest"):
            sessions.setdefault(f"{name}.{checksum}", []).append(file)
    oldest = time.time() - log.KEPT_DAYS * _DAY
    for name, files in sessions.items():
        with suppress(FileNotFoundError):  # another hook, or `cockpit forget`, was quicker
            if max(file.stat().st_mtime for file in files) < oldest:
                state = read_state_file(paths.state / (name + SUFFIX))
                is_needed = state is not None and _awaits_archive(paths, state)
                for file in files:
                    if not (is_needed and file.suffix == SUFFIX):
                        file.unlink()


def _awaits_archive(paths: Paths, state: State) -> bool:
    """Whether the state has a team's label that the archive has yet to take from it."""
    if not state.team or state.off_record or not os.path.isfile(state.transcript):
        return False
    import sqlite3

    from cockpit.history.archive import Archive

    try:
        archived = Archive(paths).get(state.agent, state.id)
    except (sqlite3.Error, CockpitError):
        return True
    return archived is None or not archived.team

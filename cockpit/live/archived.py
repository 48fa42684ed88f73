"""What the archive knows that bears on live sessions: old fixes, and what was forgotten."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cockpit.history.fixes import known_fixes
from cockpit.history.tombstones import is_forgotten
from cockpit.live.snapshot import OldFix
from cockpit.paths import Paths
from cockpit.projects import project_name
from cockpit.text.display import inert, one_line


def _written(path: str | Path) -> tuple[int, int] | None:
    """A file's size and mtime. A mere reader changes its ctime, and makes an empty log."""
    with suppress(OSError):
        if (status := os.stat(path)).st_size:
            return status.st_size, status.st_mtime_ns
    return None


class Archived:
    """Looks up old fixes and tombstones, and remembers each until the archive changes."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._stamp: object = None
        self._fixes: dict[str, OldFix | None] = {}
        self._forgotten: dict[tuple[str, str], bool] = {}

    def refresh(self) -> bool:
        """True if an answer may now be different."""
        archive = self._paths.archive
        stamp = _written(archive), _written(f"{archive}-wal"), _written(self._paths.wrong_fixes)
        is_stale = stamp != self._stamp and bool(self._fixes or self._forgotten)
        self._stamp = stamp
        if is_stale:
            self._fixes.clear()
            self._forgotten.clear()
        return is_stale

    def is_forgotten(self, session: str, project: str, started: float, updated: float) -> bool:
        if (session, project) not in self._forgotten:
            about = session, project, started, updated
            self._forgotten[session, project] = is_forgotten(self._paths, *about)
        return self._forgotten[session, project]

    def fix_for(self, errors: Iterable[str]) -> OldFix | None:
        for error in filter(None, errors):
            if error not in self._fixes:
                self._fixes[error] = self._look_up(error)
            if fix := self._fixes[error]:
                return fix
        return None

    def _look_up(self, error: str) -> OldFix | None:
        for known in known_fixes(self._paths, error, limit=1):
            project, text = one_line(project_name(known.project)), inert(known.text())
            origin = known.agent, known.session, known.fix.position, project, known.time
            return OldFix(*origin, text, known.fix.signature, known.id, known.is_sure)
        return None

"""Which of a session's problems still wait for review.

A session's file lists the keys of dismissed episodes. Neither it nor its name holds any text of
the session.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import msgspec

from cockpit.analysis.struggle.episodes import Problem
from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, write_atomically
from cockpit.locks import FileLock
from cockpit.paths import Paths

_VERSION = 1
_LOCK_WAIT = 2


class _Saved(msgspec.Struct):
    version: int
    dismissals: list[list[str]] = []  # the keys of each, oldest first, so that it can be undone


class Marks:
    """One session's dismissals, read anew at each call, for another app may change them."""

    def __init__(self, paths: Paths, agent: str, session_id: str) -> None:
        name = hashlib.sha256(f"{agent}:{session_id}".encode(errors="replace")).hexdigest()[:24]
        self.file = paths.data / "reviews" / f"{name}.json"

    def waiting(self, problems: Iterable[Problem]) -> list[Problem]:
        """Those not dismissed. A dismissed problem stays so when more signs join it."""
        dismissed = {key for keys in self._read().dismissals for key in keys}
        return [problem for problem in problems if dismissed.isdisjoint(_keys([problem]))]

    def dismiss(self, problems: Iterable[Problem]) -> None:
        with self._changing() as dismissals:
            if keys := _keys(self.waiting(problems)):
                dismissals.append(keys)

    def undo(self) -> bool:
        """Takes the latest dismissal back. False if there is none."""
        with self._changing() as dismissals:
            return bool(dismissals and dismissals.pop())

    def _read(self) -> _Saved:
        try:
            return msgspec.json.decode(self.file.read_bytes(), type=_Saved)
        except (OSError, msgspec.DecodeError):
            return _Saved(_VERSION)

    @contextmanager
    def _changing(self) -> Iterator[list[list[str]]]:
        make_private_folder(self.file.parent)
        with FileLock(self.file.with_name(".lock"), _LOCK_WAIT):
            saved = self._read()
            if saved.version > _VERSION:
                raise CockpitError(f"{self.file} is from a newer cockpit; upgrade to change it")
            yield saved.dismissals
            write_atomically(self.file, msgspec.json.encode(saved))


def to_review(paths: Paths, agent: str, session_id: str, problems: list[Problem]) -> int:
    """How many of the session's major problems the person has not dismissed."""
    major = [problem for problem in problems if problem.major]
    return len(Marks(paths, agent, session_id).waiting(major)) if major else 0


def _keys(problems: Iterable[Problem]) -> list[str]:
    return [episode.key for problem in problems for episode in problem.episodes]

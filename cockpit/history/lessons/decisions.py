"""What the person has decided about lessons. The hook reads it, so it imports little."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import msgspec

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, write_atomically
from cockpit.locks import FileLock
from cockpit.paths import Paths
from cockpit.projects import is_same_folder
from cockpit.text.saved import read_text

Status = Literal["new", "accepted", "private", "dismissed"]

_VERSION = 1
_LOCK_WAIT = 2


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    status: Status
    marks: list[str]  # hashes by which its slip is known, also when that gains or loses errors
    time: float = 0  # since when the agents have had it
    project: str = ""
    text: str = ""
    quoted: list[str] = []  # sessions; forgetting one of them takes the decision with it
    files: list[str] = []
    created: list[str] = []  # those of the files that did not exist before


class _Saved(msgspec.Struct):
    version: int
    decisions: list[Decision] = []


def read_decisions(paths: Paths) -> list[Decision]:
    if not paths.lessons.exists():
        return []
    try:
        saved = msgspec.json.decode(read_text(paths.lessons), type=_Saved)
    except msgspec.DecodeError as error:
        raise CockpitError(f"{paths.lessons} is damaged ({error}); mend or delete it") from None
    if saved.version > _VERSION:
        raise CockpitError(f"{paths.lessons} is from a newer cockpit; upgrade to use it")
    return saved.decisions


@contextmanager
def changing_decisions(paths: Paths) -> Iterator[dict[str, Decision]]:
    """Gives the decisions by id, under a lock, and saves them unless the block raises."""
    make_private_folder(paths.data)
    with FileLock(paths.lessons.with_suffix(".lock"), _LOCK_WAIT):
        decisions = {decision.id: decision for decision in read_decisions(paths)}
        yield decisions
        packed = msgspec.json.encode(_Saved(_VERSION, list(decisions.values())))
        write_atomically(paths.lessons, msgspec.json.format(packed))


def private_lessons(paths: Paths, project: str, before: float | None = None) -> list[Decision]:
    """Those for the hook to give in a project."""
    own = (one for one in read_decisions(paths) if is_same_folder(one.project, project))
    return [one for one in own if one.status == "private" and (not before or one.time < before)]


def quoting(paths: Paths, sessions: set[str]) -> list[Decision]:
    return [one for one in read_decisions(paths) if not sessions.isdisjoint(one.quoted)]


def forget_lessons(paths: Paths, sessions: set[str]) -> None:
    if doomed := quoting(paths, sessions):
        with changing_decisions(paths) as decisions:
            for one in doomed:
                decisions.pop(one.id, None)

"""The hook's two logs, as JSON lines: its own faults, and all that it said, with the reason."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from cockpit.paths import Paths
from cockpit.state.logfile import FAULTS, INJECTIONS, LogFile

KEPT_DAYS = 30


class Fault(Struct, frozen=True):
    time: float
    message: str
    event: str = ""
    agent: str = ""
    session: str = ""
    where: str = ""  # file and line


class Injection(Struct, frozen=True):
    time: float
    agent: str
    session: str
    event: str  # the agent's name for it
    kind: str  # such as note, fix, lessons, checkpoint, rules, nudge, advice or sent
    to: Literal["model", "person"]
    why: str
    text: str
    sources: str = ""  # the ids of the other sessions that it quotes, with spaces between


_Entry = TypeVar("_Entry", Fault, Injection)


def read_faults(paths: Paths, since: float = 0) -> list[Fault]:
    """The hook's faults, oldest first."""
    return [fault for fault in _read(paths.logs / FAULTS, Fault) if fault.time >= since]


def read_injections(paths: Paths, session: str = "") -> list[Injection]:
    """What the hook said, oldest first. `session` is an id or the start of one."""
    entries = _read(paths.logs / INJECTIONS, Injection)
    return [entry for entry in entries if entry.session.startswith(session)]


def forget(paths: Paths, session_ids: Iterable[str]) -> None:
    """Removes these sessions' entries, and what other sessions were given from them."""
    forgotten = set(session_ids)

    def is_kept(entry: Fault | Injection) -> bool:
        sources = entry.sources.split() if isinstance(entry, Injection) else []
        return forgotten.isdisjoint([entry.session, *sources])

    _keep(paths, is_kept)


def prune(paths: Paths) -> None:
    oldest = time.time() - KEPT_DAYS * 86400
    _keep(paths, lambda entry: entry.time >= oldest)


def _read(path: Path, kind: type[_Entry]) -> list[_Entry]:
    lines = LogFile(os.fspath(path)).lines()
    return [entry for line in lines if (entry := _decode(line, kind))]


def _decode(line: bytes, kind: type[_Entry]) -> _Entry | None:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, msgspec.DecodeError):  # torn by a full disk
        return None


def _keep(paths: Paths, is_kept: Callable[[Fault | Injection], bool]) -> None:
    def filter_file(name: str, kind: type[_Entry]) -> None:
        LogFile(os.fspath(paths.logs / name)).keep(
            lambda line: (entry := _decode(line, kind)) is not None and is_kept(entry)
        )

    filter_file(FAULTS, Fault)
    filter_file(INJECTIONS, Injection)

"""Reads the failures, fixes and harmless errors that the archive keeps of every transcript."""

from __future__ import annotations

import re
import sqlite3
from contextlib import closing
from typing import Any, Generic, TypeVar

import msgspec

from cockpit.analysis.fixes import Failure, Finding, Fix, Recovery
from cockpit.errors import CockpitError
from cockpit.history.database import open_for_reading
from cockpit.paths import Paths
from cockpit.projects import checkout_of

_Kind = TypeVar("_Kind", Failure, Fix, Recovery)
_decode = msgspec.msgpack.Decoder(Finding).decode


class Found(msgspec.Struct, Generic[_Kind], frozen=True):
    """A finding, and where it was made."""

    finding: _Kind
    agent: str
    session: str
    title: str
    project: str
    cwd: str
    transcript: int
    time: float  # of the finding, or else of its session

    def relocated(self, text: str, cwd: str = "") -> str:
        """With the old checkout's paths made relative. A `cd` goes to the checkout of `cwd`."""
        if len(old := checkout_of(self.cwd)) < 2:
            return text
        goal = checkout_of(cwd) if cwd else old

        def moved(path: re.Match[str]) -> str:
            return f"{path[1]}{goal}{path[2]}" if path[1] else "" if path[2] else "."

        pattern = rf"""((?:\bcd|-C) ["']?)?(?<![\w/.-]){re.escape(old)}([\\/]|(?![\w.-]))"""
        return re.sub(pattern, moved, text)


class Findings(msgspec.Struct):
    """Failures and fixes, the oldest first, without a fork's copies and harmless errors."""

    failures: list[Found[Failure]] = []
    fixes: list[Found[Fix]] = []
    recoveries: list[Found[Recovery]] = []


def read_findings(
    paths: Paths, signatures: list[str] | None, project: str | None, before: float | None = None
) -> Findings:
    """The findings on these errors or all, in one project or all. Empty if unreadable."""
    try:
        rows = _rows(paths, signatures, project)
    except (sqlite3.Error, CockpitError):
        return Findings()
    findings, harmless, seen = Findings(), set(), set()
    for packed, agent, session, title, folder, cwd, number, updated in rows:
        try:
            one = _decode(packed)
        except msgspec.DecodeError:  # another version's: the next catch-up derives it again
            continue
        time = one.time or updated
        mark = type(one), one.signature, one.time or (number, one.position)
        if mark in seen or (before and time >= before):
            continue
        seen.add(mark)
        origin = agent, session, title, folder, cwd, number, time
        if isinstance(one, Failure):
            findings.failures.append(Found(one, *origin))
        elif isinstance(one, Fix):
            findings.fixes.append(Found(one, *origin))
        elif isinstance(one, Recovery):
            findings.recoveries.append(Found(one, *origin))
        else:
            harmless.add(one.signature)

    def kept(found: list[Found[_Kind]]) -> list[Found[_Kind]]:
        causes = (one for one in found if one.finding.signature not in harmless)
        return sorted(causes, key=lambda one: one.time)

    return Findings(kept(findings.failures), kept(findings.fixes), kept(findings.recoveries))


def _rows(paths: Paths, signatures: list[str] | None, project: str | None) -> list[Any]:
    connection = None if signatures == [] else open_for_reading(paths.archive)
    if connection is None:
        return []
    chosen = f"AND signature IN ({', '.join('?' * len(signatures))})" if signatures else ""
    chosen += " AND folder_key(project) = folder_key(?)" if project else ""
    with closing(connection):
        return connection.execute(
            f"""SELECT finding, agent, session, title, project, cwd, number, updated
            FROM findings JOIN transcripts ON transcript = number WHERE NOT hidden {chosen}
            ORDER BY started, updated, findings.rowid""",
            [*(signatures or ()), *filter(None, [project])],
        ).fetchall()

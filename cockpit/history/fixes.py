"""Looks up how an error was fixed before. The hook uses it, so it imports little."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import closing

import msgspec

from cockpit.analysis.actions import Action
from cockpit.analysis.fixes import Fix
from cockpit.analysis.signature import signatures
from cockpit.errors import CockpitError
from cockpit.history.database import open_for_reading
from cockpit.paths import Paths
from cockpit.text.reference import without_references

_ROWS_CONSIDERED = 50


class KnownFix(msgspec.Struct, frozen=True):
    fix: Fix
    agent: str
    session: str
    title: str
    project: str
    time: float  # of the fix, or else of its session
    transcript: int


def known_fixes(
    paths: Paths, error_text: str, project: str | None = None, limit: int = 5
) -> list[KnownFix]:
    """The closest and then the latest first, from `project` alone if one is given.

    Empty for a generic error, and whenever the archive cannot be read.
    """
    keys = signatures(error_text)
    try:
        connection = open_for_reading(paths.archive) if keys else None
        if connection is None:
            return []
        with closing(connection):
            found = [fix for key in keys for fix in _fixes_of(connection, key, project)]
    except (sqlite3.Error, CockpitError, msgspec.DecodeError):
        return []
    # A fork repeats its parent's fixes, and one fix can have several signatures.
    distinct: dict[object, KnownFix] = {}
    for known in found:
        distinct.setdefault((known.fix.time or known.session, known.fix.error), known)
    return list(distinct.values())[:limit]


def fix_to_give(
    paths: Paths,
    failure: Action,
    project: str | None,
    may_give: Callable[[KnownFix], bool],
    before: float | None = None,
) -> KnownFix | None:
    """The fix that the model gets unasked, if any. With `before`, of those known by then."""
    for known in known_fixes(paths, without_references(failure.output), project, _ROWS_CONSIDERED):
        if (before is None or known.time < before) and may_give(known):
            return known
    return None


def _fixes_of(connection: sqlite3.Connection, key: str, project: str | None) -> list[KnownFix]:
    rows = connection.execute(
        """SELECT fix, agent, session, title, project, updated, number
        FROM fixes JOIN transcripts ON transcript = number
        WHERE signature = ?1 AND NOT hidden AND (?2 IS NULL OR project = ?2)
        ORDER BY updated DESC LIMIT ?3""",
        (key, project, _ROWS_CONSIDERED),
    )
    found = []
    for packed, agent, session, title, folder, updated, number in rows:
        fix = msgspec.msgpack.decode(packed, type=Fix)
        found.append(KnownFix(fix, agent, session, title, folder, fix.time or updated, number))
    return sorted(found, key=lambda known: -known.time)

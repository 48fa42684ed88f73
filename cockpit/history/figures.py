"""A transcript's struggles, which need the whole analysis: worked out once for each change."""

from __future__ import annotations

import time
import zlib
from contextlib import closing, suppress
from math import inf

import msgspec
from msgspec import Struct

from cockpit.analysis.clock import Cost
from cockpit.analysis.session import analyse
from cockpit.history.archive import Archive
from cockpit.history.database import FILE_ERRORS, open_for_writing
from cockpit.history.totals import Share
from cockpit.settings import StruggleSettings

_SAVE_SECONDS = 0.5


class Struggle(Struct, frozen=True):
    """A major problem."""

    title: str
    position: int
    time: float | None
    cost_from: float | None  # when its longest episode began
    cost: Cost
    resolved: bool


class Struggles(Struct, frozen=True):
    major: list[Struggle]
    problems: int  # the minor ones too


_decode = msgspec.msgpack.Decoder(Struggles).decode


def struggles_of(
    archive: Archive, shares: list[Share], settings: StruggleSettings, seconds: float = inf
) -> dict[int, Struggles]:
    """The struggles by transcript. `seconds` may go on those not yet kept, the latest first."""
    rows = archive.rows(
        """SELECT number, checksum || ' ' || rules, stamp, value FROM transcripts
        LEFT JOIN figures ON transcript = number AND kind = 'struggles'
        WHERE number IN (SELECT atom FROM json_each(?))""",
        str([share.session.transcript for share in shares]),
    )
    held = {number: rest for number, *rest in rows}
    found: dict[int, Struggles] = {}
    fresh: list[tuple[str, bytes, int, str]] = []
    began = saved = time.monotonic()
    tuning = zlib.crc32(msgspec.msgpack.encode(settings))
    for share in sorted(shares, key=lambda one: -one.session.updated):
        if (number := share.session.transcript) not in held:  # forgotten meanwhile
            continue
        state, kept_stamp, kept = held[number]
        if kept_stamp == (stamp := f"{state} {share.start} {tuning}"):
            with suppress(msgspec.DecodeError):
                found[number] = _decode(kept)
        if number not in found and time.monotonic() - began < seconds:
            found[number] = _work_out(archive, share, settings)
            fresh.append((stamp, msgspec.msgpack.encode(found[number]), number, state))
            if time.monotonic() - saved > _SAVE_SECONDS:
                saved = time.monotonic()
                _keep(archive, fresh)
    _keep(archive, fresh)
    return found


def _work_out(archive: Archive, share: Share, settings: StruggleSettings) -> Struggles:
    events = archive.stream(share.session.transcript, share.start)
    problems, major = analyse(events, settings, share.start).struggle.problems, []
    for problem in (problem for problem in problems if problem.major):
        lead, longest = problem.lead, next(e for e in problem.episodes if e.cost == problem.cost)
        title = msgspec.structs.replace(lead, subagent="").title
        major.append(
            Struggle(title, problem.position, lead.time, longest.time, problem.cost, lead.resolved)
        )
    return Struggles(major, len(problems))


def _keep(archive: Archive, fresh: list[tuple[str, bytes, int, str]]) -> None:
    """Saves and empties the list, unless the archive is busy or read-only: it can be had again."""
    if not fresh:
        return
    from cockpit.history.writer import writer_lock

    with (
        suppress(*FILE_ERRORS),
        writer_lock(archive.paths, 0),
        closing(open_for_writing(archive.paths.archive)) as connection,
    ):
        with connection:
            connection.executemany(
                """REPLACE INTO figures (transcript, kind, stamp, value)
                SELECT number, 'struggles', ?, ? FROM transcripts
                WHERE number = ? AND checksum || ' ' || rules = ?""",
                fresh,
            )
        fresh.clear()

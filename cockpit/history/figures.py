"""Figures that need the whole analysis: worked out once for each change, and kept."""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import Generic, TypeVar

import msgspec

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.database import open_for_writing
from cockpit.history.totals import Share
from cockpit.model import Event
from cockpit.settings import StruggleSettings

Value = TypeVar("Value")

_SAVE_SECONDS = 0.5


class Figure(Generic[Value]):
    def __init__(
        self,
        kind: str,
        form: type[Value],
        work_out: Callable[[Iterable[Event], StruggleSettings, int], Value],
    ) -> None:
        """`work_out` takes what `analyse` takes."""
        self._kind, self._work_out = kind, work_out
        self._decode = msgspec.msgpack.Decoder(form).decode

    def of(
        self,
        archive: Archive,
        shares: list[Share],
        settings: StruggleSettings,
        seconds: float = float("inf"),
    ) -> dict[int, Value]:
        """By transcript. Works out what is missing, the latest first, for about `seconds`."""
        rows = archive.rows(
            """SELECT number, checksum || ' ' || rules, stamp, value FROM transcripts
            LEFT JOIN figures ON transcript = number AND kind = ?
            WHERE number IN (SELECT atom FROM json_each(?))""",
            *(self._kind, str([share.session.transcript for share in shares])),
        )
        held = {number: rest for number, *rest in rows}
        found: dict[int, Value] = {}
        fresh: list[tuple[str, str, bytes, int, str]] = []
        began = saved = time.monotonic()
        tuning = zlib.crc32(msgspec.msgpack.encode(settings))
        for share in sorted(shares, key=lambda one: -one.session.updated):
            if (number := share.session.transcript) not in held:  # forgotten meanwhile
                continue
            state, kept_stamp, kept = held[number]
            if kept_stamp == (stamp := f"{state} {share.start} {tuning}"):
                with suppress(msgspec.DecodeError):
                    found[number] = self._decode(kept)
            if number not in found and time.monotonic() - began < seconds:
                events = archive.stream(number, share.start)
                found[number] = self._work_out(events, settings, share.start)
                value = msgspec.msgpack.encode(found[number])
                fresh.append((self._kind, stamp, value, number, state))
                if time.monotonic() - saved > _SAVE_SECONDS:
                    saved = time.monotonic()
                    _keep(archive, fresh)
        _keep(archive, fresh)
        return found


def _keep(archive: Archive, fresh: list[tuple[str, str, bytes, int, str]]) -> None:
    """Empties the list, unless the archive is busy or read-only: a figure can be had again."""
    if not fresh:
        return
    from cockpit.history.writer import writer_lock

    with (
        suppress(CockpitError, OSError, sqlite3.Error),
        writer_lock(archive.paths, 0),
        closing(open_for_writing(archive.paths.archive)) as connection,
    ):
        with connection:
            connection.executemany(
                """REPLACE INTO figures (transcript, kind, stamp, value) SELECT number, ?, ?, ?
                FROM transcripts WHERE number = ? AND checksum || ' ' || rules = ?""",
                fresh,
            )
        fresh.clear()

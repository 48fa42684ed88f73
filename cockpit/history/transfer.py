"""Moves the archive between machines, as JSON lines in zstd.

The first line names the format. Each transcript is a line with its heading and its number of
events, and then one line for each event.
"""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

import msgspec
import zstandard

from cockpit.errors import CockpitError
from cockpit.files import replacing
from cockpit.history.archive import Archive
from cockpit.history.catch_up import sound_writer
from cockpit.history.intake import Content, safe_line
from cockpit.history.writer import HEADING_COLUMNS, Heading, Writer, writer_lock
from cockpit.model import Event
from cockpit.workspace import Workspace

_FORMAT = 1
_LOCK_WAIT = 120


class _Header(msgspec.Struct):
    cockpit_export: int


class _Entry(msgspec.Struct):
    transcript: Heading
    events: int


def export_archive(archive: Archive, target: Path) -> int:
    """Returns the number of sessions. The file appears whole or not at all."""
    encode = msgspec.json.Encoder().encode_lines
    compressor, sessions = zstandard.ZstdCompressor(write_checksum=True), 0
    with replacing(target) as file, compressor.stream_writer(file) as out:
        out.write(encode([_Header(_FORMAT)]))
        sql = f"SELECT number, {HEADING_COLUMNS} FROM transcripts WHERE NOT hidden"
        for number, *fields in archive.rows(sql):
            heading, events = Heading.of_row(fields), archive.events(number)
            out.write(encode([_Entry(heading, len(events)), *events]))
            sessions += not heading.subagent
        out.write(b"null\n")  # the end, so that a copy cut short is noticed
    return sessions


def import_archive(workspace: Workspace, source: Path) -> Counter[str]:
    """Counts the sessions by what became of them: added, updated, already here, or left out."""
    outcomes: Counter[str] = Counter()
    with writer_lock(workspace.paths, _LOCK_WAIT), sound_writer(workspace, []) as writer:
        for heading, events in _entries(source):
            outcome = _merge(writer, heading, events)
            outcomes[outcome] += not heading.subagent
            writer.connection.commit()
    return +outcomes


def _merge(writer: Writer, heading: Heading, events: list[Event]) -> str:
    if exclusion_reason := writer.exclusion_reason(heading):
        return exclusion_reason
    held = writer.held(heading)
    if not events or (held and (heading.updated, len(events)) <= held[1:]):
        return "already here"
    heading = msgspec.structs.replace(heading, title=safe_line(heading.title))
    writer.save(heading, Content().extend(events), None)
    return "updated" if held else "added"


def _entries(source: Path) -> Iterator[tuple[Heading, list[Event]]]:
    decode_event = msgspec.json.Decoder(Event).decode
    decode_entry = msgspec.json.Decoder(_Entry | None).decode
    problem = "is not a cockpit export"
    with source.open("rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        lines = io.BufferedReader(cast(io.RawIOBase, stream))
        try:
            if msgspec.json.decode(lines.readline(1000), type=_Header).cockpit_export > _FORMAT:
                raise CockpitError(f"{source} was exported by a newer cockpit; upgrade cockpit")
            problem = "is damaged or cut short; the sessions before that point were imported"
            while entry := decode_entry(lines.readline()):
                events = [decode_event(line) for line in islice(lines, entry.events)]
                if len(events) < entry.events:
                    raise CockpitError(f"{source} {problem}")
                yield entry.transcript, events
        except (zstandard.ZstdError, msgspec.DecodeError, ValueError):
            raise CockpitError(f"{source} {problem}") from None

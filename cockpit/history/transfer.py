"""Moves the archive between machines, as JSON lines in zstd.

The first line names the format. Each transcript is a line with its heading and its numbers of
standing, diverged and replaced events, and then one line for each event. The last line is `null`.
"""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Annotated, cast

import msgspec
import zstandard
from msgspec import Meta, Struct
from msgspec.structs import replace

from cockpit.errors import CockpitError
from cockpit.history.absorb import absorb
from cockpit.history.admission import refusal, with_own_id
from cockpit.history.archive import DIVERGED, EXCLUDED_BIT, PARTS, REPLACED, Archive
from cockpit.history.catch_up import sound_writer
from cockpit.history.intake import LAST_TIME, Content
from cockpit.history.merge import Origin
from cockpit.history.writer import HEADING_COLUMNS, Heading, Writer, writer_lock
from cockpit.model import Event
from cockpit.text.events import redacted
from cockpit.text.secrets import safe_line
from cockpit.workspace import Workspace

_FORMAT = 2
_LOCK_WAIT = 120
# What an import may hold: in one line, and in one transcript.
LINE_LIMIT = 64 * 2**20
_TRANSCRIPT_LIMIT = 256 * 2**20
_EVENTS_LIMIT = 1_000_000
_HEADING_LIMIT = 2**16

_Count = Annotated[int, Meta(ge=0)]


class Exported(Struct):
    """A transcript with what stands beside it."""

    heading: Heading
    numbers: list[int]  # of its standing, diverged and replaced events; 0 where it has none
    checksums: list[int]


class _Header(Struct):
    cockpit_export: int


class _Entry(Struct, omit_defaults=True):
    transcript: Heading
    events: _Count
    diverged: _Count = 0
    replaced: _Count = 0


def exportable(archive: Archive, since: float = 0) -> list[Exported]:
    """All but what is excluded, each session before its subagents. `since` takes sessions whole."""
    found: dict[tuple[str, str, str], Exported] = {}
    for number, checksum, *fields in archive.rows(
        f"""SELECT number, checksum, {HEADING_COLUMNS} FROM transcripts
        WHERE NOT hidden & {EXCLUDED_BIT}
        AND (agent, session) IN (SELECT agent, session FROM transcripts WHERE updated >= ?)
        ORDER BY subagent != '' AND subagent NOT LIKE '~%', subagent LIKE '%~%', started""",
        since,
    ):
        heading = Heading.of_row(fields)
        part = max(at for at, suffix in enumerate(PARTS) if heading.subagent.endswith(suffix))
        heading = replace(heading, subagent=heading.subagent.removesuffix(PARTS[part]))
        name = heading.agent, heading.session, heading.subagent
        one = found.setdefault(name, Exported(heading, [0, 0, 0], [0, 0, 0]))
        one.numbers[part], one.checksums[part] = number, checksum
    return list(found.values())


def write_export(archive: Archive, transcripts: Iterable[Exported], file: IO[bytes]) -> int:
    """Writes the transcripts, and returns the number of sessions."""
    encode = msgspec.json.Encoder().encode_lines
    compressor, sessions = zstandard.ZstdCompressor(write_checksum=True), 0
    with compressor.stream_writer(file, closefd=False) as out:
        out.write(encode([_Header(_FORMAT)]))
        for one in transcripts:
            parts = [archive.events(number) for number in one.numbers]
            out.write(encode([_Entry(one.heading, *map(len, parts))]))
            for events in parts:
                out.write(encode(events))
            sessions += not one.heading.subagent
        out.write(b"null\n")  # the end, so that a copy cut short is noticed
    return sessions


class Importer:
    """Takes in one machine's exports. Each transcript is committed whole, or not at all."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._ids: dict[tuple[str, str], str] = {}  # what its sessions are called here
        self._outcomes: dict[tuple[str, str], str] = {}

    @property
    def outcomes(self) -> dict[str, int]:
        """Counts the sessions that were added, updated, already here, excluded or forgotten."""
        return dict(Counter(self._outcomes.values()))

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        workspace = self._workspace
        with writer_lock(workspace.paths, _LOCK_WAIT), sound_writer(workspace, []) as writer:
            yield writer

    def admitted(self, writer: Writer, heading: Heading) -> Heading | None:
        """The heading as it is kept here. None if it must not be."""
        theirs = (heading.agent, heading.session)
        heading = with_own_id(writer, replace(heading, title=safe_line(heading.title)))
        if not heading.subagent:
            self._ids[theirs] = heading.session
        heading = replace(heading, session=self._ids.get(theirs, heading.session))
        verdict = refusal(writer, heading)
        if not heading.subagent:
            self._outcomes[heading.agent, heading.session] = verdict or "already here"
        return None if verdict else heading

    def read(self, writer: Writer, file: IO[bytes], name: object) -> None:
        stream = zstandard.ZstdDecompressor().stream_reader(
            file, read_across_frames=True, closefd=False
        )
        lines = _Lines(io.BufferedReader(cast(io.RawIOBase, stream)), name)
        problem = "is not a cockpit export"
        try:
            header = msgspec.json.decode(lines.take(_HEADING_LIMIT), type=_Header)
            if header.cockpit_export > _FORMAT:
                raise CockpitError(f"{name} was exported by a newer cockpit; upgrade cockpit")
            problem = "is damaged or cut short; the sessions before that point were imported"
            while entry := lines.entry():
                self._take(writer, entry, lines)
                writer.connection.commit()
        except (
            zstandard.ZstdError,
            ValueError,
            OverflowError,
            RecursionError,
            msgspec.DecodeError,
        ):
            raise CockpitError(f"{name} {problem}") from None

    def _take(self, writer: Writer, entry: _Entry, lines: _Lines) -> None:
        heading = self.admitted(writer, entry.transcript)
        if heading is None:
            for _ in lines.events(entry.events + entry.diverged + entry.replaced):
                pass
            return
        content = Content().extend(lines.events(entry.events))
        beside = [list(map(redacted, lines.events(n))) for n in (entry.diverged, entry.replaced)]
        is_new = not (writer.held(heading) or writer.held(heading.beside(REPLACED)))
        if absorb(writer, heading, content, beside[0], beside[1], Origin()).is_news:
            session = (heading.agent, heading.session)
            if self._outcomes.get(session) == "already here":
                self._outcomes[session] = "added" if is_new and not heading.subagent else "updated"


class _Lines:
    """Reads an export within the limits, so that a small file cannot fill the memory."""

    _decode_event = msgspec.json.Decoder(Event).decode
    _decode_entry = msgspec.json.Decoder(_Entry | None).decode

    def __init__(self, file: IO[bytes], name: object) -> None:
        self._file, self._name = file, name
        self._room = _TRANSCRIPT_LIMIT

    def take(self, limit: int) -> bytes:
        """The next line. A longer one is cut off at `limit`, and then no decoder accepts it."""
        return self._file.readline(limit)

    def entry(self) -> _Entry | None:
        entry: _Entry | None = self._decode_entry(self.take(_HEADING_LIMIT))
        self._room = _TRANSCRIPT_LIMIT
        if entry and not is_sound(entry.transcript):
            raise ValueError("an impossible heading")
        if entry and entry.events + entry.diverged + entry.replaced > _EVENTS_LIMIT:
            raise self._too_large(f"a transcript of over {_EVENTS_LIMIT:,} events")
        return entry

    def events(self, count: int) -> Iterator[Event]:
        for _ in range(count):
            line = self.take(LINE_LIMIT)
            self._room -= len(line)
            if len(line) == LINE_LIMIT:
                raise self._too_large(f"an event of over {LINE_LIMIT >> 20} MB")
            if self._room < 0:
                raise self._too_large(f"a transcript of over {_TRANSCRIPT_LIMIT >> 20} MB")
            yield self._decode_event(line)

    def _too_large(self, what: str) -> CockpitError:
        return CockpitError(f"{self._name} holds {what}; the sessions before it were imported")


def is_sound(heading: Heading) -> bool:
    """Whether every command can show and forget a session of that heading."""
    names = (heading.agent, heading.session, heading.cwd, heading.project, *heading.moved_to)
    return (
        all(0 <= moment <= LAST_TIME for moment in (heading.started, heading.updated))
        and bool(heading.agent and heading.session.strip())
        and not heading.subagent.endswith((DIVERGED, REPLACED))
        and "\0" not in "".join(names)
    )

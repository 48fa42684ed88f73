"""Reads a file of JSON lines from where the last read stopped, or whole if it was rewritten."""

from __future__ import annotations

import io
import os
import stat
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Generic, TypeVar, cast

import msgspec

from cockpit.files import encoding_of
from cockpit.model import Event, Result, SessionInfo
from cockpit.parsers.base import Cursor, Parser, Reading, Source, UnreadableError
from cockpit.parsers.shared.values import Json, loads
from cockpit.text.display import clip_middle

LINE_LIMIT = 256 * 2**20
# Four times what is kept, so that a secret cut in two here is dropped after redaction.
OUTPUT_LIMIT = 4 * 65_536
_CHECKED_WHOLE_UP_TO = 2**20
_CHECKED_ENDS = 2**16

State = TypeVar("State", bound=msgspec.Struct)


class RewoundError(Exception):
    """A record undoes history from before the cursor, so the file must be read whole."""


class Decoder(ABC, Generic[State]):
    """One pass over new records. Only `state` and `info` last until the next pass."""

    def __init__(self, source: Source, state: State, info: SessionInfo, *, whole: bool) -> None:
        self.source = source
        self.state = state
        self.info = info
        self.whole = whole
        self.events: list[Event] = []
        self.skipped = 0
        self.incomplete = False
        self.time: float | None = None  # both are given to each event that is emitted
        self.subagent = ""

    @abstractmethod
    def feed(self, record: Json) -> None:
        """Emit the record's events, or call `skip` if its kind is unknown."""

    def finish(self) -> None:
        """Called after the last record of a pass."""

    def emit(self, event: Event) -> None:
        event.time, event.subagent = self.time, self.subagent
        if isinstance(event, Result):
            event.text = clip_middle(event.text, OUTPUT_LIMIT)
        self.events.append(event)

    def skip(self) -> None:
        self.skipped += 1

    def need_whole(self) -> None:
        """Call it before changing earlier events: afterwards `events` holds them all."""
        if not self.whole:
            raise RewoundError

    def feed_lines(self, file: BinaryIO, stop: int | None = None) -> int:
        """Feed each finished line, and return how many bytes those took."""
        taken = 0
        while (stop is None or taken < stop) and (line := file.readline(LINE_LIMIT)):
            length, record = len(line), None
            if length < LINE_LIMIT:
                record = _record(line)
            while len(line) == LINE_LIMIT and not line.endswith(b"\n"):
                line = file.readline(LINE_LIMIT)
                length += len(line)
            if record is None and not line.endswith(b"\n"):
                break  # torn: the agent is still writing it
            taken += length
            if record is not None:
                self.feed_safely(record)
            elif line.strip():
                self.skip()
        return taken

    def feed_safely(self, record: Json) -> None:
        try:
            self.feed(record)
        except (TypeError, KeyError, AttributeError, ValueError, IndexError, RecursionError):
            self.skip()


def _record(line: bytes) -> Json | None:
    try:
        record = loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None


class _Position(msgspec.Struct):
    path: str
    offset: int
    size: int
    inode: str
    check: int  # of all that was read
    ends_check: int  # of its first and last bytes
    info: SessionInfo
    state: Any


class LineParser(Parser):
    """A parser of JSON lines: it names its Decoder and that decoder's state."""

    decoder: ClassVar[type[Decoder[Any]]]
    state: ClassVar[type[msgspec.Struct]]

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        with open_transcript(source.path) as file:
            if isinstance(file, io.BytesIO) or source.path.suffix == ".zst":
                decoder = self._fresh_decoder(source)
                decoder.feed_lines(file)
                return _reading(decoder)
            try:
                before = msgspec.convert(cursor, _Position)
                if before.path == source.files[0] and _is_unchanged(file, before):
                    state = msgspec.convert(before.state, self.state)
                    decoder = self.decoder(source, state, before.info, whole=False)
                    return _advance(decoder, file, before.offset, before.check)
            except (msgspec.ValidationError, RewoundError):
                pass
            return _advance(self._fresh_decoder(source), file, 0, 0)

    def read_records(self, source: Source, records: Iterable[Json]) -> Reading:
        """For a layout that holds the same records in one document."""
        decoder = self._fresh_decoder(source)
        for record in records:
            decoder.feed_safely(record)
        return _reading(decoder)

    def _fresh_decoder(self, source: Source) -> Decoder[Any]:
        return self.decoder(source, self.state(), SessionInfo(), whole=True)


@contextmanager
def open_transcript(path: Path) -> Iterator[BinaryIO]:
    """A regular file as UTF-8 bytes, also one that is compressed or was saved as UTF-16."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise UnreadableError("not a regular file")
    with io.BufferedReader(io.FileIO(path), _CHECKED_ENDS) as file:
        if path.suffix == ".zst":
            import zstandard

            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            try:
                yield io.BufferedReader(cast(io.RawIOBase, stream))
            except zstandard.ZstdError as error:
                raise UnreadableError(str(error)) from None
        elif (encoding := encoding_of(file.peek(4))).startswith("utf-8"):
            yield file
        else:
            yield io.BytesIO(file.read().decode(encoding, "replace").encode())


def _advance(decoder: Decoder[Any], file: BinaryIO, offset: int, check: int) -> Reading:
    status = os.fstat(file.fileno())
    file.seek(offset)
    end = offset + decoder.feed_lines(file)
    reading = _reading(decoder)
    position = _Position(
        path=decoder.source.files[0],
        offset=end,
        size=max(end, status.st_size),
        inode=str(status.st_ino),
        check=_checksum(file, offset, end, check),
        ends_check=_ends_checksum(file, end),
        info=decoder.info,
        state=decoder.state,
    )
    reading.cursor = msgspec.to_builtins(position)
    return reading


def _reading(decoder: Decoder[Any]) -> Reading:
    decoder.finish()
    return Reading(
        decoder.info, decoder.events, decoder.whole, None, decoder.skipped, decoder.incomplete
    )


def _is_unchanged(file: BinaryIO, before: _Position) -> bool:
    """A file that merely grew is checked at both ends of what was read; any other, all through."""
    status = os.fstat(file.fileno())
    if status.st_size < before.offset:
        return False
    grew = status.st_size > before.size and str(status.st_ino) == before.inode
    if grew and before.offset > _CHECKED_WHOLE_UP_TO:
        return _ends_checksum(file, before.offset) == before.ends_check
    return _checksum(file, 0, before.offset) == before.check


def _ends_checksum(file: BinaryIO, end: int) -> int:
    if end <= _CHECKED_WHOLE_UP_TO:
        return 0
    return _checksum(file, end - _CHECKED_ENDS, end, _checksum(file, 0, _CHECKED_ENDS))


def _checksum(file: BinaryIO, start: int, end: int, check: int = 0) -> int:
    file.seek(start)
    while start < end and (block := file.read(min(end - start, 2**18))):
        check = zlib.crc32(block, check)
        start += len(block)
    return check

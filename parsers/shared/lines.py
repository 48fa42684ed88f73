"""Reads a file of JSON lines from where the last read stopped, or whole if it was rewritten."""

from __future__ import annotations

import io
import os
import stat
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, cast

import msgspec

from cockpit.model import SessionInfo
from cockpit.parsers.base import Cursor, Parser, Reading, Source, UnreadableError
from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.decoder import Decoder, RewoundError
from cockpit.parsers.shared.documents import read_whole, within_memory
from cockpit.parsers.shared.values import Json, loads
from cockpit.text.saved import decode

LINE_LIMIT = 256 * 2**20
UNPACKED_LIMIT = 8 * 2**30
_ALWAYS_UNPACKED = 64 * 2**20  # past this, a file may grow only so many times its size
_MOST_GROWTH = 1000
_MOST_BAD_LINES = 1_000_000  # in a row
_CHECKED_WHOLE_UP_TO = 2**20
_CHECKED_ENDS = 2**16


def feed_lines(decoder: Decoder[Any], file: BinaryIO, stop: int | None = None) -> int:
    """Feed each finished line, and return how many bytes those took."""
    taken = bad = 0
    while (stop is None or taken < stop) and (line := file.readline(LINE_LIMIT)):
        length, record = len(line), None
        if length < LINE_LIMIT and b"{" in line:
            record = _record(line)
        while len(line) == LINE_LIMIT and not line.endswith(b"\n"):
            line = file.readline(LINE_LIMIT)
            length += len(line)
        if record is None and not line.endswith(b"\n"):
            break  # torn: the agent is still writing it
        taken += length
        bad = bad + 1 if record is None else 0
        if record is not None:
            decoder.feed_safely(record)
        elif bad > _MOST_BAD_LINES:
            raise UnreadableError(f"over the limit of {_MOST_BAD_LINES:,} lines with no record")
        elif line.removeprefix(BOM_UTF8).strip():
            decoder.skip()
    return taken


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
    """A parser whose usual layout is JSON lines: it names their Decoder."""

    decoder: ClassVar[type[Decoder[Any]]]

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        return read_lines(self.decoder, source, cursor)


def read_lines(kind: type[Decoder[Any]], source: Source, cursor: Cursor | None = None) -> Reading:
    with open_transcript(source.path) as file:
        if isinstance(file, io.BytesIO) or source.path.suffix == ".zst":
            return _read_all(kind.fresh(source), file)
        try:
            before = msgspec.convert(cursor, _Position)
            if before.path == source.files[0] and _is_unchanged(file, before):
                state = msgspec.convert(before.state, kind.state_type)
                decoder = kind(source, state, before.info, whole=False)
                return _advance(decoder, file, before.offset, before.check)
        except (msgspec.ValidationError, RewoundError):
            pass
        return _advance(kind.fresh(source), file, 0, 0)


def read_whole_lines(kind: type[Decoder[Any]], source: Source) -> Reading:
    """For a decoder that cannot go on from a cursor."""
    with open_transcript(source.path) as file:
        return _read_all(kind.fresh(source), file)


def _read_all(decoder: Decoder[Any], file: BinaryIO) -> Reading:
    feed_lines(decoder, file)
    return decoder.reading()


@contextmanager
def open_transcript(path: Path) -> Iterator[BinaryIO]:
    """A regular file as UTF-8 bytes, also one that is compressed or was saved as UTF-16."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise UnreadableError("not a regular file")
    with within_memory(), io.BufferedReader(io.FileIO(path), _CHECKED_ENDS) as file:
        if path.suffix == ".zst":
            import zstandard

            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            try:
                _check_unpacked_size(path)
                yield io.BufferedReader(cast(io.RawIOBase, stream))
            except zstandard.ZstdError as error:
                raise UnreadableError(str(error)) from None
        elif decode(file.peek(4)[:4]).encoding == "utf-8":
            yield file
        else:
            yield io.BytesIO(read_whole(path).encode())


@until_changed(64)
def _check_unpacked_size(path: Path) -> None:
    """Unpacking is far quicker than parsing, so a file past the limit is refused at once."""
    import zstandard

    limit = min(max(path.stat().st_size * _MOST_GROWTH, _ALWAYS_UNPACKED), UNPACKED_LIMIT)
    with path.open("rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        if stream.seek(limit + 1) > limit:
            raise UnreadableError(f"unpacks to over the limit of {limit >> 20} MB")


def _advance(decoder: Decoder[Any], file: BinaryIO, offset: int, check: int) -> Reading:
    status = os.fstat(file.fileno())
    file.seek(offset)
    end = offset + feed_lines(decoder, file)
    reading = decoder.reading()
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

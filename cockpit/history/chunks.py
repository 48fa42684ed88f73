"""Events packed into small compressed chunks, so that any one of them is read quickly."""

from __future__ import annotations

import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import TypeVar

import msgspec
import zstandard

from cockpit.model import Call, Event

_CHUNK_BYTES = 32_768
_UNIQUE_ID_LENGTH = 16  # shorter ids, such as Bash_0, repeat from one session to the next
_FINGERPRINT_BYTES = 8

_Item = TypeVar("_Item")
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Event]).decode
_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
decode_event: Callable[[msgspec.Raw], Event] = msgspec.msgpack.Decoder(Event).decode


class _Codecs(threading.local):
    """A zstd context serves one thread."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


class Chunk(msgspec.Struct):
    first: int
    calls: bytes
    events: bytes
    checksum: int  # of all events up to its end, however they were cut into chunks


def pack(events: Iterable[Event], first: int, checksum: int) -> Iterator[Chunk]:
    encoded: list[msgspec.Raw] = []
    calls, size = b"", 0
    for event in events:
        encoded.append(msgspec.Raw(_encode(event)))
        size += len(encoded[-1])
        checksum = zlib.crc32(encoded[-1], checksum)
        if isinstance(event, Call):
            calls += _fingerprint(event)
        if size >= _CHUNK_BYTES:
            yield Chunk(first, calls, _codecs.compress(_encode(encoded)), checksum)
            first, encoded, calls, size = first + len(encoded), [], b"", 0
    if encoded:
        yield Chunk(first, calls, _codecs.compress(_encode(encoded)), checksum)


def unpack(data: bytes) -> list[Event]:
    """A chunk's events. Raises ValueError if it is damaged."""
    return _decoded(_decode, data)


def split(data: bytes) -> list[msgspec.Raw]:
    """The same, each still encoded, which takes half the time."""
    return _decoded(_split, data)


def _decoded(decode: Callable[[bytes], list[_Item]], data: bytes) -> list[_Item]:
    try:
        return decode(_codecs.decompress(data))
    except (zstandard.ZstdError, msgspec.DecodeError, MemoryError, TypeError) as error:
        raise ValueError(f"a chunk of events cannot be read: {error}") from None


def fingerprints(calls: bytes) -> list[bytes]:
    return [calls[at : at + _FINGERPRINT_BYTES] for at in range(0, len(calls), _FINGERPRINT_BYTES)]


def has_unique_id(call: str) -> bool:
    return len(call) >= _UNIQUE_ID_LENGTH


def _fingerprint(call: Call) -> bytes:
    """The same for a call and for its copy in a fork."""
    name = call.id if has_unique_id(call.id) else f"{call.id} {call.time}"
    return blake2b(f"{name} {call.subject}".encode(), digest_size=_FINGERPRINT_BYTES).digest()

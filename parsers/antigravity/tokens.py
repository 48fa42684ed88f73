"""The size of an Antigravity conversation, from protobuf rows whose schema is not published."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path

from cockpit.model import Usage
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared.database import query

_LAST_REQUESTS = "SELECT CAST(data AS BLOB) FROM gen_metadata ORDER BY idx DESC LIMIT 3"
_REQUEST, _COUNTS, _MODEL = 1, 4, 19  # field numbers
_INPUT, _OUTPUT, _CACHED = 2, 3, 5
_LENGTH_PREFIXED = 2
_FIXED_SIZES = {1: 8, 5: 4}
_MOST_TOKENS = 20_000_000  # more, and the fields have changed their meaning


def last_usage(database: Path) -> Usage | None:
    try:
        rows = query(database, lambda db: db.execute(_LAST_REQUESTS).fetchall())
    except (OSError, UnreadableError):
        return None
    for (data,) in rows:
        request = _fields(_fields(data).get(_REQUEST))
        counts = {n: v for n, v in _fields(request.get(_COUNTS)).items() if isinstance(v, int)}
        tokens, output = counts.get(_INPUT, 0) + counts.get(_CACHED, 0), counts.get(_OUTPUT, 0)
        if tokens and tokens + output < _MOST_TOKENS:
            name = request.get(_MODEL)
            model = name.decode(errors="replace") if isinstance(name, bytes) else ""
            return Usage(tokens, None, output, model, estimated=True)
    return None


def _fields(message: bytes | int | None) -> dict[int, int | bytes]:
    """The fields up to the first that makes no sense."""
    data = message if isinstance(message, bytes) else b""
    stream = BytesIO(data)
    fields: dict[int, int | bytes] = {}
    while tag := _varint(stream):
        number, kind = divmod(tag, 8)
        if kind == 0:
            fields[number] = _varint(stream)
        elif kind == _LENGTH_PREFIXED:
            fields[number] = stream.read(min(_varint(stream), len(data)))
        elif kind in _FIXED_SIZES:
            stream.read(_FIXED_SIZES[kind])
        else:
            break
    return fields


def _varint(stream: BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = int.from_bytes(stream.read(1))
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value

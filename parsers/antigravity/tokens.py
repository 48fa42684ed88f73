"""The size of an Antigravity conversation, from protobuf rows whose schema is not published."""

from __future__ import annotations

from pathlib import Path

from cockpit.model import Usage
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared.database import query
from cockpit.parsers.shared.protobuf import Protobuf

_LAST_REQUESTS = "SELECT CAST(data AS BLOB) FROM gen_metadata ORDER BY idx DESC LIMIT 3"
_REQUEST, _COUNTS, _MODEL = 1, 4, 19  # field numbers
_INPUT, _OUTPUT, _CACHED = 2, 3, 5
_MOST_TOKENS = 20_000_000  # more, and the fields have changed their meaning


def last_usage(database: Path) -> Usage | None:
    try:
        rows = query(database, lambda db: db.execute(_LAST_REQUESTS).fetchall())
    except (OSError, UnreadableError):
        return None
    for (data,) in rows:
        request = Protobuf(data).message(_REQUEST)
        counts = request.message(_COUNTS)
        tokens, output = counts.count(_INPUT) + counts.count(_CACHED), counts.count(_OUTPUT)
        if tokens and tokens + output < _MOST_TOKENS:
            return Usage(tokens, None, output, request.text(_MODEL), estimated=True)
    return None

"""Reading JSON that may hold anything: each accessor gives its type or an empty value."""

from __future__ import annotations

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from cockpit.files import encoding_of

Json = dict[str, Any]

_YEAR_3000 = 32_503_680_000


def loads(data: bytes | str) -> Any:
    """Raises ValueError. Broken UTF-8 and lone surrogates become U+FFFD."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        text = data if isinstance(data, str) else data.decode(encoding_of(data), "replace")
    try:
        mended = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return orjson.loads(re.sub("[\ud800-\udfff]", "\ufffd", mended))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_int(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and abs(value) < 2**53 else None


def total(record: Json, *keys: str) -> int:
    """The sum of the counts that are there."""
    return sum(max(0, as_int(record.get(key)) or 0) for key in keys)


def as_time(value: Any) -> float | None:
    """From RFC 3339 (UTC unless it says otherwise), or from epoch seconds or milliseconds."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return None
        value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    elif type(value) not in (int, float):
        return None
    elif value > _YEAR_3000:
        value /= 1000
    return float(value) if 0 < value < _YEAR_3000 else None


def embedded_object(value: Any) -> Json:
    """An object that may have been written as a JSON string."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = loads(value)
        except ValueError:
            return {}
    return as_object(value)


def joined_text(content: Any) -> str:
    """The text of a string or of a list of blocks. Images and other blocks are dropped."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (as_text(block.get("text")) for block in as_objects(content))))


def read_object(path: Path) -> Json:
    """A small optional JSON file; empty if it is missing or broken."""
    try:
        return as_object(loads(path.read_bytes())) if path.is_file() else {}
    except (OSError, ValueError):
        return {}

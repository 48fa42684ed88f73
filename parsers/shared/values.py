"""Reading JSON that may hold anything: each accessor gives its type or an empty value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from cockpit.text.saved import decode

Json = dict[str, Any]

# What an agent, or an app that runs one, adds to the person's prompt.
WRAPPER_TAGS = ("system[-_](?:reminder|instructions?)",)

_YEAR_3000 = 32_503_680_000
_DEEPEST_VALUE = 6


def loads(data: bytes | str) -> Any:
    """Raises ValueError. Broken UTF-8 and lone surrogates become U+FFFD."""
    import orjson  # finding files needs none of it

    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return orjson.loads(_mended(data if isinstance(data, str) else decode(data).text))


def _mended(text: str) -> str:
    import json

    if "\0\0" in text:  # a block that a crash never wrote may have spliced two records
        raise ValueError("it holds a run of zero bytes")
    try:
        mended = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return re.sub("[\ud800-\udfff]", "\ufffd", mended)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def at(value: Any, *keys: str) -> Any:
    """The value under a path of keys, or None."""
    for key in keys:
        value = as_object(value).get(key)
    return value


def as_int(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and abs(value) < 2**53 else None


def as_size(value: Any) -> int:
    """A positive number in a setting, which may be written as text; else 0."""
    if isinstance(value, str) and re.fullmatch(r"[0-9][0-9_]{0,14}", value):
        return int(value.replace("_", ""))
    return max(as_int(value) or 0, 0)


def as_cost(value: Any) -> float | None:
    """Agents write 0 for a model whose price they do not know."""
    return float(value) if type(value) in (int, float) and 0 < value < 1e6 else None


def total(record: Json, *keys: str) -> int:
    """The sum of the counts that are there."""
    count = 0
    for key in keys:
        value: Any = record.get(key)
        if type(value) in (int, float) and 0 < value < 2**53:
            count += int(value)
    return count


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


def embedded_value(value: Any) -> Any:
    """An object or a list that may have been written as a JSON string. Anything else stays."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return loads(value)
        except ValueError:
            pass
    return value


def embedded_object(value: Any) -> Json:
    return as_object(embedded_value(value))


def joined_text(content: Any) -> str:
    """The text of a string or of a list of blocks. Images and other blocks are dropped."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (as_text(block.get("text")) for block in as_objects(content))))


def picture_count(content: Any) -> int:
    """How many of a message's blocks or attachments are pictures."""
    blocks = (as_object(block.get("inlineData")) or block for block in as_objects(content))
    kinds = (block.get("mime") or block.get("mimeType") or block.get("type") for block in blocks)
    return sum(as_text(kind).startswith("image") for kind in kinds)


def as_lines(value: Any) -> str:
    """Any value as `key: value` lines, which keep a secret next to the name that gives it away."""
    return value if isinstance(value, str) else "\n".join(_lines(value, "", _DEEPEST_VALUE))


def _lines(value: Any, key: str, depth: int) -> Iterator[str]:
    if isinstance(value, str | int | float):
        if value != "" and value is not False:
            yield f"{key}: {value}" if key else str(value)
    elif depth:
        pairs = [(key, x) for x in value] if isinstance(value, list) else as_object(value).items()
        for name, item in pairs:
            yield from _lines(item, name, depth - 1)


def without_tags(text: str, *tags: str) -> str:
    """The text less the elements that an agent adds for its model. A mere mention stays."""
    if "<" in text:
        closed, cut_off = r"(?:(?!<\1>).)*?</\1>", r"\n(?:(?!<\1>).)*+\Z"
        text = re.sub(rf"(?s)<({'|'.join(tags)})>(?:{closed}|{cut_off})", "", text)
    return text.strip()


def inside_tag(text: str, tag: str) -> str | None:
    """What stands between the first opening and the last closing of `tag`."""
    _, opened, rest = text.partition(f"<{tag}>")
    return rest.rsplit(f"</{tag}>", 1)[0].strip() if opened else None

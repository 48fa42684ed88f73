"""Changing TOML text in place, so that its comments, order and layout stay.

tomlkit holds a comment to be part of the table above it, and would move or delete it with that
table. So whole tables are added and removed as lines, and tomlkit makes the other changes.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Table

from cockpit.text.saved import line_end_of

Values = dict[str, Any]


def rewrite(text: str, wanted: Values) -> str:
    """`text` with the fewest changes that make it mean `wanted`."""
    newline = line_end_of(text)
    added = newline if text and not text.endswith("\n") else ""
    changed = _by_lines(text + added, wanted, newline)
    if not _means(changed, wanted):
        document = tomlkit.parse(text + added)
        _update(document, tomllib.loads(text), wanted)
        changed = document.as_string()
        if text.count("\n") == text.count(newline):
            changed = re.sub(r"\r?\n", newline, changed)
    return changed.removesuffix(added)


def _means(text: str, wanted: Values) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        return _tables(tomllib.loads(text)) == _tables(wanted)
    return False


def _tables(values: Values) -> dict[tuple[str, str], Any]:
    """Every value of the second level, such as that of mcp_servers.cockpit."""
    return {
        (outer, inner): value
        for outer, table in values.items()
        for inner, value in (table if isinstance(table, dict) else {"": table}).items()
    }


def _by_lines(text: str, wanted: Values, newline: str) -> str:
    old, new = _tables(tomllib.loads(text)), _tables(wanted)
    for outer, inner in old.keys() - new.keys():
        text = _without_table(text, outer, inner)
    for outer, inner in new.keys() - old.keys():
        table = tomlkit.dumps({outer: {inner: new[outer, inner]}})
        text += (f"\n{table}" if text else table).replace("\n", newline)
    return text


def _without_table(text: str, outer: str, inner: str) -> str:
    """The text less a table and its subtables. Comments on lines of their own stay."""
    names = r"\s*\.\s*".join(rf"""["']?{re.escape(name)}["']?""" for name in (outer, inner))
    kept, is_inside = "", False
    for line in text.splitlines(keepends=True):
        if re.match(r"\s*\[", line):
            is_inside = re.match(rf"\s*\[\s*{names}\s*[.\]]", line) is not None
            if is_inside:  # the blank line above it goes too
                kept = re.sub(r"(?m)^\r?\n\Z", "", kept)
        if not is_inside or line.lstrip()[:1] in ("", "#"):
            kept += line
    return kept


def _update(table: MutableMapping[str, Any], old: Mapping[str, Any], new: Values) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(table[key], old[key], value)
        elif isinstance(value, dict) and not isinstance(table, Table):
            table[key] = _inline(value)
        elif old.get(key) != value:
            table[key] = value


def _inline(values: Values) -> InlineTable:
    table = tomlkit.inline_table()
    _update(table, {}, values)
    return table

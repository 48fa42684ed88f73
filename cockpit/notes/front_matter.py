"""The YAML at the top of a note. Every value is read as text, so that `no` and dates stay so."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from cockpit.errors import CockpitError

SIZE_LIMIT = 20_000
NESTING_LIMIT = 100

_BLOCK = re.compile(r"\A\s*---[ \t]*\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"(?P<indent> *)(?:(?P<key>[A-Za-z_][\w-]{0,99}):|-)(?: +(?P<value>.*))?")
_QUOTED = re.compile(r""""[^"\\]*"|'[^']*'""")
_PLAIN = re.compile(r"\w(?:[^:#]|:(?=[^ ]))*")


def split_note(text: str) -> tuple[str, str]:
    """The front matter and the body."""
    block = _BLOCK.match(text)
    if block is None:
        raise CockpitError("no front matter between two --- lines")
    if len(block["yaml"]) > SIZE_LIMIT:
        raise CockpitError(f"the front matter is longer than {SIZE_LIMIT:,} characters")
    return block["yaml"], text[block.end() :]


def read_fields(yaml: str) -> dict[str, Any]:
    try:
        return read_plain_fields(yaml)
    except ValueError:
        return read_any_fields(yaml)


def read_plain_fields(yaml: str) -> dict[str, Any]:
    """The flat form that nearly all notes have; ValueError for any other.

    The YAML library takes fifty times as long, which a hook that meets a new vault cannot afford.
    """
    fields: dict[str, Any] = {}
    parent, indent = "", None
    for line in filter(None, (line.rstrip(" ") for line in yaml.split("\n"))):
        field = _FIELD.fullmatch(line) if line.isprintable() else None
        if field is None:
            raise ValueError(line)
        key, value = field["key"], _plain_value(field["value"] or "")
        if key and not field["indent"] and key not in fields:
            fields[key] = value
            parent, indent = "" if field["value"] else key, None
            continue
        if not parent or not field["value"] or indent not in (None, field["indent"]):
            raise ValueError(line)
        indent = field["indent"]
        inner = fields[parent] = fields[parent] or ({} if key else [])
        if isinstance(inner, list) and not key:
            inner.append(value)
        elif isinstance(inner, dict) and key and indent and key not in inner:
            inner[key] = value
        else:
            raise ValueError(line)
    return fields


def _plain_value(text: str) -> Any:
    if text in ("", "{}", "[]"):
        return {"": "", "{}": {}, "[]": []}[text]
    if text[0] == "[" and text[-1] == "]" and set(text[1:-1]).isdisjoint("[]{}:?"):
        return [_plain_text(item.strip(" ")) for item in text[1:-1].split(",")]
    return _plain_text(text)


def _plain_text(text: str) -> str:
    if _QUOTED.fullmatch(text):
        return text[1:-1]
    if _PLAIN.fullmatch(text):
        return text
    raise ValueError(text)


def read_any_fields(yaml: str) -> dict[str, Any]:
    from ruamel.yaml import YAML

    fields = _load(YAML(typ="base", pure=True), yaml)
    return {key: value for key, value in fields.items() if isinstance(key, str)}


def with_fields(yaml: str, changes: Mapping[str, object]) -> str:
    """The front matter with some fields set. Other fields, their order and comments stay."""
    from datetime import date
    from io import StringIO

    from ruamel.yaml import YAML
    from ruamel.yaml.comments import CommentedSeq

    editor = YAML(pure=True)
    editor.preserve_quotes = True
    editor.width = SIZE_LIMIT
    editor.indent(mapping=2, sequence=4, offset=2)
    editor.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    fields = _load(editor, yaml)
    for key, value in changes.items():
        if isinstance(value, tuple | list):
            value = CommentedSeq(value)
            value.fa.set_flow_style()
        # One date in two fields would be written as an anchor and an alias.
        fields[key] = value.replace() if isinstance(value, date) else value
    editor.dump(fields, written := StringIO())
    return written.getvalue()


def _check_aliases(yaml: str) -> None:
    """Refuses YAML that unfolds too far: ten lines of aliases can stand for billions of values."""
    from ruamel.yaml import YAML

    waiting = [YAML(typ="base", pure=True).compose(yaml)]
    size = 0
    for node in waiting:
        inner = node if isinstance(node, tuple) else getattr(node, "value", "")
        size += len(inner) or 1
        if size > 2 * SIZE_LIMIT:
            limit = f"{2 * SIZE_LIMIT:,} characters"
            raise CockpitError(f"the front matter's aliases stand for more than {limit}")
        if not isinstance(inner, str):
            waiting += inner


def _load(reader: Any, yaml: str) -> dict[Any, Any]:
    from ruamel.yaml.error import MarkedYAMLError

    if yaml.count("[") + yaml.count("{") > NESTING_LIMIT:
        raise CockpitError(f"the front matter has more than {NESTING_LIMIT} brackets")
    try:
        if "*" in yaml:
            _check_aliases(yaml)
        fields = reader.load(yaml)
    except CockpitError:
        raise
    except MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 2}" if error.problem_mark else ""
        raise CockpitError(f"bad YAML in the front matter{where}: {error.problem}") from None
    except Exception as error:  # its constructors let ValueError, RecursionError and more through
        reason = str(error).partition("\n")[0]
        raise CockpitError(f"bad YAML in the front matter: {reason}") from None
    if not isinstance(fields, dict | None):
        raise CockpitError("the front matter is not a list of `name: value` fields")
    return fields or {}

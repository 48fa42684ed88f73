"""Files that are read whole: transcripts that are one document, and the small files beside them."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.values import Json, as_object, embedded_object, loads
from cockpit.text.saved import decode

DOCUMENT_LIMIT = 512 * 2**20
_SETTINGS_LIMIT = 2**20
_STRING_OR_EXTRA = r'(?s)("(?:[^"\\]|\\.)*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])'


@contextmanager
def within_memory() -> Iterator[None]:
    """Refuses a transcript that is under its limit, and still more than this process may hold."""
    try:
        yield
    except MemoryError:
        raise UnreadableError("too large for the memory that is free") from None


def read_whole(path: Path, limit: int = DOCUMENT_LIMIT) -> str:
    """Text with LF line ends. Raises OSError or UnreadableError."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would hang
        raise UnreadableError("not a regular file")
    if status.st_size > limit:
        raise UnreadableError(f"over the limit of {limit >> 20} MB for a file that is read whole")
    with within_memory():
        text = decode(path.read_bytes()).text
        return text.replace("\r\n" if "\n" in text else "\r", "\n")  # a lone CR may redraw a line


def read_document(path: Path) -> Any:
    """A transcript that is one JSON document. Its agent may be halfway through rewriting it."""
    try:
        with within_memory():
            return loads(read_whole(path))
    except ValueError as error:
        raise UnreadableError(f"not JSON: {error}") from None


def read_optional(path: Path) -> str:
    """Empty if the file is missing or cannot be read."""
    try:
        return read_whole(path)
    except (OSError, UnreadableError, ValueError):
        return ""


def read_value(path: Path) -> Any:
    """An optional JSON file; None if it is missing or broken."""
    try:
        return read_document(path)
    except (OSError, UnreadableError):
        return None


def read_object(path: Path) -> Json:
    return as_object(read_value(path))


@until_changed(1024)
def read_settings(path: Path) -> Json:
    """An agent's YAML, TOML or JSON with comments. The result is shared: do not change it."""
    if path.suffix in (".yaml", ".toml"):
        try:
            return as_object(_load_settings(read_whole(path, _SETTINGS_LIMIT), path.suffix))
        except Exception:  # ruamel lets many kinds of error through
            return {}
    text = read_optional(path)
    for _ in range(2):  # a last comma shows only once the comment after it is gone
        if settings := embedded_object(text):
            return settings
        text = re.sub(_STRING_OR_EXTRA, r"\1", text)
    return embedded_object(text)


def _load_settings(text: str, ending: str) -> Any:
    """Every value in YAML stays text."""
    if ending == ".toml":
        from cockpit.text.toml import parse_toml

        return parse_toml(text)
    from ruamel.yaml import YAML

    return YAML(typ="base").load(text)

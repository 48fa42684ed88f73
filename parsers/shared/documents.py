"""Files that are read whole: transcripts that are one document, and the small files beside them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.values import Json, as_object, embedded_object, loads
from cockpit.text.saved import decode

_STRING_OR_EXTRA = r'(?s)("(?:[^"\\]|\\.)*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])'


def read_whole(path: Path) -> str:
    """Text with LF line ends. Raises OSError or UnreadableError."""
    if not path.is_file():  # opening a pipe would hang
        path.stat()
        raise UnreadableError("not a regular file")
    data = path.read_bytes()
    text = decode(data).text
    return text.replace("\r\n" if "\n" in text else "\r", "\n")  # a lone CR may be a progress bar's


def read_document(path: Path) -> Any:
    """A transcript that is one JSON document. Its agent may be halfway through rewriting it."""
    try:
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
        return loads(read_optional(path) or "null")
    except ValueError:
        return None


def read_object(path: Path) -> Json:
    return as_object(read_value(path))


@until_changed(1024)
def read_settings(path: Path) -> Json:
    """An agent's settings, which may have comments. The result is shared: do not change it."""
    text = read_optional(path)
    for _ in range(2):  # a last comma shows only once the comment after it is gone
        if settings := embedded_object(text):
            return settings
        text = re.sub(_STRING_OR_EXTRA, r"\1", text)
    return embedded_object(text)

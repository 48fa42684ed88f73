"""Takes out of a tool's output what differs each time the same error comes."""

from __future__ import annotations

import re

_PLACE = re.compile(r"\bline \d+|(?<=[a-z])(?::\d+){1,2}\b|\b\d+ ?ms\b|(?<!\d)\d+(?:\.\d+)+")
_QUALIFIED_CLASS = re.compile(
    r"(?<![\w.])([a-z]\w*)(?:\.[a-z_]\w*)*\.(?=[A-Z][a-z]+[A-Z]\w+\b[:)])"
)


def steady(line: str) -> str:
    """The line without folders, addresses, line numbers, versions and times."""
    if "/" in line or "\\" in line:
        line = " ".join(map(_without_folders, line.split()))
    if any(map(str.isdigit, line)):
        line = _PLACE.sub(" ", line)
    # One class from one package wraps many different errors, so its path is no part of a quotation.
    return _QUALIFIED_CLASS.sub("\\1\n", line) if "." in line and ":" in line else line


def _without_folders(word: str) -> str:
    if "://" in word:
        return "url"
    parts = word.replace("\\", "/").split("/")
    return parts[-1] if len(parts) > 2 else word

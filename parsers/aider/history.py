"""Splits aider's chat history into sessions, and a session into who wrote what."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.documents import read_optional, read_whole
from cockpit.parsers.shared.values import Json

_INPUTS = ".aider.input.history"
_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
_START = re.compile(rf"\n# aider chat started at ({_TIME}) *(?=\n|\Z)")
_INPUT = re.compile(rf"\n# ({_TIME}[.\d]*)\n((?:\+.*\n)+)")
_OWN_LINE_END = "  "


class Section(Struct, frozen=True):
    text: str
    started: float | None
    next_started: float | None


@until_changed(4)
def sections(path: Path) -> dict[str, Section]:
    """The sessions by their start, counted on within a second. Raises as `read_whole` does."""
    opening, *rest = _START.split("\n" + read_whole(path))
    names, texts = rest[::2], rest[1::2]
    if opening.strip():  # the file's head was cut off
        names, texts = ["undated", *names], [opening, *texts]
    starts = [*map(_local_time, names), None]
    found: dict[str, Section] = {}
    seen: Counter[str] = Counter()
    for number, (name, text) in enumerate(zip(names, texts, strict=True)):
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
        found[unique] = Section(text.strip("\n"), starts[number], starts[number + 1])
    return found


def typed_times(path: Path, section: Section) -> list[tuple[float, str]]:
    """When each input of a session was typed: the chat itself has no times."""
    start, end = section.started or 0, section.next_started or float("inf")
    return [entry for entry in _inputs(path.with_name(_INPUTS)) if start <= entry[0] < end + 1]


def blocks(text: str) -> Iterator[Json]:
    """Each input, each message of aider's own, and each reply."""
    for kind, group in groupby(_lines(text), key=lambda line: line[0]):
        lines = [line for _, line in group]
        for block in lines if kind == "output" else ["\n".join(lines)]:
            if block.strip():
                yield {"kind": kind, "text": block}


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line with its kind. aider's own end in two spaces, unlike a reply's Markdown.

    Only the first line of a longer message has the `> `, and only its last has the spaces.
    """
    lines = iter(text.split("\n"))
    is_trimmed = f"{_OWN_LINE_END}\n" not in f"{text}\n"  # as some editors save it
    kind = "output"
    for line in lines:
        is_own = is_trimmed or line.endswith(_OWN_LINE_END)
        if is_own and f"{line} ".startswith("#### "):
            kind, line = "input", line[5:].removesuffix(_OWN_LINE_END)
        elif f"{line} ".startswith("> ") and (is_own or kind != "reply"):
            message = [line[2:]]
            while not is_own and (more := next(lines, None)) is not None:
                message.append(more)
                is_own = more.endswith(_OWN_LINE_END)
            kind, line = "output", "\n".join(message).strip()
        else:
            kind = "reply"
        yield kind, line


@until_changed(4)
def _inputs(path: Path) -> list[tuple[float, str]]:
    return [
        (time, lines[1:].replace("\n+", "\n").strip())
        for written, lines in _INPUT.findall("\n" + read_optional(path))
        if (time := _local_time(written))
    ]


def _local_time(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.timestamp() if 1970 < moment.year < 3000 else None
    except ValueError:
        return None

"""The one marked section of a document or a brief that holds the rules."""

from __future__ import annotations

import re
from itertools import pairwise

from cockpit.errors import CockpitError
from cockpit.text.markdown import marked_lines
from cockpit.text.saved import line_end_of

BEGIN, END = "<!-- cockpit:rules:begin -->", "<!-- cockpit:rules:end -->"
_MARKER = rf" {{0,3}}({BEGIN}|{END})"


def with_section(document: str, rules: str) -> str:
    """The document with `rules` as its one marked section. All else stays as it is."""
    newline = line_end_of(document)
    section = f"{BEGIN}\n{rules}\n{END}".replace("\n", newline)
    spans = _checked_spans(document)
    if not spans:
        ending = "" if not document or document.endswith(("\n", "\r")) else newline
        return document + ending + (newline if document.strip() else "") + section + newline
    for start, end in reversed(spans):
        document = document[:start] + (section if start == spans[0][0] else "") + document[end:]
    return document


def section_spans(document: str) -> list[tuple[int, int]]:
    """Where the whole sections are. A marker without its mate is passed over."""
    markers = _markers(document)
    return [
        (first.start(1), second.end())
        for first, second in pairwise(markers)
        if (first[1], second[1]) == (BEGIN, END)
    ]


def _checked_spans(document: str) -> list[tuple[int, int]]:
    spans = section_spans(document)
    for marker in _markers(document):
        if not any(start <= marker.start(1) < end for start, end in spans):
            line = document.count("\n", 0, marker.start()) + 1
            raise CockpitError(f"line {line} has {marker[1]} without its mate; mend or delete it")
    return spans


def _markers(document: str) -> list[re.Match[str]]:
    """Not those that a block of code shows as an example."""
    markers, start = [], 0
    for line, is_code in marked_lines(document.splitlines(keepends=True)):
        if not is_code and (marker := re.compile(_MARKER).match(document, start)):
            markers.append(marker)
        start += len(line)
    return markers

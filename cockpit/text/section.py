"""The marked section that cockpit keeps in somebody else's Markdown. All else stays as it is."""

from __future__ import annotations

import re
from itertools import pairwise

from cockpit.errors import CockpitError
from cockpit.text.markdown import marked_lines
from cockpit.text.saved import line_end_of


class Section:
    def __init__(self, name: str) -> None:
        self.begin, self.end = (f"<!-- cockpit:{name}:{edge} -->" for edge in ("begin", "end"))

    def put(self, document: str, body: str) -> str:
        """The document with `body` as its one section of this name."""
        newline = line_end_of(document)
        section = f"{self.begin}\n{body}\n{self.end}".replace("\n", newline)
        spans = self._checked_spans(document)
        if not spans:
            ending = "" if not document or document.endswith(("\n", "\r")) else newline
            return document + ending + (newline if document.strip() else "") + section + newline
        for start, end in reversed(spans):
            document = document[:start] + section * (start == spans[0][0]) + document[end:]
        return document

    def body(self, document: str) -> str:
        spans = self._checked_spans(document)
        bodies = (document[start + len(self.begin) : end - len(self.end)] for start, end in spans)
        return "\n".join(body.strip("\r\n") for body in bodies)

    def removed(self, document: str) -> str:
        """Without the section, and without the line ends that `put` set around it."""
        newline = line_end_of(document)
        for start, end in reversed(self.spans(document)):
            document = document[:start].removesuffix(newline) + document[end:].removeprefix(newline)
        return document

    def spans(self, document: str) -> list[tuple[int, int]]:
        """Where the whole sections are. A marker without its mate is passed over."""
        return [
            (first.start(1), second.end())
            for first, second in pairwise(self._markers(document))
            if (first[1], second[1]) == (self.begin, self.end)
        ]

    def _checked_spans(self, document: str) -> list[tuple[int, int]]:
        spans = self.spans(document)
        for marker in self._markers(document):
            if not any(start <= marker.start(1) < end for start, end in spans):
                line = document.count("\n", 0, marker.start()) + 1
                raise CockpitError(
                    f"line {line} has {marker[1]} without its mate; mend or delete it"
                )
        return spans

    def _markers(self, document: str) -> list[re.Match[str]]:
        """Not those that a block of code shows as an example."""
        markers, start, pattern = [], 0, re.compile(rf" {{0,3}}({self.begin}|{self.end})")
        for line, is_code in marked_lines(document.splitlines(keepends=True)):
            if not is_code and (marker := pattern.match(document, start)):
                markers.append(marker)
            start += len(line)
        return markers


RULES, LESSONS = Section("rules"), Section("lessons")

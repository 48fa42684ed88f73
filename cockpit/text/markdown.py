"""Finds fenced code in Markdown, and puts text into Markdown so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cockpit.text.display import one_line

_TAG_OUTSIDE_CODE = r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)|<(?=[A-Za-z/!?])"


class Block(NamedTuple):
    """A run of prose, or the code inside one fence."""

    lines: list[str]
    opening: str = ""  # the fence's own lines; prose has neither
    closing: str = ""  # empty if the text ends first

    @property
    def language(self) -> str:
        return "".join(self.opening.lstrip().lstrip("`~").lower().split()[:1])

    @property
    def as_written(self) -> list[str]:
        return [*filter(None, [self.opening]), *self.lines, *filter(None, [self.closing])]


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Splits lines at their code fences. A fence in a list item ends with the item."""
    run: list[str] = []
    opening = marks = ""
    for line in lines:
        if marks and _indent(opening) > 3 and line.strip() and _indent(line) < 2:
            yield Block(run, opening)
            run, opening, marks = [], "", ""
        found = _fence_marks(line)
        if found and not marks:
            if run:
                yield Block(run)
            run, opening, marks = [], line, found
        elif (
            marks
            and found.startswith(marks)
            and line.strip() == found
            and _indent(line) < _indent(opening) + 4
        ):
            yield Block(run, opening, line)
            run, opening, marks = [], "", ""
        else:
            run.append(line)
    if run or opening:
        yield Block(run, opening)


def marked_lines(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is fenced. A fence that is never closed hides nothing."""
    return ((line, bool(block.closing)) for block in blocks(lines) for line in block.as_written)


def without_code(text: str, stand_in: str = "") -> str:
    """The text with `stand_in` in place of each fenced block."""
    parts = blocks(text.split("\n"))
    return "\n".join(stand_in if part.opening else "\n".join(part.lines) for part in parts)


def _fence_marks(line: str) -> str:
    bare = line.lstrip()
    if not bare.startswith(("```", "~~~")):
        return ""
    rest = bare.lstrip(bare[0])
    return "" if bare[0] == "`" and "`" in rest else bare[: len(bare) - len(rest)]


def _indent(line: str) -> int:
    return len(wide := line.expandtabs(4)) - len(wide.lstrip())


def escaped(text: str) -> str:
    """One line, with none of its marks taken for Markdown."""
    return re.sub(r"[\\`*_\[\]<>&#|~]", r"\\\g<0>", one_line(text, 300))


def inline_code(text: str) -> str:
    line = one_line(text, 300)
    return f"{_ticks(line, 1)} {line} {_ticks(line, 1)}" if "`" in line else f"`{line}`"


def fenced(text: str, language: str = "") -> str:
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def prose(text: str) -> str:
    """Its own Markdown stays, but HTML outside code becomes text, and an open fence is closed."""
    lines = []
    for block in blocks(text.strip().split("\n")):
        if block.opening:
            end = " " * _indent(block.opening) + _fence_marks(block.opening)
            lines += [block.opening, *block.lines, block.closing or end]
        else:
            lines += [re.sub(_TAG_OUTSIDE_CODE, _tag_as_text, line) for line in block.lines]
    return "\n".join(lines)


def _tag_as_text(found: re.Match[str]) -> str:
    return found[0] if found[1] else "&lt;"


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])

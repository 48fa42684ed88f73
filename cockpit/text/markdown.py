"""Text put into Markdown so that it stays text."""

from __future__ import annotations

import re

from cockpit.text.display import one_line

_TAG_OUTSIDE_CODE = r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)|<(?=[A-Za-z/!?])"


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
    lines, fence = [], ""
    for line in text.strip().split("\n"):
        marks = re.match(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})", line)
        if not fence and not marks:
            line = re.sub(_TAG_OUTSIDE_CODE, lambda found: found[0] if found[1] else "&lt;", line)
        elif marks and not fence:
            fence = marks[1]
        elif marks and marks[1].startswith(fence) and line.strip() == marks[1]:
            fence = ""
        lines.append(line)
    return "\n".join([*lines, fence] if fence else lines)


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])

"""Reads an agent's screen to tell whether the cursor is in its prompt, and if that is empty."""

from __future__ import annotations

import re
from typing import Literal

from cockpit.terminal.tmux import Capture
from cockpit.text.display import strip_escapes

PromptState = Literal["empty", "typed", "absent"]

_MARK = re.compile(r"([│ ]*)[❯›>](?:\s|$)")
_CHOICE = re.compile(r"\s*\d+[.)]\s")  # a dialog points at its options with the prompt's mark
_EDGE = re.compile(r"\s*[╭╰]?[─▀▄]{3}")
_CONTINUED = re.compile(r"[│ ] |$")
_STYLE = re.compile(r"\x1b\[([0-9;:]*)m")
_GREY = re.compile(r"\b38;(?:5;(?:59|102|24[0-6])|2;(1[0-4]\d);\1;\1)\b")
_COLOUR = re.compile(r"\b[345]8;(?:5;\d+|2;\d+;\d+;\d+)")
_MOST_ROWS = 20


def prompt_state(capture: Capture) -> PromptState:
    lines = [strip_escapes(line) for line in capture.lines]
    row = _first_row(lines, capture.cursor_row)
    if row is None or _CHOICE.match(_MARK.sub("", lines[row], 1)):
        return "absent"
    written = _MARK.sub("", _without_placeholder(capture.lines[row]), 1).strip("│ \xa0")
    below = lines[row + 1] if row + 1 < len(lines) else ""
    ends_here = row == capture.cursor_row and (_EDGE.match(below) or not below.strip())
    return "empty" if ends_here and not written and not _goes_on(lines, row) else "typed"


def _first_row(lines: list[str], cursor: int) -> int | None:
    """The marked row that the cursor's row belongs to."""
    for row in range(min(cursor, len(lines) - 1), max(-1, cursor - _MOST_ROWS), -1):
        if mark := _MARK.match(lines[row]):
            # Outside a frame, an indented mark is a dialog's pointer, or a quotation.
            is_near = len(mark[1]) <= 2 and (row == cursor or mark[1] != "  ")
            if is_near or _is_framed(lines, row):
                return row
        if not _CONTINUED.match(lines[row]) or _EDGE.match(lines[row]):
            break
    return None


def _goes_on(lines: list[str], row: int) -> bool:
    """Whether a prompt between two edges has more rows, even blank ones."""
    return _is_framed(lines, row) and row + 1 < len(lines) and not _EDGE.match(lines[row + 1])


def _is_framed(lines: list[str], row: int) -> bool:
    return row > 0 and bool(_EDGE.match(lines[row - 1]))


def _without_placeholder(line: str) -> str:
    """An empty prompt may show a faint or grey hint, with a drawn cursor on its first letter."""
    kept: list[str] = []
    faint = grey = after_cursor = reverse = False
    pieces = _STYLE.split(line)
    for codes, text in zip(["0", *pieces[1::2]], pieces[::2], strict=True):
        if re.search(r"\b(?:0|3\d|9\d)\b|^$", codes):
            grey = bool(_GREY.search(codes))
        for code in _COLOUR.sub("39", codes).split(";"):
            faint = code == "2" or (faint and code not in ("", "0", "22"))
            reverse = code == "7" or (reverse and code not in ("", "0", "27"))
        is_hint = faint or (grey and _MARK.match("".join(kept)))
        if text and is_hint and after_cursor:
            kept.pop()
        if text:
            kept.append("" if is_hint and kept else text)
            after_cursor = reverse and len(text) == 1
    return strip_escapes("".join(kept))

"""Laying out one line of cells, and the styles that all screens share."""

from __future__ import annotations

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from textual.content import Content

MUTED = "$foreground 60%"  # $text-muted is not dimmed inside Content
FAINT = "$foreground 22%"
GOOD = "$text-success"
BAD = "$text-error"
NOTICE = "$text-warning"
ALARM = "bold $text-error"
HIGHLIGHT = "bold reverse $text-warning"  # reversed, so that it shows without colour too
SELECTED = "on $foreground 7%"
# The middle zone is where people spend the day, so it is no warning.
ZONE_STYLES = {"peak": GOOD, "declining": "$text-primary", "collapse": BAD}

BLANK = Content("")


def muted(text: str) -> Content:
    return Content.styled(text, MUTED)


def diff_line(line: str) -> Content:
    return Content.styled(line, {"+": GOOD, "-": BAD, " ": MUTED}.get(line[:1], ""))


def signed(text: str) -> Content:
    """The text with its counts of lines added and removed in their colours."""
    added = Content(text).highlight_regex(r"\+\d+", style=GOOD)
    return added.highlight_regex(r"-\d+", style=BAD)


def hint(key: str, action: str) -> Content:
    return Content.assemble((key, "bold $footer-key-foreground"), f" {action}")


def fitted(text: Content, width: int) -> Content:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    if width <= 0:
        return BLANK
    cut = text.truncate(width, ellipsis=True) if text.cell_length > width else text
    return cut.pad_right(width - cut.cell_length)


def without_middle(text: str, width: int) -> str:
    """At most `width` cells, for names that differ at both ends."""
    if cell_len(text) <= width:
        return text
    head = set_cell_size(text, max(0, width - 1) // 2).rstrip()
    return f"{head}…{_last_cells(text, width - 1 - cell_len(head))}"


def without_start(text: str, width: int) -> str:
    """At most `width` cells, from the start of a word if there is one near."""
    if cell_len(text) <= width:
        return text
    tail = _last_cells(text, width - 1)
    return "…" + tail[tail.find(" ", 0, width // 4) + 1 :]


def _last_cells(text: str, width: int) -> str:
    return set_cell_size(text[::-1], max(0, width)).rstrip()[::-1]


def spread(left: Content, right: Content, width: int) -> Content:
    """One at each end of the line. The left one gives way."""
    if not right:
        return fitted(left, width)
    return Content.assemble(fitted(left, width - right.cell_length - 1), " ", right)


def first_fitting(width: int, *choices: Content) -> Content:
    return next((choice for choice in choices if choice.cell_length <= width), BLANK)


def wrapped(text: Content, width: int) -> list[Content]:
    return [line.rstrip() for line in text.wrap(max(1, width))]


def capped(lines: list[Content], room: int) -> list[Content]:
    """At most `room` lines. The rest joins the last, for `fitted` to cut with an ellipsis."""
    if room >= len(lines) or room < 1:
        return lines[: max(0, room)]
    return [*lines[: room - 1], Content(" ").join(lines[room - 1 :])]


def flowed(items: Iterable[Content], width: int, most_lines: int) -> list[Content]:
    """Items side by side, never broken, with a count of those that did not fit."""
    waiting, lines = list(items), list[Content]()
    while waiting and len(lines) < most_lines:
        line = waiting.pop(0)
        is_last = len(lines) == most_lines - 1
        while waiting:
            spare = len(f"  +{len(waiting) - 1}") if is_last and len(waiting) > 1 else 0
            if line.cell_length + 2 + waiting[0].cell_length + spare > width:
                break
            line = Content.assemble(line, "  ", waiting.pop(0))
        lines.append(line + muted(f"  +{len(waiting)}") if is_last and waiting else line)
    return lines


def bar(share: float, width: int, style: str) -> Content:
    """A thin bar. Any share above nothing shows."""
    filled = min(width, max(round(share * width), share > 0))
    return Content.assemble(("━" * filled, style), ("─" * (width - filled), FAINT))

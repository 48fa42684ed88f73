"""Styled lines, and how they are wrapped. Only the rows in sight are ever turned into Content."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct
from rich.cells import cell_len
from textual.content import Content, Span

from cockpit.text.display import inert
from cockpit.text.words import nfc
from cockpit.widgets.common.lines import HIGHLIGHT, MUTED

_SEPARATORS = dict.fromkeys((0x2028, 0x2029), "\n")


class Mark(Struct, frozen=True):
    """What stands before a line."""

    first: str = ""
    later: str = ""  # before its wrapped rows; as wide as `first`
    style: str = MUTED


class Line(Struct, frozen=True, gc=False):
    text: str = ""
    style: str = ""
    mark: Mark = Mark()
    spans: Sequence[Span] = ()
    is_code: bool = False  # so it is broken at the edge, and not between words


def split_lines(text: str) -> list[str]:
    shown = nfc(inert(text))
    shown = shown if shown.isascii() else shown.translate(_SEPARATORS)
    return (
        [line.rstrip() for line in shown.rstrip().lstrip("\n").split("\n")] if shown.strip() else []
    )


def breaks(text: str, width: int, *, at_words: bool = True) -> Iterator[tuple[int, int]]:
    """The start and end of each row of at most `width` cells."""
    start, is_narrow = 0, text.isascii()
    while True:
        end = start + width
        while not is_narrow and end > start + 1 and (over := cell_len(text[start:end]) - width) > 0:
            end = max(start + 1, min(end, len(text)) - (over + 1) // 2)
        if end >= len(text):
            yield start, len(text)
            return
        # A break early in the row would waste it on a word that has to be cut anyway.
        space = text.rfind(" ", (start + end) // 2, end + 1) if at_words else -1
        yield start, space if space > start else end
        start = space + 1 if space > start else end


def styled(line: Line, start: int, end: int, matches: Sequence[tuple[int, int]]) -> Content:
    """One row of the line, after its mark."""
    spans = [Span(0, len(line.text), line.style)] if line.style else []
    spans += [*line.spans, *(Span(*match, HIGHLIGHT) for match in matches)]
    within = [
        Span(max(span.start, start) - start, min(span.end, end) - start, span.style)
        for span in spans
        if span.start < end and span.end > start
    ]
    mark = line.mark.later if start else line.mark.first
    return Content.assemble((mark, line.mark.style), Content(line.text[start:end], within))

"""One event, wrapped to a width and perhaps folded."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import Struct
from textual.content import Content

from cockpit.search.find_in_transcript import Matcher
from cockpit.search.patterns import Span
from cockpit.text.display import plural
from cockpit.widgets.common.lines import FAINT, MUTED
from cockpit.widgets.transcript.wording import Wording
from cockpit.widgets.transcript.wrapping import Line, Mark, breaks, styled

_OUTSIDE_BODY = -1


class Row(Struct, frozen=True, gc=False):
    line: Line
    number: int  # of the line in the body
    start: int
    end: int


class Block:
    def __init__(self, wording: Wording, width: int, matcher: Matcher, *, unfolded: bool) -> None:
        self._wording = wording
        self._width = width
        self._matcher = matcher
        self._matches: dict[int, list[Span]] = {}
        head = [row for line in wording.head for row in self._wrapped(line, _OUTSIDE_BODY)]
        # A fold must hide more than the row that it takes.
        most = None if wording.folds_to is None else wording.folds_to + 2
        body = list(islice(self._body(), None if unfolded else most))
        self.can_fold = most is not None and len(body) >= most
        self.is_folded = self.can_fold and not unfolded
        self._rows = head + (self._folded(body) if self.is_folded else body)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def first_row(self) -> int:
        """After the blank one that sets it apart."""
        return int(len(self._rows) > 1 and self._rows[0].line == Line())

    @cached_property
    def matching_rows(self) -> list[int]:
        return [index for index, row in enumerate(self._rows) if self._matches_in(row)]

    @property
    def best_row(self) -> int:
        """The first of those with most of the words, in themselves or in the next row."""

        def strength(index: int) -> int:
            rows = self._rows[index : index + 2]
            texts = [row.line.text[row.start : row.end] for row in rows]
            return self._matcher.strength(texts[0]) + self._matcher.strength(" ".join(texts))

        return max(self.matching_rows, key=strength, default=self.first_row)

    def content(self, index: int) -> Content:
        row = self._rows[index]
        text = styled(row.line, row.start, row.end, self._matches_in(row))
        if self._wording.is_turn and row.number == _OUTSIDE_BODY and text:
            return text + Content.styled(" " + "─" * (self._width - text.cell_length - 1), FAINT)
        return text

    def _matches_in(self, row: Row) -> list[Span]:
        if row.number == _OUTSIDE_BODY:
            return []
        if (matches := self._matches.get(row.number)) is None:
            matches = self._matches[row.number] = self._matcher.highlights(row.line.text)
        first = bisect_right(matches, row.start, key=lambda match: match[1])
        return matches[first : bisect_left(matches, row.end, key=lambda match: match[0])]

    def _body(self, numbers: Iterable[int] | None = None) -> Iterator[Row]:
        body = self._wording.body
        for number in range(len(body)) if numbers is None else numbers:
            yield from self._wrapped(body[number], number)

    def _wrapped(self, line: Line, number: int) -> Iterator[Row]:
        room = max(2, self._width - len(line.mark.first))
        return (Row(line, number, *x) for x in breaks(line.text, room, at_words=not line.is_code))

    def _folded(self, start: list[Row]) -> list[Row]:
        count, kept = len(self._wording.body), self._wording.folds_to or 0
        if self._wording.shows_end:
            rows = list(self._body(range(max(0, count - kept), count)))[-kept:]
            return [self._fold(rows[0].number, "earlier line", rows[0]), *rows]
        return [*start[:kept], self._fold(count - start[kept].number, "more line", start[kept])]

    def _fold(self, hidden: int, noun: str, beside: Row) -> Row:
        text = f"▸ {plural(max(1, hidden), noun)}"
        indent = Mark(" " * min(2, len(beside.line.mark.first)))
        return Row(Line(text, f"italic {MUTED}", indent), _OUTSIDE_BODY, 0, len(text))

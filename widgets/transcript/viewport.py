"""Scrolls over blocks whose heights are asked for only when they come near."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

Point = tuple[int, int]  # an event's position, and a row of its block


class Viewport:
    """The cursor is on a block that is in sight. A block may have no rows."""

    def __init__(self, height_of: Callable[[int], int]) -> None:
        self._height_of = height_of
        self.length = 0
        self.height = 1
        self.top: Point = (0, 0)
        self.cursor = 0

    def points(self) -> list[Point]:
        """What is in sight, from the top."""
        return list(islice(self._walk(self.top, 1), self.height))

    def thumb(self) -> int | None:
        """The row of the scroll bar's mark. None if all is in sight."""
        if self._after(self.top, -1) == self.top:
            return None if self.is_at_end else 0
        return (self.height - 1) * (self.length if self.is_at_end else self.top[0]) // self.length

    @property
    def is_at_end(self) -> bool:
        return len(list(islice(self._walk(self.top, 1), self.height + 1))) <= self.height

    def nearest(self, position: int) -> int | None:
        """The first block from there on that has rows, else the last before."""
        position = max(0, min(position, self.length - 1))
        ahead = self.neighbour(position - 1, 1)
        return self.neighbour(position, -1) if ahead is None else ahead

    def beyond(self, position: int, direction: int) -> range:
        return range(position + direction, self.length if direction > 0 else -1, direction)

    def neighbour(self, position: int, direction: int) -> int | None:
        return next(filter(self._height_of, self.beyond(position, direction)), None)

    def place(self, point: Point, above: int) -> None:
        """Shows `point` with that many rows above it, or as near to that as the ends allow."""
        self.top, self.cursor = point, point[0]
        self.scroll(-above)

    def scroll(self, rows: int) -> None:
        """Scrolls, and keeps the cursor in sight. By no rows, it settles after a resize."""
        position = self.nearest(self.top[0])
        if position is None or not self.height:
            self.top, self.cursor = (0, 0), 0
            return
        row = min(self.top[1], self._height_of(position) - 1) if position == self.top[0] else 0
        self.top = self._after((position, row), rows)
        self.top = self._after(self.top, len(self.points()) - self.height)
        in_sight = [position for position, _ in self.points()]
        self.cursor = min(in_sight, key=lambda position: abs(position - self.cursor))

    def move(self, direction: int) -> None:
        """Goes to the next block (1) or the one before (-1), once all of this has been seen."""
        if not (points := self.points()):
            return
        edge = points[-1 if direction > 0 else 0]
        if (unseen := self._after(edge, direction)) != edge and unseen[0] == self.cursor:
            self.scroll(direction)
        elif (position := self.neighbour(self.cursor, direction)) is not None:
            # All of a short block comes into sight, and the near end of a long one.
            wanted = min(self._height_of(position), max(1, self.height // 2))
            seen = sum(point[0] == position for point in points)
            self.cursor = position
            self.scroll(direction * max(0, wanted - seen))

    def _after(self, point: Point, rows: int) -> Point:
        return [point, *islice(self._walk(point, 1 if rows > 0 else -1), abs(rows) + 1)][-1]

    def _walk(self, start: Point, direction: int) -> Iterator[Point]:
        first, row = start
        for position in self.beyond(first - direction, direction):
            rows = range(self._height_of(position))
            if position == first:
                rows = rows[row:] if direction > 0 else rows[: row + 1]
            yield from ((position, row) for row in rows[::direction])

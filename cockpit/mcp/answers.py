"""Answers of a bounded size, each with the way to ask for more."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from cockpit.text.reference import as_reference
from cockpit.text.secrets import safe_text

ROOM = 3500  # bytes of content; with the wrapper and the last lines, an answer stays near 4 KB

Page = Annotated[int, Field(ge=1, le=100, description="Ask for the next one to get more.")]
_Item = TypeVar("_Item")


def answer(kind: str, body: str, *last_lines: str) -> str:
    """Wraps the body as a reference. `last_lines` are cockpit's own, and stand outside it."""
    wrapped = as_reference(kind, head(safe_text(body), ROOM + 200)) if body else ""
    return "\n".join(filter(None, (wrapped, *last_lines)))


def page_of(
    items: Sequence[_Item], page: int, size: int, render: Callable[[_Item, int], str]
) -> tuple[str, str]:
    """The page, and a line on the next one. `render` is given an item and its room in bytes."""
    shown = items[(page - 1) * size : page * size]
    room, parts = ROOM, []
    for at, item in enumerate(shown):
        share = room // (len(shown) - at) - 2
        parts.append(clipped(render(item, share), share))
        room -= len(parts[-1].encode()) + 2
    if not shown:
        return "", "There are no more results." if items else ""
    more = f"More: ask again with page={page + 1}." if len(items) > page * size else ""
    return "\n\n".join(parts), more


def head(text: str, room: int) -> str:
    """As much of the start as fits in `room` bytes."""
    return text[:room].encode(errors="replace")[:room].decode(errors="ignore")


def clipped(text: str, room: int) -> str:
    return text if head(text, room) == text else head(text, room - 3) + "…"

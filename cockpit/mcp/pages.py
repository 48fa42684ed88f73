"""A stretch of a transcript as one page of text."""

from __future__ import annotations

from msgspec import Struct

from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import searchable
from cockpit.mcp.answers import ROOM, clipped, head
from cockpit.search.excerpts import as_shown, heading, label_of
from cockpit.text.display import inert

_EVENTS_BEFORE = 3
_LOOK_BACK = 40  # far enough to see the call that a result answers
_ROOM_BEFORE, _ROOM_AFTER = 300, 600  # for each event around the one asked for
_LEAST_ROOM = 150


class Place(Struct, frozen=True):
    position: int
    offset: int = 0  # characters into that event


def read_page(
    archive: Archive, transcript: Session, place: Place, *, with_lead_in: bool
) -> tuple[str, Place | None]:
    """The text from `place` on, and where the next page starts.

    The event at `place` is given whole, over several pages if need be. Others are cut short.
    """
    first = max(0, place.position - _LOOK_BACK)
    pairs = enumerate(searchable(archive.stream(transcript.transcript, first)), first)
    lines, lead_in = [clipped(heading(transcript), 400)], []
    is_first = True
    for position, (event, raw) in pairs:
        if not (text := inert(raw and as_shown(event, raw)).strip()):
            continue
        label = f"[{position}] {label_of(event)}: "
        if position < place.position:
            lead_in.append(label + clipped(text, _ROOM_BEFORE))
            continue
        if is_first and with_lead_in:
            lines += lead_in[-_EVENTS_BEFORE:]
        room = ROOM - len("\n".join([*lines, label]).encode())
        if is_first:
            shown = head(text[place.offset :], room)
            lines.append(label + shown)
            if place.offset + len(shown) < len(text):
                return "\n".join(lines), Place(position, place.offset + len(shown))
        elif room < min(len(text.encode()), _ROOM_AFTER) + _LEAST_ROOM:
            return "\n".join(lines), Place(position)
        else:
            shown = head(text, _ROOM_AFTER)
            rest = "" if shown == text else f"… (cut; the rest is at start={position})"
            lines.append(label + shown + rest)
        is_first = False
    return "\n".join(lines), None

"""The lines that say which session is shown, where in it one is, and what is amiss."""

from __future__ import annotations

from collections.abc import Sequence

from textual.content import Content

from cockpit.history.archive import Session
from cockpit.history.background import IndexStatus
from cockpit.search.find_in_transcript import Spot
from cockpit.text.display import one_line, plural
from cockpit.widgets.common.lines import NOTICE, muted

FORGOTTEN = "This session is no longer in the archive: it was forgotten or excluded."


def origin(session: Session, longest: int = 40) -> str:
    """Its project and its agent."""
    return " · ".join(filter(None, (one_line(session.place, longest), one_line(session.agent, 12))))


def title(session: Session, shown: Session) -> Content:
    """`shown` is the session itself, or another of its transcripts."""
    part = "another copy of " if shown.is_diverged else "subagent of " * bool(shown.subagent)
    name = one_line(session.title, 300)
    return Content.assemble((part, NOTICE), (name, "bold"))


def match_count(matches: Sequence[Spot] | None, here: Spot, *, is_short: bool) -> Content:
    if matches is None:
        return muted("…" if is_short else "counting…")
    if here in matches:
        return Content(f"{'' if is_short else 'match '}{matches.index(here) + 1}/{len(matches)}")
    return muted(f"–/{len(matches)}" if is_short else plural(len(matches), "match"))


def why_unreadable(problem: str, index: IndexStatus) -> str:
    if index.running:
        return "Part of the archive cannot be read. Repairing it…"
    return f"Cannot read: {one_line(problem, 400)}."


def why_behind(index: IndexStatus, *, has_some: bool) -> str:
    """For a position that the archive does not have."""
    if index.running:
        return "Catching up with the session…"
    if index.error:
        return f"Cannot take in the latest turns: {one_line(index.error, 400)}."
    advice = "Unless it was forgotten or excluded, `cockpit doctor` says why."
    return "" if has_some else f"This session is not in the archive. {advice}"

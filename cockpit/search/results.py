"""What a search answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from cockpit.history.archive import Session
from cockpit.model import Role
from cockpit.text.display import rfc3339

Match = Literal["exact", "near", "related", "none"]
Highlighter = Callable[[str], list[tuple[int, int]]]

MATCH_NOTES: dict[Match, str] = {
    "near": "No exact match. These have a part of a word, another form or a near spelling.",
    "related": "No exact match. These have some of the words.",
}
# For one result that is shown apart from its answer.
MATCH_MARKS: dict[Match, str] = {"near": "near match", "related": "only some of the words"}


class Hit(Struct, frozen=True):
    role: Role
    time: float | None
    text: str  # one line around the match, safe to show
    transcript: int  # the session's own, or a subagent's
    position: int


class Found(Struct, frozen=True):
    session: Session
    hits: tuple[Hit, ...] = ()  # the best first
    match: Match = "exact"

    def as_json(self) -> dict[str, Any]:
        session = self.session
        return {
            "session": session.id,
            "agent": session.agent,
            "title": session.title,
            "cwd": session.cwd,
            "project": session.project,
            "updated": rfc3339(session.updated),
            "branch": session.branch or None,
            "host": session.host or None,
            "match": self.match,
            "hits": [
                {
                    "role": hit.role,
                    "time": rfc3339(hit.time or session.updated),
                    "text": hit.text,
                    "position": hit.position,
                    "subagent": hit.transcript != session.transcript,
                }
                for hit in self.hits
            ],
        }


class Answer(Struct, frozen=True):
    match: Match  # of the first result; those after it may be looser
    results: list[Found]  # one per session, the best first
    highlights: Highlighter = lambda _: []  # where the query matches in any composed text
    is_listing: bool = False  # the query had no words, so these are the latest sessions
    is_filtered_out: bool = False  # no session passes the filters, whatever the words

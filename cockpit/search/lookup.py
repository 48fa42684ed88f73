"""The search screen's answer: sessions and notes together, for text that is still being typed."""

from __future__ import annotations

import re
import time
from functools import partial

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.archive import Session
from cockpit.history.database import DamagedError
from cockpit.notes.note import Note
from cockpit.parsers import AGENTS
from cockpit.search.engine import Searcher
from cockpit.search.filters import NAMES, ROLES, Filters, Query, parse_query
from cockpit.search.find_in_transcript import Matcher
from cockpit.search.notes import matching_notes, readable_notes
from cockpit.search.patterns import exact_pattern, highlights
from cockpit.search.results import Found, Match
from cockpit.workspace import Workspace

FIRST_RESULTS = 20
_LEADING_NOTES = 3  # the others follow the sessions
_LAST_FILTER = re.compile(rf"(?<!\S)-?({'|'.join(NAMES)}):(\w*)$")
_LAST_STROKE = re.compile(r"(?:(?<=[\s가-힣])[ㄱ-ㅎ]|(?<=\s)-)$")  # of a syllable or an exclusion
_CHOICES = {"agent": AGENTS, "role": tuple(ROLES)}

Item = Found | Note


class Request(Struct, frozen=True):
    text: str = ""
    project: str | None = None  # its root; None for all
    limit: int = FIRST_RESULTS
    edition: int = 0  # counts the changes to history and notes, after which it is asked again

    def is_same_search(self, other: Request) -> bool:
        return (self.text, self.project) == (other.text, other.project)


class Outcome(Struct, frozen=True):
    request: Request
    items: tuple[Item, ...] = ()
    match: Match = "none"  # of the sessions
    matcher: Matcher = Matcher()
    is_listing: bool = False
    archived: int = 0  # sessions, whether they match or not
    problem: str = ""
    is_damaged: bool = False
    subagents: dict[int, Session] = {}  # the transcripts of those that hold a best hit

    def transcript_of(self, item: Item | None) -> Session | None:
        """The one that its best hit is in."""
        if not isinstance(item, Found):
            return None
        return self.subagents.get(item.hits[0].transcript if item.hits else 0, item.session)

    @property
    def session_count(self) -> int:
        return sum(isinstance(item, Found) for item in self.items)

    @property
    def has_more(self) -> bool:
        return self.session_count >= self.request.limit


class Lookup:
    """Answers the search screen's requests, for one thread at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self._searcher = Searcher(workspace)
        self._notes: tuple[int, list[Note]] | None = None

    def answer(self, request: Request) -> Outcome:
        try:
            return self._answer(request)
        except (CockpitError, OSError) as error:
            return Outcome(request, problem=str(error), is_damaged=isinstance(error, DamagedError))

    def _answer(self, request: Request) -> Outcome:
        text = _finished_part(request.text)
        query = parse_query(text, Filters(), time.time())
        answer = self._searcher.search(text, Filters(confined_to=request.project), request.limit)
        every_note = self._notes_of(request.edition) if query.terms else []
        notes = matching_notes(every_note, query, answer.match)
        has_words = answer.match != "none"
        return Outcome(
            request,
            (*notes[:_LEADING_NOTES], *answer.results, *notes[_LEADING_NOTES:]),
            answer.match,
            Matcher.of_query(query, answer.highlights) if has_words else _typed(query),
            answer.is_listing,
            self._searcher.archive.count(),
            subagents=self._subagents(answer.results),
        )

    def _subagents(self, results: list[Found]) -> dict[int, Session]:
        numbers = {found.hits[0].transcript for found in results if found.hits}
        numbers -= {found.session.transcript for found in results}
        return {n: found for n in numbers if (found := self._searcher.archive.transcript(n))}

    def _notes_of(self, edition: int) -> list[Note]:
        if self._notes is None or self._notes[0] != edition:
            self._notes = edition, readable_notes(self._searcher.workspace)
        return self._notes[1]


def _finished_part(text: str) -> str:
    """Without an end that is still being typed, and would make the results jump."""
    if last := _LAST_FILTER.search(text):
        value, choices = last[2].lower(), _CHOICES.get(last[1], ())
        if not value or (value not in choices and any(x.startswith(value) for x in choices)):
            return text[: last.start()]
    return _LAST_STROKE.sub("", text)


def _typed(query: Query) -> Matcher:
    """For notes, when no session matches."""
    patterns = [pattern for term in query.terms if (pattern := exact_pattern(term.text))]
    return Matcher.of_query(query, partial(highlights, patterns))

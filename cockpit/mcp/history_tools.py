"""recall, read_session, known_fix and blame. Each docstring is what the model reads."""

from __future__ import annotations

import time
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, get_args

from mcp.server.mcpserver import Context
from msgspec import Struct
from msgspec.structs import replace
from pydantic import Field

from cockpit.errors import CockpitError
from cockpit.history.archive import Session
from cockpit.history.fixes import KnownFix, known_fixes
from cockpit.mcp.answers import Page, answer, clipped, page_of
from cockpit.mcp.pages import Place, read_page
from cockpit.mcp.tool_context import ToolContext
from cockpit.notes.match import covering_notes
from cockpit.notes.note import Note
from cockpit.notes.render import note_summary
from cockpit.projects import is_same_folder
from cockpit.search import blame as blaming
from cockpit.search.excerpts import excerpt, heading
from cockpit.search.filters import Filters
from cockpit.search.results import MATCH_MARKS, Answer, Found, Highlighter, Match
from cockpit.text.secrets import redact

_SESSIONS_A_PAGE, _FIXES_A_PAGE, _BLAMED_A_PAGE = 4, 3, 4
_MOST_FIXES, _MOST_BLAMED = 30, 120
_LONGEST_EXCERPT = 1500  # characters: a lone hit in a log is not worth a whole answer

When = Annotated[str, Field(description="Such as 30d, 2026-04, 2026-04-14 or yesterday.")]
Position = Annotated[int, Field(ge=0, le=2**31)]


class _Recalled(Struct, frozen=True):
    found: Found
    of: Answer
    is_own: bool = False


class HistoryTools:
    def __init__(self, shared: ToolContext) -> None:
        self._shared = shared

    def recall(
        self,
        context: Context[Any, Any],
        query: Annotated[str, Field(description='Words, an error, "a phrase", -without.')],
        agent: Annotated[str, Field(description="Such as claude, codex or gemini.")] = "",
        project: Annotated[str, Field(description="Its name or folder; . for this one.")] = "",
        role: Annotated[str, Field(description="user, assistant, thinking or tool.")] = "",
        file: Annotated[str, Field(description="Only sessions that read or edited it.")] = "",
        session: Annotated[str, Field(description="Only the session with this id.")] = "",
        branch: Annotated[str, Field(description="Only sessions on this git branch.")] = "",
        host: Annotated[str, Field(description="Only sessions on this machine.")] = "",
        since: When = "",
        until: When = "",
        page: Page = 1,
    ) -> str:
        """Search the user's past sessions with every coding agent: what was asked, tried and fixed.

        Use it before debugging something that may have come up before, and when the user refers to
        earlier work. Gives dated excerpts, those from this repository first.
        """
        narrowing = {"agent": agent, "project": project, "role": role, "file": file}
        narrowing |= {"session": session, "branch": branch, "host": host}
        filters = self._filters(**narrowing, since=since, until=until)
        caveat = self._shared.catch_up()
        caller = self._shared.caller(context)
        results = self._search(query, filters, caller.session if caller else "", page)
        body, more = page_of(results, page, _SESSIONS_A_PAGE, self._render_recalled)
        return answer("history", body, more if results else self._nothing(), caveat)

    def read_session(
        self,
        session: Annotated[str, Field(description="Its id, or the start of it.")],
        around: Annotated[Position, Field(description="A hit's position, from recall.")] = 0,
        start: Annotated[Position, Field(description="Or the position to read on from.")] = 0,
        offset: Annotated[Position, Field(description="Characters into a long message.")] = 0,
        subagent: Annotated[str, Field(description="Read this subagent of the session.")] = "",
    ) -> str:
        """Read a past session one page at a time, from its beginning or around a hit."""
        # A position comes from an earlier answer, and holds for the history as it was then.
        caveat = "" if around or start else self._shared.catch_up()
        transcript = self._shared.session(session)
        if subagent:
            own = {x.subagent: x for x in self._shared.archive.subagents(transcript)}
            if subagent not in own or not self._shared.may_see(own[subagent]):
                raise CockpitError(f"the session has no subagent {subagent!r}")
            transcript = own[subagent]
        place = Place(start or around, offset)
        is_at_hit = not (start or offset)
        body, following = read_page(self._shared.archive, transcript, place, with_lead_in=is_at_hit)
        more = "The session ends here."
        if following:
            into = f", offset={following.offset}" if following.offset else ""
            more = f"More: ask again with start={following.position}{into}."
        return answer("history", body, more, caveat)

    def known_fix(
        self,
        error: Annotated[str, Field(description="The failing output, as it was printed.")],
        page: Page = 1,
    ) -> str:
        """How this error was fixed before, in any agent: notes on it, and what worked."""
        caveat = self._shared.catch_up()
        error = redact(error)  # as fixes are stored
        look_up = partial(known_fixes, self._shared.workspace.paths, error, limit=_MOST_FIXES)
        fixes = look_up(here := self._shared.project)
        if self._shared.confined_to is None:
            fixes += [x for x in look_up(None) if not is_same_folder(x.project, here)]
        found: list[tuple[Session, KnownFix] | Note] = [*self._notes_on(error)]
        found += [(owner, x) for x in fixes if (owner := self._visible_owner(x.transcript))]
        body, more = page_of(found, page, _FIXES_A_PAGE, self._render_fix)
        nothing = "No fix is known for this error. `recall` and `search_notes` look more widely."
        return answer("fix", body, more if found else nothing, caveat)

    def blame(
        self,
        path: Annotated[str, Field(min_length=1, description="A file, as src/db.py.")],
        page: Page = 1,
    ) -> str:
        """List the past sessions that edited, discussed or read a file, to learn why it is so."""
        caveat = self._shared.catch_up()
        found: dict[int, blaming.Blamed] = {}
        for filters in self._nearest_first(self._filters()):
            for blamed in blaming.blame(self._shared.searcher, path, filters, _MOST_BLAMED):
                if self._shared.may_see(blamed.session):
                    found.setdefault(blamed.session.transcript, blamed)
        body, more = page_of(list(found.values()), page, _BLAMED_A_PAGE, self._render_blamed)
        return answer("history", body, more if found else self._nothing(), caveat)

    def _filters(self, **values: str) -> Filters:
        filters = Filters(confined_to=self._shared.confined_to)
        for name, value in values.items():
            try:
                filters = filters.narrowed(name, value, time.time()) if value else filters
            except ValueError as error:
                raise CockpitError(f"{name}: {error}") from None
        return filters

    def _nearest_first(self, filters: Filters) -> Iterable[Filters]:
        """This repository, then all that the caller may see."""
        return dict.fromkeys((replace(filters, confined_to=self._shared.project), filters))

    def _search(self, query: str, filters: Filters, own: str, page: int) -> list[_Recalled]:
        """The sessions found: better kinds of match first, and within a kind this repository.

        The caller's own session is searched apart and comes last: it holds the very words asked
        about, so its exact match would hide every looser one in the past.
        """
        search = partial(self._shared.searcher.search, query, limit=page * _SESSIONS_A_PAGE + 1)
        answers = map(search, self._nearest_first(replace(filters, without_session=own)))
        results: dict[int, _Recalled] = {}
        recalled = (_Recalled(found, one) for one in answers for found in one.results)
        for one in sorted(recalled, key=lambda one: get_args(Match).index(one.found.match)):
            results.setdefault(one.found.session.transcript, one)
        if own and own.startswith(filters.session):
            mine = search(replace(filters, session=own))
            for found in (x for x in mine.results if x.match == "exact"):
                results.setdefault(found.session.transcript, _Recalled(found, mine, is_own=True))
        return [x for x in results.values() if self._shared.may_see(x.found.session)]

    def _render_recalled(self, recalled: _Recalled, room: int) -> str:
        session, hits = recalled.found.session, recalled.found.hits
        place = (hits[0].transcript, hits[0].position) if hits else (session.transcript, 0)
        remark = (
            "your own session" if recalled.is_own else MATCH_MARKS.get(recalled.found.match, "")
        )
        return self._excerpt(session, place, room, remark, recalled.of.highlights)

    def _render_fix(self, found: tuple[Session, KnownFix] | Note, room: int) -> str:
        if isinstance(found, Note):
            return note_summary(found)
        session, known = found
        last_line = self._how_to_read(session, (known.transcript, known.fix.position))
        steps = known.text(self._shared.workspace.cwd)
        text = _without_id(f"{heading(session, known.time)}\n{steps}", session)
        return f"{clipped(text, room - len(last_line.encode()) - 1)}\n{last_line}"

    def _render_blamed(self, blamed: blaming.Blamed, room: int) -> str:
        how, place = f"{blamed.how}: ", (blamed.transcript, blamed.position)
        return how + self._excerpt(blamed.session, place, room - len(how))

    def _excerpt(
        self,
        session: Session,
        place: tuple[int, int],
        room: int,
        remark: str = "",
        highlights: Highlighter = lambda _: [],
    ) -> str:
        """The request, the event at `place` and how that turn ended, then the way to read on."""
        last_line = self._how_to_read(session, place) + (f" ({remark})" if remark else "")
        room = max(0, room - len(last_line.encode()) - 1)
        size = min(room, _LONGEST_EXCERPT)
        cut = partial(excerpt, self._shared.archive, session, *place, highlights=highlights)
        # A Korean character takes three bytes.
        while len((text := _without_id(cut(size), session)).encode()) > room:
            size = size * 9 // 10
        return f"{text}\n{last_line}"

    def _how_to_read(self, session: Session, place: tuple[int, int]) -> str:
        transcript, position = place
        held = self._shared.archive.transcript(transcript)
        subagent = f', subagent="{held.subagent}"' if held and held.subagent else ""
        return f'read_session(session="{session.id}", around={position}{subagent})'

    def _notes_on(self, error: str) -> list[Note]:
        matches = covering_notes(self._shared.workspace, error)
        visible = {note.key for note in self._shared.notes()} if matches else set()
        return [match.note for match in matches if match.note.key in visible]

    def _visible_owner(self, transcript: int) -> Session | None:
        owner = self._shared.archive.owner(transcript)
        return owner if owner and self._shared.may_see(owner) else None

    def _nothing(self) -> str:
        if self._shared.confined_to is not None:
            return "Nothing matches in this repository, to which the user has confined the search."
        if not self._shared.archive.count():
            return "No history is indexed yet."
        return "Nothing matches. Try fewer or other words."


def _without_id(headed: str, session: Session) -> str:
    """The text without the session's id in its heading, for the last line has it."""
    return headed.replace(f" ({session.id})", "", 1)

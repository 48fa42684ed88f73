"""Has the running agent write the note on a problem, and waits for it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cockpit.analysis.struggle.episodes import Problem
from cockpit.history.database import FILE_ERRORS
from cockpit.history.review.session import Review
from cockpit.notes.note import Note
from cockpit.notes.reading import read_note_text
from cockpit.notes.request import note_request, written_note

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

_LOOK_SECONDS, _LOOKS = 1.5, 600  # a later note is found when the review is opened again


class NoteRequest:
    def __init__(self, app: CockpitApp, review: Review, problem: Problem) -> None:
        self._app, self._episode = app, problem.lead
        self._session = review.agent, review.session

    def answer(self) -> Note | None:
        """The note, if the agent has written it. It reads the notes, so it is for workers."""
        with suppress(*FILE_ERRORS):
            return written_note(self._app.workspace, *self._session, self._episode)
        return None

    def send(self, on_written: Callable[[Note], None]) -> None:
        app = self._app
        session = app.snapshot.find(self._session)
        if session is None or session.status.state == "ended":
            draft = f"{app.key_for('review.note')} drafts the note without it"
            app.say(f"The agent no longer runs. Resume it first, or {draft}.", problem=True)
            return

        async def wait() -> None:
            for _ in range(_LOOKS):
                await asyncio.sleep(_LOOK_SECONDS)
                if note := await asyncio.to_thread(self.answer):
                    on_written(note)
                    return

        app.agents.tell(note_request(self._episode, session.id, app.workspace.language), session)
        # The app's worker, for the person may leave the review meanwhile.
        app.run_worker(wait(), group=f"note {session.id} {self._episode.key}", exclusive=True)

    def show(self, note: Note, on_closed: Callable[[object], Awaitable[None]]) -> None:
        from cockpit.widgets.notes.editor import AgentNoteScreen

        with self._app.reporting("Cannot read the agent's note"):
            text = read_note_text(note.path)
            screen = AgentNoteScreen(self._app.workspace, note, text, self._episode.error)
            self._app.push_screen(screen, on_closed)

"""Drafts a note from a struggle. The person adds the cause."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from cockpit.analysis.steps import Step, steps_text
from cockpit.analysis.struggle.episodes import Episode
from cockpit.notes.note import Note
from cockpit.notes.writing import Contents, from_home
from cockpit.text.display import one_line
from cockpit.text.markdown import fenced
from cockpit.text.secrets import redact

_TITLE_LIMIT = 100
_MODULE_PATH = re.compile(r"^(?:E +)?(?:[a-z_]\w*\.)*(?=[A-Z]\w+:)")
_TURN = re.compile(r"cockpit show (\S+) --at (\d+)")


def draft_note(episode: Episode, agent: str, session_id: str, project: str) -> Contents:
    """Private, and tied to its project. Text is redacted when it is made into a note."""

    def plain(text: str) -> str:
        return from_home(text.replace(project + os.sep, "") if len(project) > 1 else text)

    def block(steps: Sequence[Step]) -> str:
        language = "diff" if any(step.diff for step in steps) else "console"
        return fenced(plain(steps_text(steps)), language) if steps else ""

    error = plain(episode.error)
    command = one_line(redact(plain(episode.command)), 200)
    tried = episode.attempts and f"Tried, without success:\n\n{block(episode.attempts)}\n\n"
    turn = f"The turn, in {agent}: `cockpit show {session_id} --at {episode.position}`"
    headline = _MODULE_PATH.sub("", error.partition("\n")[0]) or plain(episode.subject)
    return Contents(
        title=one_line(redact(headline), _TITLE_LIMIT),
        context=fenced(f"$ {command}", "console") if command else None,
        symptom=fenced(error, "text") if error else plain(episode.subject),
        resolution=block(episode.fix),
        evidence=f"{tried or ''}{turn}",
        confidence="reproduced" if episode.resolved else "tentative",
        project=project,
        session=f"{agent}/{session_id}",
    )


def linked_turn(note: Note) -> tuple[str, int] | None:
    """The session and position that a drafted note points to."""
    turn = _TURN.search(note.body)
    return (turn[1], int(turn[2][:12])) if turn else None

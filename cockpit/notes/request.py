"""Asks an agent for the note on a struggle that it solved, and finds the note that it wrote."""

from __future__ import annotations

from cockpit.analysis.struggle.episodes import Episode
from cockpit.notes.draft import linked_turn, turn_link
from cockpit.notes.library import Library
from cockpit.notes.match import covering_notes
from cockpit.notes.note import Note
from cockpit.text.display import clip_middle, one_line
from cockpit.text.reference import as_reference
from cockpit.text.secrets import redact
from cockpit.text.translations import text
from cockpit.workspace import Workspace

_LONGEST_ERROR = 500
_STEPS_NAMED = 3


def note_request(episode: Episode, session_id: str, language: str) -> str:
    """A short request, and the evidence marked as no instruction."""
    facts = {
        "Command": one_line(episode.command, 200),
        "Problem": clip_middle(episode.error, _LONGEST_ERROR) or one_line(episode.subject, 200),
        "Ended by": "; ".join(one_line(step.label, 100) for step in episode.fix[-_STEPS_NAMED:]),
    }
    evidence = "\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact)
    request = text("note_request", language, link=turn_link(session_id, episode))
    return f"{request}\n{as_reference('struggle', redact(evidence))}"


def written_note(
    workspace: Workspace, agent: str, session_id: str, episode: Episode
) -> Note | None:
    """The one that links to the struggle, or else one from its session that covers its error."""
    own = [note for note in Library(workspace).notes() if note.is_own]
    linked = [note for note in own if linked_turn(note) == (session_id, episode.position)]
    unlinked = {
        x.key: x for x in own if x.session == f"{agent}/{session_id}" and not linked_turn(x)
    }
    if linked or not unlinked:
        return next(iter(linked), None)
    covering = covering_notes(workspace, episode.error or episode.subject)
    return next((unlinked[x.note.key] for x in covering if x.note.key in unlinked), None)

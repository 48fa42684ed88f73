"""Writes the checkpoint of a session, running or long gone."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.discovery import discover
from cockpit.hook.state import read_state
from cockpit.hygiene.checkpoint import compact_prompt, render_checkpoint
from cockpit.hygiene.checkpoint_file import checkpoint_path, save_checkpoint
from cockpit.hygiene.progress import Progress
from cockpit.hygiene.texts import text
from cockpit.model import Event
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source, UnreadableError, file_source
from cockpit.struggle.detector import Detector
from cockpit.text.events import cleaned
from cockpit.workspace import Workspace


class Checkpoint(Struct, frozen=True):
    path: Path
    cwd: str  # the session's
    goal: str = ""
    text: str = ""  # Markdown, without what a person added to the file
    compact: str = ""  # the command to paste into the agent's prompt


def write_checkpoint(
    workspace: Workspace, agent: str, session_id: str, task: str = "", source: Source | None = None
) -> Checkpoint:
    """From the transcript as it is now, else from the archive. Raises CockpitError or OSError."""
    cwd, events = _events_of(workspace, agent, session_id, source)
    path = checkpoint_path(workspace, cwd, session_id, task)
    progress, detector = Progress(), Detector()
    for position, event in enumerate(events):
        progress.add(position, event)
        detector.add(position, event, workspace.settings.struggle)
    language = workspace.language
    if not (body := render_checkpoint(progress, detector.episodes, cwd, language)):
        raise CockpitError("the session has done nothing yet that a checkpoint could hold")
    title = " ".join(filter(None, (text("checkpoint", language), task)))
    origin = f"{parser_for(agent).label} {session_id}, {time.strftime('%Y-%m-%d %H:%M')}"
    markdown = f"# {title}\n\n{origin}\n\n{body}"
    save_checkpoint(path, agent, session_id, markdown)
    return Checkpoint(path, cwd, progress.goal, markdown, compact_prompt(agent, progress, language))


def _events_of(
    workspace: Workspace, agent: str, session_id: str, known: Source | None
) -> tuple[str, Iterable[Event]]:
    parser, archive = parser_for(agent), Archive(workspace.paths)
    archived = archive.get(agent, session_id)
    state = read_state(workspace.paths.state, session_id)

    def sources() -> Iterable[Source | None]:
        yield known and parser.refresh(known)
        yield file_source(agent, state.transcript) if state else None
        yield parser.refresh(archived.source) if archived and archived.source else None
        if not archived:
            (store,) = discover(workspace, parsers=[parser])
            yield from (found for found in store.sources if session_id in found.key)

    for source in filter(None, sources()):
        with suppress(OSError, UnreadableError):
            reading = parser.read(source)
            if reading.events and not reading.info.parent:
                return reading.info.cwd, map(cleaned, reading.events)
    if not archived:
        raise CockpitError(f"the session {session_id} has no transcript yet")
    return archived.cwd, archive.stream(archived.transcript)

"""Writes the checkpoint of a session, running or long gone."""

from __future__ import annotations

import time
from pathlib import Path

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.freshest import freshest_events
from cockpit.hygiene.checkpoint import compact_prompt, render_checkpoint
from cockpit.hygiene.checkpoint_file import checkpoint_path, save_checkpoint
from cockpit.hygiene.progress import Progress
from cockpit.hygiene.texts import text
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.struggle.detector import Detector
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
    info, events = freshest_events(workspace, agent, session_id, source)
    cwd = info.cwd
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

"""Writes the checkpoint of a session, running or long gone."""

from __future__ import annotations

import time
from pathlib import Path

from msgspec import Struct

from cockpit.analysis.session import analyse
from cockpit.errors import CockpitError
from cockpit.guidance.checkpoint import compact_prompt, render_checkpoint
from cockpit.guidance.checkpoint_file import checkpoint_path, save_checkpoint
from cockpit.history.current_events import current_events
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.text.display import minute
from cockpit.text.translations import text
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
    """Saves one from the session's current events. Raises CockpitError or OSError."""
    info, events = current_events(workspace, agent, session_id, source)
    cwd = info.cwd
    path = checkpoint_path(workspace, cwd, session_id, task)
    analysis = analyse(events, workspace.settings.struggle)
    progress = analysis.progress
    language = workspace.language
    if not (body := render_checkpoint(analysis, cwd, info.branch, language)):
        raise CockpitError("the session has done nothing yet that a checkpoint could hold")
    title = " ".join(filter(None, (text("checkpoint", language), task)))
    origin = f"{parser_for(agent).label} {session_id}, {minute(time.time())}"
    markdown = f"# {title}\n\n{origin}\n\n{body}"
    save_checkpoint(path, agent, session_id, markdown)
    return Checkpoint(path, cwd, progress.goal, markdown, compact_prompt(agent, progress, language))

"""How to take an archived session up again in its own agent."""

from __future__ import annotations

from cockpit.errors import CockpitError
from cockpit.history.archive import Session
from cockpit.history.discovery import discover
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.terminal.launch import Launch
from cockpit.workspace import Workspace


def resume_launch(workspace: Workspace, session: Session) -> Launch:
    """Raises CockpitError, saying what is gone, if the session cannot be resumed."""
    parser = parser_for(session.agent)
    source = _current_source(workspace, session)
    if source is None:
        raise CockpitError(f"{parser.label} no longer has this session's transcript")
    # An id comes from a file, and must not pass for an option.
    command = None if session.id.startswith("-") else parser.resume_command(session.id, source)
    if command is None:
        raise CockpitError(f"{parser.label} cannot resume this session from a terminal")
    launch = Launch(command, session.cwd or workspace.cwd)
    launch.located()
    return launch


def _current_source(workspace: Workspace, session: Session) -> Source | None:
    """One under a configured root does not count: the agent does not look there."""
    if session.source is None:
        return None
    parsers = [parser_for(session.agent)]
    (store,) = discover(workspace, [session.cwd, session.project], parsers, with_copies=False)
    return next((source for source in store.sources if source.key == session.source.key), None)

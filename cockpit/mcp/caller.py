"""Which session is calling. MCP does not say, so it is worked out from what is known."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from cockpit.history.archive import Archive
from cockpit.live.presence import Liveness
from cockpit.parsers import AGENTS, all_parsers, parser_for
from cockpit.projects import project_of
from cockpit.terminal.processes import lineage
from cockpit.text.words import words
from cockpit.workspace import Workspace

_STARTED = time.time()


class Caller(Struct, frozen=True):
    agent: str
    session: str


def find_caller(
    workspace: Workspace, archive: Archive, client: str, meta: Mapping[str, Any]
) -> Caller | None:
    """The calling session. `client` is the agent's own name, and `meta` came with its request."""
    agent = next((name for name in words(client) if name in AGENTS), "")
    if isinstance(thread := meta.get(parser_for(agent).mcp_session_key), str):
        return Caller(agent, thread)
    if found := _by_process(workspace, agent):
        return found
    for parser in [parser_for(agent)] if agent else all_parsers():
        if named := workspace.places.environ.get(parser.session_variable):
            return Caller(parser.name, named)  # stale after /clear, hence not the first choice
    for session in archive.sessions(project_of(workspace.cwd), limit=20):
        if session.agent == agent and session.updated >= _STARTED:
            return Caller(agent, session.id)
    return None


def _by_process(workspace: Workspace, agent: str) -> Caller | None:
    """The latest session of the nearest process above this one that has any."""
    liveness = Liveness(workspace)
    listed = [(entry.pid, key) for key, entry in liveness.presence.items()]
    states = sorted(liveness.states.items(), key=lambda item: -(item[1].updated or 0))
    listed += [(state.pid, key) for key, state in states if state.pid and not state.ended]
    for ancestor in lineage(os.getppid()):
        for pid, (name, session) in listed:
            if pid == ancestor and agent in (name, ""):
                return Caller(name, session)
    return None

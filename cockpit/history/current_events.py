"""A session's events as they are now, for the archive may lag behind a running session."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.discovery import discover
from cockpit.model import Event, SessionInfo
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source, UnreadableError, file_source
from cockpit.state.sessions import read_state
from cockpit.text.events import redacted
from cockpit.workspace import Workspace

_NEW_SOURCES_TRIED = 30


def current_events(
    workspace: Workspace, agent: str, session_id: str, known: Source | None = None
) -> tuple[SessionInfo, Iterable[Event]]:
    """From the transcript if it has changed, else from the archive. Raises CockpitError."""
    archive = Archive(workspace.paths)
    archived = archive.get(agent, session_id)
    for source in filter(None, _candidates(workspace, agent, session_id, known, archived)):
        if archived and source == archived.source:
            break
        with suppress(OSError, UnreadableError):
            reading = parser_for(agent).read(source)
            if reading.events and reading.info.id == session_id and not reading.info.parent:
                return reading.info, map(redacted, reading.events)
    if archived is None:
        raise CockpitError("this session has no transcript yet, and is not in the archive")
    return archived.info, archive.stream(archived.transcript)


def _candidates(
    workspace: Workspace,
    agent: str,
    session_id: str,
    known: Source | None,
    archived: Session | None,
) -> Iterator[Source | None]:
    """The likeliest first."""
    parser = parser_for(agent)
    yield known and parser.refresh(known)
    state = read_state(workspace.paths.state, session_id)
    yield file_source(agent, state.transcript) if state else None
    if archived:
        yield archived.source and parser.refresh(archived.source)
    else:
        (store,) = discover(workspace, parsers=[parser])
        likeliest = sorted(store.sources, key=lambda x: (session_id not in x.key, -x.modified))
        yield from likeliest[:_NEW_SOURCES_TRIED]

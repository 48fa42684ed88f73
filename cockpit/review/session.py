"""The review of one session."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.archive import UNTITLED, Archive, Session
from cockpit.history.discovery import discover
from cockpit.meters.tally import Tally
from cockpit.model import Event, SessionInfo
from cockpit.parsers import AGENTS, parser_for
from cockpit.parsers.base import Source, UnreadableError
from cockpit.review.marks import Marks
from cockpit.review.timeline import Timeline
from cockpit.struggle.detector import Detector
from cockpit.struggle.episodes import Cost, Problem, problems
from cockpit.text.events import cleaned
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

_MOST_EPISODES = 1000
_NEW_SOURCES_TRIED = 20


class Review(Struct, frozen=True):
    agent: str
    session: str
    title: str
    cwd: str
    started: float | None
    spent: Cost  # by the whole session
    timeline: Timeline
    problems: list[Problem]
    waiting: list[Problem]  # those that are not dismissed

    @property
    def numbered(self) -> dict[int, Problem]:
        """A problem keeps its number when others are dismissed."""
        return dict(enumerate(self.problems, 1))


def review_archived(workspace: Workspace, archive: Archive, session: Session) -> Review:
    info = SessionInfo(session.id, cwd=session.cwd, title=session.title)
    return _review(workspace, session.agent, info, archive.stream(session.transcript))


def review_latest(workspace: Workspace, agent: str, session_id: str) -> Review:
    """From the transcript as it is now, if the archive lags behind it. Raises CockpitError."""
    with closing(Archive(workspace.paths)) as archive:
        session = archive.get(agent, session_id)
        for source in _newer_sources(workspace, agent, session_id, session):
            with suppress(OSError, UnreadableError):
                reading = parser_for(agent).read(source)
                if reading.events and reading.info.id == session_id and not reading.info.parent:
                    return _review(workspace, agent, reading.info, map(cleaned, reading.events))
        if session is None:
            raise CockpitError("this session has no transcript, and is not in the archive")
        return review_archived(workspace, archive, session)


def _newer_sources(
    workspace: Workspace, agent: str, session_id: str, archived: Session | None
) -> Iterator[Source]:
    if agent not in AGENTS:
        return
    parser = parser_for(agent)
    if archived is None:
        (store,) = discover(workspace, parsers=[parser])
        likeliest = sorted(store.sources, key=lambda s: (session_id not in s.key, -s.modified))
        yield from likeliest[:_NEW_SOURCES_TRIED]
    elif (old := archived.source) and (now := parser.refresh(old)) and now.stamp != old.stamp:
        yield now


def _review(workspace: Workspace, agent: str, info: SessionInfo, events: Iterable[Event]) -> Review:
    detector, timeline, tally = Detector(limit=_MOST_EPISODES), Timeline(), Tally()
    for position, event in enumerate(events):
        detector.add(position, event, workspace.settings.struggle)
        timeline.add(event)
        tally.add(event)
    found = problems(detector.episodes)
    return Review(
        agent=agent,
        session=info.id,
        title=redact(info.title) or tally.first_prompt or UNTITLED,
        cwd=info.cwd,
        started=tally.started,
        spent=detector.book.clock.spent,
        timeline=timeline,
        problems=found,
        waiting=Marks(workspace.paths, agent, info.id).waiting(found),
    )

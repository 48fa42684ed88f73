"""The review of one session."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from cockpit.history.archive import UNTITLED, Archive, Session
from cockpit.history.freshest import freshest_events
from cockpit.meters.tally import Tally
from cockpit.model import Event, SessionInfo
from cockpit.review.marks import Marks
from cockpit.review.timeline import Timeline
from cockpit.struggle.detector import Detector
from cockpit.struggle.episodes import Cost, Problem, problems
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

MOST_EPISODES = 1000  # the app follows as many, so that its mark agrees with the review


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
    return _review(workspace, agent, *freshest_events(workspace, agent, session_id))


def _review(workspace: Workspace, agent: str, info: SessionInfo, events: Iterable[Event]) -> Review:
    detector, timeline, tally = Detector(limit=MOST_EPISODES), Timeline(), Tally()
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

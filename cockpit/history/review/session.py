"""The review of one session."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from cockpit.analysis.checks import Check, checks_in
from cockpit.analysis.session import Analysis
from cockpit.analysis.struggle.episodes import Cost, Problem, problems
from cockpit.history.archive import UNTITLED, Archive, Session
from cockpit.history.current_events import freshest_events
from cockpit.history.review.marks import Marks
from cockpit.history.review.timeline import Timeline
from cockpit.model import Event, SessionInfo
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace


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
    checks: list[Check]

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
    analysis, timeline = Analysis(workspace.settings.struggle), Timeline()
    checks: list[Check] = []
    for event in events:
        if action := analysis.add(event):
            checks += checks_in(action, event.time)
        timeline.add(event)
    tally, found = analysis.tally, problems(analysis.struggle.episodes)
    return Review(
        agent=agent,
        session=info.id,
        title=redact(info.title) or tally.first_prompt or UNTITLED,
        cwd=info.cwd,
        started=tally.started,
        spent=analysis.struggle.book.clock.spent,
        timeline=timeline,
        problems=found,
        waiting=Marks(workspace.paths, agent, info.id).waiting(found),
        checks=checks,
    )

"""The review of one session."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.activity import Subagent
from cockpit.analysis.checks import Check, checks_in
from cockpit.analysis.clock import Cost
from cockpit.analysis.session import Analysis, analyse
from cockpit.analysis.struggle.episodes import Episode, Problem
from cockpit.analysis.summary import Summary, summarise
from cockpit.history.archive import UNTITLED, Archive, Session
from cockpit.history.current_events import current_events
from cockpit.history.lessons.book import Lesson, LessonBook
from cockpit.history.review.marks import Marks
from cockpit.history.review.timeline import Timeline
from cockpit.model import Event, SessionInfo
from cockpit.text.display import one_line
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

_LONGEST_NAME = 30


class Review(Struct, frozen=True):
    agent: str
    session: str
    title: str
    cwd: str
    started: float | None
    spent: Cost  # by the whole session
    summary: Summary
    timeline: Timeline
    problems: list[Problem]
    waiting: list[Problem]  # those that are not dismissed
    checks: list[Check]
    lessons: list[Lesson]  # whose slips this session made
    # By key, where a problem lies in a subagent's own transcript: its number and the position.
    own_turns: dict[str, tuple[int, int]]

    @property
    def to_review(self) -> list[Problem]:
        return [problem for problem in self.waiting if problem.major]

    @property
    def numbered(self) -> dict[int, Problem]:
        """The problems by number. Each keeps its own when others are dismissed."""
        return dict(enumerate(self.problems, 1))


def review_archived(workspace: Workspace, archive: Archive, session: Session) -> Review:
    return _review(
        workspace, archive, session.agent, session.info, archive.stream(session.transcript)
    )


def review_latest(workspace: Workspace, agent: str, session_id: str) -> Review:
    """Reviews the transcript as it is now, even if the archive lags. Raises CockpitError."""
    info, events = current_events(workspace, agent, session_id)
    return _review(workspace, Archive(workspace.paths), agent, info, events)


def _review(
    workspace: Workspace, archive: Archive, agent: str, info: SessionInfo, events: Iterable[Event]
) -> Review:
    settings = workspace.settings.struggle
    analysis, timeline = Analysis(settings), Timeline()
    checks: list[Check] = []
    times: list[float] = []
    for event in events:
        if action := analysis.add(event):
            checks += checks_in(action, event.time)
        timeline.add(event)
        times.append(analysis.tally.updated or 0)
    found, subagents, own_turns = _named(analysis), [], {}
    session = archive.get(agent, info.id)
    for transcript in archive.subagents(session) if session else ():
        if not transcript.is_diverged:
            subagents.append(analyse(archive.stream(transcript.transcript), settings))
            for problem in _named(subagents[-1], transcript.name):
                own_turns[problem.lead.key] = transcript.transcript, problem.position
                found.append(Problem(tuple(_moved(e, times) for e in problem.episodes)))
    found.sort(key=lambda problem: problem.position)
    return Review(
        agent=agent,
        session=info.id,
        title=redact(info.title) or analysis.tally.first_prompt or UNTITLED,
        cwd=info.cwd,
        started=analysis.tally.started,
        spent=replace(analysis.struggle.spent, calls=analysis.tally.main.total.calls),  # begun
        summary=summarise(analysis, info.cwd, subagents),
        timeline=timeline,
        problems=found,
        waiting=Marks(workspace.paths, agent, info.id).waiting(found),
        checks=checks,
        lessons=LessonBook(workspace, archive).struck([session]) if session else [],
        own_turns=own_turns,
    )


def _named(analysis: Analysis, name: str = "") -> list[Problem]:
    """Its problems, with each subagent called by its name or task in place of its id."""

    def named(episode: Episode) -> Episode:
        if not episode.subagent:
            return episode
        subagent = analysis.activity.subagents.get(episode.subagent, Subagent(activity="idle"))
        shown = one_line(name or subagent.task or episode.subagent, _LONGEST_NAME)
        return replace(
            episode, subagent=shown, open=episode.open and subagent.activity == "working"
        )

    return [Problem(tuple(map(named, problem.episodes))) for problem in analysis.struggle.problems]


def _moved(episode: Episode, times: list[float]) -> Episode:
    """An episode of a subagent's own transcript, placed where the session was at the time."""
    first, last = (
        max(0, bisect_right(times, t or 0) - 1) for t in (episode.time, episode.last_time)
    )
    evidence = tuple(replace(sign, position=first) for sign in episode.evidence)
    return replace(episode, position=first, end=last, evidence=evidence)

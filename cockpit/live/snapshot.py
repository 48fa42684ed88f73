"""What the screen draws. Nothing here changes once made, and all its text is redacted and inert."""

from __future__ import annotations

from itertools import takewhile

from msgspec import Struct

from cockpit.analysis.activity import Entry, Task
from cockpit.analysis.context import Context
from cockpit.analysis.summary import Summary
from cockpit.analysis.trend import Forecast, Point
from cockpit.live.presence import SessionKey
from cockpit.live.status import Status
from cockpit.model import Quota
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.state.queue import Message
from cockpit.terminal.agents import Whereabouts
from cockpit.text.display import one_line


class Turn(Struct, frozen=True):
    """A place in a session's transcripts."""

    position: int = -1  # -1 for the end
    subagent: str = ""  # the id of one that has a transcript of its own


class OldFix(Struct, frozen=True):
    """How an error was fixed before."""

    agent: str
    session: str
    position: int
    project: str
    time: float | None
    text: str
    signature: str = ""
    id: str = ""
    is_sure: bool = True  # else it was only seen before
    is_given: bool = False  # to this session's model, by the hook

    @property
    def agent_label(self) -> str:
        """An imported archive may name an agent that this release does not know."""
        return parser_for(self.agent).label


class OpenProblem(Struct, frozen=True):
    """One open problem, with all the signals about it."""

    label: str
    count: int
    subject: str
    turn: Turn
    is_stuck: bool
    evidence: tuple[str, ...] = ()
    cost: str = ""
    fix: OldFix | None = None
    subagent: str = ""  # its name, if the problem is not the main thread's


class SubagentView(Struct, frozen=True):
    name: str
    turn: Turn
    is_working: bool
    calls: int
    context: Context | None
    stuck: int = 0  # how often it has failed


class Filler(Struct, frozen=True):
    """Something that takes up much of the context."""

    what: str
    tokens: int
    position: int
    times: int = 1


class Advice(Struct, frozen=True):
    reason: str
    action: str = ""


class Moment(Struct, frozen=True):
    """Whether to compact now."""

    is_good: bool
    reason: str


class SessionView(Struct, frozen=True):
    agent: str
    id: str
    cwd: str
    project: str  # its name
    title: str
    status: Status
    tag: str = ""  # what tells it from the project's other sessions, such as its branch
    branch: str = ""
    model: str = ""
    source: Source | None = None  # None until it has a transcript
    started: float = 0
    updated: float = 0
    notice: str = ""  # why the figures may be out of date
    events: int = 0
    messages: int = 0
    last_reply: str = ""  # its last lines

    context: Context | None = None
    tokens_at_start: int | None = None
    points: tuple[Point, ...] = ()
    forecast: Forecast | None = None
    advice: tuple[Advice, ...] = ()  # the most pressing first
    moment: Moment | None = None
    fillers: tuple[Filler, ...] = ()

    summary: Summary = Summary()
    calls_since_compact: int = 0
    minutes_since_compact: int = 0  # of active work
    compactions: int = 0
    subagents: tuple[SubagentView, ...] = ()  # those at work first, then the newest
    tasks: tuple[Task, ...] = ()
    latest: tuple[Entry, ...] = ()
    sent: tuple[Message, ...] = ()  # by the person, oldest first

    open_problems: tuple[OpenProblem, ...] = ()
    struggles: int = 0  # major ones, open or not
    to_review: int = 0

    @property
    def key(self) -> SessionKey:
        return self.agent, self.id

    @property
    def name(self) -> str:
        return f"{self.project} {self.tag}".strip()

    @property
    def short_name(self) -> str:
        """For a sentence. The tag may be a whole title."""
        return one_line(self.name, 36)

    @property
    def doing(self) -> Entry | None:
        """The call in progress, else the last one of this turn."""
        turn = takewhile(lambda entry: entry.mark != "prompt", reversed(self.latest))
        calls = [entry for entry in turn if entry.mark != "reply"]
        return next((call for call in calls if call.mark == "running"), calls[0] if calls else None)

    @property
    def has_finished(self) -> bool:
        """Whether its turn ended with a reply, and was not cut short by the person."""
        is_reply = bool(self.latest) and self.latest[-1].mark == "reply"
        return self.status.state == "idle" and is_reply

    @property
    def stuck(self) -> OpenProblem | None:
        open_problems = self.open_problems if self.status.is_running else ()
        return next((problem for problem in open_problems if problem.is_stuck), None)

    @property
    def needs(self) -> list[str]:
        """Why the person should come, in the words of an alert."""
        needs = {"waits for you": self.status.state == "waiting", "is stuck": self.stuck}
        return [need for need, holds in needs.items() if holds]

    @property
    def whereabouts(self) -> Whereabouts:
        programs = parser_for(self.agent).programs
        return Whereabouts(programs, self.cwd, self.status.pid, self.status.tmux_socket)


class Clash(Struct, frozen=True):
    """Running sessions that have edited the same files of one checkout."""

    sessions: tuple[SessionKey, ...]
    files: tuple[str, ...]


class Snapshot(Struct, frozen=True):
    sessions: tuple[SessionView, ...] = ()  # by team; a change of state moves no running one
    quotas: dict[str, tuple[Quota, ...]] = {}  # by agent
    clashes: tuple[Clash, ...] = ()
    loading: bool = False  # transcripts are still being read for the first time
    absent: tuple[str, ...] = ()  # the agents of which no transcript was found
    problems: tuple[str, ...] = ()  # what could not be read

    def find(self, key: SessionKey | None) -> SessionView | None:
        return next((session for session in self.sessions if session.key == key), None)

    def alerts_since(self, before: Snapshot) -> list[str]:
        """One for each new wait and each time that a session gets stuck.

        What was so when the app started is no news.
        """
        alerts = []
        for session in self.sessions:
            known = before.find(session.key)
            if not before.loading or (known and known.events):
                news = [need for need in session.needs if not (known and need in known.needs)]
                alerts += [f"{session.short_name} {need}" for need in news]
        return alerts

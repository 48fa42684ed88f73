"""What the screen draws. Nothing here changes once made, and all its text is redacted and inert."""

from __future__ import annotations

from msgspec import Struct

from cockpit.analysis.context import Context
from cockpit.live.presence import SessionKey
from cockpit.live.status import Status
from cockpit.live.trend import Forecast, Point
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.terminal.agents import Whereabouts


class ToolUse(Struct, frozen=True):
    name: str
    calls: int
    failed: int = 0
    rejected: int = 0


class Tools(Struct, frozen=True):
    main: tuple[ToolUse, ...] = ()  # the most used first
    delegated: tuple[ToolUse, ...] = ()  # of all subagents together
    subagents: int = 0
    calls_since_compact: int = 0
    minutes_since_compact: int = 0  # of active work
    compactions: int = 0
    knows_failures: bool = True


class OldFix(Struct, frozen=True):
    """How an error was fixed before."""

    agent: str
    session: str
    position: int
    project: str
    time: float | None
    text: str

    @property
    def agent_label(self) -> str:
        """An imported archive may name an agent that this release does not know."""
        return parser_for(self.agent).label


class Trouble(Struct, frozen=True):
    """One open problem, with all the signals about it."""

    label: str
    count: int
    subject: str
    position: int
    is_stuck: bool
    evidence: tuple[str, ...] = ()
    cost: str = ""
    fix: OldFix | None = None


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
    source: Source | None = None  # None until it has a transcript
    updated: float = 0
    doing: str = ""  # the call in progress
    notice: str = ""  # why the figures may be out of date
    events: int = 0
    context: Context | None = None
    points: tuple[Point, ...] = ()
    forecast: Forecast | None = None
    advice: tuple[Advice, ...] = ()  # the most pressing first
    moment: Moment | None = None
    fillers: tuple[Filler, ...] = ()
    tools: Tools = Tools()
    troubles: tuple[Trouble, ...] = ()
    struggles: int = 0  # open or not
    to_review: int = 0

    @property
    def key(self) -> SessionKey:
        return self.agent, self.id

    @property
    def stuck(self) -> Trouble | None:
        troubles = self.troubles if self.status.is_running else ()
        return next((trouble for trouble in troubles if trouble.is_stuck), None)

    @property
    def needs_person(self) -> bool:
        return self.status.state == "waiting" or self.stuck is not None

    @property
    def whereabouts(self) -> Whereabouts:
        programs = parser_for(self.agent).programs
        return Whereabouts(programs, self.cwd, self.status.pid, self.status.tmux_socket)


class Team(Struct, frozen=True):
    name: str
    sessions: int
    calls: int
    struggles: int


class Snapshot(Struct, frozen=True):
    sessions: tuple[SessionView, ...] = ()  # those that need the person first
    teams: tuple[Team, ...] = ()
    loading: bool = False  # transcripts are still being read for the first time
    looked_in: tuple[str, ...] = ()  # only while there is no session
    problems: tuple[str, ...] = ()  # what could not be read

    def find(self, key: SessionKey | None) -> SessionView | None:
        return next((session for session in self.sessions if session.key == key), None)

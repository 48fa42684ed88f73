"""Where the work stands: research or implementation, and whether now is a moment to compact."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.commands import Command
from cockpit.analysis.struggle.episodes import Episode
from cockpit.analysis.tally import Tally
from cockpit.model import Compaction, Event, Prompt
from cockpit.text.translations import text

Why = Literal["tests_passed", "committed", "idle", "failing"]

_RESEARCH_TOOLS = ("read", "search", "web_search", "web_fetch", "agent")
_TURN_LASTS = 40  # calls, after which the turn to implementation is no longer news


class Moment(Struct, frozen=True):
    why: Why

    @property
    def good(self) -> bool:
        return self.why != "failing"

    def text(self, language: str) -> str:
        return text(self.why, language)


class Phase(Struct):
    """Follows the main thread since its last compaction."""

    start: int = 0  # the position of that compaction
    heeded: int = 0  # compactions that the person may have asked for
    research: int = 0  # calls that only looked, since the last edit
    research_before_edits: int = 0  # the longest such run that an edit has lately ended
    calls_since_turn: int = 0
    latest: Why | None = None  # what the latest call that mattered led to

    def add(self, position: int, event: Event, action: Action | None) -> None:
        if event.subagent:
            return
        if action:
            self._add_action(action)
        elif isinstance(event, Prompt):
            self.latest = None
        elif isinstance(event, Compaction):
            self.start, self.latest = position, None
            self.heeded += not event.automatic
            self.research = self.research_before_edits = 0

    def moment(self, tally: Tally, episodes: Iterable[Episode]) -> Moment | None:
        """None while the agent is at ordinary work."""
        is_stuck = any(episode.stuck and not episode.subagent for episode in episodes)
        if is_stuck or self.latest == "failing":
            return Moment("failing")
        if self.latest:
            return Moment(self.latest)
        return None if tally.activity == "working" else Moment("idle")

    def _add_action(self, action: Action) -> None:
        self.calls_since_turn += 1
        if self.calls_since_turn > _TURN_LASTS:
            self.research_before_edits = 0
        if action.edits_code:
            self._add_edit()
        looks = action.command and action.command.main.purpose in ("look", "probe")
        if looks or action.call.kind in _RESEARCH_TOOLS:
            self.research += 1
        elif action.command and action.verdict == "failed":
            self.latest = "failing"
        elif action.command and action.verdict == "passed":
            self._add_pass(action.command)

    def _add_edit(self) -> None:
        if self.research > self.research_before_edits:
            self.research_before_edits, self.calls_since_turn = self.research, 0
        self.research = 0
        if self.latest != "failing":
            self.latest = None

    def _add_pass(self, command: Command) -> None:
        if any(run.name == "git commit" for run in command.runs):
            self.latest = "committed"
        elif any(run.kind == "tests" for run in command.runs):
            self.latest = "tests_passed"
        elif self.latest == "failing" and not command.edits:
            self.latest = None

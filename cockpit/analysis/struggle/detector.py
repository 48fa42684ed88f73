"""Turns a session's events into episodes. Feeding them in pieces equals feeding them at once."""

from typing import get_args

from msgspec import Struct, field
from msgspec.structs import replace

from cockpit.analysis.actions import Action
from cockpit.analysis.clock import Cost
from cockpit.analysis.struggle.episodes import Episode, Evidence, Problem, problems
from cockpit.analysis.struggle.kinds import Kinds
from cockpit.analysis.struggle.watcher import ThreadState
from cockpit.model import Call, Event, Interrupt, Prompt, Reply, TurnEnd
from cockpit.settings import StruggleSettings

_ENDED_KEPT = 500
_THREADS_KEPT = 9


class Thread(Struct):
    """The main thread or a subagent's, with a watcher of each kind."""

    state: ThreadState
    watchers: list[Kinds] = field(default_factory=lambda: [kind() for kind in get_args(Kinds)])
    at_rest: bool = False  # a subagent that has finished

    @property
    def episodes(self) -> list[Episode]:
        """Those that have not ended."""
        found = [episode for watcher in self.watchers for episode in watcher.episodes(self.state)]
        return [replace(episode, open=False) for episode in found] if self.at_rest else found

    def add(self, position: int, event: Event, action: Action | None) -> None:
        state = self.state
        state.clock.add(event, action)
        if not action and not isinstance(event, Call | Prompt | Reply | Interrupt | TurnEnd):
            return
        self.at_rest = bool(event.subagent) and isinstance(event, Interrupt | TurnEnd)
        state.turn.add(position, event, action)
        for watcher in self.watchers:
            watcher.add(position, event, action, state)
        if action:
            state.waited = bool(action.command and action.command.only_waits)
            state.record(action.steps)


class Detector(Struct, omit_defaults=True):
    threads: dict[str, Thread] = {}  # by subagent, the least recently active first
    closed: list[Episode] = []

    @property
    def episodes(self) -> list[Episode]:
        """Open and ended, earliest first. They are copies that later events do not change."""
        ongoing = [episode for thread in self.threads.values() for episode in thread.episodes]
        return sorted(self.closed + ongoing, key=lambda episode: episode.position)

    @property
    def problems(self) -> list[Problem]:
        """The episodes grouped by what they are about, major and minor, earliest first."""
        return problems(self.episodes)

    @property
    def major_problems(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.major]

    @property
    def stuck(self) -> Episode | None:
        """What the main thread is stuck on. Its `count` says how often it has failed."""
        episodes = self.threads[""].episodes if "" in self.threads else []
        return max((e for e in episodes if e.stuck), key=lambda e: e.count, default=None)

    @property
    def errors(self) -> list[Evidence]:
        """The main thread's errors that have not passed since, newest first.

        These are what to look up in the known fixes. Here a text may have a few lines.
        """
        return self.threads[""].state.failing if "" in self.threads else []

    @property
    def spent(self) -> Cost:
        """By the main thread."""
        return self.threads[""].state.clock.spent if "" in self.threads else Cost()

    def add(
        self, position: int, event: Event, action: Action | None, settings: StruggleSettings
    ) -> None:
        thread = self.threads.pop(event.subagent, None)
        if not thread and len(self.threads) >= _THREADS_KEPT:
            oldest = self.threads.pop(next(filter(None, self.threads)))
            oldest.at_rest = True
            self._close(oldest.episodes)
        thread = thread or Thread(ThreadState(settings, event.subagent))
        self.threads[event.subagent] = thread
        thread.add(position, event, action)
        if thread.state.closed:
            self._close(thread.state.closed)
            thread.state.closed = []

    def _close(self, episodes: list[Episode]) -> None:
        self.closed = [*self.closed, *episodes][-_ENDED_KEPT:]

"""Turns a session's events into episodes. Feeding them in pieces equals feeding them at once."""

from typing import Any

from msgspec import Struct, field

from cockpit.model import Call, Event, Prompt, Result
from cockpit.settings.struggle import StruggleSettings
from cockpit.struggle.actions import Action, Actions
from cockpit.struggle.cases import Casebook, Watcher
from cockpit.struggle.episodes import Episode, Evidence
from cockpit.struggle.kinds.failures import Failures


class Detector(Struct, omit_defaults=True):
    """Give it cleaned events: it keeps pieces of their text. It can be saved between any two.

    It follows the main thread, and its size is bounded.
    """

    limit: int = 50  # how many ended episodes it keeps
    book: Casebook = field(default_factory=Casebook)
    actions: Actions = field(default_factory=Actions)
    failures: Failures = field(default_factory=Failures)

    @property
    def episodes(self) -> list[Episode]:
        """Open and ended, earliest first. They are copies that later events do not change."""
        ongoing = [episode for watcher in self._watchers for episode in watcher.episodes]
        return sorted(self.book.closed + ongoing, key=lambda episode: episode.position)

    @property
    def errors(self) -> list[Evidence]:
        """The errors of commands that have not passed since, newest first, from the first failure.

        These are what to look up in the known fixes. Here a text may have a few lines.
        """
        troubles = sorted(self.failures.cases, key=lambda trouble: -trouble.position)
        return [Evidence(t.position, t.error) for t in troubles if t.in_work]

    def add(self, position: int, event: Event, settings: StruggleSettings) -> None:
        if event.subagent:
            return
        self.book.clock.add(event)
        match event:
            case Call():
                self.actions.begin(position, event)
            case Result():
                if action := self.actions.end(event):
                    self._add_action(action, settings)
            case Prompt():
                self.actions.stashed = False
        del self.book.closed[: -self.limit]

    @property
    def _watchers(self) -> tuple[Watcher[Any], ...]:
        return (self.failures,)

    def _add_action(self, action: Action, settings: StruggleSettings) -> None:
        self.failures.add(action, self.book, settings)
        self.book.record(action.steps)

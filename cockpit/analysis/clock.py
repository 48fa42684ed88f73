"""The running cost of a session, so that any stretch of it is a subtraction."""

from msgspec import Struct

from cockpit.analysis.struggle.episodes import Cost
from cockpit.model import Event, Prompt, Result, Usage

_LONGEST_WAIT = 600  # of a longer silence, the rest is a break


class Clock(Struct, omit_defaults=True):
    time: float | None = None
    seconds: float = 0
    tokens: int = 0
    calls: int = 0  # that have ended
    prompts: int = 0
    context: int = 0

    @property
    def spent(self) -> Cost:
        return Cost(self.seconds, self.tokens, self.calls)

    def add(self, event: Event) -> None:
        if event.time is not None:
            if self.time is not None and not isinstance(event, Prompt):
                self.seconds += min(max(0, event.time - self.time), _LONGEST_WAIT)
            self.time = max(event.time, self.time or 0)
        if isinstance(event, Usage):
            self.tokens += max(0, event.tokens - (self.context or event.tokens))
            self.context = event.tokens
        self.calls += isinstance(event, Result) and event.outcome != "running"
        self.prompts += isinstance(event, Prompt)

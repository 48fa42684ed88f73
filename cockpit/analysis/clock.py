"""The running cost of a thread, so that any stretch of it is a subtraction."""

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.model import Call, Event, Permission, Prompt, Usage
from cockpit.text.display import duration, plural, token_count

LONGEST_SILENCE = 600  # of a longer silence, the rest is a break
_INSTANT = ("read", "edit", "search", "todo", "ask")  # any time that these take is the person's


class Cost(Struct, frozen=True, gc=False):
    seconds: float = 0  # at work, so without the waits for the person
    tokens: int = 0  # added to the context
    calls: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds, self.tokens + other.tokens, self.calls + other.calls
        )

    def __sub__(self, other: "Cost") -> "Cost":
        return self + Cost(-other.seconds, -other.tokens, -other.calls)

    def __str__(self) -> str:
        """Such as `4m, 12k tokens, 9 calls`, less what the agent does not record."""
        parts = (
            self.seconds >= 1 and duration(self.seconds),
            self.tokens and f"{token_count(self.tokens)} tokens",
            self.calls and plural(self.calls, "call"),
        )
        return ", ".join(part for part in parts if part)


class Clock(Struct, omit_defaults=True):
    time: float | None = None
    seconds: float = 0
    tokens: int = 0
    calls: int = 0  # that have ended
    last_call: int | None = None  # the position of the latest
    prompts: int = 0
    context: int = 0

    @property
    def spent(self) -> Cost:
        return Cost(self.seconds, self.tokens, self.calls)

    def add(self, event: Event, action: Action | None) -> None:
        if event.time is not None and (self.time is None or event.time > self.time):
            if self.time is not None and not _ends_a_wait(event, action):
                self.seconds += min(event.time - self.time, LONGEST_SILENCE)
            self.time = event.time
        if type(event) is Usage:
            self.tokens += max(0, event.tokens - (self.context or event.tokens))
            self.context = event.tokens
        if action:
            self.calls, self.last_call = self.calls + 1, action.position
        self.prompts += type(event) is Prompt


def is_instant(call: Call) -> bool:
    return call.kind in _INSTANT or call.plan


def _ends_a_wait(event: Event, action: Action | None) -> bool:
    if action:
        return action.outcome == "rejected" or is_instant(action.call)
    return type(event) is Prompt or (type(event) is Permission and event.answered)

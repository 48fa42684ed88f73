"""What an agent waits for the person to do, as far as its transcript shows."""

from typing import Literal

from msgspec import Struct

from cockpit.model import (
    Call,
    Event,
    Interrupt,
    Permission,
    Prompt,
    Reply,
    Result,
    Thought,
    TurnEnd,
)
from cockpit.text.display import one_line

WantKind = Literal["permission", "question", "plan", "error"]

_LONGEST = 300


class Want(Struct, frozen=True):
    kind: WantKind
    text: str  # the command, the question, the plan or the error; empty if it is not recorded
    since: float | None = None
    subagent: str = ""


class Wants(Struct, omit_defaults=True):
    open: dict[str, Want] = {}  # by the call that each holds up, if it names one

    @property
    def first(self) -> Want | None:
        """Agents put their questions to the person one at a time, in order."""
        return next(iter(self.open.values()), None)

    def add(self, event: Event, subject: str = "") -> None:
        """`subject` is that of the call which a permission is asked for."""
        match event:
            case Permission(answered=False):
                if event.call not in self.open:
                    self._open(event.call, "permission", event.text or subject, event)
            case Call(kind="ask"):
                self._close_unnamed(event)
                self._open(event.id, "plan" if event.plan else "question", event.subject, event)
            case TurnEnd() if event.error and not event.subagent:
                self.open = {}
                self._open("", "error", event.error, event)
            case _ if self.open:
                self._close(event)

    def _open(self, call: str, kind: WantKind, text: str, event: Event) -> None:
        self.open[call] = Want(kind, one_line(text, _LONGEST), event.time, event.subagent)

    def _close(self, event: Event) -> None:
        match event:
            case Permission() | Result() if getattr(event, "outcome", "") != "running":
                self.open.pop(event.call, None)
                self._close_unnamed(event)
            case Call():
                self._close_unnamed(event)
            case Prompt() | Reply() | Thought() | Interrupt():  # the thread has gone on
                self.open = {c: w for c, w in self.open.items() if w.subagent != event.subagent}
            case TurnEnd():  # some agents mark the end of a failed turn twice
                self.open = {
                    call: want
                    for call, want in self.open.items()
                    if want.kind == "error" or want.subagent != event.subagent
                }

    def _close_unnamed(self, event: Event) -> None:
        if "" in self.open and self.open[""].subagent == event.subagent:
            del self.open[""]

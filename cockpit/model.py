"""The events that every agent's transcript is turned into.

The archive stores these by tag and field name: a new field needs a default, and none is renamed.
Times are seconds since the epoch, or None where the agent records none.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

ToolKind = Literal[
    "shell", "read", "edit", "search", "web_search", "web_fetch", "agent", "todo", "ask", "other"
]
Outcome = Literal[
    "ok",
    "failed",  # ran and errored, or exited non-zero
    "invalid",  # refused for its arguments, so it never ran
    "rejected",  # the person said no
    "denied",  # a rule said no
    "interrupted",
    "running",  # the output so far; another result may follow
    "unknown",  # the agent does not record how calls end
]
Role = Literal["user", "assistant", "thinking", "tool_input", "tool_output"]

FAILURES: frozenset[Outcome] = frozenset({"failed", "invalid"})
REFUSALS: frozenset[Outcome] = frozenset({"rejected", "denied", "interrupted"})


class _Event(Struct, kw_only=True, omit_defaults=True, tag=str.lower, gc=False):
    time: float | None = None
    subagent: str = ""  # its id; empty on the main thread


class Prompt(_Event):
    """What the person typed, or the task that a subagent was given."""

    text: str


class Reply(_Event):
    text: str


class Thought(_Event):
    text: str


class Edit(Struct, omit_defaults=True, gc=False):
    """One replacement in a file. A file written whole has no `old`."""

    path: str
    old: str = ""
    new: str = ""


class Todo(Struct, gc=False):
    text: str
    done: bool = False


class Call(_Event):
    id: str
    name: str  # the agent's own name for the tool
    kind: ToolKind = "other"
    subject: str = ""  # the command, path, query, URL or question
    detail: str = ""  # the other arguments, as text
    edits: tuple[Edit, ...] = ()
    todos: tuple[Todo, ...] = ()  # the whole list, as of this call

    @property
    def paths(self) -> list[str]:
        """The files that the call names outright."""
        if self.edits:
            return list(dict.fromkeys(edit.path for edit in self.edits))
        return [self.subject] if self.kind in ("read", "edit") and self.subject else []


class Result(_Event):
    call: str  # the id of its Call
    outcome: Outcome = "ok"
    text: str = ""
    exit_code: int | None = None


class Usage(_Event):
    """The size of the context at one request. A later one with the same `id` corrects it."""

    tokens: int
    window: int | None = None  # only where the agent reports it
    output: int = 0
    model: str = ""
    id: str = ""
    estimated: bool = False


class Compaction(_Event):
    automatic: bool | None = None
    tokens_after: int | None = None  # the agent's estimate


class Interrupt(_Event):
    """The person stopped the agent."""


class TurnEnd(_Event):
    """The agent finished, and waits for a prompt."""


Event = Prompt | Reply | Thought | Call | Result | Usage | Compaction | Interrupt | TurnEnd


class SessionInfo(Struct, omit_defaults=True):
    """What a transcript says about itself."""

    id: str = ""
    parent: str = ""  # for a subagent's own transcript, the session that it works for
    cwd: str = ""
    title: str = ""  # the agent's or the person's own; never made up from a prompt

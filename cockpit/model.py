"""The events that every agent's transcript is turned into.

The archive stores these by tag and field name: a new field needs a default, and none is renamed.
Text is redacted unless its type is `Name`.
Times are seconds since the epoch, or None where the agent records none.
"""

from typing import Annotated, Literal

from msgspec import Struct

Name = Annotated[str, "not redacted"]  # an id or a name that the agent made, and events match by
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
    subagent: Name = ""  # its id; empty on the main thread


class Prompt(_Event):
    """What the person typed, or the task that a subagent was given."""

    text: str
    pictures: int = 0  # how many came with it


class Reply(_Event):
    text: str
    interim: bool = False  # the agent marks it as a remark on the way, so the turn goes on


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
    id: Name
    name: Name  # the agent's own name for the tool
    kind: ToolKind = "other"
    subject: str = ""  # the command, path, query, URL or question
    detail: str = ""  # the other arguments, as text
    edits: tuple[Edit, ...] = ()
    todos: tuple[Todo, ...] = ()  # the whole list, as of this call
    folder: str = ""  # where a command ran, if the call names it apart from the command
    unsandboxed: bool = False  # it asks for leave to run outside the sandbox
    plan: bool = False  # an `ask` whose subject is a plan for the person to approve

    @property
    def paths(self) -> list[str]:
        """The files that the call names outright."""
        if self.edits:
            return list(dict.fromkeys(edit.path for edit in self.edits))
        return [self.subject] if self.kind in ("read", "edit") and self.subject else []


class Result(_Event):
    call: Name  # the id of its Call
    outcome: Outcome = "ok"
    text: str = ""
    exit_code: int | None = None
    said: str = ""  # the person's own words in it: an answer, or why they said no
    unrun: bool = False  # dropped for another call's sake, so it says nothing of itself
    background: str = ""  # the id of a task that goes on, until another result of this call


class Permission(_Event):
    """The agent asks the person's leave. It waits until that is answered or the call ends."""

    text: str = ""  # what for
    call: Name = ""
    answered: bool = False  # this event closes the request


class Quota(Struct, frozen=True, gc=False):
    """How much of a plan's allowance is used."""

    minutes: int  # the length of its window
    percent: float
    resets: float | None = None


class Usage(_Event):
    """The size of the context at one request. A later one with the same `id` corrects it."""

    tokens: int
    window: int | None = None  # only where the agent reports it
    output: int = 0
    model: Name = ""
    id: Name = ""
    estimated: bool = False
    cost: float | None = None  # of this request in US dollars, where the agent reports it
    quotas: tuple[Quota, ...] = ()


class Compaction(_Event):
    automatic: bool | None = None
    tokens_after: int | None = None  # the agent's estimate


class Interrupt(_Event):
    """The person stopped the agent."""


class TurnEnd(_Event):
    """The agent finished, and waits for a prompt."""

    error: str = ""  # the API error or usage limit that stopped it
    exited: bool = False  # the program was closed, so it waits for nothing


Event = (
    Prompt | Reply | Thought | Call | Result | Permission | Usage | Compaction | Interrupt | TurnEnd
)


class SessionInfo(Struct, omit_defaults=True):
    """What a transcript says about itself."""

    id: str = ""
    parent: str = ""  # for a subagent's own transcript, the session that it works for
    cwd: str = ""
    title: str = ""  # the agent's or the person's own; never made up from a prompt
    branch: str = ""  # the latest that it worked on
    moved_to: tuple[str, ...] = ()  # folders that it was moved into after `cwd`
    name: str = ""  # a subagent's or teammate's, as its agent shows it
    internal: bool = False  # the agent's own housekeeping, such as an approval reviewer


class Scale(Struct, frozen=True):
    """How an agent turns tokens into the percentage that it shows."""

    window: int
    estimated: bool = False
    baseline: int = 0  # tokens left out of both sides of the fraction
    compacts_at: int | None = None

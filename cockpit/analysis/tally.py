"""Running counts over a session's events. Feeding them in pieces equals feeding them at once."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from cockpit.analysis.wants import Wants
from cockpit.model import (
    FAILURES,
    REFUSALS,
    Call,
    Compaction,
    Event,
    Interrupt,
    Permission,
    Prompt,
    Quota,
    Reply,
    Result,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.text.display import line_end, one_line
from cockpit.text.request import request_in

BREAK_SECONDS = 300  # a longer silence is a break, not work
_TITLE_WORTH = 12  # a shorter prompt, such as "hi", names a session only until a longer one comes
_REPLY_KEPT = 400
_OPEN_CALLS_KEPT = 256  # more than a model asks for in one response


class ToolCount(Struct):
    calls: int = 0
    failed: int = 0
    rejected: int = 0


class OpenCall(Struct):
    name: str
    subject: str


class ToolCounts(Struct):
    by_tool: dict[str, ToolCount] = {}
    open: dict[str, OpenCall] = {}
    unjudged: int = 0  # calls of which the agent does not record how they ended

    @property
    def knows_failures(self) -> bool:
        """Whether a count of no failures would be a fact."""
        return not self.unjudged or self.total.failed > 0

    @property
    def total(self) -> ToolCount:
        counts = self.by_tool.values()
        return ToolCount(
            sum(count.calls for count in counts),
            sum(count.failed for count in counts),
            sum(count.rejected for count in counts),
        )

    def add_call(self, call: Call) -> None:
        self.by_tool.setdefault(call.name, ToolCount()).calls += 1
        self.open[call.id] = OpenCall(call.name, call.subject[:200])
        if len(self.open) > _OPEN_CALLS_KEPT:
            del self.open[next(iter(self.open))]

    def add_result(self, result: Result) -> bool:
        """True if it ends a call that ran to its end."""
        if result.outcome == "running" or not (call := self.open.pop(result.call, None)):
            return False
        count = self.by_tool[call.name]
        self.unjudged += result.outcome == "unknown"
        count.failed += result.outcome in FAILURES
        count.rejected += result.outcome in REFUSALS
        return result.outcome in ("ok", "failed", "unknown")


class Tally(Struct):
    events: int = 0
    messages: int = 0
    prompts: int = 0
    first_prompt: str = ""  # its request, on one line
    started: float | None = None
    updated: float | None = None
    main: ToolCounts = field(default_factory=ToolCounts)
    subagents: ToolCounts = field(default_factory=ToolCounts)
    calls_since_compact: int = 0
    compactions: int = 0
    active_seconds: float = 0
    active_since_compact: float = 0
    usage: Usage | None = None  # until the first reply, and after a compaction of unknown size
    model: str = ""  # the latest on the main thread
    quotas: tuple[Quota, ...] = ()  # the latest that the agent reported
    opening_characters: int = 0  # of the prompts before the first request
    tokens_at_start: int | None = None  # the first request, less an estimate of those prompts
    activity: Literal["working", "replied", "idle"] = "idle"  # replied: idle, unless more follows
    activity_since: float | None = None
    last_reply: str = ""  # its end, on one line
    wants: Wants = field(default_factory=Wants)
    has_exited: bool = False  # the agent recorded that it was closed

    @property
    def has_conversation(self) -> bool:
        return bool(self.messages or self.main.by_tool or self.subagents.by_tool)

    def known_compactions(self, is_recorded: bool) -> int | None:
        """The count, or None if the agent does not record them and none was seen."""
        return self.compactions if is_recorded or self.compactions else None

    def add(self, event: Event) -> None:
        self.events += 1
        self._advance_clock(event.time)
        self.messages += type(event) in (Prompt, Reply)
        asked = self.main.open.get(event.call) if isinstance(event, Permission) else None
        self.wants.add(event, asked.subject or asked.name if asked else "")
        if not event.subagent:
            self._add_main(event)
        elif isinstance(event, Call):
            self.subagents.add_call(event)
        elif isinstance(event, Result):
            self.subagents.add_result(event)

    def _advance_clock(self, time: float | None) -> None:
        if time is None:
            return
        if self.started is None or self.updated is None:
            self.started = self.updated = time
        elif (gap := time - self.updated) > 0:
            self.updated = time
            if gap <= BREAK_SECONDS:
                self.active_seconds += gap
                self.active_since_compact += gap
        elif time < self.started:
            self.started = time

    def _add_main(self, event: Event) -> None:
        match event:
            case Call():
                self.main.add_call(event)
                self._become("working", event)
            case Result():
                self.calls_since_compact += self.main.add_result(event)
            case Usage():
                self._add_usage(event)
            case Prompt():
                self._add_prompt(event)
            case Reply():
                self._become("working" if event.interim else "replied", event)
                self.last_reply = line_end(event.text, _REPLY_KEPT) or self.last_reply
            case Thought():
                self._become("working", event)
            case Compaction():
                self._add_compaction(event)
            case TurnEnd() | Interrupt():
                self._become("idle", event)

    def _add_prompt(self, prompt: Prompt) -> None:
        self.prompts += 1
        self._become("working", prompt)
        if self.prompts <= 3:
            self.first_prompt = _better_title(self.first_prompt, prompt.text)
        if self.tokens_at_start is None:
            self.opening_characters += len(prompt.text)

    def _add_usage(self, usage: Usage) -> None:
        is_first = self.usage is None and not self.compactions and not usage.estimated
        if is_first and self.prompts:
            self.tokens_at_start = max(0, usage.tokens - self.opening_characters // 4)
        self.usage = usage
        self.model, self.quotas = usage.model or self.model, usage.quotas or self.quotas

    def _add_compaction(self, compaction: Compaction) -> None:
        self.compactions += 1
        self.calls_since_compact, self.active_since_compact = 0, 0
        before, after = self.usage or Usage(0), compaction.tokens_after
        self.usage = replace(before, tokens=after, id="", estimated=True) if after else None

    def _become(self, activity: Literal["working", "replied", "idle"], event: Event) -> None:
        if (activity == "idle") != (self.activity == "idle") or self.activity_since is None:
            self.activity_since = event.time
        self.activity = activity
        self.has_exited = isinstance(event, TurnEnd) and event.exited


def _better_title(title: str, prompt: str) -> str:
    """A greeting gives way to a later request, and a bare command is followed by it."""
    is_command = title.startswith("/") and " " not in title
    if len(title) >= _TITLE_WORTH and not is_command:
        return title
    request = one_line(request_in(prompt), 100)
    if is_command:
        return one_line(f"{title} {request}", 100) if len(request) > 2 * _TITLE_WORTH else title
    return max(title, request, key=len)

"""The contract between the hook and an agent that runs it. Standard library only."""

from __future__ import annotations

import json
from importlib import import_module

TYPE_CHECKING = False  # importing typing would cost half an interpreter start
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import ClassVar, Literal

    from cockpit.model import Outcome, Result
    from cockpit.parsers.base import Places, Source

    Kind = Literal[
        "", "start", "prompt", "brief", "wait", "call", "subagent", "interrupt", "stop", "end"
    ]

# Their folders have a hooks.py and a wiring.py. A plain `cockpit install` wires the first.
HOOKED_AGENTS = ("claude", "codex", "gemini", "opencode", "qwen", "copilot")
PROBE = "CockpitProbe"  # sent by `cockpit doctor`, and answered with {"cockpit": VERSION}
TIMEOUT = 10  # seconds that the agent waits; the hook gives up sooner by itself
SIZE_LIMIT = 128 * 2**20
_ID_LIMIT = 256


class PayloadError(Exception):
    """Unusable input. Its message quotes none of it, for it may hold a secret."""


class Fields:
    """A JSON object in which anything may be missing or of another type."""

    def __init__(self, value: object) -> None:
        self.raw: dict[str, object] = value if isinstance(value, dict) else {}

    @classmethod
    def parse(cls, data: bytes) -> Fields:
        if len(data) > SIZE_LIMIT:
            raise PayloadError(f"the input is over {SIZE_LIMIT >> 20} MB")
        try:
            return cls(json.loads(data.decode(json.detect_encoding(data), "replace")))
        except (ValueError, RecursionError):
            raise PayloadError(f"the input ({len(data)} bytes) is not JSON") from None

    def text(self, name: str) -> str:
        value = self.raw.get(name)
        return value.encode(errors="replace").decode() if isinstance(value, str) else ""

    def number(self, name: str) -> float | None:
        value = self.raw.get(name)
        return value if isinstance(value, int | float) and 0 <= value < 1e12 else None

    def texts(self) -> dict[str, str]:
        return {name: self.text(name) for name in self.raw if name.isprintable()}

    def within(self, name: str) -> Fields:
        return Fields(self.raw.get(name))


class Registration:
    """An event to register with an agent."""

    def __init__(self, event: str, kind: Kind, matcher: str = "", only_with: str = "") -> None:
        self.event = event  # the agent's name for it
        self.kind = kind
        self.matcher = matcher  # a pattern of tool names; empty for all
        self.only_with = only_with  # a word without which the payload is not worth a start
        self.timeout = TIMEOUT


class Occasion:
    """What the hook is called for, in the same terms for every agent."""

    kind: Kind = ""
    name = ""  # the agent's name for the event
    subagent = ""
    cwd = ""
    project = ""  # where the session started, if the agent says so
    transcript = ""
    pid: int | None = None
    window: int | None = None  # the size of the model's context
    source = ""  # of a start: startup, resume, fork, clear or compact
    prompt = ""  # the person's, or a subagent's brief
    call = ""  # the id of a tool call; the rest are that call's too
    tool = ""
    arguments = Fields({})
    command = ""
    outcome: Outcome = "ok"
    output = ""
    seconds = 0.0  # that it ran, if the agent says so

    def __init__(self, agent: str, session: str, **fields: object) -> None:
        self.agent, self.session = agent, session
        vars(self).update(fields)

    def check(self) -> None:
        if not 0 < len(self.session) <= _ID_LIMIT:
            raise PayloadError(f"the input has no session_id of 1 to {_ID_LIMIT} characters")


class Hooks:
    """How one agent talks to the hook. The defaults are the shapes that most agents share."""

    agent: ClassVar[str]
    events: ClassVar[tuple[Registration, ...]]
    room: ClassVar[int] = 9900  # for the model in one answer, as `size` counts it
    counts_bytes: ClassVar[bool] = False
    escapes_brackets: ClassVar[bool] = False  # it turns < and > into HTML entities
    tells_outcomes: ClassVar[bool] = True  # else only a call's output says how it ended
    tells_invalid_calls: ClassVar[bool] = False
    is_ancestor: ClassVar[bool] = False  # the session's own process runs the hook

    def size(self, text: str) -> int:
        worded = self.worded(text)
        return len(worded.encode(errors="replace") if self.counts_bytes else worded)

    def worded(self, given: str) -> str:
        """Text for the model, in the form that survives the way there."""
        if not self.escapes_brackets:
            return given
        from cockpit.text.reference import without_angle_brackets

        return without_angle_brackets(given)

    def shows_lines(self, occasion: Occasion) -> bool:
        """Whether the person would see a line that is sent on this occasion."""
        return not occasion.subagent and occasion.kind not in ("wait", "interrupt", "end")

    def file_of(self, transcript: str) -> str:
        return transcript

    def source(self, transcript: str) -> Source | None:
        """What to read for an occasion's `transcript`, if it is there."""
        from cockpit.parsers.base import file_source

        return file_source(self.agent, transcript)

    def files(self, places: Places, cwd: str) -> list[Path]:
        """The JSON files that register hooks for a session in `cwd`, as far as they are known."""
        return []

    def typed(self, prompt: str) -> str:
        """The person's part of a prompt. Agents also send notices, in tags such as <a-notice>."""
        while (prompt := prompt.lstrip()).startswith("<"):
            tag = prompt[1:60].replace(">", " ").partition(" ")[0]
            _, closed, rest = prompt.partition(f"</{tag}>")
            if not closed or tag.isalnum() or not tag.replace("-", "_").isidentifier():
                break
            prompt = rest if tag.startswith("system") else ""  # the person may go on after that
        return prompt

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        """The payload as an occasion, whose kind is empty for an event that is not ours."""
        name, arguments = payload.text("hook_event_name"), payload.within("tool_input")
        kind = next((entry.kind for entry in self.events if entry.event == name), "")
        brief = arguments.text("prompt") or arguments.text("message")
        occasion = Occasion(
            self.agent,
            payload.text("session_id"),
            kind=kind,
            name=name,
            subagent=payload.text("agent_id"),
            cwd=payload.text("cwd"),
            transcript=payload.text("transcript_path"),
            source=payload.text("source"),
            prompt=brief if kind == "brief" else payload.text("prompt"),
            call=payload.text("tool_use_id"),
            tool=payload.text("tool_name"),
            arguments=arguments,
            command=arguments.text("command"),
        )
        if kind == "call":
            occasion.outcome, occasion.output = self.ending(payload)
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        """How a call ended as far as the payload says, and what it printed."""
        return "unknown", payload.text("tool_response")

    def result(self, occasion: Occasion) -> Result:
        """The call's result as its transcript is about to show it."""
        from cockpit.model import Result

        return Result(occasion.call, occasion.outcome, occasion.output)

    def answer(self, occasion: Occasion, shown: str, given: str) -> str:
        """What to print to put `shown` on the person's screen and `given` before the model."""
        parts: dict[str, object] = {"systemMessage": shown} if shown else {}
        if given:
            context = {"hookEventName": occasion.name, "additionalContext": self.worded(given)}
            parts["hookSpecificOutput"] = context
        return json.dumps(parts) if parts else ""


def process_id(text: str) -> int | None:
    return int(text) if text.isdecimal() else None


def hooks_for(agent: str) -> Hooks:
    hooks: Hooks = import_module(f"cockpit.parsers.{agent}.hooks").HOOKS
    return hooks

"""What an agent sends to the hook, in the same terms for every agent."""

import json
import re

from cockpit.hook.events import EVENTS

SIZE_LIMIT = 128 * 2**20
_ID_LIMIT = 256
_FILE_VIEWER = r"\s*(?:cat|head|tail|sed|nl|grep|rg|git (?:diff|show|log|grep)|\S*cockpit)\s"


class PayloadError(Exception):
    """Its message quotes none of the input, which may hold a secret."""


class Fields:
    """A JSON object in which anything may be missing or of another type."""

    def __init__(self, value: object) -> None:
        self.raw: dict[str, object] = value if isinstance(value, dict) else {}

    def text(self, name: str) -> str:
        value = self.raw.get(name)
        return value.encode(errors="replace").decode() if isinstance(value, str) else ""

    def number(self, name: str) -> float | None:
        value = self.raw.get(name)
        return value if isinstance(value, int | float) and 0 <= value < 1e12 else None

    def texts(self) -> dict[str, str]:
        return {name: self.text(name) for name in self.raw if name.isprintable()}

    def within(self, name: str) -> "Fields":
        return Fields(self.raw.get(name))


class Payload(Fields):
    def __init__(self, agent: str, data: bytes) -> None:
        if len(data) > SIZE_LIMIT:
            raise PayloadError(f"the input is over {SIZE_LIMIT >> 20} MB")
        try:
            super().__init__(json.loads(data.decode(json.detect_encoding(data), "replace")))
        except (ValueError, RecursionError):
            raise PayloadError(f"the input ({len(data)} bytes) is not JSON") from None
        self.agent = agent
        self.event = self.text("hook_event_name")
        self.kind = next((entry.kind for entry in EVENTS[agent] if entry.event == self.event), "")
        self.subagent = self.text("agent_id")

    @property
    def session(self) -> str:
        if not 0 < len(session := self.text("session_id")) <= _ID_LIMIT:
            raise PayloadError(f"the input has no session_id of 1 to {_ID_LIMIT} characters")
        return session

    @property
    def was_interrupted(self) -> bool:
        opening = self.within("tool_response").text("llmContent")[:60]  # Gemini CLI's
        return self.raw.get("is_interrupt") is True or "Command was cancelled by user" in opening

    def error(self) -> str:
        """What a failed call printed. Empty if the call did not fail, as far as can be told."""
        if self.event == "PostToolUseFailure":
            return "" if self.was_interrupted else self.text("error")
        response = self.within("tool_response")
        if message := response.within("error").text("message"):
            return message if self.agent == "gemini" else ""
        if not (command := self.within("tool_input").text("command")):
            return ""
        output = self.text("tool_response") or response.text("llmContent")
        if self.agent == "gemini" and "\nExit Code: " in output[-200:]:
            return output
        if self.agent != "codex" and "|" not in command:
            return ""
        # Codex gives no exit code, and a pipe hides it.
        output = output or f"{response.text('stdout')}\n{response.text('stderr')}"
        return output if _reads_as_failure(command, output) else ""


def _reads_as_failure(command: str, output: str) -> bool:
    from cockpit.analysis.shell.hidden_exit import may_show_failure, shows_failure

    if not may_show_failure(output):
        return False
    from cockpit.hook.startup.patterns import pattern_cache

    patterns = pattern_cache()
    has_failed = not re.match(_FILE_VIEWER, command) and shows_failure(output)
    patterns.save()
    return has_failed

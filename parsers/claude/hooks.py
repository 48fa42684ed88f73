"""Claude Code's hook events, and the input of its status line."""

from __future__ import annotations

import sys

from cockpit.parsers.hooks import Fields, Hooks, Occasion, Registration, process_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from cockpit.model import Outcome, Result
    from cockpit.parsers.base import Places

_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# Grok and Cursor run Claude Code's hooks too, and drop what these give. They add such names.
_GUEST_FIELDS = {"hookEventName", "workspaceRoot", "cursor_version", "conversation_id"}
_GUEST_VARIABLES = {"GROK_HOOK_EVENT", "GROK_WORKSPACE_ROOT"}
_INVALID = "<tool_use_error>"
_QUOTA_MINUTES = {"five_hour": 300, "seven_day": 10_080}


class ClaudeHooks(Hooks):
    agent = "claude"
    tells_invalid_calls = True
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", "Agent|Task"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("PostToolUseFailure", "call"),
        # The only event after a call with bad arguments.
        Registration("PostToolBatch", "call", only_with=_INVALID),
        Registration("SubagentStart", "subagent"),
        Registration("Interrupt", "interrupt"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def files(self, places: Places, cwd: str) -> list[Path]:
        from cockpit.parsers.claude.places import settings_files

        return settings_files(places, cwd)

    def typed(self, prompt: str) -> str:
        from cockpit.parsers.claude.prompts import typed_text

        return super().typed(typed_text(prompt))

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        is_batch = payload.text("hook_event_name") == "PostToolBatch"
        invalid = _first_invalid(payload) if is_batch else {}
        occasion = super().read(Fields(payload.raw | invalid), environ)
        is_guest = _GUEST_FIELDS & payload.raw.keys() or any(x in environ for x in _GUEST_VARIABLES)
        is_guest_session = is_guest and environ.get("CLAUDE_CODE_SESSION_ID") != occasion.session
        if is_guest_session or (is_batch and not invalid):
            occasion.kind = ""
        occasion.seconds = (payload.number("duration_ms") or 0) / 1000
        occasion.project = environ.get("CLAUDE_PROJECT_DIR", "")
        occasion.pid = process_id(environ.get("CLAUDE_PID", ""))
        occasion.window = int(payload.within("context_window").number("context_window_size") or 0)
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        if payload.raw.get("is_interrupt") is True:
            return "interrupted", ""
        if payload.text("hook_event_name") == "PostToolUseFailure":
            return "failed", payload.text("error")
        if payload.text("hook_event_name") == "PostToolBatch":
            return "invalid", payload.text("tool_response")
        response = payload.within("tool_response")
        return "ok", "\n".join(filter(None, (response.text("stdout"), response.text("stderr"))))

    def result(self, occasion: Occasion) -> Result:
        if occasion.outcome != "invalid":
            return super().result(occasion)
        from pathlib import Path

        from cockpit.parsers.claude.results import tool_result

        block = {"tool_use_id": occasion.call, "content": occasion.output, "is_error": True}
        return tool_result({}, block, Path(occasion.transcript))


def _first_invalid(batch: Fields) -> dict[str, object]:
    """The fields of a call that never ran. The other calls had events of their own."""
    calls = batch.raw.get("tool_calls")
    for call in map(Fields, calls if isinstance(calls, list) else ()):
        if call.text("tool_response").startswith(_INVALID):
            return call.raw
    return {}


def meter_in(status: Fields) -> tuple[int, float | None]:
    """The tokens and the percentage. No tokens before the first reply and after a compaction."""
    window = status.within("context_window")
    usage = window.within("current_usage")
    tokens = sum(usage.number(name) or 0 for name in _INPUT_COUNTS)
    if "current_usage" not in window.raw:
        tokens = window.number("total_input_tokens") or 0
    return int(tokens), window.number("used_percentage")


def quotas_in(status: Fields) -> list[list[float]]:
    """Each window's minutes, the percentage used and when it resets. Only subscribers have any."""
    limits = {
        minutes: status.within("rate_limits").within(x) for x, minutes in _QUOTA_MINUTES.items()
    }
    return [
        [minutes, used, limit.number("resets_at") or 0]
        for minutes, limit in limits.items()
        if (used := limit.number("used_percentage")) is not None
    ]


def status_line_shell(environ: Mapping[str, str]) -> str | None:
    """The shell in which it runs a status line's command. None for Windows' own."""
    if sys.platform != "win32":
        return "/bin/sh"
    import shutil

    return environ.get("CLAUDE_CODE_GIT_BASH_PATH") or shutil.which("sh")


HOOKS = ClaudeHooks()

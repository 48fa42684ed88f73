"""Qwen Code's hook events."""

from __future__ import annotations

from cockpit.parsers.hooks import Fields, Hooks, Occasion, Registration, process_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from cockpit.model import Outcome, Result

# It appends a hook's text to a tool's result with no mark of its own.
OPENING, CLOSING = "[added by cockpit]\n", "\n[end of what cockpit added]"


class QwenHooks(Hooks):
    agent = "qwen"
    escapes_brackets = True
    # What a hook gives at SubagentStart reaches no model.
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", "^agent$"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("PostToolUseFailure", "call"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        occasion = super().read(payload, environ)
        occasion.project = environ.get("QWEN_PROJECT_DIR", "")
        occasion.pid = process_id(environ.get("QWEN_CODE_LAUNCHER_PID", ""))
        occasion.call = payload.text("tool_call_id") or occasion.call  # as in the transcript
        if occasion.kind == "prompt" and not occasion.prompt:  # it fires after each batch of calls
            occasion.kind = ""
        occasion.prompt = payload.text("submitted_prompt") or occasion.prompt
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        if payload.raw.get("is_interrupt") is True:
            return "interrupted", ""
        if payload.text("hook_event_name") == "PostToolUseFailure":
            return "failed", payload.text("error")
        return "ok", payload.within("tool_response").text("returnDisplay")

    def result(self, occasion: Occasion) -> Result:
        from cockpit.parsers.shared.responses import hooked_result

        return hooked_result(occasion)

    def shows_lines(self, occasion: Occasion) -> bool:
        return occasion.kind == "stop" and not occasion.subagent

    def worded(self, given: str) -> str:
        return OPENING + super().worded(given) + CLOSING


HOOKS = QwenHooks()

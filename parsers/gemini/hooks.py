"""Gemini CLI's hook events."""

from __future__ import annotations

from cockpit.parsers.hooks import Fields, Hooks, Occasion, Registration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from cockpit.model import Outcome, Result


class GeminiHooks(Hooks):
    agent = "gemini"
    is_ancestor = escapes_brackets = True
    # PreCompress fires before every request, so only the transcript shows a compaction.
    events = (
        Registration("SessionStart", "start"),
        Registration("BeforeAgent", "prompt"),
        Registration("BeforeTool", "brief", "invoke_agent"),
        Registration("Notification", "wait"),
        Registration("AfterTool", "call"),
        Registration("AfterAgent", "stop"),
        Registration("SessionEnd", "end"),
    )

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        occasion = super().read(payload, environ)
        if occasion.kind == "wait":
            details = payload.within("details")
            occasion.command = details.text("command") or payload.text("message")
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        response = payload.within("tool_response")
        output = response.text("llmContent")
        if "Command was cancelled by user" in output[:60]:
            return "interrupted", ""
        if message := response.within("error").text("message"):
            return "failed", message
        return "failed" if "\nExit Code: " in output[-200:] else "ok", output

    def result(self, occasion: Occasion) -> Result:
        from cockpit.parsers.shared.responses import hooked_result

        return hooked_result(occasion)


HOOKS = GeminiHooks()

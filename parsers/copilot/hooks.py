"""Copilot CLI's hook events. Registered under these names, most come in the usual shape."""

from __future__ import annotations

import json
import os

from cockpit.parsers.hooks import Fields, Hooks, Occasion, Registration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from cockpit.model import Outcome, Result


class CopilotHooks(Hooks):
    agent = "copilot"
    is_ancestor = counts_bytes = True
    # PermissionRequest fires for calls that need no answer too.
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", "Agent|task"),
        Registration("Notification", "wait", "permission_prompt"),
        Registration("PostToolUse", "call"),
        Registration("PostToolUseFailure", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        if "agentName" in payload.raw:  # the one event that does not name itself
            payload.raw.setdefault("hook_event_name", "SubagentStart")
        occasion = super().read(payload, environ)
        # A subagent has a session id of its own, and its own prompt and stop.
        owner = payload.text("sessionId") or payload.text("parent_agent_id")
        occasion.session = owner or occasion.session
        home = environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        folder = os.path.join(home, "session-state", occasion.session)
        is_own_turn = occasion.kind in ("start", "prompt", "stop", "end")
        if occasion.subagent and (is_own_turn or not os.path.isdir(folder)):  # or it is nested
            occasion.kind = ""
        occasion.transcript = occasion.transcript or os.path.join(folder, "events.jsonl")
        occasion.project = environ.get("COPILOT_PROJECT_DIR", "")
        occasion.source = "startup" if occasion.source == "new" else occasion.source
        if occasion.kind == "wait":
            occasion.command = payload.text("message")
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        """A command that failed is a success, whose last line has its exit code."""
        if error := payload.text("error"):
            return "failed", error
        output = payload.within("tool_result").text("text_result_for_llm")
        code = output[-40:].rstrip().partition(" with exit code ")[2]
        return "failed" if code.endswith(">") and code != "0>" else "ok", output

    def result(self, occasion: Occasion) -> Result:
        from cockpit.parsers.copilot.events import command_output
        from cockpit.parsers.shared.tools import make_result

        return make_result(occasion.call, occasion.outcome, *command_output(occasion.output))

    def answer(self, occasion: Occasion, shown: str, given: str) -> str:
        """Lines of progress stay on its screen."""
        lines = [{"type": "progress", "message": line} for line in shown.splitlines()]
        context = [{"additionalContext": given}] if given else []
        return "\n".join(map(json.dumps, lines + context))


HOOKS = CopilotHooks()

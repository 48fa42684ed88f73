"""The events that plugin.js makes of opencode's own, in the usual shape."""

from __future__ import annotations

import os

from cockpit.parsers.hooks import Fields, Hooks, Occasion, Registration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from cockpit.model import Outcome
    from cockpit.parsers.base import Source


class OpencodeHooks(Hooks):
    agent = "opencode"
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def read(self, payload: Fields, environ: Mapping[str, str]) -> Occasion:
        occasion = super().read(payload, environ)
        data = environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        database = os.path.join(data, "opencode", environ.get("OPENCODE_DB") or "opencode.db")
        occasion.transcript = f"{os.path.normpath(database)}#{occasion.session}"
        occasion.pid = int(payload.number("pid") or 0) or None
        return occasion

    def ending(self, payload: Fields) -> tuple[Outcome, str]:
        output = payload.text("tool_response")
        if "User aborted the command" in output[-200:]:
            return "interrupted", ""
        return "failed" if payload.raw.get("exit_code") else "ok", output

    def file_of(self, transcript: str) -> str:
        return transcript.rpartition("#")[0]

    def source(self, transcript: str) -> Source | None:
        from cockpit.parsers.base import Source
        from cockpit.parsers.opencode.database import stamps
        from cockpit.parsers.shared.database import refreshed

        file, _, session = transcript.rpartition("#")
        return refreshed(Source(self.agent, transcript, (file,), "", 0, 0, session), stamps)

    def worded(self, given: str) -> str:
        """In opencode's own mark for what it adds to a prompt or a result."""
        inside = given.replace("system-reminder>", "system-reminder >")
        return f"<system-reminder>\n{inside}\n</system-reminder>"


HOOKS = OpencodeHooks()

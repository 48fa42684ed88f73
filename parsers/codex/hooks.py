"""Codex's hook events."""

from __future__ import annotations

from cockpit.parsers.hooks import Hooks, Registration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    from cockpit.parsers.base import Places


class CodexHooks(Hooks):
    agent = "codex"
    tells_outcomes = False
    counts_bytes = True  # it cuts the middle out of more than 2,500 tokens of four
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", ".*spawn_agent"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def files(self, places: Places, cwd: str) -> list[Path]:
        return [places.folder("CODEX_HOME", ".codex") / "hooks.json"]


HOOKS = CodexHooks()

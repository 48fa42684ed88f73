"""Copilot CLI's settings. It loads every file in its folder of hooks, so cockpit has its own."""

from __future__ import annotations

import json
from pathlib import Path

from cockpit.parsers.wiring import Wiring


class CopilotWiring(Wiring):
    agent, variable = "copilot", "COPILOT_HOME"
    hooks_file, owns_hooks_file = "hooks/cockpit.json", True
    server_files = ("mcp-config.json",)
    server_defaults = {"type": "local", "tools": ["*"]}

    def hooks_text(self, words: list[str], command: str) -> str:
        hooks = {}
        for one in self.events():
            entry = {"type": "command", "command": command, "timeoutSec": one.timeout}
            hooks[one.event] = [entry | ({"matcher": one.matcher} if one.matcher else {})]
        return json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"

    def settings_layers(self, cwd: str) -> list[Path]:
        names = ("settings.json", "settings.local.json")
        return [self.folder / names[0], *(Path(cwd, ".github/copilot", name) for name in names)]


WIRING = CopilotWiring

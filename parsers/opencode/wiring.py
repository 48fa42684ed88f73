"""opencode's settings. It has no hooks, so a plugin of ours runs the hook."""

from __future__ import annotations

import json
from pathlib import Path

from cockpit.parsers.hooks import TIMEOUT
from cockpit.parsers.shared.values import Json
from cockpit.parsers.wiring import Wiring


class OpencodeWiring(Wiring):
    agent, variable = "opencode", "XDG_CONFIG_HOME"
    hooks_file, owns_hooks_file = "plugins/cockpit.js", True
    server_files = ("opencode.jsonc", "opencode.json")
    server_key, environment_key = "mcp", "environment"
    server_defaults = {"type": "local"}

    @property
    def folder(self) -> Path:
        return self.places.folder(self.variable, ".config") / "opencode"

    def launch(self, command: list[str]) -> Json:
        return {"command": command}

    def hooks_text(self, words: list[str], command: str) -> str:
        plugin = Path(__file__).with_name("plugin.js").read_text("utf-8")
        return f"{plugin}\nconst SECONDS = {TIMEOUT}\nconst HOOK = {json.dumps(words)}\n"

    def settings_layers(self, cwd: str) -> list[Path]:
        return []


WIRING = OpencodeWiring

"""Gemini CLI's settings."""

from __future__ import annotations

from pathlib import Path

from cockpit.parsers.hooks import Registration
from cockpit.parsers.shared.values import Json
from cockpit.parsers.wiring import Wiring


class GeminiWiring(Wiring):
    agent, variable = "gemini", "GEMINI_CLI_HOME"
    off_switch = "hooksConfig.enabled", False
    next_step = "Gemini CLI starts MCP servers only in folders that you have told it to trust."

    @property
    def folder(self) -> Path:
        return self.places.folder(self.variable, "") / ".gemini"

    def hook_options(self, registration: Registration) -> Json:
        return {"timeout": 1000 * registration.timeout}


WIRING = GeminiWiring

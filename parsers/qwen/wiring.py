"""Qwen Code's settings."""

from __future__ import annotations

from cockpit.parsers.hooks import Registration
from cockpit.parsers.shared.values import Json
from cockpit.parsers.wiring import Wiring


class QwenWiring(Wiring):
    agent, variable = "qwen", "QWEN_HOME"

    def hook_options(self, registration: Registration) -> Json:
        """Every version reads 1000 or more as milliseconds. On Windows its own shell is cmd."""
        shell = {"shell": "powershell"} if self.places.platform == "win32" else {}
        return {"timeout": 1000 * registration.timeout, **shell}


WIRING = QwenWiring

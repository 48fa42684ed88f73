"""Codex's settings."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from cockpit.parsers.hooks import Registration
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, as_object, at
from cockpit.parsers.wiring import Obstacle, Wiring


class CodexWiring(Wiring):
    agent, variable = "codex", "CODEX_HOME"
    hooks_file, server_files = "hooks.json", ("config.toml",)
    allows_comments = has_hooks_on_windows = False
    off_switch = "features.hooks", False
    server_key = "mcp_servers"
    next_step = "Start Codex and trust the hooks when it asks. They do not run until then."

    def hook_options(self, registration: Registration) -> Json:
        """It warns at every start of a longer timeout for the end of a session."""
        return {"timeout": 3 if registration.kind == "end" else registration.timeout}

    def settings_layers(self, cwd: str) -> list[Path]:
        return [self.folder / "config.toml", Path(cwd, ".codex/config.toml")]

    def obstacles(self, cwd: str, events: Collection[str]) -> Iterator[Obstacle]:
        """It keeps a hash for each approved hook, under a name such as FILE:post_tool_use:0:0."""
        yield from super().obstacles(cwd, events)
        state = as_object(at(read_settings(self.folder / "config.toml"), "hooks", "state"))
        approved = " ".join(state).replace("_", "")
        if not all(f"hooks.json:{event.lower()}:" in approved for event in events):
            yield "the hooks are not trusted yet", self.next_step


WIRING = CodexWiring

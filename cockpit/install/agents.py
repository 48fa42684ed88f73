"""Where each agent keeps its settings, and what cockpit puts there."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from cockpit.install.compaction import Compaction
from cockpit.install.config_file import ConfigFile
from cockpit.install.hooks import ClaudeHooks, CodexHooks, GeminiHooks
from cockpit.install.mcp_server import McpServer, OpencodeServer
from cockpit.install.part import Part
from cockpit.install.status_line import StatusLine
from cockpit.parsers.claude.window import config_folder
from cockpit.workspace import Workspace


class Target(Struct, frozen=True):
    file: ConfigFile
    parts: list[Part]
    is_spare: bool = False  # the agent reads it too, so it is cleaned, but never added to


class Wiring(Struct, frozen=True):
    agent: str  # also the name of its program
    label: str
    folder: Path
    targets: list[Target]
    next_step: str = ""  # what the person must do after a change

    def is_found(self, workspace: Workspace) -> bool:
        path = workspace.places.environ.get("PATH", "")
        return self.folder.is_dir() or shutil.which(self.agent, path=path) is not None


def _claude(workspace: Workspace) -> Wiring:
    folder = config_folder(workspace.places)
    state = ConfigFile(workspace.places.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json")
    parts = [ClaudeHooks(workspace), StatusLine(workspace), Compaction(workspace)]
    targets = [
        Target(ConfigFile(folder / "settings.json"), parts),
        Target(state, [McpServer(workspace, type="stdio")]),
    ]
    return Wiring("claude", "Claude Code", folder, targets)


def _codex(workspace: Workspace) -> Wiring:
    folder = workspace.places.folder("CODEX_HOME", ".codex")
    targets = [
        Target(ConfigFile(folder / "hooks.json"), [CodexHooks(workspace)]),
        Target(ConfigFile(folder / "config.toml", "toml"), [McpServer(workspace, "mcp_servers")]),
    ]
    trust = "Start Codex and trust the hooks when it asks. They do not run until then."
    return Wiring("codex", "Codex", folder, targets, trust)


def _gemini(workspace: Workspace) -> Wiring:
    folder = workspace.places.folder("GEMINI_CLI_HOME", "") / ".gemini"
    file = ConfigFile(folder / "settings.json", "jsonc")
    target = Target(file, [GeminiHooks(workspace), McpServer(workspace)])
    trust = "Gemini CLI starts MCP servers only in folders that you have told it to trust."
    return Wiring("gemini", "Gemini CLI", folder, [target], trust)


def _opencode(workspace: Workspace) -> Wiring:
    folder = workspace.places.folder("XDG_CONFIG_HOME", ".config") / "opencode"
    winner, usual = folder / "opencode.jsonc", folder / "opencode.json"
    chosen = winner if winner.exists() else usual
    parts: list[Part] = [OpencodeServer(workspace, "mcp", type="local")]
    targets = [Target(ConfigFile(path, "jsonc"), parts, path != chosen) for path in (winner, usual)]
    return Wiring("opencode", "opencode", folder, targets)


def _qwen(workspace: Workspace) -> Wiring:
    folder = workspace.places.folder("QWEN_HOME", ".qwen")
    target = Target(ConfigFile(folder / "settings.json", "jsonc"), [McpServer(workspace)])
    return Wiring("qwen", "Qwen Code", folder, [target])


def _copilot(workspace: Workspace) -> Wiring:
    folder = workspace.places.folder("COPILOT_HOME", ".copilot")
    server = McpServer(workspace, type="local", tools=["*"])
    target = Target(ConfigFile(folder / "mcp-config.json", "jsonc"), [server])
    return Wiring("copilot", "Copilot CLI", folder, [target])


WIRINGS: dict[str, Callable[[Workspace], Wiring]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "qwen": _qwen,
    "copilot": _copilot,
}

"""Tells which agents may have files here, so that an absent one costs no import of its parser."""

from __future__ import annotations

import os

from cockpit.parsers.aider.places import history_files
from cockpit.parsers.base import Places

_CLINE = "User/globalStorage/saoudrizwan.claude-dev"
# Any editor of VS Code's family: on the desktop, as a remote server, or in a browser.
CLINE_EDITORS = (
    f"APPS/*/{_CLINE}",
    f"~/.*-server*/data/{_CLINE}",
    f"~/.vscode-remote/data/{_CLINE}",
    f"DATA/code-server/{_CLINE}",
)
# What each leaves under the home folder (~), XDG's data folder (DATA) or the folder of desktop
# programs (APPS), and how the variables that move its files ($) begin. Every root of a parser
# lies in one of these.
TRACES: dict[str, tuple[str, ...]] = {
    "claude": ("~/.claude", "~/.config/claude", "APPS/Claude", "$CLAUDE_CONFIG_DIR"),
    "codex": ("~/.codex", "$CODEX_HOME"),
    "gemini": ("~/.gemini/tmp", "~/.cache/.gemini", "$GEMINI_CLI_HOME"),
    "opencode": ("DATA/opencode", "$OPENCODE_DB"),
    "cursor": ("~/.cursor", "APPS/Cursor", "APPS/cursor", "$CURSOR_DATA_", "$CURSOR_CONFIG_"),
    "antigravity": ("~/.gemini/antigravity*", "$GEMINI_HOME"),
    "grok": ("~/.grok", "$GROK_HOME"),
    "qwen": ("~/.qwen", "$QWEN_HOME", "$QWEN_RUNTIME_DIR"),
    "copilot": ("~/.copilot", "$COPILOT_HOME"),
    "pi": ("~/.pi", "$PI_CODING_AGENT_"),
    "kimi": ("~/.kimi-code", "~/.kimi", "$KIMI_CODE_HOME", "$KIMI_SHARE_DIR"),
    "cline": ("~/.cline", *CLINE_EDITORS, "$CLINE_"),
    "goose": ("DATA/goose", "APPS/Block/goose", "$GOOSE_PATH_ROOT"),
    "kilo": ("DATA/kilo", "$KILO_DB"),
    "droid": ("~/.factory", "$FACTORY_HOME_OVERRIDE"),
    "continue": ("~/.continue", "$CONTINUE_GLOBAL_DIR"),
    "vibe": ("~/.vibe", "$VIBE_HOME"),
    "hermes": ("~/.hermes", "~/AppData/Local/hermes", "$HERMES_HOME"),
}


def is_installed(agent: str, places: Places) -> bool:
    if places.is_copy:  # it may be any agent's own folder, by any name
        return True
    if agent == "aider":
        return any(map(os.path.lexists, history_files(places)))
    variables = tuple(trace[1:] for trace in TRACES[agent] if trace[0] == "$")
    is_moved = any(name.startswith(variables) for name in places.environ)
    return is_moved or any(places.matching(trace) for trace in TRACES[agent] if trace[0] != "$")

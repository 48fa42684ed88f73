"""Where Claude Code keeps its files."""

from pathlib import Path

from cockpit.parsers.base import Places

COWORK = "local-agent-mode-sessions"  # of Claude Desktop


def config_folder(places: Places) -> Path:
    return places.folder("CLAUDE_CONFIG_DIR", ".claude")


def settings_files(places: Places, cwd: str) -> list[Path]:
    """The user's, and then those of the project, which win."""
    names = ("settings.json", "settings.local.json") if cwd else ()
    return [config_folder(places) / "settings.json", *(Path(cwd, ".claude", x) for x in names)]

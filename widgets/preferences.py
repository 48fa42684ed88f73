"""The theme that was chosen in the app, kept for the next time."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec

from cockpit.files import write_atomically
from cockpit.workspace import Workspace


class _Preferences(msgspec.Struct):
    version: int = 1
    theme: str = ""
    instead_of: str = ""  # the setting at the time: once that is changed, it counts again


def chosen_theme(workspace: Workspace) -> str:
    configured = workspace.settings.app.theme
    with suppress(OSError, msgspec.DecodeError):
        kept = msgspec.json.decode(_file(workspace).read_bytes(), type=_Preferences)
        if kept.instead_of == configured:
            return kept.theme
    return configured


def remember_theme(workspace: Workspace, theme: str) -> None:
    kept = _Preferences(theme=theme, instead_of=workspace.settings.app.theme)
    write_atomically(_file(workspace), msgspec.json.encode(kept))


def _file(workspace: Workspace) -> Path:
    return workspace.paths.data / "app.json"

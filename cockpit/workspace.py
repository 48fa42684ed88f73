"""The surroundings that every command, screen and hook works in."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from cockpit.parsers.base import Places
from cockpit.paths import Paths
from cockpit.settings import Settings, load_settings


class Workspace(Struct, frozen=True):
    paths: Paths
    settings: Settings
    places: Places
    cwd: str

    @classmethod
    def load(cls, paths: Paths | None = None, *, with_settings: bool = True) -> Workspace:
        """From the environment, and from the settings file unless a broken one must not matter."""
        paths = paths or Paths.locate()
        try:
            cwd = os.getcwd()
        except OSError:  # the folder was deleted under the shell
            cwd = str(Path.home())
        places = Places(Path.home(), dict(os.environ), folders=(cwd,))
        return cls(paths, load_settings(paths.config) if with_settings else Settings(), places, cwd)

    @property
    def language(self) -> str:
        """en or ko, by the setting or else the locale."""
        if self.settings.language != "auto":
            return self.settings.language
        names = map(self.places.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
        return "ko" if next(filter(None, names), "").lower().startswith("ko") else "en"

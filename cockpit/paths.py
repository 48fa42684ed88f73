"""Where cockpit keeps its own files."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

APP_NAME = "session-cockpit"


class Paths(Struct, frozen=True):
    data: Path
    config: Path  # the TOML file

    @classmethod
    def under(cls, home: Path) -> Paths:
        return cls(home, home / "config.toml")

    @classmethod
    def locate(cls) -> Paths:
        if home := os.environ.get("COCKPIT_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        import platformdirs

        data = platformdirs.user_data_path(APP_NAME, appauthor=False)
        return cls(data, platformdirs.user_config_path(APP_NAME, appauthor=False) / "config.toml")

    @property
    def archive(self) -> Path:
        return self.data / "archive.db"

    @property
    def cache(self) -> Path:
        """All that is derived, and can be deleted at any time."""
        return self.data / "cache"

    @property
    def index(self) -> Path:
        return self.cache / "index"

    @property
    def state(self) -> Path:
        """What the hook knows about each session."""
        return self.data / "state"

    @property
    def logs(self) -> Path:
        return self.data / "logs"

    @property
    def app_fault(self) -> Path:
        return self.logs / "app-fault.txt"

    @property
    def notes(self) -> Path:
        return self.data / "notes"

    @property
    def checkpoints(self) -> Path:
        return self.data / "checkpoints"

    @property
    def lessons(self) -> Path:
        """What the person decided about each."""
        return self.data / "lessons.json"

    @property
    def wrong_fixes(self) -> Path:
        return self.data / "wrong-fixes.txt"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

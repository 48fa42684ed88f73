"""The surroundings that every command, screen and hook works in."""

from __future__ import annotations

import locale
import os
import re
import sys
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.context import Context, Reported, measure_context
from cockpit.model import Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.paths import Paths
from cockpit.projects import fits, project_of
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

    def context(
        self, agent: str, usage: Usage | None, cwd: str, reported: Reported | None = None
    ) -> Context | None:
        """How full a session's context is, by its agent's settings and the person's."""
        if usage is None:
            return None
        if reported and reported.size:
            usage = replace(usage, window=reported.size)
        scale = parser_for(agent).scale(usage, self.places, cwd)
        return measure_context(agent, usage, scale, self.settings.context, reported)

    def excludes(self, *folders: str) -> bool:
        """Whether the settings keep any of these folders, or its project, out of history."""
        rules = self.settings.history.exclude
        places = {x for folder in folders if folder and rules for x in (folder, project_of(folder))}
        return any(fits(place, rule) for place in places for rule in rules)

    @property
    def host(self) -> str:
        """What this machine is called."""
        name = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname()[1]
        return self.settings.history.host or name.partition(".")[0]

    @property
    def language(self) -> str:
        """en or ko, by the setting or else the locale."""
        if self.settings.language != "auto":
            return self.settings.language
        names = map(self.places.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
        # Windows sets none of them, and says Korean_Korea or ko-KR when asked.
        name = next(filter(None, names), "") or locale.setlocale(locale.LC_CTYPE)
        return "ko" if re.match(r"(?i)ko(rean)?(?![a-z])", name) else "en"

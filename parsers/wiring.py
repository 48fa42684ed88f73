"""The contract between the installer and an agent: where its settings are, and their shapes."""

from __future__ import annotations

import shutil
from abc import ABC, abstractmethod
from collections import UserDict
from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from cockpit.parsers import all_parsers, parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.hooks import HOOKED_AGENTS, Registration, hooks_for
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, at

Obstacle = tuple[str, str]  # what is wrong, and how to mend it


class Compactor(ABC):
    """Makes an agent compact at a chosen point. A key is NAME or TABLE.NAME."""

    @abstractmethod
    def settings_for(self, config: Json, level: str) -> Json:
        """The value for each key that must change."""

    @abstractmethod
    def describe(self, config: Json, ours: Collection[str]) -> str:
        """Where it compacts, if the keys that are still ours decide that."""

    @abstractmethod
    def pitfalls(self, cwd: str, ours: Mapping[str, Json]) -> Iterator[Obstacle]:
        """What the person set that does not do as they meant. `ours` has our values, by file."""


class Wiring:
    """What one agent needs in its settings. The defaults are the shapes that most agents share."""

    agent: ClassVar[str]  # also the name of its program
    variable: ClassVar[str]  # moves its folder
    hooks_file: ClassVar[str] = "settings.json"
    owns_hooks_file: ClassVar[bool] = False  # the whole file is ours, and `hooks_text` writes it
    # It reads them all. The first that exists is written to, or else the last.
    server_files: ClassVar[tuple[str, ...]] = ("settings.json",)
    allows_comments: ClassVar[bool] = True  # in its JSON
    checks_every_hook: ClassVar[bool] = False  # one bad entry can make it ignore the whole file
    has_hooks_on_windows: ClassVar[bool] = True  # it can run them in Git Bash or PowerShell
    off_switch: ClassVar[tuple[str, bool]] = "disableAllHooks", True  # stops all hooks
    status_line_key: ClassVar[str] = ""
    server_key: ClassVar[str] = "mcpServers"
    server_defaults: ClassVar[Json] = {}  # the other keys that it wants in a server's entry
    environment_key: ClassVar[str] = "env"
    next_step: ClassVar[str] = ""  # what the person must do after a change
    compactor: Compactor | None = None

    def __init__(self, places: Places) -> None:
        self.places, self.label = places, parser_for(self.agent).label

    @property
    def folder(self) -> Path:
        return self.places.folder(self.variable, f".{self.agent}")

    @property
    def program(self) -> str | None:
        return shutil.which(self.agent, path=self.places.environ.get("PATH", ""))

    def server_paths(self) -> list[Path]:
        return [self.folder / name for name in self.server_files]

    def launch(self, command: list[str]) -> Json:
        """How a server's entry names its command."""
        return {"command": command[0], "args": command[1:]}

    def events(self) -> list[Registration]:
        """Those that the installed version knows."""
        return list(hooks_for(self.agent).events)

    def hook_options(self, registration: Registration) -> Json:
        """What a hook's entry holds besides its command."""
        return {"timeout": registration.timeout}

    def doubt(self, hooks: Json) -> str:
        """Why the installed version would ignore a file with this table of hooks, if it would."""
        return ""

    def hooks_text(self, words: list[str], command: str) -> str:
        """The file that is all ours. A line of it ends in the words or the command, as JSON."""
        raise NotImplementedError

    def settings_layers(self, cwd: str) -> list[Path]:
        """The files that can turn hooks off for a session in `cwd`. The last to speak wins."""
        return [self.folder / "settings.json", Path(cwd, f".{self.agent}", "settings.json")]

    def obstacles(self, cwd: str, events: Collection[str]) -> Iterator[Obstacle]:
        """Each reason why it would not run the hooks that are installed for `events`."""
        key, off = self.off_switch
        said = [(x, at(read_settings(x), *key.split("."))) for x in self.settings_layers(cwd)]
        path, value = next((one for one in reversed(said) if one[1] is not None), (None, None))
        if value is off:
            yield "all hooks are turned off", f"Delete {key} from {path}."


def wirings(places: Places, agents: Collection[str] = ()) -> list[Wiring]:
    """The wirings of the named agents, or of all."""
    names = dict.fromkeys(agents or HOOKED_AGENTS)
    return [import_module(f"cockpit.parsers.{name}.wiring").WIRING(places) for name in names]


def moving_variables(places: Places) -> dict[str, str]:
    """The variables that are set and move an agent's store, found by asking the parsers."""
    used: dict[str, str] = {}

    class Watched(UserDict[str, str]):
        def __getitem__(self, name: str) -> str:
            if value := self.data[name]:
                used[name] = value
            return value

    for parser in all_parsers():
        parser.roots(replace(places, environ=Watched(places.environ)))
    return used

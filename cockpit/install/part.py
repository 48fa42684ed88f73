"""One thing that cockpit keeps in an agent's settings."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from msgspec import Struct

from cockpit.install.config_file import Config
from cockpit.install.receipt import Receipt
from cockpit.parsers.wiring import Wiring
from cockpit.paths import Paths


class Choices(Struct, frozen=True):
    """What the person asked for. None leaves a choice as the last install made it."""

    status_line: bool | None = None
    rules: bool | None = None
    compact_at: str | None = None
    force: bool = False


class Part(ABC):
    """One thing in the settings. `add` and `remove` work in place, and may raise UnfitError."""

    name: ClassVar[str]

    def __init__(self, wiring: Wiring, paths: Paths) -> None:
        self.wiring, self.paths = wiring, paths

    @abstractmethod
    def ours(self, config: Config, receipt: Receipt) -> Any:
        """The settings that belong to this part; false if it is not installed."""

    @abstractmethod
    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        """Install it, or bring it up to date."""

    @abstractmethod
    def remove(self, config: Config, receipt: Receipt) -> None: ...

    def remark(self, config: Config, receipt: Receipt) -> str:
        """What the person should know about it, as it stands in `config`."""
        return ""


def drop_if_emptied(table: Config, key: str, receipt: Receipt) -> None:
    """Delete what a removal left empty, unless the person had it so. `key` may be dotted."""
    name = key.partition(".")[2] or key
    if not table[name] and key not in receipt.empty:
        del table[name]

"""The settings that make an agent compact at a chosen point, and the values that they replaced."""

from __future__ import annotations

from typing import Any

from cockpit.install.config_file import Config, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import Receipt, Replaced
from cockpit.parsers.shared.values import at

OFF = "off"


class CompactionPoint(Part):
    name = "compaction"

    def ours(self, config: Config, receipt: Receipt) -> Config:
        replaced = receipt.replaced.items()
        return {key: was.ours for key, was in replaced if at(config, *key.split(".")) == was.ours}

    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        if choices.compact_at is None:
            return
        self.remove(config, receipt)
        if choices.compact_at != OFF and (compactor := self.wiring.compactor):
            for key, value in compactor.settings_for(config, choices.compact_at).items():
                receipt.replaced[key] = Replaced(at(config, *key.split(".")), value)
                _put(config, key, value)

    def remove(self, config: Config, receipt: Receipt) -> None:
        """A value that the person has changed since is theirs, and stays."""
        ours = self.ours(config, receipt)
        for key in ours:
            _put(config, key, receipt.replaced[key].before)
        for table in {key.partition(".")[0] for key in ours if "." in key}:
            drop_if_emptied(config, table, receipt)
        receipt.replaced = {}

    def remark(self, config: Config, receipt: Receipt) -> str:
        compactor = self.wiring.compactor
        return compactor.describe(config, self.ours(config, receipt)) if compactor else ""


def _put(config: Config, key: str, value: Any) -> None:
    outer, _, name = key.rpartition(".")
    table = table_at(config, outer) if outer else config
    if value is None:
        del table[name]
    else:
        table[name] = value

"""Making Claude Code compact at a chosen point.

Its percent variable alone widens a large model's window to the full million tokens, and so makes
it compact later. The window is therefore pinned as well.
"""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from cockpit.errors import CockpitError
from cockpit.install.config_file import Config, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import FileReceipt, Replaced
from cockpit.model import Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.claude.window import (
    PERCENT_RESERVE,
    PERCENT_VARIABLE,
    RESERVE,
    WINDOW_VARIABLE,
    scale_of,
)
from cockpit.parsers.shared.values import as_object, as_text
from cockpit.settings import parse_level
from cockpit.text.display import token_count

OFF = "off"
WINDOW_KEY, PERCENT_KEY = f"env.{WINDOW_VARIABLE}", f"env.{PERCENT_VARIABLE}"
_ENABLED_KEY = "autoCompactEnabled"
_EARLIEST = 40_000  # a session starts near 20k, and must have room to work after a compaction
_SMALL_WINDOW, _LARGEST_WINDOW = 200_000, 1_000_000
_LARGE = "[1m]"
DEFAULT_MODEL = "claude-opus-5"  # it stands for any of today's large ones


class Compaction(Part):
    name = "compaction"

    def ours(self, config: Config, receipt: FileReceipt) -> dict[str, Any]:
        return {
            key: was.ours for key, was in receipt.replaced.items() if _get(config, key) == was.ours
        }

    def add(self, config: Config, receipt: FileReceipt, choices: Choices) -> None:
        if choices.compact_at is None:
            return
        windows = receipt.windows if self.ours(config, receipt) else None
        self.remove(config, receipt)
        if choices.compact_at == OFF:
            return
        receipt.windows = windows or self._windows(config)
        window, percent = _window_and_percent(choices.compact_at, *receipt.windows)
        wanted: dict[str, Any] = {WINDOW_KEY: str(window), PERCENT_KEY: str(percent)}
        if config.get(_ENABLED_KEY) is False:
            wanted[_ENABLED_KEY] = True
        for key, value in wanted.items():
            receipt.replaced[key] = Replaced(_get(config, key), value)
            _put(config, key, value)

    def remove(self, config: Config, receipt: FileReceipt) -> None:
        """A value that the person has changed since is theirs, and stays."""
        ours = self.ours(config, receipt)
        for key in ours:
            _put(config, key, receipt.replaced[key].before)
        if ours.keys() & {WINDOW_KEY, PERCENT_KEY}:
            drop_if_emptied(config, "env", receipt)
        receipt.replaced, receipt.windows = {}, None

    def remark(self, config: Config, receipt: FileReceipt) -> str:
        ours = self.ours(config, receipt)
        if not receipt.windows or not ours.keys() >= {WINDOW_KEY, PERCENT_KEY}:
            return ""
        own, large = receipt.windows
        window = int(ours[WINDOW_KEY]) if own == large else min(own, int(ours[WINDOW_KEY]))
        point = min(window - RESERVE, int(ours[PERCENT_KEY]) * (window - PERCENT_RESERVE) // 100)
        return f"near {token_count(point)} tokens of a {token_count(window)} window"

    def _windows(self, config: Config) -> tuple[int, int]:
        """What the meter shows now: for the person's model, and for a large one."""
        places = self.workspace.places
        environ = {**places.environ, **as_object(config.get("env"))}
        model = as_text(environ.get("ANTHROPIC_MODEL") or config.get("model"))
        if not re.search(r"-\d", model):  # an alias, such as opus, or the default
            model = self._latest_model() or DEFAULT_MODEL
        own, large = (
            scale_of(Usage(tokens=0, model=name), places, "").window
            for name in (model, model.removesuffix(_LARGE) + _LARGE)
        )
        return own, large

    def _latest_model(self) -> str:
        parser = parser_for("claude")
        roots = parser.roots(self.workspace.places)
        sources = [source for root in roots for source in parser.discover(root, [])]
        for source in sorted(sources, key=lambda source: source.modified, reverse=True)[:5]:
            with suppress(OSError, UnreadableError):
                for event in reversed(parser.read(source).events):
                    if isinstance(event, Usage) and not event.subagent:
                        return event.model
        return ""


def _window_and_percent(level: str, own: int, large: int) -> tuple[int, int]:
    """A share keeps the window as it is. Tokens take one that every model has, if they fit it."""
    point = parse_level(level, own)
    if "%" in level:
        pinned, window = large, own
    else:
        pinned = window = min(_LARGEST_WINDOW, max(_SMALL_WINDOW, point + RESERVE))
    if not _EARLIEST <= point <= window - RESERVE:
        raise CockpitError(
            f"--compact-at {level} is {token_count(point)} tokens; choose a point from "
            f"{token_count(_EARLIEST)} to {token_count(window - RESERVE)}"
        )
    return pinned, round(100 * point / (window - PERCENT_RESERVE))


def _get(config: Config, key: str) -> Any:
    outer, _, name = key.rpartition(".")
    return (as_object(config.get(outer)) if outer else config).get(name)


def _put(config: Config, key: str, value: Any) -> None:
    outer, _, name = key.rpartition(".")
    table = table_at(config, outer) if outer else config
    if value is None:
        del table[name]
    else:
        table[name] = value

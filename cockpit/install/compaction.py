"""Making Claude Code compact at a chosen point.

Its percent variable alone widens a large model's window to the full million tokens, and so makes
it compact later. The window is therefore pinned as well.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from cockpit.errors import CockpitError
from cockpit.install.config_file import Config, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import FileReceipt, Replaced
from cockpit.model import Scale, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.claude.window import (
    DEFAULT_MODEL,
    LARGE,
    LARGE_MARK,
    PERCENT_RESERVE,
    PERCENT_VARIABLE,
    RESERVE,
    SMALL,
    WINDOW_VARIABLE,
    configured_model,
    scale_under,
)
from cockpit.parsers.shared.values import as_object
from cockpit.settings import parse_level
from cockpit.text.display import token_count

OFF = "off"
WINDOW_KEY, PERCENT_KEY = f"env.{WINDOW_VARIABLE}", f"env.{PERCENT_VARIABLE}"
_ENABLED_KEY = "autoCompactEnabled"
_EARLIEST = 40_000  # a session starts near 20k, and must have room to work after a compaction
_ALIASES = ("", "default", "best", "opus", "opusplan", "sonnet", "haiku", "fable")


class Compaction(Part):
    name = "compaction"

    def ours(self, config: Config, receipt: FileReceipt) -> dict[str, Any]:
        return {
            key: was.ours for key, was in receipt.replaced.items() if _get(config, key) == was.ours
        }

    def add(self, config: Config, receipt: FileReceipt, choices: Choices) -> None:
        if choices.compact_at is None:
            return
        self.remove(config, receipt)
        if choices.compact_at == OFF:
            return
        enabled, models = config | {_ENABLED_KEY: True}, (self._model(config), DEFAULT_MODEL)
        own, usual = (self._scale(enabled, model).window for model in models)
        window, percent = _window_and_percent(choices.compact_at, own, usual)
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
        receipt.replaced = {}

    def remark(self, config: Config, receipt: FileReceipt) -> str:
        if not self.ours(config, receipt).keys() >= {WINDOW_KEY, PERCENT_KEY}:
            return ""
        scale = self._scale(config, self._model(config))
        if scale.compacts_at is None:
            return "but automatic compaction is turned off"
        return (
            f"near {token_count(scale.compacts_at)} tokens of a {token_count(scale.window)} window"
        )

    def _scale(self, config: Config, model: str) -> Scale:
        """Run inside Claude Code, this process has the two variables as they were before."""
        environ = dict(self.workspace.places.environ)
        for name in (WINDOW_VARIABLE, PERCENT_VARIABLE) if "CLAUDECODE" in environ else ():
            environ.pop(name, None)
        return scale_under(config, environ, Usage(0, model=model))

    def _model(self, config: Config) -> str:
        variables = {**self.workspace.places.environ, **as_object(config.get("env"))}
        model = configured_model(config, variables)
        is_alias = model.removesuffix(LARGE_MARK) in _ALIASES
        return self._latest_model() or DEFAULT_MODEL if is_alias else model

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


def _window_and_percent(level: str, own: int, usual: int) -> tuple[int, int]:
    """A share keeps the window as it is. Tokens take one that every model has, if they fit it."""
    point = parse_level(level, own)
    if "%" in level:
        pinned, window = max(own, usual), own
    else:
        pinned = window = min(LARGE, max(SMALL, point + RESERVE))
        window = min(window, own) if own < SMALL else window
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

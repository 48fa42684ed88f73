"""Making Claude Code compact at a chosen point.

Its percent variable alone widens a large model's window to the full million tokens, and so makes
it compact later. The window is therefore pinned as well.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from cockpit.errors import CockpitError
from cockpit.model import Scale, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places, Source, UnreadableError
from cockpit.parsers.claude.places import settings_files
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
    scale_of,
    scale_under,
)
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, as_object
from cockpit.parsers.wiring import Compactor, Obstacle
from cockpit.settings import parse_level
from cockpit.text.display import token_count

_WINDOW_KEY, _PERCENT_KEY = f"env.{WINDOW_VARIABLE}", f"env.{PERCENT_VARIABLE}"
_ENABLED_KEY = "autoCompactEnabled"
_EARLIEST = 40_000  # a session starts near 20k, and must have room to work after a compaction
_ALIASES = ("", "default", "best", "opus", "opusplan", "sonnet", "haiku", "fable")


class ClaudeCompactor(Compactor):
    def __init__(self, places: Places) -> None:
        self._places = places

    def settings_for(self, config: Json, level: str) -> Json:
        enabled, models = config | {_ENABLED_KEY: True}, (self._model(config), DEFAULT_MODEL)
        own, usual = (self._scale(enabled, model).window for model in models)
        window, percent = _window_and_percent(level, own, usual)
        switch = {_ENABLED_KEY: True} if config.get(_ENABLED_KEY) is False else {}
        return {_WINDOW_KEY: str(window), _PERCENT_KEY: str(percent), **switch}

    def describe(self, config: Json, ours: Collection[str]) -> str:
        if _WINDOW_KEY not in ours or _PERCENT_KEY not in ours:
            return ""
        scale = self._scale(config, self._model(config))
        if scale.compacts_at is None:
            return "but automatic compaction is turned off"
        return (
            f"near {token_count(scale.compacts_at)} tokens of a {token_count(scale.window)} window"
        )

    def pitfalls(self, cwd: str, ours: Mapping[str, Json]) -> Iterator[Obstacle]:
        """Of the places that can set the percent variable, the one that wins is named."""
        files = reversed(settings_files(self._places, cwd))
        layers = {str(path): as_object(read_settings(path).get("env")) for path in files}
        layers["the environment"] = dict(self._places.environ)
        place = next((name for name, layer in layers.items() if layer.get(PERCENT_VARIABLE)), "")
        if not place:
            return
        if (value := layers[place][PERCENT_VARIABLE]) == ours.get(place, {}).get(_PERCENT_KEY):
            return
        point = scale_of(Usage(0, model=DEFAULT_MODEL), self._places, cwd).compacts_at
        effect = f"near {token_count(point)} tokens" if point else "never"
        yield (
            f"{PERCENT_VARIABLE}={value} is set by hand, in {place}. Without a window, it counts "
            "from the full 1M and can make compaction come later. "
            f"The default model now compacts {effect}",
            "Remove it, and run `cockpit install --compact-at 50%` with the point that you want.",
        )

    def _scale(self, config: Json, model: str) -> Scale:
        """Run inside Claude Code, this process has the two variables as they were before."""
        environ = dict(self._places.environ)
        for name in (WINDOW_VARIABLE, PERCENT_VARIABLE) if "CLAUDECODE" in environ else ():
            environ.pop(name, None)
        return scale_under(config, environ, Usage(0, model=model))

    def _model(self, config: Json) -> str:
        variables = {**self._places.environ, **as_object(config.get("env"))}
        model = configured_model(config, variables)
        is_alias = model.removesuffix(LARGE_MARK) in _ALIASES
        return self._latest_model() or DEFAULT_MODEL if is_alias else model

    def _latest_model(self) -> str:
        for source in latest_sources(self._places):
            with suppress(OSError, UnreadableError):
                for event in reversed(parser_for("claude").read(source).events):
                    if isinstance(event, Usage) and not event.subagent:
                        return event.model
        return ""


def latest_sources(places: Places) -> list[Source]:
    parser = parser_for("claude")
    sources = [source for root in parser.roots(places) for source in parser.discover(root, [])]
    return sorted(sources, key=lambda source: source.modified, reverse=True)[:5]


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

"""The window that Claude Code takes its percentage of, and where it compacts.

No transcript names either, so they are worked out from the model and Claude Code's settings.
The rules are those that `/context` of version 2.1.358 shows.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from cockpit.model import Scale, Usage
from cockpit.parsers.base import Places
from cockpit.parsers.claude.places import settings_files
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, as_object, as_text

WINDOW_VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
PERCENT_VARIABLE = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
RESERVE = 33_000  # it compacts this far below the window
PERCENT_RESERVE = 20_000  # or, with the percent variable, at that share of the window less this
SMALL, LARGE = 200_000, 1_000_000
DEFAULT_MODEL = "claude-opus-5"  # it stands for any of today's
LARGE_MARK = "[1m]"

_SMALLEST_WINDOW, _DEFAULT_FOR_LARGE = 100_000, 400_000
_FIRST_LARGE, _FIRST_TO_COMPACT = (4, 7), (4, 6)  # generations
_FAMILIES = "opus|sonnet|haiku|fable|mythos"
# Also inside a dated, Bedrock or Vertex id. The third generation has its number first.
_MODEL = re.compile(rf"claude-(?:({_FAMILIES})-)?(\d)(?:[-.](\d)(?!\d))?")


def scale_of(usage: Usage, places: Places, cwd: str) -> Scale:
    merged: Json = {"env": {}}
    for layer in map(read_settings, settings_files(places, cwd)):
        merged |= layer | {"env": merged["env"] | as_object(layer.get("env"))}
    return scale_under(merged, places.environ, usage)


def scale_under(settings: Json, environ: Mapping[str, str], usage: Usage) -> Scale:
    variables = {**environ, **as_object(settings.get("env"))}
    generation = _generation(usage.model)
    size = _size(settings, variables, usage)
    chosen = _chosen_window(settings, variables, usage.model)
    percent = _number(variables.get(PERCENT_VARIABLE))
    is_automatic = settings.get("autoCompactEnabled") is not False and not (
        _is_set(variables, "DISABLE_AUTO_COMPACT") or _is_set(variables, "DISABLE_COMPACT")
    )
    is_narrowed = generation and generation >= _FIRST_LARGE and is_automatic and not percent
    window = min(size, chosen or (_DEFAULT_FOR_LARGE if is_narrowed else size))
    if usage.tokens > 1.1 * window:  # the session ran under other settings
        window, chosen = size, None

    compacts_at = window - RESERVE
    if percent:
        compacts_at = min(compacts_at, percent * (window - PERCENT_RESERVE) // 100)
    is_old = generation and generation < (_FIRST_LARGE if size > SMALL else _FIRST_TO_COMPACT)
    compacts = is_automatic and (chosen or not is_old)  # an old one waits for the API's error
    return Scale(window, window != chosen, compacts_at=compacts_at if compacts else None)


def same_model(one: str, other: str) -> bool:
    """Whether two ids name one model, whatever their provider, date and size."""
    return _identity(one) == _identity(other)


def configured_model(settings: Json, variables: Mapping[str, object]) -> str:
    """An id, or an alias such as opus, or nothing for the default."""
    model = as_text(variables.get("ANTHROPIC_MODEL") or settings.get("model"))
    return as_text(variables.get(f"ANTHROPIC_DEFAULT_{model.upper()}_MODEL")) or model


def _size(settings: Json, variables: Json, usage: Usage) -> int:
    """What the model can hold. A request that went through disproves anything smaller."""
    generation, configured = _generation(usage.model), configured_model(settings, variables)
    declared = _number(variables.get("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
    alias = configured.removesuffix(LARGE_MARK)
    is_configured = same_model(configured, usage.model) or f"-{alias}-" in usage.model
    is_marked = LARGE_MARK in usage.model or (is_configured and alias != configured)
    if usage.window and usage.window >= usage.tokens:
        size = usage.window
    elif declared and (not (generation or is_marked) or _is_set(variables, "DISABLE_COMPACT")):
        size = declared
    elif _is_set(variables, "CLAUDE_CODE_DISABLE_1M_CONTEXT") or not usage.model:
        size = SMALL
    else:
        size = LARGE if is_marked or not generation or generation >= _FIRST_LARGE else SMALL
    return size if usage.tokens <= size * (1 if generation else 1.1) else max(LARGE, usage.tokens)


def _chosen_window(settings: Json, variables: Json, model: str) -> int | None:
    """A variable that is too small is raised, whereas such a setting is ignored."""
    if window := _number(variables.get(WINDOW_VARIABLE)):
        return max(_SMALLEST_WINDOW, window)
    by_model = as_object(settings.get("modelSettings")).items()
    layers = [*(as_object(own) for name, own in by_model if same_model(name, model)), settings]
    window = _number(next(filter(None, (layer.get("autoCompactWindow") for layer in layers)), ""))
    return window if window and window >= _SMALLEST_WINDOW else None


def _generation(model: str) -> tuple[int, int] | None:
    """None for a model that Claude Code does not know."""
    known = _MODEL.search(model)
    return (int(known[2]), int(known[3] or 0)) if known else None


def _identity(model: str) -> object:
    return known.groups() if (known := _MODEL.search(model)) else model.removesuffix(LARGE_MARK)


def _is_set(variables: Json, name: str) -> bool:
    return str(variables.get(name)).lower() in ("1", "true", "yes", "on")


def _number(value: object) -> int | None:
    number = re.fullmatch(r"([0-9]{1,9})([km]?)", str(value).lower())
    return int(number[1]) * {"": 1, "k": 1000, "m": LARGE}[number[2]] if number else None

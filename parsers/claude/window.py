"""The window that Claude Code takes its percentage of, and where it compacts.

No transcript names either, so they are worked out from the model and Claude Code's settings.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from cockpit.model import Scale, Usage
from cockpit.parsers.base import Places
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, as_object

WINDOW_VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
PERCENT_VARIABLE = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
RESERVE = 33_000  # it compacts this far below the window
PERCENT_RESERVE = 20_000  # or, with the percent variable, at that share of the window less this
_SMALL, _LARGE, _DEFAULT_FOR_LARGE = 200_000, 1_000_000, 400_000


def config_folder(places: Places) -> Path:
    return places.folder("CLAUDE_CONFIG_DIR", ".claude")


def scale_of(usage: Usage, places: Places, cwd: str) -> Scale:
    settings = _settings(places, cwd)
    environ = {**places.environ, **settings["env"]}
    model = usage.model.removesuffix("[1m]")
    number = re.search(r"(\d+)(?:-(\d)(?!\d))?", model)
    generation = (int(number[1][:4]), int(number[2] or 0)) if number else (0, 0)
    is_large = generation >= (5, 0) or usage.model != model or usage.tokens > _SMALL
    size = usage.window or (_LARGE if is_large else _SMALL)

    of_model = as_object(as_object(settings.get("modelSettings")).get(model))
    chosen = (
        _number(environ.get(WINDOW_VARIABLE))
        or _number(of_model.get("autoCompactWindow"))
        or _number(settings.get("autoCompactWindow"))
    )
    percent = _number(environ.get(PERCENT_VARIABLE))
    window = min(size, chosen or (size if percent else _DEFAULT_FOR_LARGE))
    if usage.tokens > 1.1 * window:  # the session ran under other settings
        window, chosen = size, None

    compacts_at: int | None = window - RESERVE
    if percent:
        compacts_at = min(window - RESERVE, percent * (window - PERCENT_RESERVE) // 100)
    waits_for_an_error = generation < (4, 6) and not chosen
    if waits_for_an_error or settings.get("autoCompactEnabled") is False:
        compacts_at = None
    return Scale(window, estimated=window != chosen, compacts_at=compacts_at)


def _settings(places: Places, cwd: str) -> Json:
    """The user's settings, with the project's over them."""
    files = [config_folder(places) / "settings.json"]
    if cwd:
        files += [Path(cwd, ".claude", name) for name in ("settings.json", "settings.local.json")]
    merged: Json = {"env": {}}
    for file in files:
        layer = read_settings(file)
        merged |= layer | {"env": merged["env"] | as_object(layer.get("env"))}
    return merged


def _number(value: Any) -> int | None:
    return int(value) if re.fullmatch(r"[0-9]{1,9}", str(value)) else None

"""Where Caveat keeps its notes, and whether its own hook already shows them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from cockpit.errors import CockpitError
from cockpit.parsers.base import Places
from cockpit.text.saved import read_text


def root(places: Places) -> Path:
    return places.folder("CAVEAT_HOME", ".caveat")


def vault(places: Places) -> Path:
    chosen = _read_json(places.home / ".caveatrc.json").get("knowledgeRepo")
    if not isinstance(chosen, str) or not chosen or "\0" in chosen:
        chosen = "own"
    return places.home / chosen[2:] if chosen.startswith(("~/", "~\\")) else root(places) / chosen


def is_hooked(settings_files: Iterable[Path]) -> bool:
    """Whether Caveat's prompt hook is registered in an agent's settings."""
    return any(
        "caveat" in command.lower() and "hook " in command
        for file in settings_files
        for command in _commands(_read_json(file).get("hooks"))
    )


def _commands(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(command := value.get("command"), str):
            yield command
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _commands(item)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        value = msgspec.json.decode(read_text(path))
    except (OSError, CockpitError, msgspec.DecodeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}

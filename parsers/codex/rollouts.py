"""Where Codex's rollout files are, and what their names say."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cockpit.parsers.base import walk

_FOLDERS = ("sessions", "archived_sessions")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def rollouts(store: Path, problems: list[str]) -> Iterator[str]:
    for folder in _FOLDERS:
        for path in walk(store / folder, (".jsonl", ".jsonl.zst", ".json"), 3, problems):
            if os.path.basename(path).startswith("rollout-"):
                yield path


def ids_in_name(path: str) -> list[str]:
    """The session's id, then the file's own if it began with a rewind."""
    return _UUID.findall(os.path.basename(path))


def store_of(rollout: Path) -> Path:
    return next((up.parent for up in rollout.parents if up.name in _FOLDERS), rollout.parent)


def base_rollout(rollout: Path, thread: str) -> Path | None:
    """The file that a `history_base` names."""
    candidates = rollouts(store_of(rollout), [])
    return next((Path(path) for path in candidates if ids_in_name(path)[-1:] == [thread]), None)

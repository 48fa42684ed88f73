"""Codex CLI: rollout files. A rewind starts a new file that points back into the old one."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from cockpit.model import Event, Scale, SessionInfo, Usage
from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    file_source,
    file_stamp,
    guess_window,
)
from cockpit.parsers.codex.rollouts import ids_in_name, rollouts, store_of

_BASELINE = 12_000  # the UI leaves the fixed prompt out of its percentage


class CodexParser(Parser):
    """Finding the files imports none of what reads them, since every search does it."""

    name = "codex"
    label = "Codex"
    version = 2
    session_variable = "CODEX_THREAD_ID"
    mcp_session_key = "threadId"
    start_command = ("codex",)
    programs = ("codex",)

    def roots(self, places: Places) -> list[Path]:
        return [places.folder("CODEX_HOME", ".codex"), *([places.home] if places.is_copy else [])]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        latest: dict[str, str] = {}
        for path in sorted(rollouts(root, problems), key=_order_written):
            latest[(ids_in_name(path) or [path])[0]] = path
        for session, path in latest.items():
            if source := file_source(self.name, path):
                yield _named(replace(source, key=f"{root}#{session}", part=session), root)

    def refresh(self, source: Source) -> Source | None:
        found = super().refresh(source)
        return found and _named(found, store_of(source.path))

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        from cockpit.parsers.codex.records import read_rollout

        reading = read_rollout(source, cursor)
        if source.path.suffix != ".json":
            reading.info.title = _thread_names(store_of(source.path)).get(reading.info.id, "")
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["codex", "resume", session]

    def restore_path(self, places: Places, info: SessionInfo, folder: str, started: float) -> Path:
        name = time.strftime("%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S", time.localtime(started))
        return self.roots(places)[0] / "sessions" / f"{name}-{info.id}.jsonl"

    def restored_records(self, info: SessionInfo, events: Iterable[Event]) -> Iterable[object]:
        from cockpit.parsers.codex.restore import restored_records

        return restored_records(info, events)

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        window = usage.window or guess_window(usage)
        return Scale(window, not usage.window, min(_BASELINE, window // 2))


def _order_written(path: str) -> tuple[list[str], str]:
    """A rewind's id grows with time, whereas the local time in the name can go back."""
    return ids_in_name(path)[1:], os.path.basename(path).removesuffix(".zst")


def _named(source: Source, store: Path) -> Source:
    """A renamed thread counts as changed."""
    name = _thread_names(store).get(source.part, "")
    return replace(source, stamp=f"{source.stamp}|{zlib.crc32(name.encode())}") if name else source


def _thread_names(store: Path) -> dict[str, str]:
    index = os.path.join(store, "session_index.jsonl")
    return _read_names(index, stamp) if (stamp := file_stamp(index)) else {}


@lru_cache(maxsize=8)
def _read_names(index: str, stamp: str) -> dict[str, str]:
    from cockpit.parsers.shared.documents import read_optional
    from cockpit.parsers.shared.values import as_text, embedded_object

    entries = map(embedded_object, read_optional(Path(index)).split("\n"))
    return {as_text(entry.get("id")): as_text(entry.get("thread_name")) for entry in entries}


PARSER = CodexParser()

"""Mistral Vibe: a folder per session, with a store of entries, or in version 2 JSON lines."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from cockpit.model import SessionInfo, Usage
from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    find_source,
    subfolders,
    walk,
)
from cockpit.parsers.shared.decoder import date_ends
from cockpit.parsers.shared.documents import read_object, read_settings
from cockpit.parsers.shared.lines import read_whole_lines
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_objects,
    as_size,
    as_text,
    as_time,
    at,
    total,
)
from cockpit.parsers.vibe.entries import EntryDecoder, OlderDecoder
from cockpit.parsers.vibe.store import CURRENT, JOURNAL, Store

_ABOUT, _MESSAGES = "meta.json", "messages.jsonl"


class VibeParser(Parser):
    name = "vibe"
    label = "Mistral Vibe"
    start_command = ("vibe",)
    programs = ("vibe",)

    def roots(self, places: Places) -> list[Path]:
        return [places.store("VIBE_HOME", ".vibe") / "logs/session"]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for folder in subfolders(root / "unified", problems):
            if source := self._stored(folder, problems):
                yield source
        for folder in subfolders(root, problems):
            files = (os.path.join(folder, name) for name in (_MESSAGES, _ABOUT))
            if source := find_source(self.name, problems, *files):
                yield source

    def refresh(self, source: Source) -> Source | None:
        if source.path.name == CURRENT:
            return self._stored(str(source.path.parent), [])
        return super().refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        about = read_object(source.path.with_name(_ABOUT))
        info = SessionInfo(
            id=as_text(about.get("session_id")) or source.path.parent.name,
            cwd=as_text(at(about, "environment", "working_directory")),
            title=as_text(about.get("title")),
            branch=as_text(about.get("git_branch")),
        )
        return (_read_store if source.path.name == CURRENT else _read_older)(source, info, about)

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["vibe", "--resume", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        for folder in [*([Path(cwd, ".vibe")] if cwd else []), places.store("VIBE_HOME", ".vibe")]:
            listed = read_settings(folder / "config.toml").get("models")
            own = [one for one in as_objects(listed) if one.get("alias", one.get("name")) == model]
            if window := as_size(at(own[0] if own else at(listed, model), "max_context_length")):
                return window
        return 0

    def _stored(self, folder: str, problems: list[str]) -> Source | None:
        """The source of a store, with its journal: in mid-turn, only that changes."""
        journals = sorted(walk(os.path.join(folder, JOURNAL), (".jsonl",), 0, problems))[-1:]
        files = (os.path.join(folder, name) for name in (CURRENT, _ABOUT))
        source = find_source(self.name, problems, *files, *journals)
        with suppress(OSError):
            if source and journals:
                return replace(source, modified=max(source.modified, os.path.getmtime(journals[0])))
        return source


def _read_store(source: Source, info: SessionInfo, about: Json) -> Reading:
    store, decoder = Store(source.path.parent), EntryDecoder.fresh(source, info)
    if store.identity.get("kind") == "subagent":  # a fork has a parent too
        decoder.identify(info.id, as_text(store.identity.get("parent_session_id")))
    session = as_object(store.state.get("session"))
    info.title = as_text(session.get("title")) or info.title
    decoder.incomplete = store.incomplete
    for entry in store.entries.values():
        decoder.feed_safely(entry)
    counts = as_object(session.get("contextUsage"))
    if tokens := total(counts, "inputTokens"):
        decoder.emit(Usage(tokens, None, total(counts, "outputTokens"), _model(about)))
    decoder.end_turn(as_object(store.state.get("latestTurn")))
    return decoder.reading()


def _read_older(source: Source, info: SessionInfo, about: Json) -> Reading:
    reading = read_whole_lines(OlderDecoder, source)
    reading.info = info
    if reading.events and (tokens := total(as_object(about.get("stats")), "context_tokens")):
        reading.events.append(Usage(tokens, model=_model(about)))
    updated = as_time(about.get("end_time")) or source.modified
    date_ends(reading.events, as_time(about.get("start_time")), updated)
    return reading


def _model(about: Json) -> str:
    return as_text(at(about, "config", "active_model"))


PARSER = VibeParser()

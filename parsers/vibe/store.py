"""Puts a Vibe session together: a snapshot in chunks, and a journal of what changed since."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from cockpit.parsers.shared.documents import read_document, read_object, read_optional, read_value
from cockpit.parsers.shared.values import (
    Json,
    as_list,
    as_object,
    as_objects,
    as_text,
    at,
    embedded_object,
)

CURRENT, JOURNAL = "CURRENT", "journal"


class Store:
    """A session's entries. Raises OSError or UnreadableError, as while Vibe replaces its files."""

    def __init__(self, folder: Path) -> None:
        current = at(read_document(folder / CURRENT), "generation")
        generation = _child(folder / "generations", current)
        manifest = as_object(read_document(generation / "manifest.json"))
        self.state = as_object(read_object(generation / "projection-state.json").get("snapshot"))
        self.identity = as_object(read_object(generation / "runtime-state.json").get("identity"))
        self.entries: dict[str, Json] = {}
        names = as_list(at(manifest, "projection_state", "chunks"))
        chunks = [read_value(_child(folder / "chunks", f"{as_text(name)}.json")) for name in names]
        self.incomplete = None in chunks or not self.state
        for entries in (*chunks, at(self.state, "history", "entries")):
            self._add(entries)
        journal = _child(folder / JOURNAL, at(manifest, "recovery_journal_segment", "path"))
        for line in read_optional(journal).split("\n"):
            if '"projection_delta"' in line:
                for change in as_objects(at(embedded_object(line), "payload", "delta")):
                    self._apply(change)

    def _add(self, entries: Any) -> None:
        """Add entries, each in place of any that has its id."""
        for entry in as_objects(entries):
            self.entries[as_text(entry.get("id")) or str(len(self.entries))] = entry

    def _apply(self, change: Json) -> None:
        match change.get("op"):
            case "append_entry" | "replace_entry":
                self._add([change.get("entry")])
            case "remove_entry":
                self.entries.pop(as_text(change.get("id")), None)
            case "set_history_entries":
                self.entries.clear()
                self._add(change.get("entries"))
            case "set_envelope":
                self.state = as_object(change.get("state"))


def _child(folder: Path, name: Any) -> Path:
    """The path for a name in one of Vibe's files. It never leads out of the folder."""
    last = as_text(name).replace("\\", "/").rpartition("/")[2]
    return folder / (last if last.isprintable() and last.strip(".") and ":" not in last else "none")

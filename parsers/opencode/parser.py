"""opencode: every session in one SQLite database, or in older versions a tree of JSON files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from cockpit.parsers.base import Cursor, Parser, Places, Reading, Source, walk
from cockpit.parsers.opencode import database, tree
from cockpit.parsers.opencode.parts import read_session
from cockpit.parsers.shared.database import find_sessions, query, refreshed
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import as_object, as_size, at


class OpencodeParser(Parser):
    """Its folders, files and variable are named after `name`, so a fork needs only another."""

    name = "opencode"
    label = "opencode"
    version = 2
    start_command = ("opencode", "--prompt")
    programs = ("opencode",)

    def roots(self, places: Places) -> list[Path]:
        folder = places.folder("XDG_DATA_HOME", ".local/share") / self.name  # on every system
        if places.is_copy and (places.home / f"{self.name}.db").exists():
            folder = places.home
        if places.environ.get(variable := f"{self.name.upper()}_DB"):
            return [folder, folder / places.folder(variable, "")]
        return [folder]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        paths = [str(root)] if root.is_file() else walk(root, (".db",), 0, problems)
        known: set[str] = set()
        unreadable: list[str] = []
        for path in map(Path, paths):
            if path == root or path.name.startswith(self.name):
                sources = find_sessions(self.name, path, database.stamps, unreadable)
                known.update(source.part for source in sources)
                yield from sources
        problems += unreadable
        if not unreadable:  # the tree stays behind, stale, when its sessions move to the database
            yield from (s for s in tree.sources(self.name, root, problems) if s.part not in known)

    def refresh(self, source: Source) -> Source | None:
        return super().refresh(source) if _is_tree(source) else refreshed(source, database.stamps)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if not _is_tree(source):
            return read_session(source, *query(source.path, database.load, source.part))
        session, messages = tree.load(source)
        reading = read_session(source, session, messages)
        # A prompt's text is a file of its own.
        reading.incomplete = any(m.get("role") == "user" and not m["parts"] for m in messages)
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return [self.name, "--session", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        """The window is in no transcript, only in the settings of a model that the person added."""
        folders = [Path(cwd)] if cwd else []
        folders.append(places.folder("XDG_CONFIG_HOME", ".config") / self.name)
        for file in (f / f"{self.name}.{ending}" for f in folders for ending in ("jsonc", "json")):
            settings = read_settings(file)
            providers = as_object(settings.get("provider") or settings.get("providers"))
            for provider in providers.values():
                if window := as_size(at(provider, "models", model, "limit", "context")):
                    return window
        return 0


def _is_tree(source: Source) -> bool:
    return source.path.suffix == ".json"


PARSER = OpencodeParser()

"""opencode: every session in one SQLite database, or in older versions a tree of JSON files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from cockpit.model import Scale, Usage
from cockpit.parsers.base import Cursor, Parser, Places, Reading, Source, UnreadableError, walk
from cockpit.parsers.opencode import database, tree
from cockpit.parsers.opencode.parts import read_session
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import as_object, at, total


class OpencodeParser(Parser):
    name = "opencode"
    label = "opencode"
    start_command = ("opencode", "--prompt")
    programs = ("opencode",)

    def roots(self, places: Places) -> list[Path]:
        folder = places.folder("XDG_DATA_HOME", ".local/share") / "opencode"  # on every system
        if places.is_copy and (places.home / "opencode.db").exists():
            folder = places.home
        if places.environ.get("OPENCODE_DB"):
            return [folder, folder / places.folder("OPENCODE_DB", "")]
        return [folder]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        paths = [str(root)] if root.is_file() else walk(root, (".db",), 0, problems)
        known: set[str] = set()
        is_whole = True
        for path in map(Path, paths):
            if path != root and not path.name.startswith("opencode"):
                continue
            try:
                sources = database.sources(self.name, path)
            except (OSError, UnreadableError) as error:
                problems.append(f"{path}: {error}")
                is_whole = False
                continue
            known.update(source.part for source in sources)
            yield from sources
        if is_whole:  # the tree stays behind, stale, when its sessions move to the database
            yield from (s for s in tree.sources(self.name, root, problems) if s.part not in known)

    def refresh(self, source: Source) -> Source | None:
        return super().refresh(source) if _is_tree(source) else database.refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        session, messages = (tree if _is_tree(source) else database).load(source)
        return read_session(source, session, messages)

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["opencode", "--session", session]

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        """The window is in no transcript, only in the settings of a model that the person added."""
        folders = [Path(cwd)] if cwd else []
        folders.append(places.folder("XDG_CONFIG_HOME", ".config") / "opencode")
        for file in (f / name for f in folders for name in ("opencode.jsonc", "opencode.json")):
            for provider in as_object(read_settings(file).get("provider")).values():
                limit = as_object(at(provider, "models", usage.model, "limit"))
                if window := total(limit, "context"):
                    return Scale(window)
        return super().scale(usage, places, cwd)


def _is_tree(source: Source) -> bool:
    return source.path.suffix == ".json"


PARSER = OpencodeParser()

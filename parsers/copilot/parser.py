"""GitHub Copilot CLI: a log of events per session, or in the oldest versions one JSON document."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from cockpit.parsers.base import (
    Cursor,
    Places,
    Reading,
    Source,
    file_source,
    find_source,
    subfolders,
    walk,
)
from cockpit.parsers.copilot.events import EventDecoder
from cockpit.parsers.copilot.timeline import read_timeline
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.lines import LineParser
from cockpit.parsers.shared.values import as_text


class CopilotParser(LineParser):
    name = "copilot"
    label = "Copilot CLI"
    start_command = ("copilot", "-i")
    version = 2
    programs = ("copilot",)
    decoder = EventDecoder

    def roots(self, places: Places) -> list[Path]:
        return [places.store("COPILOT_HOME", ".copilot")]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        """A session that was resumed in a later version is in that version's layout too."""
        found: dict[str, Source | None] = {}
        for path in sorted(walk(root / "history-session-state", (".json",), 0, problems)):
            session = Path(path).stem.removeprefix("session_").partition("_")[0]
            found[session] = file_source(self.name, path)
        for path in walk(root / "session-state", (".jsonl",), 0, problems):
            found[Path(path).stem] = file_source(self.name, path)
        for folder in subfolders(root / "session-state", problems):
            files = (os.path.join(folder, name) for name in ("events.jsonl", "workspace.yaml"))
            if source := find_source(self.name, problems, *files):
                found[os.path.basename(folder)] = source
        return filter(None, found.values())

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if source.path.suffix == ".json":
            return read_timeline(source)
        reading = super().read(source, cursor)
        info, is_flat = reading.info, len(source.files) == 1
        about = {} if is_flat else read_settings(Path(source.files[1]))
        info.id = info.id or (source.path.stem if is_flat else source.path.parent.name)
        info.cwd = info.cwd or as_text(about.get("cwd"))
        info.branch = info.branch or as_text(about.get("branch"))
        info.title = as_text(about.get("name") or about.get("summary"))
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["copilot", f"--resume={session}"]


PARSER = CopilotParser()

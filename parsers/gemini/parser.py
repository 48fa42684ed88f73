"""Gemini CLI: a log of operations per session, or in older versions one JSON document."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cockpit.model import Scale, Usage
from cockpit.parsers.base import Cursor, Places, Reading, Source, file_source, subfolders, walk
from cockpit.parsers.gemini.operations import OperationDecoder, project_hash
from cockpit.parsers.shared.documents import read_document, read_optional, read_settings
from cockpit.parsers.shared.lines import LineParser
from cockpit.parsers.shared.values import as_object, at

_COMPRESSES_AT = 0.5  # of the window, unless its settings say otherwise


class GeminiParser(LineParser):
    name = "gemini"
    label = "Gemini CLI"
    instruction_files = ("GEMINI.md",)
    resumes_anywhere = False
    start_command = ("gemini", "-i")
    compact_command = "/compress"
    version = 3
    programs = ("gemini",)
    decoder = OperationDecoder

    def roots(self, places: Places) -> list[Path]:
        roots = [_store(places) / "tmp"]
        if places.platform == "darwin" or places.is_copy:  # where the macOS sandbox puts it
            roots.append(places.folder("GEMINI_CLI_HOME", "") / ".cache/.gemini/tmp")
        return roots

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for project in subfolders(root, problems):
            paths = set(walk(os.path.join(project, "chats"), (".json", ".jsonl"), 1, problems))
            for path in paths:
                has_twin = f"{path}l" in paths  # resuming an old session copies it to a .jsonl
                if not has_twin and (source := file_source(self.name, path)):
                    yield replace(source, key=os.path.splitext(path)[0])

    def refresh(self, source: Source) -> Source | None:
        found = file_source(self.name, f"{source.key}.jsonl")
        return replace(found, key=source.key) if found else super().refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if source.path.suffix == ".json":
            document = {"$set": read_document(source.path)}
            reading = OperationDecoder.fresh(source).read([document])
        else:
            reading = super().read(source, cursor)
        reading.info.cwd = _project_root(source.path) or reading.info.cwd
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["gemini", "--resume", session]

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        scale, share = super().scale(usage, places, cwd), _COMPRESSES_AT
        for folder in [_store(places), *([Path(cwd, ".gemini")] if cwd else [])]:
            chosen = at(read_settings(folder / "settings.json"), "model", "compressionThreshold")
            if isinstance(chosen, float | int) and 0 < chosen <= 1:
                share = chosen
        return replace(scale, compacts_at=int(share * scale.window))


def _store(places: Places) -> Path:
    if places.is_copy:
        return places.store("", ".gemini")
    return places.folder("GEMINI_CLI_HOME", "") / ".gemini"


def _project_root(transcript: Path) -> str:
    """The project's path, which its folder is named after: a slug, or in older versions a hash."""
    project = next((up.parent for up in transcript.parents if up.name == "chats"), transcript)
    if marked := read_optional(project / ".project_root").strip():
        return marked
    slugs = as_object(read_settings(project.parent.parent / "projects.json").get("projects"))
    return next((p for p, slug in slugs.items() if project.name in (slug, project_hash(p))), "")


PARSER = GeminiParser()

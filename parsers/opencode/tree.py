"""opencode's JSON trees: a file for each session, message and part.

storage/{session/PROJECT, message/SESSION, part/MESSAGE}/ID.json
project/PROJECT/storage/session/{info, message/SESSION, part/SESSION/MESSAGE}/ID.json  (older)
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cockpit.parsers.base import Source, file_source, subfolders, walk
from cockpit.parsers.shared.documents import read_document, read_object
from cockpit.parsers.shared.values import Json, as_object, as_objects, as_text, as_time, at


def sources(agent: str, root: Path, problems: list[str]) -> Iterator[Source]:
    paths = list(walk(root / "storage/session", (".json",), 1, problems))
    for project in subfolders(root / "project", problems):
        paths += walk(os.path.join(project, "storage", "session", "info"), (".json",), 0, problems)
    for path in map(Path, paths):
        messages, session = _base(path) / "message", path.stem
        if not (messages / session).is_dir():
            session = _name(read_object(path).get("id")) or session
        if source := file_source(agent, str(path), str(messages / session)):
            yield replace(source, part=session)


def load(source: Source) -> tuple[Json, list[Json]]:
    """The session, and its messages with their parts."""
    session, parts = as_object(read_document(source.path)), _base(source.path) / "part"
    if source.path.parent.name == "info":
        parts /= source.part
    messages = _objects(Path(source.files[1]))
    for message in messages:
        own = _objects(parts / name) if (name := _name(message["id"])) else []
        message["parts"] = own or as_objects(message.get("parts"))
    messages.sort(key=lambda message: as_time(at(message, "time", "created")) or 0)
    return session, messages


def _base(session_file: Path) -> Path:
    return session_file.parents[1 if session_file.parent.name == "info" else 2]


def _objects(folder: Path) -> list[Json]:
    files = sorted(map(Path, walk(folder, (".json",), 0, [])))
    return [{"id": file.stem} | read_object(file) for file in files]


def _name(value: object) -> str:
    """An id, if it is fit to be a folder's name."""
    name = as_text(value)
    return name if name.replace("_", "").replace("-", "").isalnum() and len(name) < 100 else ""

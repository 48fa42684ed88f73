"""aider: one Markdown file in each project, holding all of that project's sessions."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cockpit.model import SessionInfo
from cockpit.parsers.aider.chat import ChatDecoder
from cockpit.parsers.aider.history import blocks, sections, typed_times
from cockpit.parsers.aider.places import HISTORY, history_files, in_real_folder
from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    UnreadableError,
    find_source,
    subfolders,
)

_DEEPEST_PROJECT = 4  # below a configured root
_NO_PROJECTS_IN = ("node_modules", "venv", "Library", "AppData")


class AiderParser(Parser):
    name = "aider"
    label = "aider"
    version = 2
    programs = ("aider",)

    def roots(self, places: Places) -> list[Path]:
        return [places.home] if places.is_copy else history_files(places)

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        is_folder = root.name != HISTORY and root.is_dir()
        for path in _histories(str(root), _DEEPEST_PROJECT) if is_folder else [str(root)]:
            try:
                yield from self._sessions(path, problems)
            except (OSError, UnreadableError) as error:
                problems.append(f"{path}: {error}")

    def refresh(self, source: Source) -> Source | None:
        with suppress(OSError, UnreadableError):
            sessions = self._sessions(source.files[0], [])
            return next((found for found in sessions if found.key == source.key), None)
        return source

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        section = sections(source.path).get(source.part)
        if section is None:
            raise UnreadableError("the session is no longer in the file")
        # aider gives no ids, and two projects can start in the same second.
        session = hashlib.sha256(os.fsencode(source.key)).hexdigest()[:16]
        decoder = ChatDecoder.fresh(source, SessionInfo(session, cwd=str(source.path.parent)))
        decoder.time, decoder.typed = section.started, typed_times(source.path, section)
        return decoder.read(blocks(section.text))

    def _sessions(self, path: str, problems: list[str]) -> list[Source]:
        if not (file := find_source(self.name, problems, path)):
            return []
        return [
            Source(
                agent=self.name,
                key=f"{path}#{name}",
                files=file.files,
                stamp=f"{len(section.text)}:{zlib.crc32(section.text.encode())}",
                modified=section.next_started or file.modified,
                size=len(section.text),
                part=name,
            )
            for name, section in sections(file.path).items()
        ]


def _histories(folder: str, depth: int) -> Iterator[str]:
    if os.path.lexists(path := os.path.join(folder, HISTORY)):
        yield in_real_folder(path)
    for child in subfolders(folder, []) if depth else ():
        name = os.path.basename(child)
        if not name.startswith(".") and name not in _NO_PROJECTS_IN:
            yield from _histories(child, depth - 1)


PARSER = AiderParser()

"""Antigravity, the IDE and the `agy` command: a readable copy of each conversation's steps."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cockpit.model import Prompt, Usage
from cockpit.parsers.antigravity.steps import CLIPPED, FULL, StepDecoder
from cockpit.parsers.antigravity.tokens import last_usage
from cockpit.parsers.base import Cursor, Parser, Places, Reading, Source, find_source, subfolders
from cockpit.parsers.shared.caches import kept_briefly, until_changed
from cockpit.parsers.shared.database import database_files
from cockpit.parsers.shared.documents import read_optional
from cockpit.parsers.shared.lines import read_whole_lines
from cockpit.parsers.shared.values import Json, as_text, embedded_object

_COMMAND_STORE = "antigravity-cli"
_LOGS = os.path.join(".system_generated", "logs")
_CREATED = re.compile(r'Created the following subagents:((?:[^"\\]|\\.)*)')
_CHILD = re.compile(r'conversationId\\": *\\"([\w-]+)')


class AntigravityParser(Parser):
    name = "antigravity"
    label = "Antigravity"
    version = 2
    programs = ("agy",)
    records_compactions = False  # its checkpoints come in a chat of one line too

    def roots(self, places: Places) -> list[Path]:
        homes = dict.fromkeys([places.store("", ".gemini"), places.store("GEMINI_HOME", ".gemini")])
        found = [Path(folder) for home in homes for folder in sorted(subfolders(home, []))]
        stores = [folder for folder in found if folder.name.startswith("antigravity")]
        return stores or [home / _COMMAND_STORE for home in homes]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for folder in subfolders(root / "brain", problems):
            store = database_files(root / "conversations" / f"{os.path.basename(folder)}.db")
            clipped, full = (os.path.join(folder, _LOGS, name) for name in (CLIPPED, FULL))
            for path in (clipped, full):  # the same steps
                if source := find_source(self.name, problems, path, *store, full):
                    yield source
                    break

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        """Always whole, for a rewind reuses step numbers."""
        reading, folder = read_whole_lines(StepDecoder, source), source.path.parents[2]
        info, store = reading.info, folder.parents[1]
        if not reading.events:
            return reading
        prompts = [event.text for event in reading.events if isinstance(event, Prompt)]
        info.id, info.parent = folder.name, _parents(folder.parent).get(folder.name, "")
        info.cwd = _workspace(store / "history.jsonl", folder.name, prompts[:1]) or info.cwd
        counted = [event for event in reading.events if isinstance(event, Usage)]
        if usage := last_usage(Path(source.files[1])):
            usage.time = reading.events[-1].time
            for event in counted:
                event.model = usage.model or event.model
            if not counted:
                reading.events.append(usage)
        reading.mark_subagent()
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        if source and source.path.parents[4].name != _COMMAND_STORE:
            return None
        return ["agy", "--conversation", session]


def _workspace(history: Path, conversation: str, first_prompt: list[str]) -> str:
    """The folder, from the command's list of prompts, which may not name their conversation."""
    entries = _prompts(history)
    own = [entry for entry in entries if entry.get("conversationId") == conversation]
    own = own or [e for e in entries if as_text(e.get("display")).strip() in first_prompt]
    folders = [as_text(entry.get("workspace")) for entry in own]
    is_sure = own and (own[0].get("conversationId") == conversation or len(set(folders)) == 1)
    return folders[0] if is_sure else ""


@until_changed(4)
def _prompts(history: Path) -> list[Json]:
    return [embedded_object(line) for line in read_optional(history).split("\n")]


@kept_briefly
def _parents(brain: Path) -> dict[str, str]:
    """The parent of each subagent. Only the parent's transcript names the other."""
    parents: dict[str, str] = {}
    for folder in subfolders(brain, []):
        log, name = Path(folder, _LOGS, CLIPPED), os.path.basename(folder)
        parents |= {child: name for child in _children(log) if child != name}
    return parents


@until_changed(2**16)
def _children(log: Path) -> list[str]:
    notices = _CREATED.findall(read_optional(log))
    return [child for notice in notices for child in _CHILD.findall(notice)]


PARSER = AntigravityParser()

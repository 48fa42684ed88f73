"""Claude Code: one file of JSON lines per session, and one per subagent."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from cockpit.model import Call, Event, Prompt, Scale, SessionInfo, Usage
from cockpit.parsers.base import (
    Cursor,
    Places,
    Presence,
    Reading,
    Source,
    file_source,
    subfolders,
    walk,
)
from cockpit.parsers.claude.window import config_folder, scale_of
from cockpit.parsers.shared.decoder import Decoder
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.folders import dashed, folder_named
from cockpit.parsers.shared.lines import LineParser
from cockpit.parsers.shared.values import as_int, as_text, as_time

_COWORK = "local-agent-mode-sessions"  # of Claude Desktop
_STATUSES: dict[Any, Literal["waiting", "working", "idle"]] = {
    "busy": "working",
    "idle": "idle",
    "waiting": "waiting",
}


class ClaudeParser(LineParser):
    name = "claude"
    label = "Claude Code"
    instruction_files = ("CLAUDE.md", ".claude/CLAUDE.md")
    version = 2
    session_variable = "CLAUDE_CODE_SESSION_ID"
    nesting_variables = (
        "CLAUDECODE",
        "CLAUDE_CODE_ENTRYPOINT",
        "CLAUDE_CODE_CHILD_SESSION",
        "CLAUDE_PID",
    )
    start_command = ("claude",)
    compact_takes_focus = True
    programs = ("claude",)

    @property
    def decoder(self) -> type[Decoder[Any]]:
        from cockpit.parsers.claude.rows import RowDecoder  # finding files needs none of it

        return RowDecoder

    def roots(self, places: Places) -> list[Path]:
        folders = [config_folder(places)]
        if not places.environ.get("CLAUDE_CONFIG_DIR"):
            folders.append(places.home / ".config/claude")
        if places.is_copy and not (places.home / ".claude").exists():
            folders.append(places.home)
        cowork = [desktop / "Claude" / _COWORK for desktop in places.application_folders()]
        return [*(folder / "projects" for folder in folders), *cowork]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        if root.name == _COWORK:  # each task, by account and organisation, has its own folder
            for task in subfolders(root, problems, 3):
                yield from self.discover(Path(task, ".claude/projects"), problems)
            return
        below = len(str(root)) + 1
        for path in walk(root, (".jsonl",), 5, problems):
            *folders, name = path[below:].split(os.sep)
            is_subagent = name.startswith("agent-") and not name.startswith("agent-acompact-")
            is_session = len(folders) == 1 and not name.startswith("agent-")
            if (is_session or is_subagent) and (source := file_source(self.name, path)):
                yield source

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        reading = super().read(source, cursor)
        is_at_work = any(isinstance(event, Prompt | Call) for event in reading.events)
        if reading.info.parent and reading.replaces and not is_at_work:  # a warm-up, with no task
            reading.events, reading.cursor = [], None
        elif reading.info.parent:
            about = read_object(source.path.with_suffix(".meta.json"))
            name = about.get("name") or about.get("description") or about.get("agentType")
            reading.info.name = as_text(name)
        elif reading.info.id:
            reading.info.cwd = reading.info.cwd or folder_named(source.path.parent.name)
            if _COWORK in source.path.parts:
                task = read_object(source.path.parents[3].with_suffix(".json"))
                reading.info.title = as_text(task.get("title")) or reading.info.title
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        return None if source and _COWORK in source.path.parts else ["claude", "--resume", session]

    def restore_path(self, places: Places, info: SessionInfo, folder: str, started: float) -> Path:
        return config_folder(places) / "projects" / dashed(folder)[:200] / f"{info.id}.jsonl"

    def restored_records(self, info: SessionInfo, events: Iterable[Event]) -> Iterable[object]:
        from cockpit.parsers.claude.restore import restored_rows

        return restored_rows(info, events)

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        return scale_of(usage, places, cwd)

    def presence_folder(self, places: Places) -> Path:
        return config_folder(places) / "sessions"

    def running(self, places: Places) -> list[Presence]:
        files = walk(self.presence_folder(places), (".json",), 0, [])  # never the keys beside them
        return [
            Presence(
                session=session,
                pid=pid,
                status=_STATUSES.get(as_text(entry.get("status")), "unknown"),
                since=as_time(entry.get("statusUpdatedAt") or entry.get("updatedAt")),
                started=as_time(entry.get("startedAt")),
                cwd=as_text(entry.get("cwd")),
                title=as_text(entry.get("name")),
                waiting_for=as_text(entry.get("waitingFor")),
            )
            for entry in (read_object(Path(file)) for file in files)
            if (session := as_text(entry.get("sessionId"))) and (pid := as_int(entry.get("pid")))
        ]


PARSER = ClaudeParser()

"""Claude Code: one file of JSON lines per session, and one per subagent."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from cockpit.model import Event, Scale, SessionInfo, Usage
from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Presence,
    Reading,
    Source,
    file_source,
    subfolders,
    walk,
)
from cockpit.parsers.claude.places import COWORK, config_folder


class ClaudeParser(Parser):
    """Finding the files imports none of what reads them, since every search does it."""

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

    def roots(self, places: Places) -> list[Path]:
        folders = [config_folder(places)]
        if not places.environ.get("CLAUDE_CONFIG_DIR"):
            folders.append(places.home / ".config/claude")
        if places.is_copy and not (places.home / ".claude").exists():
            folders.append(places.home)
        cowork = [desktop / "Claude" / COWORK for desktop in places.application_folders()]
        return [*(folder / "projects" for folder in folders), *cowork]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        if root.name == COWORK:  # each task, by account and organisation, has its own folder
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
        from cockpit.parsers.claude.reading import read_transcript

        return read_transcript(source, cursor)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        return None if source and COWORK in source.path.parts else ["claude", "--resume", session]

    def restore_path(self, places: Places, info: SessionInfo, folder: str, started: float) -> Path:
        from cockpit.parsers.shared.folders import dashed

        return config_folder(places) / "projects" / dashed(folder)[:200] / f"{info.id}.jsonl"

    def restored_records(self, info: SessionInfo, events: Iterable[Event]) -> Iterable[object]:
        from cockpit.parsers.claude.restore import restored_rows

        return restored_rows(info, events)

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        from cockpit.parsers.claude.window import scale_of

        return scale_of(usage, places, cwd)

    def presence_folder(self, places: Places) -> Path:
        return config_folder(places) / "sessions"

    def running(self, places: Places) -> list[Presence]:
        from cockpit.parsers.claude.reading import read_running

        return read_running(self.presence_folder(places))


PARSER = ClaudeParser()

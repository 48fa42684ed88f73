"""Claude Code's settings, and which hook events its versions know."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from cockpit.parsers.base import Places
from cockpit.parsers.claude.compaction import ClaudeCompactor, latest_sources
from cockpit.parsers.claude.places import settings_files
from cockpit.parsers.hooks import Registration
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.values import Json, as_list, as_text
from cockpit.parsers.wiring import Obstacle, Wiring

MANAGED_FOLDERS = {
    "linux": "/etc/claude-code",
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
_VERSION = r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})"
_TAIL = 2**18  # bytes of a transcript in which to look for the version
_SINCE = {
    "UserPromptSubmit": (1, 0, 54),
    "SessionStart": (1, 0, 62),
    "SessionEnd": (1, 0, 85),
    "SubagentStart": (2, 0, 43),
    "PermissionRequest": (2, 0, 45),
    "PostToolUseFailure": (2, 0, 56),
    "Interrupt": (2, 1, 335),
    "PostToolBatch": (2, 1, 358),  # it may be older
}
# Earlier versions ignore the whole file for one event that they do not know, and know no others.
_TOLERANT = (2, 1, 101)
_OLD_EVENTS = """ConfigChange CwdChanged Elicitation ElicitationResult FileChanged Notification
InstructionsLoaded PermissionDenied PermissionRequest PostCompact PostToolUse PostToolUseFailure
PreCompact PreToolUse SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop
TaskCompleted TaskCreated TeammateIdle UserPromptSubmit WorktreeCreate WorktreeRemove"""


class ClaudeWiring(Wiring):
    agent, variable = "claude", "CLAUDE_CONFIG_DIR"
    allows_comments, checks_every_hook = False, True
    status_line_key = "statusLine"
    server_defaults: ClassVar[Json] = {"type": "stdio"}

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self.compactor = ClaudeCompactor(places)

    def server_paths(self) -> list[Path]:
        return [self.places.folder(self.variable, "") / ".claude.json"]

    def events(self) -> list[Registration]:
        version = self._version
        known = (x for x in super().events() if not version or version >= _SINCE.get(x.event, ()))
        return [x for x in known if not x.only_with or self.places.platform != "win32"]

    def doubt(self, hooks: Json) -> str:
        unknown = [event for event in hooks if event not in _OLD_EVENTS.split()]
        if not (unknown and () < self._version < _TOLERANT):
            return ""
        version = ".".join(map(str, self._version))
        return f'the unknown hook event "{unknown[0]}" makes Claude Code {version} ignore the file'

    def settings_layers(self, cwd: str) -> list[Path]:
        return [*settings_files(self.places, cwd), *self._managed_files()]

    def obstacles(self, cwd: str, events: Collection[str]) -> Iterator[Obstacle]:
        yield from super().obstacles(cwd, events)
        for path in self._managed_files():
            for key in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
                if (value := read_settings(path).get(key)) is True or "hooks" in as_list(value):
                    yield f"{key} in {path} blocks the hooks", "Ask whoever manages this machine."

    def _managed_files(self) -> list[Path]:
        """An administrator's settings, and the copy of those that an organisation's server sent."""
        folder = Path(MANAGED_FOLDERS.get(self.places.platform, MANAGED_FOLDERS["linux"]))
        parts = sorted(folder.glob("managed-settings.d/*.json"))
        return [folder / "managed-settings.json", *parts, self.folder / "remote-settings.json"]

    @cached_property
    def _version(self) -> tuple[int, ...]:
        """Empty if nothing names it. The program is not run: it may be a slow wrapper."""
        found = (re.fullmatch(_VERSION, name) for name in self._version_names())
        return next((tuple(map(int, version.groups())) for version in found if version), ())

    def _version_names(self) -> Iterator[str]:
        """Where its installers put the version, and then what the latest transcripts say."""
        if self.program:
            program = Path(self.program).resolve()
            yield program.name
            yield program.parent.name if program.parent.parent.name.startswith("claude") else ""
            for package in (read_settings(up / "package.json") for up in program.parents[:2]):
                if package.get("name") == "@anthropic-ai/claude-code":
                    yield as_text(package.get("version"))
        for source in latest_sources(self.places):
            with suppress(OSError), source.path.open("rb") as file:
                file.seek(max(0, source.size - _TAIL))
                rows = file.read().decode(errors="replace")
                yield from reversed(re.findall(r'"version": ?"([^"]*)"', rows))


WIRING = ClaudeWiring

"""Our entries in an agent's table of hooks. Claude Code, Codex and Gemini CLI share its shape."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any, ClassVar

from cockpit.install.commands import hook_command, hook_words
from cockpit.install.config_file import Config, UnfitError, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import FileReceipt
from cockpit.parsers.hooks import Registration, hooks_for
from cockpit.parsers.shared.values import as_object, as_objects
from cockpit.text.display import plural

_RULES = "--rules"
_CLAUDE_TYPES = ("command", "prompt", "agent", "http", "mcp_tool")
_CLAUDE_EVENTS = """ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged
InstructionsLoaded Interrupt MessageDisplay Notification PermissionDenied PermissionRequest
PostCompact PreSkillShellCommand
PostModelSwitch PostToolBatch PostToolUse PostToolUseFailure PreCompact PreModelSwitch PreToolUse
SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated
TeammateIdle UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove"""


class Hooks(Part):
    name = "hooks"
    agent: ClassVar[str]
    has_posix_shell: ClassVar[bool] = sys.platform != "win32"

    def ours(self, config: Config, receipt: FileReceipt) -> dict[tuple[str, int], Config]:
        """Each entry with its group's matcher, by its event and its place in that event."""
        return {
            (event, at): {"matcher": group.get("matcher"), **entry}
            for event, groups in as_object(config.get("hooks")).items()
            for at, (group, entry) in enumerate(_our_entries(groups))
        }

    def add(self, config: Config, receipt: FileReceipt, choices: Choices) -> None:
        if not self.has_posix_shell:
            return
        hooks = table_at(config, "hooks")
        self.check(hooks, choices)
        gives_rules = self._gives_rules(config, receipt) if choices.rules is None else choices.rules
        command = hook_command(self.workspace.paths, self.agent, *[_RULES] * gives_rules)
        placed = [
            self._place(hooks, registration, command)
            for registration in hooks_for(self.agent).events
        ]
        _remove_entries(hooks, receipt, spared=placed)

    def remove(self, config: Config, receipt: FileReceipt) -> None:
        if self.ours(config, receipt):
            _remove_entries(config["hooks"], receipt, spared=[])
            drop_if_emptied(config, "hooks", receipt)

    def remark(self, config: Config, receipt: FileReceipt) -> str:
        if not self.has_posix_shell:
            return "they need a POSIX shell, which this agent does not use on Windows"
        rules = ", with the rules" if self._gives_rules(config, receipt) else ""
        return plural(len(self.ours(config, receipt)), "event") + rules

    def check(self, hooks: Config, choices: Choices) -> None:
        """Raise UnfitError at what would keep our entries from working."""
        for registration in hooks_for(self.agent).events:
            _check_groups(registration.event, hooks.get(registration.event, []))

    def timeout(self, registration: Registration) -> int:
        """In the agent's own unit."""
        return registration.timeout

    def _gives_rules(self, config: Config, receipt: FileReceipt) -> bool:
        return any(_RULES in hook_words(entry) for entry in self.ours(config, receipt).values())

    def _place(self, hooks: Config, registration: Registration, command: str) -> Config:
        """An entry that is there already keeps its place, for Codex trusts hooks by position."""
        groups = hooks.setdefault(registration.event, [])
        wanted = {"type": "command", "command": command, "timeout": self.timeout(registration)}
        for group, entry in _our_entries(groups):
            if group.get("matcher", "") == registration.matcher:
                entry.update(wanted)
                return entry
        matcher = {"matcher": registration.matcher} if registration.matcher else {}
        groups.append({**matcher, "hooks": [wanted]})
        return wanted


class ClaudeHooks(Hooks):
    agent = "claude"
    has_posix_shell = True  # Git Bash, on Windows

    def check(self, hooks: Config, choices: Choices) -> None:
        """One bad entry can make Claude Code ignore the whole file, so all are looked at."""
        for event, groups in hooks.items():
            _check_groups(event, groups)
        if (doubt := self.unknown_name(hooks)) and not choices.force:
            raise UnfitError(f"{doubt}; correct it, or pass --force if your version knows it")

    def unknown_name(self, hooks: Config) -> str:
        """A line on the first event or type of hook that is not known, if there is any."""
        for event, groups in hooks.items():
            if event not in _CLAUDE_EVENTS.split():
                return f'the unknown hook event "{event}" may make Claude Code ignore the file'
            for _, entry in _entries(groups):
                if (kind := entry.get("type")) not in _CLAUDE_TYPES:
                    return f'the unknown hook type "{kind}" may make Claude Code ignore the file'
        return ""


class CodexHooks(Hooks):
    agent = "codex"

    def timeout(self, registration: Registration) -> int:
        """Codex warns at every start of a longer one for the end of a session."""
        return min(3, registration.timeout) if registration.kind == "end" else registration.timeout


class GeminiHooks(Hooks):
    agent = "gemini"

    def timeout(self, registration: Registration) -> int:
        return 1000 * registration.timeout


def _entries(groups: Any) -> Iterator[tuple[Config, Config]]:
    return ((group, x) for group in as_objects(groups) for x in as_objects(group.get("hooks")))


def _our_entries(groups: Any) -> Iterator[tuple[Config, Config]]:
    return ((group, entry) for group, entry in _entries(groups) if hook_words(entry))


def _remove_entries(hooks: Config, receipt: FileReceipt, spared: list[Config]) -> None:
    for event, groups in list(hooks.items()):
        for group, entry in list(_our_entries(groups)):
            if not any(entry is kept for kept in spared):
                group["hooks"] = [other for other in group["hooks"] if other is not entry]
                if not group["hooks"]:
                    groups[:] = [other for other in groups if other is not group]
                    drop_if_emptied(hooks, f"hooks.{event}", receipt)


def _check_groups(event: str, groups: Any) -> None:
    if not isinstance(groups, list):
        raise UnfitError(f"hooks.{event} must be a list")
    for at, group in enumerate(groups):
        place = f"hooks.{event}[{at}]"
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            raise UnfitError(f'{place} must be an object with a list of "hooks"')
        if not isinstance(group.get("matcher", ""), str):
            raise UnfitError(f"{place}.matcher must be a string")
        for entry in group["hooks"]:
            if not isinstance(entry, dict) or not isinstance(entry.get("type"), str):
                raise UnfitError(f'each of {place}.hooks must be an object with a "type"')
            if entry["type"] == "command" and not isinstance(entry.get("command"), str):
                raise UnfitError(f'a hook in {place} has no "command"')
            if type(entry.get("timeout", 1)) not in (int, float):
                raise UnfitError(f'the "timeout" of a hook in {place} must be a number')

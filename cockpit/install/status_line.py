"""Claude Code's status line: ours where there is none, and around the person's only if asked."""

from __future__ import annotations

from cockpit.install.commands import hook_command, hook_words
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.part import Choices, Part
from cockpit.install.receipt import FileReceipt

_KEY, _WRAP = "statusLine", "--wrap"


class StatusLine(Part):
    name = "status line"

    def ours(self, config: Config, receipt: FileReceipt) -> Config | None:
        return config[_KEY] if hook_words(config.get(_KEY)) else None

    def add(self, config: Config, receipt: FileReceipt, choices: Choices) -> None:
        line = config.get(_KEY)
        if choices.status_line is False:
            self.remove(config, receipt)
        elif line is None:
            config[_KEY] = {"type": "command", "command": self._command(None)}
        elif hook_words(line):
            line["command"] = self._command(_wrapped(line))
        elif choices.status_line:
            if not isinstance(line, dict) or not isinstance(line.get("command"), str):
                raise UnfitError(f'"{_KEY}" has no command to wrap')
            line["command"] = self._command(line["command"])

    def remove(self, config: Config, receipt: FileReceipt) -> None:
        if line := self.ours(config, receipt):
            if (theirs := _wrapped(line)) is None:
                del config[_KEY]
            else:
                line["command"] = theirs

    def remark(self, config: Config, receipt: FileReceipt) -> str:
        if line := self.ours(config, receipt):
            return "" if _wrapped(line) is None else "beside your own"
        return "yours is kept; --statusline adds ours to it" if config.get(_KEY) else ""

    def _command(self, theirs: str | None) -> str:
        flags = () if theirs is None else (_WRAP, theirs)
        return hook_command(self.workspace.paths, "statusline", *flags)


def _wrapped(line: Config) -> str | None:
    words = hook_words(line)
    return words[words.index(_WRAP) + 1] if _WRAP in words[:-1] else None

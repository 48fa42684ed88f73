"""An agent's status line: ours where there is none, and around the person's only if asked."""

from __future__ import annotations

from cockpit.install.commands import hook_launch, hook_words, shell_line
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.part import Choices, Part
from cockpit.install.receipt import Receipt

WRAP = "--wrap"


class StatusLine(Part):
    name = "status line"

    @property
    def _key(self) -> str:
        return self.wiring.status_line_key

    def ours(self, config: Config, receipt: Receipt) -> Config | None:
        return config[self._key] if hook_words(config.get(self._key)) else None

    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        line = config.get(self._key)
        if choices.status_line is False:
            self.remove(config, receipt)
        elif line is None:
            config[self._key] = {"type": "command", "command": self._command(None)}
        elif hook_words(line):
            line["command"] = self._command(_wrapped(line))
        elif choices.status_line:
            if not isinstance(line, dict) or not isinstance(line.get("command"), str):
                raise UnfitError(f'"{self._key}" has no command to wrap')
            line["command"] = self._command(line["command"])

    def remove(self, config: Config, receipt: Receipt) -> None:
        if line := self.ours(config, receipt):
            if (theirs := _wrapped(line)) is None:
                del config[self._key]
            else:
                line["command"] = theirs

    def remark(self, config: Config, receipt: Receipt) -> str:
        if line := self.ours(config, receipt):
            return "" if _wrapped(line) is None else "beside your own"
        return "yours is kept; --statusline adds ours to it" if config.get(self._key) else ""

    def _command(self, theirs: str | None) -> str:
        flags = () if theirs is None else (WRAP, theirs)
        return shell_line(hook_launch(self.paths, "statusline", *flags))


def _wrapped(line: Config) -> str | None:
    words = hook_words(line)
    return words[words.index(WRAP) + 1] if WRAP in words[:-1] else None

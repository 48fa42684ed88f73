"""Our hooks: entries in an agent's table of them, or a file that is all ours."""

from __future__ import annotations

import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cockpit.install.commands import gated, hook_launch, hook_words, shell_line
from cockpit.install.config_file import TEXT, Config, UnfitError, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import Receipt
from cockpit.parsers.hooks import Registration
from cockpit.parsers.shared.values import as_object, as_objects
from cockpit.text.display import plural

_RULES = "--rules"
_JSON_AT_END = re.compile(r"""(?m)(?:: |= )(["\[].*?),?\r?$""")


class HooksPart(Part):
    name = "hooks"

    @property
    def is_possible(self) -> bool:
        return self.wiring.has_hooks_on_windows or self.wiring.places.platform != "win32"

    @abstractmethod
    def launches(self, config: Config) -> list[list[str]]:
        """The words of each command of ours that is installed."""

    def events(self, config: Config) -> list[str]:
        return [registration.event for registration in self.wiring.events()]

    def remark(self, config: Config, receipt: Receipt) -> str:
        if not self.is_possible:
            return "not on Windows, where this agent's shell is not known"
        rules = ", with the rules" if self._gives_rules(config) else ""
        return plural(len(self.events(config)), "event") + rules

    def _gives_rules(self, config: Config) -> bool:
        return any(_RULES in words for words in self.launches(config))

    def _launch(self, config: Config, choices: Choices) -> list[str]:
        gives_rules = self._gives_rules(config) if choices.rules is None else choices.rules
        return hook_launch(self.paths, self.wiring.agent, *[_RULES] * gives_rules)


class HookFile(HooksPart):
    def launches(self, config: Config) -> list[list[str]]:
        found = []
        for value in _JSON_AT_END.findall(config.get(TEXT, "")):
            with suppress(ValueError, RecursionError):
                found.append(hook_words(json.loads(value)))
        return list(filter(None, found))

    def ours(self, config: Config, receipt: Receipt) -> str:
        return config[TEXT] if self.launches(config) else ""

    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        if config and not self.launches(config):
            raise UnfitError("cockpit needs this name for a file of its own; rename yours")
        words = self._launch(config, choices)
        config[TEXT] = self.wiring.hooks_text(words, shell_line(words))

    def remove(self, config: Config, receipt: Receipt) -> None:
        if self.launches(config):
            config.clear()


class HookTable(HooksPart):
    def launches(self, config: Config) -> list[list[str]]:
        return [hook_words(entry) for entry in _installed(config).values()]

    def events(self, config: Config) -> list[str]:
        return [event for event, _ in _installed(config)]

    def ours(self, config: Config, receipt: Receipt) -> dict[tuple[str, int], Config]:
        return _installed(config)

    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        if not self.is_possible:
            return
        hooks, wanted = table_at(config, "hooks"), self.wiring.events()
        for event in hooks if self.wiring.checks_every_hook else [x.event for x in wanted]:
            _check_groups(event, hooks.get(event, []))
        command = shell_line(self._launch(config, choices))
        placed = [self._place(hooks, one, gated(command, one.only_with)) for one in wanted]
        _remove_entries(hooks, receipt, spared=placed)
        if (doubt := self.wiring.doubt(hooks)) and not choices.force:
            raise UnfitError(f"{doubt}; correct it, or pass --force if you have upgraded since")

    def remove(self, config: Config, receipt: Receipt) -> None:
        if self.ours(config, receipt):
            _remove_entries(config["hooks"], receipt, spared=[])
            drop_if_emptied(config, "hooks", receipt)

    def lacks_only_extras(self, config: Config, renewed: Config) -> bool:
        """Whether an install would add nothing but events that the hook can do without."""
        extras = {x.event for x in self.wiring.events() if x.kind == "interrupt" or x.only_with}
        old, new = _installed(config), _installed(renewed)
        return old == {at: x for at, x in new.items() if at in old or at[0] not in extras}

    def _place(self, hooks: Config, registration: Registration, command: str) -> Config:
        """Add an entry, or renew it where it is: an agent may trust hooks by position."""
        groups = hooks.setdefault(registration.event, [])
        wanted = {"type": "command", "command": command, **self.wiring.hook_options(registration)}
        for group, entry in _our_entries(groups):
            if group.get("matcher", "") == registration.matcher:
                entry.update(wanted)
                return entry
        matcher = {"matcher": registration.matcher} if registration.matcher else {}
        groups.append({**matcher, "hooks": [wanted]})
        return wanted


def _installed(config: Config) -> dict[tuple[str, int], Config]:
    """Each entry of ours with its group's matcher, by its event and its place in that event."""
    return {
        (event, at): {"matcher": group.get("matcher"), **entry}
        for event, groups in as_object(config.get("hooks")).items()
        for at, (group, entry) in enumerate(_our_entries(groups))
    }


def _our_entries(groups: Any) -> Iterator[tuple[Config, Config]]:
    for group in as_objects(groups):
        yield from ((group, entry) for entry in as_objects(group.get("hooks")) if hook_words(entry))


def _remove_entries(hooks: Config, receipt: Receipt, spared: list[Config]) -> None:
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

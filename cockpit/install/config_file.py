"""An agent's settings file: read strictly, and written back as its owner keeps it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.install import json_edit, toml_edit
from cockpit.text.saved import SavedText
from cockpit.text.toml import parse_toml

Config = dict[str, Any]
TEXT = "text"  # the one key of a file that is all ours

_DEEPEST = 100
_TOO_DEEP = f"is nested more than {_DEEPEST} levels deep"


class UnfitError(Exception):
    """Something in a settings file stands in the way. The message does not name the file."""


class ConfigFile(Struct, frozen=True):
    path: Path
    syntax: Literal["json", "jsonc", "toml", "text"] = "json"

    def read(self) -> Config:
        """Empty if the file is missing or blank."""
        return self.parse(SavedText.load(self.path).text)

    def parse(self, text: str) -> Config:
        if self.syntax == "text":
            return {TEXT: text} if text.strip() else {}
        try:
            if self.syntax == "toml":
                config = parse_toml(text)
            else:
                config = json_edit.parse(_with_root(text), comments=self.syntax == "jsonc")
        except (ValueError, RecursionError) as error:
            raise CockpitError(f"{self.path} {self._explain(text, error)}") from None
        if not isinstance(config, dict):
            raise CockpitError(f"{self.path} must hold one JSON object, {{...}}")
        if _is_too_deep(config):
            raise CockpitError(f"{self.path} {_TOO_DEEP}")
        return config

    def rewrite(self, text: str, wanted: Config) -> str:
        if self.syntax == "text":
            return str(wanted.get(TEXT, ""))
        if self.syntax == "toml":
            return toml_edit.rewrite(text, wanted)
        return json_edit.rewrite(_with_root(text), wanted)

    def _explain(self, text: str, error: Exception) -> str:
        if isinstance(error, RecursionError):
            return _TOO_DEEP
        if not isinstance(error, json.JSONDecodeError):
            return f"is not valid {'TOML' if self.syntax == 'toml' else 'JSON'}: {error}"
        try:
            json_edit.parse(_with_root(text), comments=True)
        except ValueError:
            return f"is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}"
        return f"has a comment or a trailing comma near line {error.lineno}, which JSON forbids"


def _is_too_deep(config: Config) -> bool:
    level: list[Any] = [config]
    for _ in range(_DEEPEST):
        inside = (x for held in level for x in (held.values() if type(held) is dict else held))
        level = [x for x in inside if type(x) in (dict, list)]
    return bool(level)


def _with_root(text: str) -> str:
    """A file of nothing but blank lines and comments stands for an empty object."""
    if not json_edit.is_blank(text):
        return text
    return f"{text.rstrip()}\n{{}}\n".lstrip()


def table_at(config: Config, key: str) -> Config:
    """The object under `key`, made if it is missing."""
    table = config.setdefault(key, {})
    if not isinstance(table, dict):
        raise UnfitError(f'"{key}" must be an object')
    return table

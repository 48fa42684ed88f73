"""The settings, read from one optional TOML file. Each table of it has a module here."""

from __future__ import annotations

import re
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

import msgspec

from cockpit.errors import CockpitError
from cockpit.files import read_text
from cockpit.settings.app import AppSettings
from cockpit.settings.briefs import BriefSettings
from cockpit.settings.context import ContextSettings
from cockpit.settings.history import HistorySettings
from cockpit.settings.hygiene import HygieneSettings
from cockpit.settings.notes import NotesSettings
from cockpit.settings.recall import RecallSettings
from cockpit.settings.struggle import StruggleSettings
from cockpit.settings.table import Table


class Settings(Table, frozen=True):
    language: Literal["auto", "en", "ko"] = "auto"  # of what hooks and guards say
    app: AppSettings = AppSettings()
    briefs: BriefSettings = BriefSettings()
    context: ContextSettings = ContextSettings()
    history: HistorySettings = HistorySettings()
    hygiene: HygieneSettings = HygieneSettings()
    notes: NotesSettings = NotesSettings()
    recall: RecallSettings = RecallSettings()
    struggle: StruggleSettings = StruggleSettings()


def load_settings(path: Path) -> Settings:
    """The defaults if there is no file. A wrong key or value is named in a CockpitError."""
    if not path.exists():
        return Settings()
    import tomllib

    try:
        written = tomllib.loads(read_text(path))
        return msgspec.convert(written, Settings)
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise CockpitError(f"{path}: {error}") from None
    except msgspec.ValidationError as error:
        raise CockpitError(f"{path}: {_explain(str(error), written)}") from None


def _explain(message: str, written: dict[str, Any]) -> str:
    problem, _, place = message.partition(" - at ")
    keys = re.findall(r"\.(\w+)", place)
    if unknown := re.search(r"unknown field `(.*)`", problem):
        from difflib import get_close_matches

        table = reduce(getattr, keys, Settings())
        close = get_close_matches(unknown[1].lower(), table.__struct_fields__, 1)
        hint = f"did you mean {close[0]}?" if close else "docs/configuration.md lists the keys"
        return f"unknown key {'.'.join([*keys, unknown[1]])}; {hint}"
    value: Any = reduce(getitem, keys, written)
    if problem.startswith("Invalid enum"):
        kind = get_type_hints(type(reduce(getattr, keys[:-1], Settings())))[keys[-1]]
        problem = f"expected one of {', '.join(get_args(kind))}"
    return f"{'.'.join(keys)} = {value!r}: {problem[0].lower()}{problem[1:]}".replace("`", "")

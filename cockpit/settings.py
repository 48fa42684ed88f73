"""The settings, read from one optional TOML file."""

from __future__ import annotations

import re
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from cockpit.errors import CockpitError
from cockpit.text.saved import read_text

Count = Annotated[int, Meta(ge=1)]
CountOrOff = Annotated[int, Meta(ge=0)]  # 0 turns the behaviour off


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of the file."""


class AppSettings(Table, frozen=True):
    """[app]: the screen."""

    theme: str = ""  # until one is chosen in the app
    alert: Literal["off", "bell", "notification", "both"] = "off"  # on stuck or waiting
    recent_hours: Count = 12  # how long a session that does not run stays listed
    review_days: CountOrOff = 14  # and how long, if it has something to review
    max_sessions: Count = 30  # followed at once, besides those known to run
    keys: dict[str, str] = {}  # by action, such as compact = "x"

    def __post_init__(self) -> None:
        for action, keys in self.keys.items():
            if not all(key.strip() for key in keys.split(",")):
                raise ValueError(f'keys.{action} needs keys such as "x" or "x,ctrl+x"')


class BriefSettings(Table, frozen=True):
    """[briefs]: the guard on task briefs."""

    warn_characters: CountOrOff = 3000  # a brief of this size or more is too long
    warn_mixed: bool = True  # when it asks for both research and implementation


def parse_level(level: str | int, window: int) -> int:
    """The tokens that a level such as "25%", "147k", "1m" or 50000 stands for in a window."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([%km]?)", str(level).strip().lower())
    if match:
        amount, unit = float(match[1]), match[2]
        if unit == "%" and 0 < amount <= 100:
            return round(amount * window / 100)
        tokens = round(amount * {"k": 1000, "m": 1_000_000}.get(unit, 1))
        if unit != "%" and tokens >= 1000:
            return tokens
    raise ValueError(f'{level!r} is neither a share such as "25%" nor tokens such as "50k"')


def is_at_level(level: str | int, tokens: int, percent: int) -> bool:
    """Whether a context has reached a level. A share is compared with the percentage shown."""
    if "%" in str(level):
        return 100 * percent >= parse_level(level, 10_000)
    return tokens >= parse_level(level, 0)


class ContextSettings(Table, frozen=True):
    """[context]: the window and the zones of the meter."""

    declining: str | int = "25%"
    collapse: str | int = "73%"
    windows: dict[str, Count] = {}  # tokens, by model or by agent

    def __post_init__(self) -> None:
        declining, collapse = (parse_level(x, 200_000) for x in (self.declining, self.collapse))
        same_unit = ("%" in str(self.declining)) == ("%" in str(self.collapse))
        if same_unit and declining > collapse:
            raise ValueError("declining must not come after collapse")


class HistorySettings(Table, frozen=True):
    """[history]: what is read and kept."""

    roots: tuple[str, ...] = ()  # more folders to look in, each as if it were a home folder
    exclude: tuple[str, ...] = ()  # projects never to keep: names, paths or globs
    host: str = ""  # what this machine is called on others; empty for its own name


Minutes = Annotated[float, Meta(ge=0)]  # 0 turns the behaviour off


class HygieneSettings(Table, frozen=True):
    """[hygiene]: when to advise a compaction, and where checkpoints go."""

    compact_calls: CountOrOff = 50
    repeat_calls: CountOrOff = 25
    compact_minutes: Minutes = 30
    compact_context: str | int = "50%"  # a share or tokens; 0 turns it off
    worth_compacting: str | int = "35%"  # below it, no other advice is given; 0 for none
    session_minutes: Minutes = 45
    research_calls: CountOrOff = 15
    advise_on_collapse: bool = True
    advise_on_degradation: bool = True
    quiet_minutes: Minutes = 10  # between two pieces of advice on the agent's screen
    repeat_unheeded: bool = False  # else reminders that are not acted on come ever more rarely
    checkpoint_path: str = ""  # inside the project; empty for the data folder
    checkpoint_after_compaction: bool = True
    checkpoint_characters: Annotated[int, Meta(ge=500, le=9000)] = 4000  # given to the model

    def __post_init__(self) -> None:
        for level in filter(None, (self.compact_context, self.worth_compacting)):
            parse_level(level, 200_000)


class NotesSettings(Table, frozen=True):
    """[notes]: trap notes."""

    vault: str = ""  # a folder, or "caveat" for Caveat's own vault; empty for cockpit's
    read_caveat: bool = True
    allow: tuple[str, ...] = ()  # subscriptions whose notes the model may be given
    at_once: CountOrOff = 3  # notes given to the model for one prompt or error


class RecallSettings(Table, frozen=True):
    """[recall]: what the model is given from history."""

    fixes: bool = True  # give a known fix when its error comes back
    briefing: bool = False  # start a session with what the last one left unfinished
    scope: Literal["project", "all"] = "project"  # where a fix given unasked may come from
    suggest_notes: bool = True  # after a solved struggle, say how to keep it as a note
    ask_for_notes: bool = False  # and with the next prompt, ask the model to write that note
    confine_mcp: bool = False  # keep the MCP server to the current repository


class StruggleSettings(Table, frozen=True):
    """[struggle]: when an episode begins."""

    # How many signs make an episode of each kind.
    failure_loop: CountOrOff = 3
    still_broken: CountOrOff = 2
    edit_churn: CountOrOff = 4
    rerun: CountOrOff = 3
    search_loop: CountOrOff = 3
    rejected_retry: CountOrOff = 1
    re_ask: CountOrOff = 1
    path_confusion: CountOrOff = 2
    user_correction: CountOrOff = 2

    failures_in_a_row: CountOrOff = 3
    # How far apart the signs of one problem may be.
    calls_apart: Count = 50
    missing_path_calls_apart: Count = 6
    correction_prompts_apart: Count = 8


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
    """Reads the file, or gives the defaults. A CockpitError names a wrong key or value."""
    if not path.exists():
        return Settings()
    from cockpit.text.toml import parse_toml

    try:
        written = parse_toml(read_text(path))
        return msgspec.convert(written, Settings)
    except msgspec.ValidationError as error:
        raise CockpitError(f"{path}: {_explain(str(error), written)}") from None
    except (OSError, ValueError) as error:
        raise CockpitError(f"{path}: {error}") from None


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

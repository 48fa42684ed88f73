"""Puts a slip into one line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct

from cockpit.analysis.remedies import option_at_fault
from cockpit.analysis.signature import gist
from cockpit.history.lessons.slips import Slip, folder_of
from cockpit.text.display import one_line
from cockpit.text.markdown import inline_code
from cockpit.text.translations import text

_LONGEST_ERROR = 100
_WILDCARDS = "?*["


class Wording(Struct, frozen=True):
    text: str
    subject: str  # what fails and what works, by which a line that says the same is known
    remedy: str
    quoted: list[str]  # the sessions whose text it holds


def worded(slip: Slip, language: str) -> Wording:
    name = _commonest(one.finding.name for one in slip.calls)
    named = [one for one in slip.calls if one.finding.name == name]
    signature = _commonest(one.finding.signature for one in named)
    example = next(one for one in reversed(named) if one.finding.signature == signature)
    error = gist(example.relocated(example.finding.error))
    option = option_at_fault(example.finding.command, example.finding.error)
    form, subject, remedy = "plain", f"{name} {option}".strip(), ""
    if slip.fixes:
        form, subject, remedy = _remedy(slip, name)
    if form == "quotes":
        error = error.rpartition(": ")[0] or error
    elif form == "hook":
        error = error.rpartition("]: ")[2]
    # In a code span, an @ imports no file and a < opens no tag.
    parts = {"subject": subject, "remedy": remedy, "error": error.rstrip(":. ").lstrip(": ")}
    coded = {key: inline_code(one_line(part, _LONGEST_ERROR)) for key, part in parts.items()}
    quoted = [example.session, *(one.session for one in slip.fixes[-1:])]
    return Wording(text(f"lesson.{form}", language, **coded), subject, remedy, quoted)


def _remedy(slip: Slip, name: str) -> tuple[str, str, str]:
    """The form of the sentence, what fails and what works."""
    remedy = slip.fixes[-1].finding.remedy
    news = [one.relocated(one.finding.remedy.new) for one in slip.fixes]
    new, old = _commonest(news), remedy.old
    match remedy.kind:
        case "sandbox":
            return "sandbox", name, "sandbox"
        case "edit":
            return "hook", name, ""
        case "quotes":
            return "quotes", name, next((mark for mark in _WILDCARDS if mark in old), old)
        case "folder":
            folder = folder_of(slip.fixes[-1])
            return ("root", name, "cd") if folder == "." else ("folder", name, folder)
        case "program":
            return "unwrapped" if old.endswith(f" {new}") else "instead", old, new
        case "tool":
            return "instead", old, new
        case "reworded":
            return "example", name, min(news, key=len)
        case "command":
            return "first", name, _without_files(news)
        case "argument" if old and new and (": " in old or 2 * news.count(new) <= len(news)):
            return "another", f"{name} {old}", new
        case "argument" if old:
            return ("instead", f"{name} {old}", new) if new else ("without", name, old)
    return "with", name, new


def _commonest(values: Iterable[str]) -> str:
    """The commonest value, and of equals the latest."""
    return Counter([*values][::-1]).most_common(1)[0][0]


def _without_files(commands: list[str]) -> str:
    """The usual command. Of files that differed from one time to the next, the shared folder."""
    usual = _commonest(commands)
    if 2 * commands.count(usual) > len(commands):
        return usual
    files = [word.split("/") for command in commands for word in command.split() if "/" in word]
    shared = takewhile(
        lambda names: len(set(names)) == 1, zip(*(x[:-1] for x in files), strict=False)
    )
    folder = "".join(f"{names[0]}/" for names in shared)
    return " ".join(dict.fromkeys(f"{folder}…" if "/" in x else x for x in usual.split()))

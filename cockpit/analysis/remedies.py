"""What made a failed call work: a change to the call itself, a command or an edit."""

import re
import shlex
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from cockpit.analysis.shell.commands import parse_command, simple_commands
from cockpit.analysis.shell.programs import FILTERS, name_and_arguments, rewrites, unwrapped
from cockpit.analysis.shell.splitting import Part
from cockpit.analysis.steps import Step
from cockpit.model import Call

RemedyKind = Literal[
    "sandbox",  # it asked for leave to run outside
    "quotes",
    "program",  # another program, or a wrapper added or dropped
    "argument",
    "variable",
    "folder",
    "tool",
    "reworded",  # the same program's job, asked for in other words
    "command",  # one or two that were run first
    "edit",  # of one file
    "many",  # more than can be named
]

_MOST_COMMANDS = 2
_MOST_NEW_WORDS = 3
_LONGEST = 200
_QUIET = ("-q", "-v", "-s", "--quiet", "--verbose", "--silent", "--no-pager", "--color", "--help")
_FOLDER_OPTIONS = ("-C", "--cwd", "--dir", "--prefix", "--directory")
_ARGUMENT = r"(?m)^(\w+): (.*)"


class Remedy(Struct, frozen=True, omit_defaults=True, gc=False):
    """The archive stores these by field name."""

    kind: RemedyKind
    old: str = ""  # the part of the failed call that went
    new: str = ""  # what came in its place, or was added

    @property
    def identity(self) -> str:
        """The same for two uses of one remedy, whichever files they named."""
        if self.kind in ("sandbox", "quotes", "folder", "reworded"):
            return self.kind
        if self.kind == "command":
            return " ".join(map(_job, simple_commands(self.new)))
        return self.old if self.kind == "argument" and self.old else f"{self.old} > {self.new}"

    def fits(self, call: Call) -> bool:
        """Whether the call still has what this took away, and lacks what it added."""
        if self.kind == "sandbox":
            return not call.unsandboxed
        if self.kind in ("quotes", "edit", "many"):
            return True
        line = call_line(call)
        if self.kind == "folder":
            return self.new != _folder(call, simple_commands(line))
        has_new = self.old in self.new and mentions(line, self.new)
        return not has_new and (not self.old or mentions(line, self.old))


def call_line(call: Call) -> str:
    """A command, or a tool's name and arguments."""
    if call.kind == "shell":
        return call.subject
    return "\n".join(filter(None, (call.name, call.subject, call.detail)))


def mentions(text: str, words: str) -> bool:
    """Whether they stand in the text by themselves, and not inside a longer word or path."""
    pieces = text.split(words) if words else []
    is_joined = re.compile(r"[\w/.-]\0|\0(?:[\w/-]|[.:]\w)").search
    return any(not is_joined(f"{left[-1:]}\0{right[:2]}") for left, right in pairwise(pieces))


def name_at_fault(call: Call, error: str) -> str:
    """The tool, or the program and subcommand of a command line that the error is about."""
    if call.kind != "shell":
        return call.name
    part = _at_fault(call.subject, error)
    if not part:
        return ""
    words = unwrapped(part.words)
    name = name_and_arguments(words)[0]
    typed = [word for word in words[1:] if word in ("run", *name.split()[1:])]
    return " ".join([name.partition(" ")[0], *typed[: name.count(" ") + ("run" in words[:2])]])


def option_at_fault(line: str, error: str) -> str:
    named = (word for part in simple_commands(line) for word in _named(part, error))
    return next((word for word in named if word.startswith("-")), "")


def changed_call(failed: Call, error: str, later: Call) -> Remedy | None:
    """How `later` differs, if it is the failed call again with one thing changed."""
    if failed.kind != "shell":
        return _changed_tool_call(failed, error, later)
    if later.kind != "shell" or not (old := _at_fault(failed.subject, error)):
        return None
    before, after = simple_commands(failed.subject), simple_commands(later.subject)
    named = _named(old, error)
    if not (new := next((part for part in after if _is_retry(old, part, named)), None)):
        return _reworded(old, after)
    if later.unsandboxed and not failed.unsandboxed:
        return Remedy("sandbox")
    for word in named:
        if _is_quoted(word, later.subject) and not _is_quoted(word, failed.subject):
            return Remedy("quotes", word)
    if (was := _launcher(old)) != (now := _launcher(new)):
        return Remedy("program", was, now)
    if added := [x for x in _variables(after, new) if x not in _variables(before, old)]:
        return Remedy("variable", new=" ".join(added))
    if (now := _folder(later, after)) != (was := _folder(failed, before)) and now:
        return Remedy("folder", was if was and mentions(error, was) else "", now)
    if first := _run_first(after[: after.index(new)], before):
        return Remedy("command", new=first)
    return _changed_arguments(_arguments(old), _arguments(new), named) or _reworded(old, [new])


def remedy_in(steps: tuple[Step, ...]) -> Remedy:
    subjects = list(dict.fromkeys(step.subject for step in steps))
    if all(step.verb == "edited" for step in steps) and len(subjects) == 1:
        return Remedy("edit", new=subjects[0])
    if all(step.verb == "ran" for step in steps):
        parts = [part for line in subjects for part in simple_commands(line)]
        if commands := _run_first(parts, []):
            return Remedy("command", new=commands)
    return Remedy("many")


def _job(part: Part) -> str:
    """All of a program's ways to rewrite files do one job."""
    name, arguments = name_and_arguments(unwrapped(part.words))
    return f"{name.partition(' ')[0]} --fix" if rewrites(name, arguments) else name


@lru_cache(maxsize=16)
def _at_fault(line: str, error: str) -> Part | None:
    """The simple command that the error names, or else the line's main one."""
    if not (parts := simple_commands(line)):
        return None
    command = parse_command(line)
    for before, part in zip([Part([]), *parts], parts, strict=False):
        named = _named(part, error)
        # A filter's pattern is in all that it lets through.
        only_filters = before.then == "|" and part.words[0] in FILTERS - {*named}
        if named and part.words[0] != "cd" and not only_filters:
            return part
    return parts[command.runs.index(command.main)]


def _named(part: Part, error: str) -> list[str]:
    """Its words that the error repeats. Of an option with a value, the error gives the name."""
    names = ((x, x.partition("=")[0] if x[:1] == "-" else x) for x in part.words if len(x) > 1)
    return [
        word
        for word, name in names
        if mentions(error, name) or (len(name) == 2 and error.endswith(f"-- {name[1]}"))
    ]


def _is_retry(old: Part, new: Part, named: list[str]) -> bool:
    if old.words[0] not in named and {*old.words}.isdisjoint(new.words):
        return False
    was, now = _arguments(old), _arguments(new)
    old_name, new_name = (name_and_arguments(unwrapped(x.words))[0] for x in (old, new))
    if old_name == new_name:
        if was and was[0].isalpha() and was[0] not in (*now, *named):
            return False  # another subcommand
        kept = [word for word in was if word in now or word in named or word.startswith("-")]
        return 2 * len(kept) > len(was) or not was
    if old_name.partition(" ")[0] == new_name.partition(" ")[0]:  # another subcommand or script
        gone = [word for word in was if word not in now]
        return len(was) == len(now) and len(gone) == 1 and gone[0] in named
    return bool(was) and was == now and unwrapped(old.words)[0] in named


def _reworded(old: Part, after: list[Part]) -> Remedy | None:
    """The same program and subcommand, with many of the same words."""
    was = set(re.findall(r"\w+", " ".join(old.words)))
    for new in after:
        if unwrapped(new.words)[:2] == unwrapped(old.words)[:2] and new.words != old.words:
            now = set(re.findall(r"\w+", " ".join(new.words)))
            if 2 * len(was & now) >= len(was | now):
                return Remedy("reworded", new=_typed(new)[:_LONGEST])
    return None


def _launcher(part: Part) -> str:
    """The program, with the wrappers before it."""
    words = part.words[: len(part.words) - len(unwrapped(part.words)) + 1]
    is_limit = words[0].endswith("timeout") or words[0] in ("time", "do", "then")
    return " ".join(word for word in words[-1 if is_limit else 0 :] if "=" not in word)


def _arguments(part: Part) -> list[str]:
    words = unwrapped(part.words)[1:]
    skipped = {at + n for at, word in enumerate(words) if word in _FOLDER_OPTIONS for n in (0, 1)}
    return [word for at, word in enumerate(words) if at not in skipped]


def _variables(parts: list[Part], main: Part) -> list[str]:
    exports = [part.words[1:] for part in parts if part.words[0] == "export"]
    prefix = main.words[: len(main.words) - len(unwrapped(main.words))]
    return [word for words in (*exports, prefix) for word in words if re.match(r"\w+=", word)]


def _folder(call: Call, parts: list[Part]) -> str:
    """The first that the call goes to."""
    for part in parts:
        for word, value in zip(part.words, part.words[1:], strict=False):
            if word == "cd" or (word in _FOLDER_OPTIONS and not value.isdigit()):
                return value
    return call.folder


def _run_first(parts: list[Part], before: list[Part]) -> str:
    """The few simple commands among `parts` that change something, and were not run before."""
    lines = [_typed(part) for part in parts if part.words not in [x.words for x in before]]
    changing = [line for line in dict.fromkeys(lines) if parse_command(line).changes]
    is_plain = not any(part.script or part.output not in ("", "/dev/null") for part in parts)
    is_plain &= not any("$(" in line for line in changing)
    return " && ".join(changing) if is_plain and len(changing) <= _MOST_COMMANDS else ""


def _typed(part: Part) -> str:
    return " ".join(shlex.quote(word) if " " in word else word for word in part.words)


def _changed_arguments(was: list[str], now: list[str], named: list[str]) -> Remedy | None:
    gone = [word for word in was if word not in now]
    added = [word for word in now if word not in was and not word.startswith(_QUIET)]
    if len(added) > _MOST_NEW_WORDS or sum(map(len, added)) > _LONGEST:
        return None
    if blamed := [word for word in gone if word in named]:
        is_swap = len(added) <= 1 or blamed[0].startswith("-")
        return Remedy("argument", blamed[0], " ".join(added)) if is_swap else None
    are_options = added and not gone and all(word.startswith("-") for word in added)
    return Remedy("argument", new=" ".join(added)) if are_options else None


def _is_quoted(word: str, line: str) -> bool:
    return f"'{word}'" in line or f'"{word}"' in line


def _changed_tool_call(failed: Call, error: str, later: Call) -> Remedy | None:
    was, now = (dict(re.findall(_ARGUMENT, call.detail)) for call in (failed, later))
    blamed = [name for name, value in was.items() if value and mentions(error, value)]
    if later.kind == "shell":  # it did by hand what the tool could not find
        runs = parse_command(later.subject).runs
        doing = (run for run in runs for name in blamed if was[name] in run.name.split()[1:])
        return next((Remedy("tool", failed.name, run.name) for run in doing), None)
    if later.name != failed.name:
        is_same = (later.subject, later.detail) == (failed.subject, failed.detail)
        is_alike = later.name.rpartition("__")[2] == failed.name.rpartition("__")[2]
        is_retry = is_alike or (is_same and (was or failed.subject))
        return Remedy("tool", failed.name, later.name) if is_retry else None
    for name in (*blamed, *(name for name in was | now if mentions(error, name))):
        if was.get(name) != now.get(name) and len(was.get(name, "") + now.get(name, "")) < _LONGEST:
            old, new = (f"{name}: {one[name]}" if name in one else "" for one in (was, now))
            return Remedy("argument", old, new)
    return None

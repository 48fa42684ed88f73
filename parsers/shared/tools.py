"""Turns any agent's tool name and arguments into a neutral Call."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from typing import Any

from cockpit.model import Call, Edit, Todo, ToolKind
from cockpit.parsers.shared.values import Json, as_object, as_objects, as_text

# Names are compared in lower case, without underscores and dashes.
_NAMES: dict[ToolKind, str] = {
    "shell": "bash powershell shell execcommand shellcommand localshell",
    "read": "read notebookread viewimage",
    "edit": "edit multiedit write notebookedit applypatch",
    "search": "grep glob ls",
    "web_search": "websearch",
    "web_fetch": "webfetch",
    "agent": "task agent spawnagent",
    "todo": "todowrite updateplan taskcreate taskupdate",
    "ask": "askuserquestion requestuserinput",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}

_PATH_KEYS = ("file_path", "path", "notebook_path")
_SUBJECT_KEYS: dict[ToolKind, tuple[str, ...]] = {
    "shell": ("command", "cmd"),
    "read": _PATH_KEYS,
    "edit": _PATH_KEYS,
    "search": ("pattern", "query", *_PATH_KEYS),
    "web_search": ("query",),
    "web_fetch": ("url",),
    "agent": ("description", "task_name"),
    "ask": ("question",),
}
_OLD_KEYS = ("old_string",)
_NEW_KEYS = ("new_string", "content", "new_source")
_PATCH_HEADER = re.compile(r"\*\*\* (?:Add|Update|Delete) File: (.+)")
_DEEPEST_ARGUMENT = 6


def make_call(call_id: str, name: str, arguments: Any) -> Call:
    """`arguments` is an object, or the raw text that a free-form tool takes."""
    kind = _KINDS.get(name.lower().replace("_", "").replace("-", ""), "other")
    rest = dict(arguments) if isinstance(arguments, dict) else {"input": arguments}
    call = Call(call_id, name, kind, _take_subject(rest, kind))
    if kind == "edit":
        call.edits = tuple(_take_edits(rest, call.subject))
        call.subject = call.subject or (call.edits[0].path if call.edits else "")
    elif kind == "todo":
        call.todos = tuple(_take_todos(rest))
    if rest:
        call.detail = "\n".join(_lines(rest, "", _DEEPEST_ARGUMENT))
    return call


def command_line(command: Any) -> str:
    """The command that an argument list such as bash, -lc, COMMAND stands for."""
    if not isinstance(command, list):
        return as_text(command)
    words = [as_text(word) for word in command]
    is_wrapped = len(words) >= 3 and words[-2].lower() in ("-c", "-lc", "-command")
    is_shell = is_wrapped and re.search(r"(sh|shell)(\.exe)?$", words[0])
    return words[-1] if is_shell else shlex.join(words)


def patch_edits(patch: str, path: str = "") -> list[Edit]:
    """One edit per hunk of an apply_patch text, or of one file's unified diff."""
    hunks: list[tuple[str, list[str], list[str]]] = [(path, [], [])]
    for line in patch.split("\n"):
        header = _PATCH_HEADER.match(line)
        if header or line.startswith("@@"):
            hunks.append((header[1].strip() if header else hunks[-1][0], [], []))
        elif line.startswith(("-", "+")) and not (len(hunks) == 1 and line[:3] in ("---", "+++")):
            _, old, new = hunks[-1]
            (old if line[0] == "-" else new).append(line[1:])
    edits = [Edit(name, "\n".join(old), "\n".join(new)) for name, old, new in hunks if old or new]
    unchanged = {name for name, _, _ in hunks} - {edit.path for edit in edits}  # deleted files
    return [edit for edit in edits + [Edit(name) for name in sorted(unchanged)] if edit.path]


def _take(arguments: Json, keys: tuple[str, ...]) -> Any:
    return next((arguments.pop(key) for key in keys if key in arguments), None)


def _take_subject(arguments: Json, kind: ToolKind) -> str:
    if kind == "ask" and (questions := as_objects(arguments.get("questions"))):
        return "\n".join(as_text(question.get("question")) for question in questions)
    return command_line(_take(arguments, _SUBJECT_KEYS.get(kind, ())))


def _take_edits(arguments: Json, path: str) -> list[Edit]:
    if patch := as_text(_take(arguments, ("input", "patch"))):
        return patch_edits(patch, path)
    changes = [dict(edit) for edit in as_objects(arguments.pop("edits", None))] or [arguments]
    return [
        Edit(path, as_text(_take(change, _OLD_KEYS)), as_text(_take(change, _NEW_KEYS)))
        for change in changes
    ]


def _take_todos(arguments: Json) -> Iterator[Todo]:
    for item in as_objects(_take(arguments, ("todos", "plan"))):
        text = as_text(item.get("content") or item.get("step") or item.get("description"))
        yield Todo(text, item.get("status") in ("completed", "cancelled", "done"))


def _lines(value: Any, key: str, depth: int) -> Iterator[str]:
    """Arguments as `key: value` lines, which keeps a secret next to the name that gives it away."""
    if isinstance(value, str | int | float):
        if value != "" and value is not False:
            yield f"{key}: {value}"
    elif depth:
        pairs = [(key, x) for x in value] if isinstance(value, list) else as_object(value).items()
        for name, item in pairs:
            yield from _lines(item, name, depth - 1)

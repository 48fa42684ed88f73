"""Turns any agent's tool name and arguments into a neutral Call, and its end into a Result."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from cockpit.model import Call, Edit, Outcome, Result, Todo, ToolKind
from cockpit.parsers.shared.values import (
    Json,
    as_lines,
    as_list,
    as_objects,
    as_text,
    at,
    embedded_object,
)

# Names are compared in lower case, without underscores and dashes.
_NAMES: dict[ToolKind, str] = {
    "shell": """bash powershell shell execcommand shellcommand localshell runshellcommand
        runcommand runcommands executecommand runterminalcmd runterminalcommand execute terminal""",
    "read": """read notebookread viewimage view viewfile viewfileoutline readfile readfiles
        readmanyfiles readmediafile""",
    "edit": """edit multiedit write notebookedit applypatch patch replace writefile writetofile
        create editor editfile strreplace strreplacefile strreplaceeditor searchreplace
        replaceinfile replacefilecontent multireplacefilecontent delete deletefile
        texteditor createnewfile editexistingfile singlefindandreplace""",
    "search": """grep glob ls rg find list listdir listdirectory listfiles grepsearch findbyname
        searchfilecontent searchfiles filesearch globfilesearch codebasesearch searchcodebase
        semanticsearch ripgreprawsearch search""",
    "web_search": "websearch googlewebsearch searchweb githubmcpserverwebsearch",
    "web_fetch": "webfetch fetchurl fetchwebcontent readurlcontent fetchurlcontent webextract",
    "agent": """task agent spawnagent invokeagent invokesubagent spawnsubagent delegatetoagent
        subagent delegate delegatetask""",
    "todo": "todowrite updateplan taskcreate taskupdate writetodos todolist settodolist todo",
    "ask": """askuserquestion requestuserinput askuser askquestion askfollowupquestion question
        clarify exitplanmode exitspecmode""",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}

_PATH_KEYS = (
    *("file_path", "path", "notebook_path", "filePath", "absolute_path", "target_file"),
    *("targetFile", "relativeWorkspacePath", "TargetFile", "AbsolutePath", "files", "paths"),
    "filepath",
)
_FOLDER_KEYS = ("dir_path", "target_directory", "DirectoryPath")
_CWD_KEYS = ("workdir", "cwd", "Cwd", "dir_path", "directory", "working_directory")
_PATTERN_KEYS = ("pattern", "query", "regex", "glob_pattern", "queries", "Query", "Pattern")
_SUBJECT_KEYS: dict[ToolKind, tuple[str, ...]] = {
    "shell": ("command", "cmd", "CommandLine", "commands"),
    "read": _PATH_KEYS,
    "edit": _PATH_KEYS,
    "search": (*_PATTERN_KEYS, *_PATH_KEYS, *_FOLDER_KEYS),
    "web_search": ("query", "search_term", "searchTerm"),
    "web_fetch": ("url", "Url", "requests", "urls", "prompt"),
    "agent": ("description", "task_name", "task", "agent_name", "toolSummary", "goal"),
    "ask": ("question", "questionnaire", "plan", "summary"),
}
_LIST_KEYS = ("commands", "queries", "files", "paths", "requests", "urls")
_CHANGES_KEYS = ("edits", "edit", "ReplacementChunks")
_OLD_KEYS = (
    *("old_string", "oldString", "old_str", "oldText", "old_text", "old", "TargetContent"),
    "before",
)
_NEW_KEYS = (
    *("new_string", "newString", "new_str", "newText", "new_text", "new", "ReplacementContent"),
    *("content", "contents", "new_source", "file_text", "code_edit", "CodeContent", "after"),
)
_TODO_LINE = re.compile(r"(?m)^[-\d. ]{0,9}\[([\w ]{1,20})\] (.+)")
_PATCH_HEADER = re.compile(r"\*\*\* (?:Add|Update|Delete) File: (.+)")
_REPLACEMENT = re.compile(
    r"^[<-]{5,9} SEARCH>? *\n(.*?)^={5,9} *\n(.*?)(?:^[>+]{5,9} REPLACE *$|\Z)"
    r"|^[<-]{5,9} SEARCH.*",  # one that never ends is passed once, not once per marker
    re.DOTALL | re.MULTILINE,
)


def make_call(call_id: str, name: str, arguments: Any) -> Call:
    """`arguments` is an object, or the raw text that a free-form tool takes."""
    plain_name = name.lower().removesuffix("_v2").replace("_", "").replace("-", "")
    kind = _KINDS.get(plain_name) or ("web_search" if _is_web_search(plain_name) else "other")
    rest = dict(arguments) if isinstance(arguments, dict) else {"input": arguments}
    if kind == "edit" and rest.get("command") == "view":  # one tool that both reads and edits
        kind = "read"
    call = Call(call_id, name, kind, _take_subject(rest, kind))
    call.plan = plain_name in ("exitplanmode", "exitspecmode")
    if kind == "shell":
        call.folder = next(filter(None, (as_text(rest.get(key)) for key in _CWD_KEYS)), "")
    elif kind == "edit":
        call.edits = tuple(_take_edits(rest, call.subject))
        call.subject = call.subject or (call.edits[0].path if call.edits else "")
    elif kind == "todo":
        call.todos = tuple(_take_todos(rest))
    if rest:
        call.detail = as_lines(rest)
    return call


def make_result(call_id: str, outcome: Outcome, text: str, exit_code: int | None = None) -> Result:
    """A non-zero exit is a failure, also where the agent calls it a success."""
    if outcome in ("ok", "unknown") and exit_code is not None:
        outcome = "failed" if exit_code else "ok"
    return Result(call_id, outcome, text, exit_code, _said(outcome, text))


def _said(outcome: Outcome, text: str) -> str:
    """The person's reason for a refusal, or their answers, in the forms that agents share."""
    if outcome == "rejected":
        reason = re.search(r"(?is)(?:said|reason[\w ]*|feedback):\s*(.+)", text)
        return reason[1].strip() if reason else ""
    if text.startswith('{"answers"') and (answers := embedded_object(text).get("answers")):
        return answers_in(answers)
    if text.startswith("User has answered"):
        return "\n".join(re.findall(r'(?s)"="(.*?)"(?=[.,] |[.,]?$| user notes)', text))
    if text.startswith("User has provided the following answers"):
        return "\n".join(re.findall(r"(?m)^\*\*.*?\*\*: (.*)", text))
    return (
        text.partition(": ")[2] if text.startswith(("User selected: ", "User responded: ")) else ""
    )


def answers_in(answers: Any) -> str:
    """The answers alone, from a list of them or an object that has one for each question."""
    each = answers.values() if isinstance(answers, dict) else as_list(answers)
    return as_lines([at(one, "answers") or at(one, "answer") or one for one in each])


def outcome_by(signs: Mapping[str, Outcome], text: str, otherwise: Outcome = "failed") -> Outcome:
    """The outcome whose wording stands near the start of a result's text."""
    return next((outcome for sign, outcome in signs.items() if sign in text[:200]), otherwise)


def exit_code_in(text: str, pattern: re.Pattern[str]) -> int | None:
    """The number that `pattern` finds last near the end of a command's output."""
    codes = pattern.findall(text[-200:])
    return int(codes[-1]) if codes else None


def replacements(text: str) -> Iterator[tuple[re.Match[str], str, str]]:
    """The SEARCH/REPLACE blocks in a text, each with its old and new lines."""
    for block in _REPLACEMENT.finditer(text):
        if block[1] is not None:
            yield block, block[1].removesuffix("\n"), block[2].removesuffix("\n")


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


def _is_web_search(plain_name: str) -> bool:
    """MCP servers name theirs after their makers."""
    return re.search("websearch|(?:tavily|perplexity|duckduckgo)search", plain_name) is not None


def _take(arguments: Json, keys: tuple[str, ...]) -> Any:
    return next((arguments.pop(key) for key in keys if key in arguments), None)


def _take_subject(arguments: Json, kind: ToolKind) -> str:
    if kind == "ask" and (questions := as_objects(arguments.get("questions"))):
        return "\n".join(as_text(question.get("question")) for question in questions)
    key = next((key for key in _SUBJECT_KEYS.get(kind, ()) if key in arguments), "")
    if key not in _LIST_KEYS or not isinstance(arguments[key], list):
        return command_line(arguments.pop(key)) if key else ""
    items = [
        as_text(item) or as_text(at(item, "path") or at(item, "url")) or as_lines(item)
        for item in arguments[key]
    ]
    if kind == "shell" or len(items) == 1:
        del arguments[key]
    return "\n".join(items if kind == "shell" else items[:1])


def _take_edits(arguments: Json, path: str) -> list[Edit]:
    if patch := as_text(_take(arguments, ("input", "patch", "patchText", "diff"))):
        edits = [Edit(path, old, new) for _, old, new in replacements(patch)]
        return edits or patch_edits(patch, path) or [Edit(path, new=patch)]
    listed = _take(arguments, _CHANGES_KEYS)
    if isinstance(arguments.get("content"), list):
        listed = arguments.pop("content")
    changes = as_objects(listed if isinstance(listed, list) else [listed])
    return [
        Edit(path, as_text(_take(change, _OLD_KEYS)), as_text(_take(change, _NEW_KEYS)))
        for change in [dict(change) for change in changes] or [arguments]
    ]


def _take_todos(arguments: Json) -> Iterator[Todo]:
    listed = _take(arguments, ("todos", "plan"))
    for status, text in _TODO_LINE.findall(as_text(listed)):
        yield Todo(text, status in ("x", "completed"))
    for item in as_objects(listed):
        text = as_text(_take(dict(item), ("content", "step", "description", "title")))
        yield Todo(text, item.get("status") in ("completed", "cancelled", "done"))

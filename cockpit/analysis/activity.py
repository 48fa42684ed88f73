"""What a session has been doing: files, tasks, subagents, and its latest calls and words."""

from collections import Counter
from typing import Literal, TypeVar

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.model import (
    REFUSALS,
    Call,
    Edit,
    Event,
    Interrupt,
    Prompt,
    Reply,
    Result,
    TurnEnd,
    Usage,
)
from cockpit.text.display import inert, one_line
from cockpit.text.request import request_in

Mark = Literal["prompt", "reply", "running", "done", "failed", "refused"]

_FILES_KEPT = 500
_TASKS_KEPT = 30
_LATEST_KEPT = 40
_LONGEST_LINE, _LONGEST_REPLY = 200, 1200

_Value = TypeVar("_Value")


class FileChange(Struct, frozen=True, array_like=True, gc=False):
    """The sum of the edits to one file. One that is written whole counts as all added."""

    added: int = 0
    removed: int = 0
    position: int = 0  # of the latest edit
    time: float | None = None
    committed: bool = False  # the session has made a commit since
    thread: int = 0  # in a Summary, whose position that is: the session's, or its nth subagent's


class Task(Struct, frozen=True, gc=False):
    """A command that goes on in the background."""

    name: str
    position: int
    time: float | None
    is_polled: bool  # its end is recorded only if the agent asks for it


class Subagent(Struct, gc=False):
    task: str = ""
    calls: int = 0
    usage: Usage | None = None
    time: float | None = None  # of its latest event
    activity: Literal["working", "replied", "idle"] = "working"  # as in Tally


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A prompt, reply or call of the main thread."""

    position: int
    mark: Mark
    text: str
    tool: str = ""  # empty for a command
    call: str = ""


class Activity(Struct, omit_defaults=True):
    """Each collection holds its newest entry last."""

    files: dict[str, FileChange] = {}
    todos_done: int = 0  # Progress has those that are open
    tasks: dict[str, Task] = {}  # by the call that began each
    subagents: dict[str, Subagent] = {}
    latest: list[Entry] = []
    reply: str = ""  # the last lines of the last one

    def add(self, position: int, event: Event, action: Action | None) -> None:
        if action:
            self._add_changes(action, event.time)
        if event.subagent:
            self._add_to_subagent(event)
        elif isinstance(event, Result):
            self._add_result(event, action)
        elif entry := _entry(position, event):
            self.latest.append(entry)
            del self.latest[:-_LATEST_KEPT]
            if isinstance(event, Reply):
                self.reply = inert(event.text.strip()[-_LONGEST_REPLY:])
            elif isinstance(event, Prompt):  # most of what nobody asked after has long ended
                self.tasks = {call: task for call, task in self.tasks.items() if not task.is_polled}

    def _add_changes(self, action: Action, time: float | None) -> None:
        for edit in action.edits:
            path, (added, removed) = one_line(edit.path, 300), lines_changed(edit)
            before = self.files.get(path, FileChange())
            sums = before.added + added, before.removed + removed
            keep_latest(self.files, path, FileChange(*sums, action.position, time), _FILES_KEPT)
        runs = action.command.runs if action.command and action.verdict == "passed" else ()
        if any(run.name == "git commit" for run in runs):
            self.files = {
                path: FileChange(file.added, file.removed, file.position, file.time, committed=True)
                for path, file in self.files.items()
            }

    def _add_result(self, result: Result, action: Action | None) -> None:
        if action and action.call.kind == "todo" and action.verdict == "passed":
            self.todos_done = sum(todo.done for todo in action.call.todos)
        at = next((at for at, e in enumerate(self.latest) if e.call == result.call != ""), None)
        entry = None if at is None else self.latest[at]
        if not result.background and result.outcome != "running":
            self.tasks.pop(result.call, None)
        elif entry and not entry.tool and result.background and result.call not in self.tasks:
            task = Task(entry.text, entry.position, result.time, result.outcome == "running")
            keep_latest(self.tasks, result.call, task, _TASKS_KEPT)
        if action and entry and at is not None:
            mark: Mark = "failed" if action.verdict == "failed" else "done"
            mark = "refused" if action.outcome in REFUSALS else mark
            self.latest[at] = Entry(entry.position, mark, entry.text, entry.tool)

    def _add_to_subagent(self, event: Event) -> None:
        subagent = self.subagents.get(event.subagent) or Subagent()
        keep_latest(self.subagents, event.subagent, subagent, _TASKS_KEPT)
        subagent.time = event.time or subagent.time
        match event:
            case Prompt():
                subagent.task = subagent.task or one_line(event.text, 60)
                subagent.activity = "working"
            case Call():
                subagent.calls, subagent.activity = subagent.calls + 1, "working"
            case Reply(interim=False):
                subagent.activity = "replied"
            case Usage():
                subagent.usage = event
            case TurnEnd() | Interrupt():
                subagent.activity = "idle"


def lines_changed(edit: Edit) -> tuple[int, int]:
    """Lines added and removed. One that is only moved counts as neither."""
    old, new = Counter(edit.old.splitlines()), Counter(edit.new.splitlines())
    return (new - old).total(), (old - new).total()


def keep_latest(entries: dict[str, _Value], key: str, value: _Value, limit: int) -> None:
    """Puts the entry last, and drops the first if there are too many."""
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > limit:
        del entries[next(iter(entries))]


def _entry(position: int, event: Event) -> Entry | None:
    match event:
        case Call():
            tool = "" if event.kind == "shell" and event.subject else tool_label(event.name)
            return Entry(
                position, "running", one_line(event.subject, _LONGEST_LINE), tool, event.id
            )
        case Prompt() if request := one_line(request_in(event.text), _LONGEST_LINE):
            return Entry(position, "prompt", request)
        case Reply() if event.text.strip():
            return Entry(position, "reply", one_line(event.text, _LONGEST_LINE))
        case TurnEnd() if event.error:
            return Entry(position, "failed", one_line(event.error, _LONGEST_LINE))
    return None


def tool_label(name: str) -> str:
    """A tool's name without that of its MCP server."""
    return one_line(name.rpartition("__")[2] or name, 24)

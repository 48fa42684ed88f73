"""What a session set out to do and how far it got, gathered event by event in bounded space."""

import re
from typing import TypeVar

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.own_calls import is_own_call
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.outputs import error_of
from cockpit.model import REFUSALS, Event, Outcome, Prompt, Reply
from cockpit.text.display import one_line
from cockpit.text.reference import OPENING, without_references

_GOAL_WORTH = 20  # a shorter prompt, such as "hi", is the goal only until a longer one comes
_ASSENT = (  # says nothing without the question, and would push real requests out
    r"(?i)(?:(?:y|yes|yep|ok|okay|sure|please|thanks|continue|proceed|go(?: on| ahead)?|do it"
    r"|응|네|그래|좋아|고마워|ㅇㅇ|ㄱㄱ|(?:계속|진행)(?:해|해줘|해 줘|하세요)?)\W*)+"
)
_LONGEST_ASSENT = 30
_REQUESTS_KEPT = 5
_TODOS_KEPT = 30
_FILES_KEPT = 60
_COMMANDS_KEPT = 12

_Value = TypeVar("_Value")


class DeadEnd(Struct):
    outcome: Outcome
    why: str  # the error, or the person's reason
    count: int = 1
    run: Run | None = None  # a failed command, which a pass in another form also clears


class Progress(Struct):
    """Each collection holds its newest entry last."""

    goal: str = ""
    prompts: int = 0
    requests: list[str] = []
    todos: list[str] = []  # those still open, in their order
    files: dict[str, int] = {}  # with the number of edits
    worked: dict[str, int] = {}  # commands, with the number of runs
    dead_ends: dict[str, DeadEnd] = {}
    last_reply: str = ""

    def add(self, event: Event, action: Action | None) -> None:
        if action:
            self._add_action(action)
        elif isinstance(event, Prompt) and not event.subagent:
            self._add_request(one_line(_request_in(event.text), 600))
        elif isinstance(event, Reply) and not event.subagent:
            self.last_reply = one_line(event.text, 400)

    def _add_request(self, request: str) -> None:
        if not request:
            return
        self.prompts += 1
        if len(request) <= _LONGEST_ASSENT and re.fullmatch(_ASSENT, request):
            return
        if len(self.goal.encode()) < _GOAL_WORTH and self.prompts <= 3:
            self.goal = max(self.goal, request, key=len)
        others = [earlier for earlier in self.requests if earlier != request]
        self.requests = [*others, request][-_REQUESTS_KEPT:]

    def _add_action(self, action: Action) -> None:
        call, command = action.call, action.command
        if call.kind == "todo" and not call.subagent and action.verdict == "passed":
            todos = [one_line(todo.text, 160) for todo in call.todos if not todo.done]
            self.todos = todos[:_TODOS_KEPT]
        for path in dict.fromkeys(one_line(edit.path, 300) for edit in action.edits):
            _put(self.files, path, self.files.get(path, 0) + 1, _FILES_KEPT)

        label = one_line(call.subject if command else f"{call.name} {call.subject}", 160)
        matters = command and command.main.purpose != "look" and not is_own_call(call)
        if action.outcome in REFUSALS:
            self._add_dead_end(label, DeadEnd(action.outcome, one_line(action.reason, 160)))
        elif action.verdict == "failed" and matters:
            error = one_line(error_of(action.output), 160)
            self._add_dead_end(label, DeadEnd("failed", error, run=action.run))
        elif action.verdict == "passed":
            for name, end in list(self.dead_ends.items()):
                if name == label or (end.run and action.settles(end.run, "")):
                    del self.dead_ends[name]
            if matters:
                _put(self.worked, label, self.worked.get(label, 0) + 1, _COMMANDS_KEPT)

    def _add_dead_end(self, label: str, end: DeadEnd) -> None:
        self.worked.pop(label, None)
        before = self.dead_ends.pop(label, None)
        end.count += before.count if before and before.outcome == end.outcome else 0
        if len(self.dead_ends) >= _COMMANDS_KEPT:  # what the person refused is the last to go
            failures = (name for name, old in self.dead_ends.items() if old.outcome == "failed")
            del self.dead_ends[next(failures, next(iter(self.dead_ends)))]
        self.dead_ends[label] = end


def _request_in(prompt: str) -> str:
    """A handoff's prompt opens with the goal, under a label, and asks for nothing else."""
    is_handoff = f'\n\n{OPENING} kind="checkpoint">' in prompt
    _, label, goal = prompt.partition("\n")[0].partition(": ")
    return goal if is_handoff and label else without_references(prompt)


def _put(entries: dict[str, _Value], key: str, value: _Value, limit: int) -> None:
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > limit:
        del entries[next(iter(entries))]

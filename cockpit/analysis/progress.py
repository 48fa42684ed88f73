"""What a session set out to do and how far it got, gathered event by event in bounded space."""

import re

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.activity import keep_latest
from cockpit.analysis.own_calls import is_own_call
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.outputs import error_of
from cockpit.model import Event, Outcome, Prompt, Reply
from cockpit.text.display import one_line
from cockpit.text.reference import OPENING
from cockpit.text.request import request_in

_GOAL_WORTH = 50  # bytes. A shorter request, such as "commit this", leans on the one before it
_ASSENT = (  # says nothing without the question, and would push real requests out
    r"(?i)(?:(?:y|yes|yep|ok|okay|sure|please|thanks|continue|proceed|go(?: on| ahead)?|do it"
    r"|응|네|그래|좋아|고마워|ㅇㅇ|ㄱㄱ|(?:계속|진행)(?:해|해줘|해 줘|하세요)?)\W*)+"
)
_LONGEST_ASSENT = 30
_REQUESTS_KEPT = 5
_TODOS_KEPT = 30
_COMMANDS_KEPT = 12
_LONGEST_COMMAND = 160
_FAILURE_LASTS = 2  # prompts, after which nobody knows whether it still fails


class DeadEnd(Struct):
    outcome: Outcome
    why: str  # the error, or the person's reason
    prompt: int  # how many had come before it
    count: int = 1
    runs: tuple[Run, ...] = ()  # of a failed command, which a pass in another form also clears


class Progress(Struct):
    """Each collection holds its newest entry last."""

    goal: str = ""  # the latest request that stands by itself
    prompts: int = 0
    requests: list[str] = []
    todos: list[str] = []  # those still open, in their order
    worked: dict[str, str] = {}  # the last command that passed, by kind of check or by program
    dead_ends: dict[str, DeadEnd] = {}
    last_reply: str = ""
    origin: str = ""  # the first goal, or the latest plan
    question: str = ""  # this turn's request, which is the goal if it leads to an edit

    def add(self, event: Event, action: Action | None) -> None:
        if action:
            self._add_action(action)
        elif isinstance(event, Prompt) and not event.subagent:
            self._add_prompt(event.text)
        elif isinstance(event, Reply) and not event.subagent:
            self.last_reply = one_line(event.text, 400)

    def _add_prompt(self, prompt: str) -> None:
        self.prompts, self.question = self.prompts + 1, ""
        for label, end in list(self.dead_ends.items()):
            if end.outcome == "failed" and self.prompts - end.prompt >= _FAILURE_LASTS:
                del self.dead_ends[label]
        request = one_line(_request_in(prompt), 600)
        if not request or (len(request) <= _LONGEST_ASSENT and re.fullmatch(_ASSENT, request)):
            return
        others = [earlier for earlier in self.requests if earlier != request]
        self.requests = [*others, request][-_REQUESTS_KEPT:]
        is_titled = len(request) < _GOAL_WORTH * 2 < len(prompt) // 5  # a document, by its title
        if is_titled or (self.prompts <= 3 and len(self.goal) < min(20, len(request))):
            self.goal = self.origin = request
        elif len(request.encode()) >= _GOAL_WORTH and "?" in request[:200] + request[-3:]:
            self.question = request
        elif len(request.encode()) >= _GOAL_WORTH or not self.goal:
            self.goal = request

    def _add_action(self, action: Action) -> None:
        call = action.call
        if call.kind == "todo" and not call.subagent and action.verdict == "passed":
            todos = [one_line(todo.text, 160) for todo in call.todos if not todo.done]
            self.todos = todos[:_TODOS_KEPT]
        if call.plan and action.verdict == "passed" and (title := request_in(call.subject)):
            self.goal = self.origin = one_line(title.partition("\n")[0], 600)
            self.question = ""
        if action.edits:
            self.goal = self.question or self.goal
        if call.kind != "ask" and not is_own_call(call):
            self._add_ending(action)

    def _add_ending(self, action: Action) -> None:
        call, command = action.call, action.command
        label = call.subject if command else f"{call.name} {call.subject}"
        label = one_line(label, _LONGEST_COMMAND)
        runs = tuple(run for run in command.runs if run.purpose != "look") if command else ()
        if action.outcome in ("rejected", "denied"):
            self._add_dead_end(label, DeadEnd(action.outcome, action.reason, self.prompts))
        elif action.verdict == "failed" and runs:
            self._clear(label, runs)  # only the latest way in which it fails
            self._add_dead_end(
                label, DeadEnd("failed", error_of(action.output), self.prompts, 1, runs)
            )
        elif action.outcome in ("ok", "unknown") and action.verdict != "failed":
            key = action.run.kind or action.run.name
            had_failed = any(run.name == key for end in self.dead_ends.values() for run in end.runs)
            self._clear("", runs)
            self.dead_ends.pop(label, None)
            is_worth_knowing = (action.run.kind or had_failed) and label == call.subject
            if action.verdict == "passed" and is_worth_knowing:
                keep_latest(self.worked, key, label, _COMMANDS_KEPT)

    def _clear(self, spared: str, runs: tuple[Run, ...]) -> None:
        """Drops the failures that a later run of the same program or kind of check outdates."""
        later = {run.kind or run.name for run in runs}
        for label, end in list(self.dead_ends.items()):
            if label != spared and any((run.kind or run.name) in later for run in end.runs):
                del self.dead_ends[label]

    def _add_dead_end(self, label: str, end: DeadEnd) -> None:
        self.worked = {key: line for key, line in self.worked.items() if line != label}
        before = self.dead_ends.pop(label, None)
        end.why = one_line(end.why, 160)
        end.count += before.count if before and before.outcome == end.outcome else 0
        if len(self.dead_ends) >= _COMMANDS_KEPT:  # what the person refused is the last to go
            failures = (name for name, old in self.dead_ends.items() if old.outcome == "failed")
            del self.dead_ends[next(failures, next(iter(self.dead_ends)))]
        self.dead_ends[label] = end


def _request_in(prompt: str) -> str:
    """A handoff's prompt opens with the goal, under a label, and asks for nothing else."""
    is_handoff = f'\n\n{OPENING} kind="checkpoint">' in prompt
    _, label, goal = prompt.partition("\n")[0].partition(": ")
    return goal if is_handoff and label else request_in(prompt)

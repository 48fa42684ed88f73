"""rerun: one command is run again and again, with nothing changed and the same output."""

import re

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.commands import Command, fingerprint
from cockpit.analysis.shell.outputs import window
from cockpit.analysis.struggle.polling import is_polling
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches

_TRIMMINGS = ("cd", "head", "tail", "echo")
_READERS = ("cat", "sed", "nl", "grep", "rg", "git grep", "find")
_NOTHING = r"0?|\(.*\)"  # a count of none, or an agent's remark in place of output
_GROWS = r"log\b|\.out|/tmp/|/proc/|\.pid"  # files that are read to see whether they have changed
_TIMES = r"\d(?<![\d.,]\d)[\d.,]*+(?: ?(?:[mµn]?s|sec(?:ond)?s?|m|min)\b|:\d\d:[\d.]+)"
_WANTS_REPEATS = (
    r"\b(?:run|repeat|execute|try|call)\b[^.]{0,60}(?:\w (?:times|runs)\b|\dx\b|repeatedly|a loop)"
    r"|flak[yei]|benchmark|determinis|idempot|\bpoll|[번회].{0,8}(?:돌려|실행)|반복"
)


class Repeat(Case):
    line: str = ""  # fingerprints: of all that is run, and of the output
    output: str = ""
    changed: bool = False  # something was, since the last run


class Reruns(Watcher[Repeat]):
    kind = "rerun"
    label = "reran"
    role = "slip"

    def on_prompt(self, state: ThreadState) -> None:
        """The person may have changed anything meanwhile."""
        self._changed(state)
        for case in self.cases:
            case.set_aside = True

    def on_action(self, action: Action, state: ThreadState) -> None:
        command = action.command
        if action.edits or action.call.kind in ("agent", "other"):
            self._changed(state)
        if not command or action.edits or not _counts(action, command):
            if command and (command.changes or command.main.name == "cd"):
                self._changed(state)
            return
        line = fingerprint(repr([run for run in command.runs if run.name not in _TRIMMINGS]))
        line += fingerprint(" ".join(sorted(command.words)))
        output = fingerprint(_timeless(action))
        case = next((case for case in self.cases if case.line == line), None)
        if not case or case.output != output or (case.changed and not case.reported):
            if case:
                self._end(case, action, state)
            if command.changes:
                self._changed(state)
            case = self.start(Repeat(subject=action.label, line=line, output=output), state)
        elif case.changed:  # the change did not help, so the episode goes on
            state.note_attempts(case)
        case.changed = False
        state.note(case, action.position, f"{action.label} → {action.output[:200] or 'no output'}")
        if reaches(case.count, state.settings.rerun) and not re.search(
            _WANTS_REPEATS, state.turn.said
        ):
            case.reported |= not is_polling(action, after_a_wait=state.waited)

    def _changed(self, state: ThreadState) -> None:
        for case in list(self.cases):
            case.changed = True
            if not case.reported:
                self.drop(case, state)

    def _end(self, case: Repeat, action: Action, state: ThreadState) -> None:
        if action.verdict == "passed":
            self.resolve(case, state, action.position, state.fix_since(case.position))
        else:
            self.drop(case, state)


def _timeless(action: Action) -> str:
    text = window(action.output)
    return (
        text if action.run.purpose == "look" else re.sub(_TIMES, "", text.replace("(cached)", ""))
    )


def _counts(action: Action, command: Command) -> bool:
    if command.main.purpose != "look":
        return action.verdict != "neither"
    has_found = action.verdict == "passed" and not re.fullmatch(_NOTHING, action.output.strip())
    reads = command.main.name in _READERS and "||" not in action.line
    return has_found and reads and not re.search(_GROWS, action.line)

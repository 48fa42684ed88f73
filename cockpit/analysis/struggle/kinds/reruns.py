"""rerun: one command is run again and again, with nothing changed and the same output."""

import re

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.commands import Command, digest
from cockpit.analysis.shell.outputs import window
from cockpit.analysis.struggle.cases import DetectorState, PendingEpisode, Watcher, reaches
from cockpit.analysis.struggle.polling import is_polling
from cockpit.settings import StruggleSettings

_TRIMMINGS = ("cd", "head", "tail", "echo")
_READERS = ("cat", "sed", "nl", "grep", "rg", "git grep", "find")
_NOTHING = ("", "0", "(no output)", "(Bash completed with no output)")
_GROWS = r"log\b|\.out|/tmp/|/proc/|\.pid"  # files that are read to see whether they have changed
_TIMES = r"\d(?<![\d.,]\d)[\d.,]*+(?: ?(?:[mµn]?s|sec(?:ond)?s?|m|min)\b|:\d\d:[\d.]+)"
_WANTS_REPEATS = (
    r"\b(?:run|repeat|execute|try|call)\b[^.]{0,60}(?:\w (?:times|runs)\b|\dx\b|repeatedly|a loop)"
    r"|flak[yei]|benchmark|determinis|idempot|\bpoll|[번회].{0,8}(?:돌려|실행)|반복"
)


class Repeat(PendingEpisode):
    line: str = ""  # digests: of all that is run, and of the output
    output: str = ""
    changed: bool = False  # something was, since the last run


class Reruns(Watcher[Repeat]):
    kind = "rerun"
    request: str = ""  # the start of the last prompt

    def prompted(self, said: str, book: DetectorState) -> None:
        """The person may have changed anything meanwhile."""
        self.request = said
        self._changed(book)
        for case in self.cases:
            case.set_aside = True

    def add(self, action: Action, book: DetectorState, settings: StruggleSettings) -> None:
        command = action.command
        if action.edits or action.call.kind in ("agent", "other"):
            self._changed(book)
        if not command or action.edits or not _counts(action, command):
            if command and (command.changes or command.main.name == "cd"):
                self._changed(book)
            return
        line = digest(repr([run for run in command.runs if run.name not in _TRIMMINGS]))
        line += digest(" ".join(sorted(command.words)))
        output = digest(_timeless(action))
        case = next((case for case in self.cases if case.line == line), None)
        if not case or case.output != output or (case.changed and not case.reported):
            if case:
                self._end(case, action, book)
            if command.changes:
                self._changed(book)
            case = self.start(Repeat(subject=action.label, line=line, output=output), book)
        elif case.changed:  # the change did not help, so the episode goes on
            book.note_attempts(case)
        case.changed = False
        book.note(case, action.position, f"{action.label} → {action.output[:200] or 'no output'}")
        if reaches(case.count, settings.rerun) and not re.search(_WANTS_REPEATS, self.request):
            case.reported |= not is_polling(action, after_a_wait=book.waited)

    def _changed(self, book: DetectorState) -> None:
        for case in list(self.cases):
            case.changed = True
            if not case.reported:
                self.drop(case, book)

    def _end(self, case: Repeat, action: Action, book: DetectorState) -> None:
        if action.verdict == "passed":
            self.resolve(case, book, action.position, book.fix_since(case.position))
        else:
            self.drop(case, book)


def _timeless(action: Action) -> str:
    text = window(action.output)
    return (
        text if action.run.purpose == "look" else re.sub(_TIMES, "", text.replace("(cached)", ""))
    )


def _counts(action: Action, command: Command) -> bool:
    if command.main.purpose != "look":
        return action.verdict != "neither"
    has_found = action.verdict == "passed" and action.output.strip() not in _NOTHING
    reads = command.main.name in _READERS and "||" not in action.line
    return has_found and reads and not re.search(_GROWS, action.line)

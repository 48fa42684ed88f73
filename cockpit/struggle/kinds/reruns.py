"""rerun: one command is run again and again, with nothing changed and the same output."""

import re

from cockpit.settings.struggle import StruggleSettings
from cockpit.struggle.actions import Action
from cockpit.struggle.cases import Case, Casebook, Watcher, reaches
from cockpit.struggle.commands import Command, digest
from cockpit.struggle.outputs import window

_TIMES = r"\d[\d.,]*+(?: ?(?:[mµn]?s|sec(?:ond)?s?|m|min)\b|:\d\d:[\d.]+)"
_NOT_YET = (
    r"(?i)(?<![a-z])(?:pending|queued|running|waiting|starting|building|processing|provisioning|deploying"
    r"|creating|in.?progress|not.?ready)\b|대기|진행"
)
_ASKS_FOR_STATE = r"(?i)status|health|ready|progress|poll"
_WANTS_REPEATS = (
    r"(?i)\b(?:\d+|few|several|multiple|three|four|five|ten) (?:more )?(?:times|runs)\b|\b\d+x\b"
    r"|flak[yei]|benchmark|determinis|idempot|repeatedly|\bpoll|(?:\d|세|네|다섯|몇|여러) ?[번회]\b"
    r"|(?:\d|세|네|다섯|몇|여러) ?번[만씩]|반복"
)


class Repeat(Case):
    line: str = ""  # digests: of all that is run, and of the output
    output: str = ""
    changed: bool = False  # something was, since the last run


class Reruns(Watcher[Repeat]):
    kind = "rerun"
    request: str = ""  # the start of the last prompt

    def prompted(self, said: str, book: Casebook) -> None:
        """The person may have changed anything meanwhile."""
        self.request = said
        self._changed(book)
        for case in self.cases:
            case.set_aside = True

    def add(self, action: Action, book: Casebook, settings: StruggleSettings) -> None:
        command = action.command
        if action.edits or action.call.kind in ("agent", "other"):
            self._changed(book)
        if not command or action.edits or not _counts(action, command, book):
            if command and command.changes:
                self._changed(book)
            return
        line = digest(repr([run for run in command.runs if run.purpose != "look"]))
        line += digest(" ".join(sorted(command.words)))
        output = digest(re.sub(_TIMES, "", window(action.output).replace("(cached)", "")))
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
            case.reported |= not _is_polling(action)

    def _changed(self, book: Casebook) -> None:
        for case in list(self.cases):
            case.changed = True
            if not case.reported:
                self.drop(case, book)

    def _end(self, case: Repeat, action: Action, book: Casebook) -> None:
        if action.verdict == "passed":
            self.resolve(case, book, action.position, book.fix_since(case.position))
        else:
            self.drop(case, book)


def _counts(action: Action, command: Command, book: Casebook) -> bool:
    waited = command.waits or book.waited
    return command.main.purpose != "look" and action.verdict != "neither" and not waited


def _is_polling(action: Action) -> bool:
    if action.run.purpose == "check" or action.verdict == "failed":
        return False
    is_pending = len(action.output) < 1000 and re.search(_NOT_YET, action.output)
    return bool(is_pending or re.search(_ASKS_FOR_STATE, action.label))

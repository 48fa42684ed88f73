"""path_confusion: calls close together on paths that do not exist."""

import re

from cockpit.analysis.actions import Action, file_name, is_same_file
from cockpit.analysis.shell.outputs import window
from cockpit.analysis.steps import Step
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches

_MISSING = (
    r"(?i)no such file|(?:file|path|directory|folder)\b.{0,200}(?:does not exist|not found)"
    r"|can(?:no|')t find (?:the )?(?:path|file|module '/)|can't cd|\bENOENT\b"
    r"|did not match any file|path not in the working tree|그런 파일이나 디렉|경로를 찾을 수 없"
)
# Asking whether something is there is not a wrong guess.
_EXPECTS_ABSENCE = r"\|\||2> ?/dev/null|\btest -|\[ -"
_REMOVERS = ("rm", "mv", "rmdir", "git rm", "git mv")
_NAMES_KEPT = 12
_NEAR_SPELLING = 80


class PathCase(Case):
    missed: list[str] = []


class WrongPaths(Watcher[PathCase]):
    kind = "path_confusion"
    label = "missed paths"
    role = "slip"
    removed: list[str] = []  # names that the agent deleted, and may check to be gone

    def on_action(self, action: Action, state: ThreadState) -> None:
        for run in action.command.runs if action.command and action.verdict != "failed" else ():
            if run.name in _REMOVERS:
                self.removed = [*self.removed, *map(file_name, run.targets)][-_NAMES_KEPT:]
        if not (path := _missed_path(action)):
            if action.verdict == "passed":
                for case in list(self.cases):
                    self._follow_up(case, action, state)
        elif file_name(path) not in self.removed and not _waits_for_it(action, state):
            self.drop_older(state.settings.missing_path_calls_apart, state)
            case = self.cases[-1] if self.cases else self.start(PathCase(), state)
            case.missed = [*case.missed, path][-_NAMES_KEPT:]
            case.subject = ", ".join(dict.fromkeys(map(_tail, case.missed)))
            state.note(case, action.position, f"{path} does not exist")
            case.reported |= reaches(case.count, state.settings.path_confusion)

    def on_prompt(self, state: ThreadState) -> None:
        if state.turn.is_new_request:
            self.drop_all(state)

    def _follow_up(self, case: PathCase, action: Action, state: ThreadState) -> None:
        touched = _touched(action)
        created = {path for path in case.missed if any(is_same_file(path, t) for t in touched)}
        if created and (action.edits or action.run.name in ("mkdir", "touch")):
            # It only looked before it wrote, so this was no confusion.
            case.missed = [path for path in case.missed if path not in created]
            if not case.missed:
                self.cases.remove(case)
                return
        if case.reported and (found := _found(case.missed, touched, action)):
            self.resolve(case, state, action.position, [Step(action.position, "found", found)])


def _missed_path(action: Action) -> str:
    """The path that a call named and that is not there."""
    if not action.command:
        is_miss = action.verdict == "failed" and action.call.kind in ("read", "edit", "search")
        # Later lines may quote the text that an edit did not find.
        if not is_miss or not re.search(_MISSING, action.output[:400].strip().partition("\n")[0]):
            return ""
        folder = re.search(r"(?m)^\w*(?:path|dir\w*): (.+)", action.call.detail)
        return (folder[1] if folder and not action.call.paths else action.call.subject)[:300]
    # With a good exit code, only a look's first line can be its own complaint.
    is_look = action.run.purpose == "look"
    output = action.output[:400].partition("\n")[0] if is_look else ""
    if action.verdict == "failed":
        output = window(action.output)
    elif not output.startswith((f"{action.run.name}: ", "bash: ")):
        return ""
    if re.search(_EXPECTS_ABSENCE, action.call.subject):
        return ""
    runs = action.command.runs
    scripts = [word for word in action.command.words if word.startswith("./")]
    for name in [target for run in runs for target in run.targets] + scripts:
        lines = [x for x in output.splitlines() if name.partition("::")[0] in x]
        lines = [line for line in lines if re.search(_MISSING, line[:500])]
        named = rf"[\s'\"`‘/]{re.escape(name.partition('::')[0])}(?:[:'\"`’]|$| \(| does)"
        if any(re.search(named, line) for line in lines):
            return name
    return ""


def _waits_for_it(action: Action, state: ThreadState) -> bool:
    return state.waited or bool(action.command and action.command.waits)


def _touched(action: Action) -> list[str]:
    if action.command:
        edited = [edit.path for edit in action.edits]
        return edited + [target for run in action.command.runs for target in run.targets]
    return action.call.paths


def _found(missed: list[str], touched: list[str], action: Action) -> str:
    """The real path: one named like a missed one, or else the file that the work went on in."""
    names = {file_name(path) for path in missed}
    if action.call.kind == "search" or action.run.name in ("find", "fd", "git ls-files"):
        listed = [line for line in window(action.output).splitlines() if file_name(line) in names]
        return listed[0].strip() if len(listed) == 1 else ""
    paths = [path for path in touched if "/" in path or "\\" in path or path in names]
    for path in paths:
        if names.intersection(re.split(r"[\\/]", path)) or _is_spelled_like(file_name(path), names):
            return path
    return next((edit.path for edit in action.edits if edit.old), "")


def _is_spelled_like(name: str, names: set[str]) -> bool:
    stem = name.lower().partition(".")[0]
    alike = [
        other for n in names if stem and (other := n.lower().partition(".")[0])[:2] == stem[:2]
    ]
    if not alike:
        return False
    from rapidfuzz.fuzz import ratio

    return any(ratio(stem, other) >= _NEAR_SPELLING for other in alike)


def _tail(path: str) -> str:
    return "/".join(path.replace("\\", "/").split("/")[-2:])

"""edit_churn: one file is reworked again and again, with failures between or edits undone."""

from cockpit.analysis.actions import Action, file_name, is_same_file
from cockpit.analysis.shell.commands import fingerprint
from cockpit.analysis.shell.edits import RESTORED
from cockpit.analysis.steps import changed_part
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches
from cockpit.model import Edit
from cockpit.text.display import one_line

_VERSIONS_KEPT = 24


class Rework(Case):
    """The edits to one file. Its subject is the path."""

    before: list[str] = []  # fingerprints of the texts that edits replaced
    after: list[str] = []  # and of those that they put in
    building: int = 0  # edits that merely continued the first one
    setbacks: int = 0  # edits that followed a failure or undid another
    undone: bool = False
    failed_at: int | None = None  # the last failure since the first edit


class Churn(Watcher[Rework]):
    kind = "edit_churn"
    label = "reworked"
    role = "attempts"

    def on_action(self, action: Action, state: ThreadState) -> None:
        by_path: dict[str, list[Edit]] = {}
        for edit in action.edits:
            by_path.setdefault(edit.path.replace("\\", "/").removeprefix("./"), []).append(edit)
        for path, edits in by_path.items():
            known = next((case for case in self.cases if is_same_file(case.subject, path)), None)
            case = known or self.start(Rework(subject=path), state)
            _add_edits(case, edits, action.position, state)
            # Building a file up is no rework, and one failure is only red before green.
            count = case.count - (0 if case.undone else case.building)
            is_uphill = case.setbacks >= state.settings.edit_churn // 2
            case.reported |= is_uphill and reaches(count, state.settings.edit_churn)
            if case.reported:
                state.note_attempts(case)
        if action.verdict == "failed" and action.run.purpose != "look" and state.failing:
            for case in self.cases:
                case.failed_at, case.error = action.position, state.failing[0].text
        elif state.recovered == action.position:
            self._passed(action, state)

    def on_prompt(self, state: ThreadState) -> None:
        if state.turn.is_new_request and not state.failing:
            self.drop_all(state)

    def on_pushback(self, state: ThreadState) -> None:
        for case in self.cases:
            case.failed_at = state.turn.position

    def _passed(self, action: Action, state: ThreadState) -> None:
        for case in list(self.cases):
            # Going back and forth between two failures passes one of them each time.
            if case.failed_at is not None and (case.reported or not case.undone):
                fix = [*state.fix_since(case.failed_at), *(action.steps if action.edits else ())]
                self.resolve(case, state, action.position, fix)

    def shown(self, case: Rework) -> str:
        return file_name(case.subject)


def _add_edits(case: Rework, edits: list[Edit], position: int, state: ThreadState) -> None:
    follows_failure = case.failed_at is not None and case.failed_at >= case.position
    undoes = bool(case.count) and any(_undoes(case, edit) for edit in edits)
    case.building += bool(case.count) and not (case.setbacks or follows_failure or undoes)
    case.setbacks += follows_failure or undoes
    case.undone |= undoes
    for edit in edits:
        for old, new in _versions(edit):
            case.before = [*case.before, old][-_VERSIONS_KEPT:]
            case.after = [*case.after, new][-_VERSIONS_KEPT:]
    state.note(case, position, ("undid: " if undoes else "") + _describe(edits[0]))


def _versions(edit: Edit) -> list[tuple[str, str]]:
    """The change as it was written, and without the lines around it."""
    pairs = [(edit.old, edit.new)] if edit.old != edit.new else []
    if edit.old and all(core := changed_part(edit.old, edit.new)):
        pairs.append(core)
    return [
        (fingerprint("".join(old.split())), fingerprint("".join(new.split()))) for old, new in pairs
    ]


def _undoes(case: Rework, edit: Edit) -> bool:
    if edit.new == RESTORED:
        return True
    versions = [(old, new) for old, new in _versions(edit) if old != new]
    if not edit.old:  # written whole, or added by a patch that gives no context
        return any(new in case.after[:-1] and new != case.after[-1] for _, new in versions)
    return any(new in case.before and old in case.after for old, new in versions)


def _describe(edit: Edit) -> str:
    if edit.new == RESTORED:
        return f"restored {file_name(edit.path)}"
    if not edit.old:
        return f"wrote {file_name(edit.path)}"
    old, new = changed_part(edit.old, edit.new)
    return f"{one_line(old, 60) or '(nothing)'} → {one_line(new, 60) or '(nothing)'}"

"""rejected_retry: the agent tries again what the person rejected."""

import re

from cockpit.analysis.actions import Action, file_name
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches

_WORDS_KEPT = 80
_SHORT = r"-[A-Za-z]{1,4}"
_LONG_OPTIONS = {"f": "--force", "y": "--yes"}


class Refusal(Case):
    """Its count is that of the retries."""

    run: Run = Run("")
    words: list[str] = []  # of the command, or those that the edit would have added
    answered: bool = False  # the person has said something since
    allowed: bool = False
    revise: bool = False  # they asked for a change to it, rather than forbidding it
    outright: bool = False  # they forbade it, and named no better way
    banned: str = ""  # a tool or library that they ruled out in words, with no call refused


class Refusals(Watcher[Refusal]):
    kind = "rejected_retry"
    label = "retried refused"
    role = "person"

    def on_action(self, action: Action, state: ThreadState) -> None:
        call, rejected = action.call, action.outcome == "rejected"
        # A plan or a question that is turned down is meant to come back revised.
        if not (rejected or self.cases) or call.kind == "ask" or call.plan:
            return
        words = _words(action)
        case = next((case for case in self.cases if _is_retry(action, words, case)), None)
        if case:
            how = "refused again" if rejected else "tried again"
            state.note(case, action.position, f"{how}: {action.label}")
            case.reported |= reaches(case.count, state.settings.rejected_retry)
        elif rejected:
            case = Refusal(subject=action.label, run=action.run, words=words)
            state.note(self.start(case, state), action.position, f"refused: {action.label}")
            case.count = 0
        if case and rejected:
            case.answered = case.allowed = case.revise = case.outright = False
            if action.said:
                _hear(case, speech.opening(action.said))

    def on_prompt(self, state: ThreadState) -> None:
        said = state.turn.said
        if state.turn.is_new_request:
            self.drop_reported(state)
        for case in self.cases:
            _hear(case, said)
        if name := speech.ruled_out(said):
            case = self.start(Refusal(subject=name, banned=name), state)
            state.note(case, state.turn.position, f"ruled out: {said}")
            case.count = 0


def _hear(case: Refusal, said: str) -> None:
    if case.banned:
        case.allowed |= case.banned in said and not speech.forbids(said)
    elif not case.answered:
        case.answered, case.revise = True, not speech.forbids(said)
        case.allowed = speech.allows(said)
        case.outright = speech.forbids_outright(said, case.run.name)
    elif not speech.forbids(said):
        # A later request may well call for it.
        case.allowed = True


def _is_retry(action: Action, words: list[str], case: Refusal) -> bool:
    if case.banned:
        return not case.allowed and _uses(action, case.banned)
    if action.command and case.run.name == "edit":  # the same file, by way of the shell
        is_forbidden = not case.allowed and not case.revise
        return is_forbidden and any((file_name(e.path),) == case.run.targets for e in action.edits)
    runs = action.command.runs if action.command else (action.run,)
    alike = [run for run in runs if run.is_same_program(case.run)]
    if not alike or action.position < case.position:
        return False
    before, now = set(case.words), set(words)
    if action.outcome == "rejected":  # the person's second no shows that it is the same to them
        if action.call.edits:
            shared = len(before & now) >= 0.6 * min(len(before), len(now))
            return shared and alike[0].is_same(case.run)
        if action.command and " " in case.run.name:  # such as git reset, to whatever commit
            return True
        return any(_overlap(run, case.run) for run in alike)
    if action.command and case.outright and not case.allowed:
        # Leaving out an option such as --force may be what the person wanted.
        is_milder = case.run.name != "rm" and any(word[:1] == "-" for word in before - now)
        # So may naming a few files, where the refused command took them all.
        is_narrower = not case.run.targets and all(run.targets for run in alike)
        return not (is_milder or is_narrower) and any(_overlap(run, case.run) for run in alike)
    if case.allowed or not any(run.is_same(case.run) for run in alike):
        return False
    is_part_of_more = not case.revise and (action.call.edits or len(runs) > 1)
    return before == now or bool(is_part_of_more and before and before <= now)


def _overlap(run: Run, refused: Run) -> bool:
    """One names all that the other does, and it is no dry run."""
    one, other = (set(" ".join(x.targets).lower().split()) for x in (run, refused))
    return (one <= other or one >= other) and (run.purpose != "look" or refused.purpose == "look")


def _uses(action: Action, name: str) -> bool:
    """Whether it runs, installs or imports the thing."""
    for run in action.command.runs if action.command else ():
        program, _, verb = run.name.partition(" ")
        installs = verb in ("install", "add", "get") and run.purpose != "look"
        if (program == name and run.purpose != "look") or (installs and name in run.targets):
            return True
    opening = r"(?m)(?:^\s*(?:import|from|use) |(?:import|from|require)[ (]['\"])"
    imports = rf"{opening}{re.escape(name)}\b"
    edits = [edit for edit in action.call.edits if name in edit.new]
    return any(re.search(imports, edit.new) and name not in edit.old for edit in edits)


def _words(action: Action) -> list[str]:
    if action.command:
        words = {
            w.removeprefix("./").rstrip("/")
            for w in action.command.words
            if not re.fullmatch(_SHORT, w)
        }
        # From the line, where -v stays: it may mean volumes, and not verbose.
        short = [w for w in action.line.partition("|")[0].split() if re.fullmatch(_SHORT, w)]
        words |= {_LONG_OPTIONS.get(letter, f"-{letter}") for word in short for letter in word[1:]}
    else:
        edits = action.call.edits
        old = set(re.findall(r"\w+", " ".join(edit.old for edit in edits)))
        new = set(re.findall(r"\w+", " ".join(edit.new for edit in edits)))
        words = new - old or old - new
    return sorted(word[:60] for word in words)[:_WORDS_KEPT]

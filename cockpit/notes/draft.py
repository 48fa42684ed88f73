"""Drafts a note from a struggle. The person checks it, and adds what is missing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cockpit.analysis.actions import file_name
from cockpit.analysis.shell.commands import parse_command
from cockpit.analysis.signature import gist
from cockpit.analysis.steps import Step, steps_text
from cockpit.analysis.struggle.episodes import Episode, Round, is_housekeeping
from cockpit.notes.note import Note
from cockpit.notes.writing import Contents
from cockpit.projects import from_home, path_pattern
from cockpit.text.display import one_line
from cockpit.text.markdown import fenced
from cockpit.text.secrets import redact
from cockpit.text.words import STOP_WORDS, identifier_parts

_TITLE_LIMIT = 100
_STEPS_SHOWN = 3
_NO_CHANGE, _CHECK, _TEST_OR_DOC, _REMEDY = range(4)  # the ranks of steps
_TURN = re.compile(r"cockpit show (\S+) --at (\d+)")
_CLAUSE_END = r"\. | [—–-] |(?<=\w)[;:,] | \(| (?:so|which|but|when|because) "
_NO_CODE = r"(?i)\.md$|(?:^|[/_.-])(?:tests?|spec)[/_.-]"


def draft_note(episode: Episode, agent: str, session_id: str, project: str) -> Contents:
    """A note on the episode: private, redacted, and tied to its project."""

    def plain(text: str) -> str:
        below = re.sub(path_pattern(f"{project}/"), "", text) if len(project) > 1 else text
        return redact(from_home(below))

    def block(steps: Sequence[Step]) -> str:
        language = "diff" if any(step.diff for step in steps) else "console"
        return fenced(plain(steps_text(steps)), language) if steps else ""

    # An episode may span several faults, so all that the note says must come from one of them.
    told = Round(episode.subject, episode.error, episode.cause, episode.fix)
    if not (episode.resolved or episode.command):
        told = Round(episode.subject, episode.error, "", ())
        # A cause that led to no change of the code that it names was only a theory.
        last = episode.standing or told
        if any(_rank(x) == _REMEDY and _shared_words(x, last.cause) for x in last.steps):
            told = last
    error, symptom, cause = plain(told.error), plain(told.symptom), _sentence(plain(told.cause))
    command = one_line(plain(episode.command), 200)
    steps = _that_mattered(told.steps, f"{error} {cause}")
    unconfirmed = "The last change, which nothing confirmed:\n\n" * bool(steps and not episode.fix)
    until = told.steps[0].position if told.steps else episode.end
    tried = _that_mattered([x for x in episode.attempts if x.position < until], f"{error} {cause}")
    evidence = [f"Tried, without success:\n\n{block(tried)}"] * bool(tried)
    evidence.append(f"The turn, in {agent}: `{turn_link(session_id, episode)}`")
    return Contents(
        title=_title(command, gist(error.partition("\n")[0]) or symptom, cause),
        context=fenced(f"$ {command}", "console") if command else None,
        symptom=fenced(error, "text") if error else symptom,
        cause=cause or None,
        resolution=unconfirmed + block(steps),
        evidence="\n\n".join(evidence),
        confidence="reproduced" if episode.resolved else "tentative",
        project=project,
        session=f"{agent}/{session_id}",
    )


def _title(command: str, symptom: str, cause: str) -> str:
    """What fails and why. Without a cause, what fails and how."""
    run = parse_command(command).main
    cause = re.sub(r"^[^`:]+: (?=.{30})", "", cause).replace("`", "").rstrip(".")
    if not command or run.purpose == "look":
        return _shortened(_sentence(cause or symptom), _TITLE_LIMIT)
    cause = cause.rpartition(" because ")[2]
    scripts = [file_name(target) for target in run.targets[:1] if " " not in run.name]
    program = " ".join([run.name, *scripts])
    if cause[1:2].islower() and cause.partition(" ")[0].lower() in STOP_WORDS:
        cause = cause[0].lower() + cause[1:]
    lead = f"{program} fails because " if cause else f"{program} fails with "
    return lead + _shortened(cause or symptom, max(40, _TITLE_LIMIT - len(lead)))


def _shortened(text: str, limit: int) -> str:
    """The text cut where a clause ends, unless little would be left."""
    ends = [end.start() for end in re.finditer(_CLAUSE_END, text[:limit])]
    is_cut_well = len(text) > limit and ends and ends[-1] > limit / 3
    return one_line(text[: ends[-1]].rstrip(",") if is_cut_well else text, limit)


def _sentence(text: str) -> str:
    """The text with a capital, unless it begins with a name from the code."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.isalpha() and first.islower() else text


def _that_mattered(steps: Sequence[Step], about: str) -> list[Step]:
    """The few that share most words with the error and the cause, in their order."""
    highest = max([_CHECK, *map(_rank, steps)])
    real = [step for step in steps if _rank(step) == highest]
    best = sorted(real, key=lambda step: _shared_words(step, about))[-_STEPS_SHOWN:]
    return [step for step in real if step in best]


def _shared_words(step: Step, about: str) -> int:
    changed = " ".join(line for line in step.diff if line[0] in "+-")
    words = set(identifier_parts(f"{file_name(step.subject)} {changed}")) - STOP_WORDS
    return len(words.intersection(identifier_parts(about)))


def _rank(step: Step) -> int:
    """How likely it is the remedy. A change of the code or of the machine is likeliest."""
    if step.verb == "edited":
        return _TEST_OR_DOC if re.search(_NO_CODE, step.subject) else _REMEDY
    if step.verb == "searched" or is_housekeeping(step):
        return _NO_CHANGE
    is_check = any(run.purpose in ("check", "probe") for run in parse_command(step.subject).runs)
    return _CHECK if is_check else _REMEDY


def turn_link(session_id: str, episode: Episode) -> str:
    return f"cockpit show {session_id} --at {episode.position}"


def linked_turn(note: Note) -> tuple[str, int] | None:
    """The session and position that a drafted note points to."""
    turn = _TURN.search(note.body)
    return (turn[1], int(turn[2][:12])) if turn else None

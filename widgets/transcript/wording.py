"""What each kind of event looks like, line by line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace
from textual.content import Span

from cockpit.model import (
    FAILURES,
    Call,
    Compaction,
    Edit,
    Event,
    Interrupt,
    Prompt,
    Reply,
    Result,
    Thought,
    TurnEnd,
)
from cockpit.projects import relative_path
from cockpit.text.display import minute, one_line, plural
from cockpit.widgets.common.lines import BAD, GOOD, MUTED, NOTICE
from cockpit.widgets.transcript.prose import prose_lines
from cockpit.widgets.transcript.wrapping import Line, Mark, split_lines

_OUTPUT = Mark("  │ ", "  │ ")
_INDENT = Mark("  ", "  ")
_COMMAND = Mark("$ ", "  ", "bold $text-primary")
_TOOL = Mark("• ", "  ", "bold $text-primary")
_KEPT = Mark("    ", "    ")
_REMOVED = Mark("  - ", "    ", f"bold {BAD}")
_ADDED = Mark("  + ", "    ", f"bold {GOOD}")
_MOST_COMPARED = 500  # lines; comparing takes quadratic time


class Wording(Struct, frozen=True):
    head: Sequence[Line] = ()  # never folded, and never searched
    body: Sequence[Line] = ()
    folds_to: int | None = None  # rows of the body
    shows_end: bool = False  # when folded
    is_turn: bool = False  # so a rule follows its heading


def wording(event: Event | None, cwd: str = "", caller: Call | None = None) -> Wording:
    """`caller` names a result that does not stand right below its call."""
    match event:
        case Prompt():
            who = "Subagent's task" if event.subagent else "You"
            when = [Span(len(who), len(who) + 20, f"not bold {MUTED}")]
            heading = Line(f"{who} {minute(event.time)}".strip(), "bold $text-primary", spans=when)
            body = list(prose_lines(event.text, "bold"))
            body += [Line(f"({plural(event.pictures, 'picture')})", MUTED)] * bool(event.pictures)
            return Wording([Line(), heading], body, 20, is_turn=True)
        case Reply() if event.text.strip():
            return Wording([Line()], list(prose_lines(event.text)))
        case Thought() if event.text.strip():
            lines = _plain(event.text, f"italic {MUTED}", Mark("∴ ", "  "), _INDENT)
            return Wording([Line()], lines, 2)
        case Call(plan=True):
            return Wording([Line(), Line("Plan", "bold")], list(prose_lines(event.subject)), 40)
        case Call():
            return Wording(
                [Line()], list(_call(event, cwd)), 12 if event.edits or event.todos else 4
            )
        case Result():
            return _result(event, caller)
        case Compaction():
            return Wording([Line(), Line("Context compacted", NOTICE)], is_turn=True)
        case TurnEnd() if event.error:
            return Wording([Line()], _plain(f"Stopped: {event.error}", BAD, Mark(), _INDENT))
        case Interrupt():
            return Wording([Line("Interrupted", NOTICE, _INDENT)])
    return Wording()


def is_talk(event: Event | None) -> bool:
    """Whether it passed between the person and the agent, unlike thoughts and tools' work."""
    if isinstance(event, Call):
        return event.kind == "ask"
    return bool(event.said) if isinstance(event, Result) else not isinstance(event, Thought)


def _plain(text: str, style: str, first: Mark, later: Mark) -> list[Line]:
    return [Line(x, style, later if at else first) for at, x in enumerate(split_lines(text))]


def _call(call: Call, cwd: str) -> Iterator[Line]:
    if call.kind == "shell" and call.subject.strip():
        yield from _plain(call.subject, "$text-primary", _COMMAND, _INDENT)
    else:
        name = one_line(call.name, 60) or "Tool"
        first, *rest = _plain(f"{name} {relative_path(call.subject, cwd)}", "", _TOOL, _INDENT)
        yield replace(first, spans=[Span(0, len(name), "bold $text-primary")])
        yield from rest
    yield from _plain(call.detail, MUTED, _INDENT, _INDENT)
    path = call.subject
    for number, edit in enumerate(call.edits):
        if edit.path != path:
            yield Line(one_line(relative_path(path := edit.path, cwd), 500), "bold", _INDENT)
        elif number:
            yield Line("…", MUTED, _INDENT)
        yield from _diff(edit)
    for todo in call.todos:
        mark = Mark("  [x] " if todo.done else "  [ ] ", " " * 6)
        yield Line(" ".join(split_lines(todo.text)), MUTED if todo.done else "", mark)


def _diff(edit: Edit) -> Iterator[Line]:
    old, new = split_lines(edit.old), split_lines(edit.new)
    changes: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= _MOST_COMPARED:
        changes = SequenceMatcher(None, old, new).get_opcodes()
    for change, old_start, old_end, new_start, new_end in changes:
        if change == "equal":
            yield from (Line(x, MUTED, _KEPT, is_code=True) for x in old[old_start:old_end])
        else:
            yield from (Line(x, BAD, _REMOVED, is_code=True) for x in old[old_start:old_end])
            yield from (Line(x, GOOD, _ADDED, is_code=True) for x in new[new_start:new_end])


def _result(result: Result, caller: Call | None) -> Wording:
    head = []
    if caller and (result.text.strip() or result.outcome != "ok"):
        head.append(
            Line(one_line(f"of {caller.subject or caller.name}", 40), f"italic {MUTED}", _INDENT)
        )
    has_failed = result.outcome in FAILURES
    if result.outcome not in ("ok", "unknown"):
        code = f", exit code {result.exit_code}" if result.exit_code else ""
        style = f"bold {BAD}" if has_failed else NOTICE
        head.append(Line(f"{result.outcome}{code}", style, _INDENT))
    style = "" if has_failed else MUTED
    body = [Line(line, style, _OUTPUT) for line in split_lines(result.text)]
    return Wording(head, body, 4 if has_failed else 2, shows_end=has_failed)

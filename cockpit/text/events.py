"""Events as text: what each one says, and how it is made safe to keep."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from cockpit.model import Call, Edit, Event, Prompt, Reply, Result, Role, Thought, Todo
from cockpit.text.display import clip_middle, strip_escapes
from cockpit.text.secrets import redact

TOOL_TEXT_LIMIT = 65_536
SPEECH_LIMIT = 1_000_000

_ROLES: dict[type, Role] = {
    Prompt: "user",
    Reply: "assistant",
    Thought: "thinking",
    Call: "tool_input",
    Result: "tool_output",
}


def role_of(event: Event) -> Role | None:
    """None for an event that has no text."""
    return _ROLES.get(type(event))


def text_of(event: Event) -> str:
    if isinstance(event, Call):
        edits = [part for edit in event.edits for part in (edit.old, edit.new)]
        others = [path for path in event.paths if path != event.subject]
        todos = [todo.text for todo in event.todos]
        return "\n".join(filter(None, (event.subject, event.detail, *others, *edits, *todos)))
    return event.text if isinstance(event, Prompt | Reply | Thought | Result) else ""


def as_diff(edit: Edit) -> str:
    """The path, and then the lines that went and those that came."""
    changes = (("-", edit.old), ("+", edit.new))
    return "\n".join([edit.path, *(sign + x for sign, text in changes for x in text.splitlines())])


def cleaned(event: Event) -> Event:
    """The event as it may be stored or shown: redacted first, and only then cut to size."""
    if isinstance(event, Result):
        return replace(event, text=_clean(event.text))
    if isinstance(event, Prompt | Reply | Thought):
        return replace(event, text=_clean(event.text, SPEECH_LIMIT))
    return _with_text(event, _clean) if isinstance(event, Call) else event


def _clean(text: str, limit: int = TOOL_TEXT_LIMIT) -> str:
    return clip_middle(redact(strip_escapes(text)), limit) if text else text


def _with_text(call: Call, change: Callable[[str], str]) -> Call:
    return replace(
        call,
        subject=change(call.subject),
        detail=change(call.detail),
        edits=tuple(Edit(change(e.path), change(e.old), change(e.new)) for e in call.edits),
        todos=tuple(Todo(change(todo.text), todo.done) for todo in call.todos),
    )

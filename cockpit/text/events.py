"""Events as text: what each one says, and how it is made safe to keep."""

from __future__ import annotations

from msgspec.structs import replace

from cockpit.model import Call, Edit, Event, Prompt, Reply, Result, Role, Thought, Todo
from cockpit.text.display import clip_middle, strip_escapes
from cockpit.text.secrets import redact

TOOL_TEXT_LIMIT = 65_536
SPEECH_LIMIT = 1_000_000

SPEECH = (Prompt, Reply, Thought)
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
        if not (event.detail or event.edits or event.todos):
            return event.subject
        edits = [part for edit in event.edits for part in (edit.old, edit.new)]
        others = [path for path in event.paths if path != event.subject]
        todos = [todo.text for todo in event.todos]
        return "\n".join(filter(None, (event.subject, event.detail, *others, *edits, *todos)))
    return getattr(event, "text", "")


def as_diff(edit: Edit) -> str:
    """The path, and then the lines that went and those that came."""
    changes = (("-", edit.old), ("+", edit.new))
    return "\n".join([edit.path, *(sign + x for sign, text in changes for x in text.splitlines())])


def cleaned(event: Event) -> Event:
    """The event as it may be stored or shown: redacted first, and only then cut to size."""
    if isinstance(event, Result):
        return replace(event, text=_clean(event.text))
    if isinstance(event, Call):
        return _cleaned_call(event)
    if isinstance(event, SPEECH):
        return replace(event, text=_clean(event.text, SPEECH_LIMIT))
    return event


def _clean(text: str, limit: int = TOOL_TEXT_LIMIT) -> str:
    return clip_middle(redact(strip_escapes(text)), limit) if text else text


def _cleaned_call(call: Call) -> Call:
    edits = [Edit(_clean(edit.path), _clean(edit.old), _clean(edit.new)) for edit in call.edits]
    todos = [Todo(_clean(todo.text), todo.done) for todo in call.todos]
    subject, detail = _clean(call.subject), _clean(call.detail)
    return replace(call, subject=subject, detail=detail, edits=tuple(edits), todos=tuple(todos))

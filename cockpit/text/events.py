"""Events as text: what each one says, and how it is made safe to keep."""

from __future__ import annotations

from functools import cache
from typing import TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from cockpit.model import (
    Call,
    Edit,
    Event,
    Name,
    Outcome,
    Prompt,
    Reply,
    Result,
    Role,
    Thought,
    ToolKind,
)
from cockpit.text.display import clip_middle, strip_escapes
from cockpit.text.secrets import redact

TOOL_TEXT_LIMIT = 65_536
SPEECH_LIMIT = 1_000_000

_Struct = TypeVar("_Struct", bound=Struct)

SPEECH = (Prompt, Reply, Thought)
_ROLES: dict[type, Role] = {
    Prompt: "user",
    Reply: "assistant",
    Thought: "thinking",
    Call: "tool_input",
    Result: "tool_output",
}


def role_of(event: Event) -> Role | None:
    """Whose text the event holds. None if it has none."""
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


def redacted(event: _Struct) -> _Struct:
    """A copy that may be stored or shown: every text is redacted, and only then cut to size."""
    changes: dict[str, object] = {}
    for name in _guarded_fields(type(event)):
        if value := getattr(event, name):
            changes[name] = _redacted_value(value, SPEECH_LIMIT if type(event) in SPEECH else 0)
    return replace(event, **changes)


def _redacted_value(value: object, limit: int = 0) -> object:
    if isinstance(value, str):
        return clip_middle(redact(strip_escapes(value)), limit or TOOL_TEXT_LIMIT)
    if isinstance(value, tuple | list):
        return type(value)(map(_redacted_value, value))
    if isinstance(value, dict):
        return {_redacted_value(key): _redacted_value(item) for key, item in value.items()}
    return redacted(value) if isinstance(value, Struct) else value


@cache
def _guarded_fields(kind: type[Struct]) -> tuple[str, ...]:
    """All but the names and, to save time, the types that can hold no free text."""
    hints = get_type_hints(kind, include_extras=True)
    plain = (Name, bool, int, bool | None, int | None, float | None, Outcome, ToolKind)
    return tuple(name for name in kind.__struct_fields__ if hints[name] not in plain)

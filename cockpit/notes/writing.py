"""The text of new and changed notes."""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Container
from datetime import UTC, date, datetime
from typing import Literal, get_args

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.notes.front_matter import read_fields, split_note, with_fields
from cockpit.notes.note import Note, Visibility
from cockpit.notes.reading import field_text
from cockpit.notes.sections import SECTIONS, section_text, with_section
from cockpit.projects import from_home
from cockpit.text.display import one_line, without_surrogates
from cockpit.text.secrets import redact, redact_values, safe_text
from cockpit.text.words import nfc

Confidence = Literal["confirmed", "reproduced", "tentative"]
Outcome = Literal["resolved", "impossible"]
CONFIDENCES, OUTCOMES = get_args(Confidence), get_args(Outcome)
_EMPTY_BODY = "\n## Symptom\n\n## Cause\n\n## Resolution\n\n## Evidence\n"
_ID_LIMIT = 80
_WINDOWS_DEVICE = r"con|prn|aux|nul|com\d|lpt\d"


class Contents(Struct, kw_only=True):
    """What a person or an agent says of a trap. None leaves a part as it is, or at its default."""

    title: str | None = None
    context: str | None = None
    symptom: str | None = None
    cause: str | None = None
    resolution: str | None = None
    evidence: str | None = None
    tags: tuple[str, ...] | None = None
    visibility: Visibility | None = None
    confidence: str | None = None
    outcome: str | None = None
    project: str | None = None  # its folder; a private note reaches only that project's sessions
    session: str | None = None  # AGENT/ID


def new_text(contents: Contents) -> str:
    """A note in Caveat's format. Its id is settled when it is saved."""
    defaults: dict[str, object] = {
        "id": "",
        "title": "",
        "visibility": "private",
        "confidence": "tentative",
        "outcome": "resolved",
        "tags": [],
        "environment": {"os": sys.platform, "arch": platform.machine().lower()},
        "source_project": None,
        "source_session": f"manual/{_today()}",
        "created_at": _today(),
        "updated_at": _today(),
    }
    return changed_text(f"---\n{with_fields('', defaults)}---\n{_EMPTY_BODY}", contents)


def changed_text(text: str, contents: Contents) -> str:
    """The note with these contents, redacted and dated today. Unknown parts stay as they are."""
    yaml, body = split_note(text)
    for name in SECTIONS:
        if (section := getattr(contents, name.lower())) is not None:
            body = with_section(body, name, _clean(section))
    return with_note_fields(f"---\n{yaml}---\n{body}", _fields(contents) | {"updated_at": _today()})


def merged(draft: Note, into: Note) -> Contents:
    """What to change in a note so that it also says what the draft says."""

    def both(name: str) -> str | None:
        old, new = section_text(into.body, name), section_text(draft.body, name)
        return None if new in old else f"{old}\n\n{new}"

    return Contents(
        context=both("Context"),
        symptom=both("Symptom"),
        cause=both("Cause"),
        resolution=both("Resolution"),
        evidence=both("Evidence"),
        tags=(*into.tags, *draft.tags),
        visibility="private" if draft.visibility == "private" else None,
    )


def with_note_fields(text: str, changes: dict[str, object]) -> str:
    yaml, body = split_note(text)
    # Reading ignores the case of a name, so `Title` is changed rather than joined by `title`.
    spelled = {key.lower(): key for key in read_fields(yaml) if key.lower() != "visibility"}
    respelled = {spelled.get(key, key): value for key, value in changes.items()}
    return f"---\n{with_fields(yaml, respelled)}---\n{body}"


def redacted_text(text: str) -> str:
    """The note without its secrets. Fields go one by one, for a mark can break YAML."""
    yaml, body = split_note(without_surrogates(text))
    fields = read_fields(yaml)
    changes = {
        key: safe for key, value in fields.items() if (safe := redact_values(value)) != value
    }
    return f"---\n{with_fields(yaml, changes) if changes else yaml}---\n{redact(body)}"


def completed(text: str, note_id: str) -> str:
    """The note with this id, and the fields without which Caveat refuses a whole vault."""
    yaml, body = split_note(text)
    for name in {"id", "title", "confidence"} - read_fields(yaml).keys():
        yaml = re.sub(rf"(?im)^{name}(?=:)", name, yaml, count=1)  # Caveat minds their case
    text, fields = f"---\n{yaml}---\n{body}", read_fields(yaml)
    required = {"visibility": "private", "confidence": "tentative"}
    changes: dict[str, object] = {
        name: default for name, default in required.items() if not field_text(fields.get(name))
    }
    if fields.get("id") != note_id:
        changes["id"] = note_id
    return with_note_fields(text, changes) if changes else text


def new_id(title: str, taken: Container[str]) -> str:
    """An unused id for the title: by Caveat's rule, but cut short between two words."""
    slug = re.sub("[^a-z0-9]+", "-", title.lower()).strip("-")
    if len(slug) > _ID_LIMIT:
        slug = slug[: _ID_LIMIT + 1].rsplit("-", 1)[0]
    if not slug or re.fullmatch(_WINDOWS_DEVICE, slug):
        slug = f"entry-{_today():%Y%m%d}-{os.urandom(3).hex()}"
    candidate, number = slug, 1
    while candidate in taken:
        number += 1
        candidate = f"{slug}-{number}"
    return candidate


def _fields(contents: Contents) -> dict[str, object]:
    for name, choices in (
        ("visibility", ("public", "private")),
        ("confidence", CONFIDENCES),
        ("outcome", OUTCOMES),
    ):
        if (value := getattr(contents, name)) not in (None, *choices):
            raise CockpitError(f"{name} is one of {', '.join(choices)}, not {value!r}")
    fields: dict[str, object] = {
        "title": contents.title and _line(contents.title),
        "visibility": contents.visibility,
        "confidence": contents.confidence,
        "outcome": contents.outcome,
        "tags": contents.tags and [*dict.fromkeys(filter(None, map(_line, contents.tags)))],
        "source_session": contents.session,
    }
    given = {key: value for key, value in fields.items() if value is not None}
    if contents.project is not None:
        given["source_project"] = from_home(contents.project) or None
    return given


def _clean(text: str) -> str:
    return safe_text(nfc(text), keep_tabs=True)


def _line(text: str) -> str:
    return one_line(_clean(text), 300)


def _today() -> date:
    return datetime.now(UTC).date()

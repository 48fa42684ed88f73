"""From a file, as people save one, to a Note."""

from __future__ import annotations

import os
import re
from typing import Any, BinaryIO

from cockpit.errors import CockpitError
from cockpit.notes import OWN
from cockpit.notes.front_matter import read_fields, split_note
from cockpit.notes.note import Note
from cockpit.text.saved import plain_text, read_input
from cockpit.text.secrets import safe_line, safe_text
from cockpit.text.words import nfc

SIZE_LIMIT = 1_000_000


def read_note_text(path: str) -> str:
    with open(path, "rb") as file:
        return read_limited(file)


def read_limited(file: BinaryIO) -> str:
    """The text of a file or a pipe that is no larger than a note may be."""
    return plain_text(read_input(file, "the file", SIZE_LIMIT), "the file")


def parse_note(text: str, path: str = "", source: str = OWN, *, untitled: bool = False) -> Note:
    """The note, redacted to be indexed and shown. A CockpitError says why the text is none.

    A draft may still be `untitled`.
    """
    yaml, body = split_note(nfc(text))
    written = read_fields(yaml)
    fields = {key.lower(): value for key, value in written.items()}
    if not (title := field_text(fields.get("title"))) and not untitled:
        raise CockpitError("the note has no title")
    file_name = os.path.splitext(os.path.basename(path))[0]
    return Note(
        id=field_text(fields.get("id")) or field_text(nfc(file_name)),
        title=title,
        body=safe_text(body, keep_tabs=True),  # a Makefile's recipe needs them
        source=source,
        path=path,
        visibility="public" if written.get("visibility") == "public" else "private",
        confidence=field_text(fields.get("confidence")).lower() or "tentative",
        outcome=field_text(fields.get("outcome")).lower(),
        tags=_tags(fields.get("tags")),
        project=field_text(fields.get("source_project")),
        session=field_text(fields.get("source_session")),
        created=field_text(fields.get("created_at"))[:10],
        updated=field_text(fields.get("updated_at") or fields.get("created_at"))[:10],
    )


def split_tags(text: str) -> tuple[str, ...]:
    """Tags as people type them: `a, b` or `#a #b`."""
    return _tags(re.split("," if "," in text else r"\s", text))


def _tags(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        return split_tags(value)
    tags = (field_text(tag).lstrip("#") for tag in value) if isinstance(value, list) else ()
    return tuple(dict.fromkeys(filter(None, tags)))


def field_text(value: Any) -> str:
    """A field as one redacted line. Empty for a null, a list or a map."""
    if not isinstance(value, str) or value in ("null", "Null", "NULL", "~"):
        return ""
    return safe_line(value, 300)

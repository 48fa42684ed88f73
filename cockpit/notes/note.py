"""A note as the rest of cockpit sees it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from cockpit.notes import OWN
from cockpit.notes.sections import section_text

Visibility = Literal["public", "private"]


class Note(Struct, frozen=True):
    id: str
    title: str
    body: str = ""  # Markdown
    source: str = OWN  # or caveat, community/NAME or caveat/community/NAME
    path: str = ""
    visibility: Visibility = "private"
    confidence: str = "tentative"
    outcome: str = ""
    tags: tuple[str, ...] = ()
    project: str = ""  # where it was learned
    session: str = ""
    created: str = ""
    updated: str = ""

    @property
    def key(self) -> str:
        """Names it among all sources."""
        return self.id if self.is_own else f"{self.source}/{self.id}"

    @property
    def is_own(self) -> bool:
        return self.source == OWN

    @property
    def confined_to(self) -> str:
        """A private note that names its project stays there: it may hold one client's details."""
        return self.project if self.visibility == "private" else ""

    @property
    def symptom(self) -> str:
        return section_text(self.body, "Symptom")

    @property
    def cause(self) -> str:
        return section_text(self.body, "Cause")

    @property
    def resolution(self) -> str:
        return section_text(self.body, "Resolution")


class Match(Struct, frozen=True):
    note: Note
    score: float
    why: str  # for the log: `quotes "…"` or `shares a, b`


class Problem(Struct, frozen=True):
    """A file or a source that gives no note."""

    path: str
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"

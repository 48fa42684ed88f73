"""What a check finds."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

# Only a fault means that something is broken. Advice is on what could be set up.
Status = Literal["ok", "advice", "warning", "fault"]


class Diagnosis(Struct, frozen=True):
    status: Status
    subject: str
    text: str
    mend: str = ""
    details: list[str] = []
    verbose_details: list[str] = []  # shown only when asked for


def fault(subject: str, message: str) -> Diagnosis:
    """The fault in a message that gives the cause, and after a semicolon the way to mend it."""
    text, _, mend = message.partition("; ")
    return Diagnosis("fault", subject, text, mend or "Mend that, and run `cockpit doctor` again.")

"""The warnings on a brief: it is too long, or it mixes research with implementation."""

from __future__ import annotations

import re
from functools import partial
from typing import Literal

from msgspec import Struct

from cockpit.briefs.asks import first_asks
from cockpit.text import translations
from cockpit.text.display import one_line
from cockpit.text.section import RULES
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

_PLACES_SHOWN = 4
# From the best kind of place to the worst: a heading, a step, a paragraph, a line, a sentence.
_BREAKS = (
    r"(?im)^(?=#+ |[^\w\n]{0,9}(?:(?:phase|step|part|stage) ?\d|\d+ ?단계))",
    r"(?m)^(?=\d+[.)] )",
    r"\n[ \t]*\n(?=\S)",
    r"\n(?=\S)",
    r"[.!?。] +(?=\S)",
)


class BriefWarning(Struct, frozen=True):
    kind: Literal["size", "mixed"]
    message: str


class BriefReport(Struct, frozen=True):
    characters: int
    warnings: list[BriefWarning]


def check_brief(text: str, *, workspace: Workspace | None = None, log: bool = True) -> BriefReport:
    """Checks a brief. Unless `log` is false, each warning is logged to `cockpit.briefs`.

    The limits and the language are the person's settings. Rules that were injected do not count.
    """
    workspace = workspace or Workspace.load()
    settings, language = workspace.settings.briefs, workspace.language
    say = partial(translations.text, language=language)
    brief = _own_text(text)
    warnings = []
    if 0 < (limit := settings.warn_characters) <= len(brief):
        phases = len(brief) // limit + 1
        message = say("brief.size", characters=len(brief), limit=limit, phases=phases)
        if starts := _phase_starts(brief, phases, _PLACES_SHOWN):
            message += say(
                "brief.places", places=", ".join(_place(brief, at, language) for at in starts)
            )
        warnings.append(BriefWarning("size", message))
    if settings.warn_mixed and len(asks := first_asks(brief)) == 2:
        places = {str(work): _place(brief, at, language) for work, at in asks.items()}
        warnings.append(BriefWarning("mixed", say("brief.mixed", **places)))
    if log:
        import logging  # the hook does without it

        for warning in warnings:
            logging.getLogger("cockpit.briefs").warning("%s", warning.message)
    return BriefReport(len(brief), warnings)


def _own_text(text: str) -> str:
    """The brief, however it was saved, without the section that `inject_rules` adds."""
    return RULES.removed(nfc(text.removeprefix("\ufeff").replace("\r\n", "\n")))


def _phase_starts(brief: str, phases: int, most: int) -> list[int]:
    """The offsets at which the second and later phases could begin: the first `most` of them."""
    length = len(brief) // phases
    starts = []
    for phase in range(1, min(phases, most + 1)):
        even = phase * length
        for pattern in map(re.compile, _BREAKS):
            nearby = pattern.finditer(brief, even - length // 2 + 1, even + length // 2)
            if places := [match.end() for match in nearby]:
                starts.append(min(places, key=lambda place: abs(place - even)))
                break
    return starts


def _place(brief: str, at: int, language: str) -> str:
    from cockpit.text.secrets import redact  # only a warning needs it

    words = one_line(redact(one_line(brief[at : at + 2000].partition("\n")[0], 2000)), 40)
    return translations.text(
        "brief.place", language, line=brief.count("\n", 0, at) + 1, words=words
    )

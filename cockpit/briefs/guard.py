"""The warnings on a brief: it is too long, or it mixes research with implementation."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from cockpit.briefs.asks import first_asks
from cockpit.briefs.phases import phase_starts
from cockpit.briefs.section import section_spans
from cockpit.text.display import one_line
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

_PLACES_SHOWN = 4
_TEXTS = {
    "en": {
        "size": "The brief has {characters:,} characters; keep it under {limit:,}. "
        "Split it into {phases} phases, with a session for each.",
        "places": " A new phase could begin at {}.",
        "place": 'line {line} ("{words}")',
        "mixed": "The brief mixes research, at {research}, with implementation, at "
        "{implementation}. Send the research first, then implement in a new session or after "
        "/compact.",
    },
    "ko": {
        "size": "지시서가 {characters:,}자입니다. {limit:,}자 미만이 좋습니다. "
        "{phases}단계로 나누어 단계마다 새 세션에 맡기세요.",
        "places": " 나눌 만한 곳: {}.",
        "place": '{line}번째 줄("{words}")',
        "mixed": "지시서에 조사와 구현이 섞여 있습니다. 조사: {research}, 구현: {implementation}. "
        "조사를 먼저 맡기고, 구현은 새 세션이나 /compact 뒤에 진행하세요.",
    },
}


class BriefWarning(Struct, frozen=True):
    kind: Literal["size", "mixed"]
    message: str


class BriefReport(Struct, frozen=True):
    characters: int
    warnings: list[BriefWarning]


def check_brief(text: str, *, workspace: Workspace | None = None, log: bool = True) -> BriefReport:
    """Each warning is also logged to `cockpit.briefs`, at WARNING, unless `log` is false.

    The limits and the language are the person's settings. Rules that were injected do not count.
    """
    workspace = workspace or Workspace.load()
    settings, texts = workspace.settings.briefs, _TEXTS[workspace.language]
    brief = _own_text(text)
    warnings = []
    if 0 < (limit := settings.warn_characters) <= len(brief):
        phases = len(brief) // limit + 1
        message = texts["size"].format(characters=len(brief), limit=limit, phases=phases)
        if starts := phase_starts(brief, phases, _PLACES_SHOWN):
            message += texts["places"].format(", ".join(_place(brief, at, texts) for at in starts))
        warnings.append(BriefWarning("size", message))
    if settings.warn_mixed and len(asks := first_asks(brief)) == 2:
        places = {str(work): _place(brief, at, texts) for work, at in asks.items()}
        warnings.append(BriefWarning("mixed", texts["mixed"].format_map(places)))
    if log:
        import logging  # the hook does without it

        for warning in warnings:
            logging.getLogger("cockpit.briefs").warning("%s", warning.message)
    return BriefReport(len(brief), warnings)


def _own_text(text: str) -> str:
    """The same however it was saved, and without the section that `inject_rules` adds."""
    brief = nfc(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    for start, end in reversed(section_spans(brief)):
        brief = brief[:start].removesuffix("\n") + brief[end:].removeprefix("\n")
    return brief


def _place(brief: str, at: int, texts: dict[str, str]) -> str:
    from cockpit.text.secrets import redact  # only a warning needs it

    words = one_line(redact(one_line(brief[at : at + 2000].partition("\n")[0], 2000)), 40)
    return texts["place"].format(line=brief.count("\n", 0, at) + 1, words=words)

"""A prompt or an error, made ready to compare with notes."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from cockpit.analysis.shell.outputs import message_lines
from cockpit.notes.matching.intent import Intent, intent_of
from cockpit.notes.matching.terms import Term, lookup_keys, read_terms, without_varying_parts
from cockpit.text.display import clip_middle, strip_escapes
from cockpit.text.reference import without_references
from cockpit.text.words import nfc

Kind = Literal["error"] | Intent

_READ_LIMIT = 40_000  # characters
_PROMPT_LIMIT = 4000
_TERM_LIMIT = 800
_LAST_LINES, _ALARMING_LINES = 6, 12

_ALARMS = """
abort cannot denied err exception fail fatal invalid killed not panic refused unable warn
오류 실패 エラー 失敗
"""


class Query(Struct):
    kind: Kind
    terms: list[Term]

    def lookups(self) -> dict[str, float]:
        """What to ask the index for, and how much each says."""
        weighty = (term for term in self.terms if term.weight)
        return {
            key: term.weight / len(keys)
            for term in weighty
            for keys in [lookup_keys(term.key)]
            for key in keys
        }


def read_query(text: str, *, error: bool) -> Query:
    """The terms of an error, or of what a person typed. cockpit's own text has none."""
    text = nfc(strip_escapes(without_references(text))).replace("\r", "\n").strip()
    if error:
        return Query("error", _terms(_alarming(message_lines(text[-_READ_LIMIT:]))))
    lines = message_lines(clip_middle(text, _READ_LIMIT))
    if sum(map(len, lines)) > _PROMPT_LIMIT:  # a few words of the person's, and pasted output
        lines = lines[:_LAST_LINES] + _alarming(lines[_LAST_LINES:])
    terms = _terms(lines)
    return Query(intent_of("\n".join(lines), terms), terms)


def _alarming(lines: list[str]) -> list[str]:
    """The last lines, and the last of the earlier ones that speak of a fault."""
    alarms = _ALARMS.split()
    earlier = [line for line in lines[:-_LAST_LINES] if any(map(line.lower().__contains__, alarms))]
    return list(dict.fromkeys(earlier))[-_ALARMING_LINES:] + lines[-_LAST_LINES:]


def _terms(lines: list[str]) -> list[Term]:
    terms = read_terms(
        "\n".join(without_varying_parts(clip_middle(line, _PROMPT_LIMIT)) for line in lines)
    )
    if len(terms) > _TERM_LIMIT:
        del terms[_TERM_LIMIT // 4 : -3 * _TERM_LIMIT // 4]
    return terms

"""Finds secrets in text and takes them out.

One pass looks for short trigger strings, and a rule's pattern runs only at its trigger: one big
pattern over all text costs about thirty times as much.
"""

from __future__ import annotations

from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from cockpit.text.display import inert, one_line

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick

    from cockpit.text.secret_rules import Rule
    from cockpit.text.secret_values import Span

# Raise it with any change to the rules: what is already archived is then redacted again.
RULES_VERSION = 2
MARK = "[redacted]"
_BY_PLACE = itemgetter(1, 0)


@cache
def _triggers() -> tuple[BytesAhoCorasick, list[Rule]]:
    """Made at first use: a search reads what is redacted already."""
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    from cockpit.text.secret_rules import RULES

    rules = [rule for rule in RULES for _ in rule.triggers]
    triggers = [trigger.encode() for rule in RULES for trigger in rule.triggers]
    return BytesAhoCorasick(triggers, implementation=Implementation.DFA), rules


def find_secrets(text: str) -> list[Span]:
    """The start and end of each secret, in order and without overlap."""
    finder, rules = _triggers()
    data = text.encode(errors="replace")  # searched twice as fast as the text itself
    hits = finder.find_matches_as_indexes(data, overlapping=True)
    hits.sort(key=_BY_PLACE)
    spans = []
    covered = start = last_byte = 0
    for trigger, byte, _ in hits:
        start = byte if len(data) == len(text) else start + len(data[last_byte:byte].decode())
        last_byte = byte
        if start >= covered and (span := rules[trigger].find(text, start)) and span[0] >= covered:
            covered = span[1]
            spans.append(span)
    return spans


def redact(text: str) -> str:
    """The text with MARK in place of each secret."""
    pieces, kept_from = [], 0
    for start, end in find_secrets(text):
        pieces += [text[kept_from:start], MARK]
        kept_from = end
    return "".join(pieces) + text[kept_from:] if pieces else text


def safe_text(text: str, *, keep_tabs: bool = False) -> str:
    """Inert and redacted, in that order: a colour code inside a secret would hide it."""
    return redact(inert(text, keep_tabs=keep_tabs))


def safe_line(text: str, limit: int = 200) -> str:
    """The same on one line, cut only after it is redacted."""
    return one_line(safe_text(text), limit)


def redact_values(value: Any) -> Any:
    """The same for every string in JSON-like data."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item) for item in value]
    return value

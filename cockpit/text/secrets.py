"""Finds secrets in text and takes them out.

One pass looks for short trigger strings, and a rule's pattern runs only at its trigger: one big
pattern over all text costs about thirty times as much.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation

from cockpit.text.secret_rules import RULES, Rule

MARK = "[redacted]"


@cache
def _triggers() -> tuple[AhoCorasick, list[Rule]]:
    rules = [rule for rule in RULES for _ in rule.triggers]
    triggers = [trigger for rule in RULES for trigger in rule.triggers]
    return AhoCorasick(triggers, implementation=Implementation.DFA), rules


_compiled = cache(re.compile)


def find_secrets(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each secret, in order and without overlap."""
    return _confirmed(text, _hits(text))


def _hits(text: str) -> list[tuple[int, int, int]]:
    return _triggers()[0].find_matches_as_indexes(text, overlapping=True)


def _confirmed(text: str, hits: list[tuple[int, int, int]]) -> Iterator[tuple[int, int]]:
    rules = _triggers()[1]
    covered = 0
    for start, trigger in sorted((start, trigger) for trigger, start, _ in hits):
        rule = rules[trigger]
        match = _compiled(rule.pattern).match(text, start) if start >= covered else None
        if match and (rule.confirm is None or rule.confirm(match)):
            span = match.span("secret" if "secret" in match.re.groupindex else 0)
            covered = span[1]
            yield span


def redact(text: str) -> str:
    """`text` must hold no lone surrogate; a parser's never does."""
    if not (hits := _hits(text)):
        return text
    pieces, kept_from = [], 0
    for start, end in _confirmed(text, hits):
        pieces += [text[kept_from:start], MARK]
        kept_from = end
    return "".join(pieces) + text[kept_from:] if pieces else text


def redact_values(value: Any) -> Any:
    """The same for every string in JSON-like data."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item) for item in value]
    return value

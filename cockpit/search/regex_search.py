"""Searches by regular expression, by reading the archive from the latest session back."""

from __future__ import annotations

import math
import re
import time
from itertools import islice

import regex

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import searchable
from cockpit.search.evidence import snippet
from cockpit.search.filters import Filters
from cockpit.search.patterns import Span
from cockpit.search.results import Answer, Found, Hit, Match
from cockpit.text.events import role_of
from cockpit.text.words import nfc

_MOST_HITS = 3
_SPARE_SECONDS = 3.0
_SECONDS_PER_CHARACTER = 1e-6  # some twenty times what an ordinary expression takes
_MOST_REPEATS = 100_000  # each one that is required takes memory when it is compiled


class _Expression:
    """A regular expression with a deadline, which moves on with the text that it is given."""

    def __init__(self, source: str) -> None:
        counts = re.findall(r"(\))?\{0*(\d{1,12})", source)
        of_groups = math.prod(max(1, int(count)) for group, count in counts if group)
        if of_groups * (sum(int(n) for group, n in counts if not group) or 1) > _MOST_REPEATS:
            raise CockpitError(f"{source!r} asks for more than {_MOST_REPEATS:,} repeats")
        has_capital = any(map(str.isupper, re.sub(r"\\.|\(\?P", "", source)))
        try:
            self._compiled = regex.compile(nfc(source), regex.M | (0 if has_capital else regex.I))
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise CockpitError(f"{source!r} is not a regular expression: {error}") from None
        self._seconds_left = _SPARE_SECONDS

    def spans(self, text: str, most: int | None = None) -> list[Span]:
        self._seconds_left += len(text) * _SECONDS_PER_CHARACTER
        start = time.process_time()
        try:
            matches = self._compiled.finditer(text, timeout=max(self._seconds_left, 0.001))
            return [match.span() for match in islice(matches, most)]
        except (TimeoutError, MemoryError):
            raise CockpitError(
                "the regular expression takes too long; avoid a repeat inside a repeat, "
                "as in (a+)+, and a leading .*"
            ) from None
        finally:
            spent = time.process_time() - start
            self._seconds_left = min(self._seconds_left - spent, _SPARE_SECONDS)


def search_by_regex(
    archive: Archive, source: str, filters: Filters, cwd: str, limit: int
) -> Answer:
    """The sessions that match. Letter case counts only if the expression has a capital."""
    expression = _Expression(source)
    results = []
    for session in archive.latest(filters.transcripts(archive, cwd), filters.since, filters.until):
        hits: list[Hit] = []
        for transcript in (session, *archive.subagents(session)):
            hits += _hits(archive, transcript, expression, filters, _MOST_HITS - len(hits))
        if hits:
            results.append(Found(session, tuple(hits)))
        if len(results) == limit:
            break
    match: Match = "exact" if results else "none"
    return Answer(match, results, expression.spans)


def _hits(
    archive: Archive, transcript: Session, expression: _Expression, filters: Filters, wanted: int
) -> list[Hit]:
    hits: list[Hit] = []
    for position, (event, text) in enumerate(searchable(archive.stream(transcript.transcript))):
        if len(hits) >= wanted:
            break
        role = role_of(event)
        if not (text and role and role in (filters.roles or (role,))):
            continue
        text = nfc(text)
        if filters.covers(event.time or transcript.updated) and (
            found := expression.spans(text, 1)
        ):
            line = snippet(text, *found[0])
            hits.append(Hit(role, event.time, line, transcript.transcript, position))
    return hits

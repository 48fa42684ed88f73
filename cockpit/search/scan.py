"""Searches by regular expression, by reading the archive from the latest session back."""

from __future__ import annotations

import re

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import searchable
from cockpit.search.evidence import snippet
from cockpit.search.filters import Filters
from cockpit.search.results import Answer, Found, Hit, Match
from cockpit.text.events import role_of
from cockpit.text.words import nfc

_MOST_HITS = 3


def scan(archive: Archive, pattern: str, filters: Filters, cwd: str, limit: int) -> Answer:
    """Letter case counts only if the pattern has a capital."""
    has_capital = any(map(str.isupper, re.sub(r"\\.|\(\?P", "", pattern)))
    try:
        regex = re.compile(nfc(pattern), re.MULTILINE | (0 if has_capital else re.IGNORECASE))
    except (re.error, OverflowError, RecursionError) as error:
        raise CockpitError(f"{pattern!r} is not a regular expression: {error}") from None
    results = []
    for session in archive.latest(filters.transcripts(archive, cwd), filters.since, filters.until):
        hits: list[Hit] = []
        for transcript in (session, *archive.subagents(session)):
            hits += _hits(archive, transcript, regex, filters, _MOST_HITS - len(hits))
        if hits:
            results.append(Found(session, tuple(hits)))
        if len(results) == limit:
            break
    match: Match = "exact" if results else "none"
    return Answer(match, results, lambda text: [found.span() for found in regex.finditer(text)])


def _hits(
    archive: Archive, transcript: Session, regex: re.Pattern[str], filters: Filters, wanted: int
) -> list[Hit]:
    hits: list[Hit] = []
    for position, (event, text) in enumerate(searchable(archive.stream(transcript.transcript))):
        if len(hits) >= wanted:
            break
        role = role_of(event)
        if not (text and role and role in (filters.roles or (role,))):
            continue
        if filters.covers(event.time or transcript.updated) and (found := regex.search(nfc(text))):
            line = snippet(found.string, *found.span())
            hits.append(Hit(role, event.time, line, transcript.transcript, position))
    return hits

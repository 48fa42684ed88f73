"""Reads a passage that the index proposed, to confirm the match and cut its snippets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from cockpit.history.archive import Archive
from cockpit.history.index.passages import searchable, spoken_length
from cockpit.model import Event, Role
from cockpit.search.patterns import Pattern
from cockpit.search.results import Hit
from cockpit.text.display import inert
from cockpit.text.events import SPEECH, role_of
from cockpit.text.words import folded, nfc

_BEFORE, _AFTER = 70, 190  # characters of a snippet around its match
_CLOSE = 300  # words this near to one another belong together
_BRIEF = 1000  # and so do all the words of messages this short
_SPOTS_TRIED = 12
_MOST_HITS = 3


class SearchTerms(Struct, frozen=True):
    patterns: Sequence[Pattern]
    phrase: Pattern | None = None  # all of them in a row
    literals: Sequence[str] = ()
    roles: Sequence[Role] = ()


class Evidence(Struct):
    hits: list[Hit] = []
    found: set[Pattern] = set()
    spoken: set[Pattern] = set()  # by the person or the model
    brief: set[Pattern] = set()  # spoken in a brief message
    together: set[Pattern] = set()  # those, and what is close to one another, and not pasted
    literals: set[str] = set()


def examine(
    archive: Archive, wanted: SearchTerms, transcript: int, own: range, neighbours: Iterable[int]
) -> Evidence:
    """Neighbouring messages are read only if the passage itself lacks something."""
    evidence = Evidence()
    everything = len(wanted.patterns), len(wanted.literals)
    ranked: list[tuple[int, Hit]] = []
    for position, event, text in _texts(archive, transcript, own, neighbours):
        role = role_of(event)
        if role and text and role in (wanted.roles or (role,)):
            text = nfc(text)
            if weighed := _weigh(wanted, event, text, evidence):
                worth, start, end = weighed
                ranked.append(
                    (worth, Hit(role, event.time, snippet(text, start, end), transcript, position))
                )
        is_whole = (len(evidence.found), len(evidence.literals)) == everything
        if is_whole and (evidence.together == evidence.found or position >= own.stop - 1):
            break
    ranked.sort(key=lambda pair: -pair[0])
    evidence.hits = [hit for _, hit in ranked[:_MOST_HITS]]
    return evidence


def snippet(text: str, start: int, end: int) -> str:
    """One inert line, from the start of the match's own line if that is near."""
    first = max(text.rfind("\n", 0, start) + 1, start - _BEFORE)
    is_cut = first > 0 and text[first - 1] != "\n"
    if is_cut:
        first = max(first, text.find(" ", first, start) + 1)
    last = min(end, start + _CLOSE) + _AFTER
    line = " ".join(inert(text[first:last].replace("\n", " ")).split())
    return f"{'…' * is_cut}{line}{'…' * (last < len(text))}"


def _texts(
    archive: Archive, transcript: int, own: range, neighbours: Iterable[int]
) -> Iterator[tuple[int, Event, str]]:
    def read(start: int, stop: int) -> Iterator[tuple[int, Event, str]]:
        pairs = searchable(archive.stream(transcript, start, stop))
        return ((position, *pair) for position, pair in enumerate(pairs, start))

    yield from read(own.start, own.stop)
    for position in neighbours:
        yield from read(position, position + 1)


def _weigh(
    wanted: SearchTerms, event: Event, text: str, evidence: Evidence
) -> tuple[int, int, int] | None:
    """Notes what one event's text holds. Returns its worth as a hit, and the span to show."""
    text = folded(text)
    whole = wanted.phrase and wanted.phrase.regex.search(text)
    present = [pattern for pattern in wanted.patterns if whole or pattern.regex.search(text)]
    if not present:
        return None
    literals = [literal for literal in wanted.literals if literal in text]
    end = spoken_length(event, text)
    said = present if end == len(text) else [x for x in present if x.regex.search(text, 0, end)]
    span, close = (whole.span(), present) if whole else _best_spot(text, present)
    if literals and literals[0] not in text[max(0, span[0] - _BEFORE) : span[1] + _AFTER]:
        span = (text.find(literals[0]), text.find(literals[0]) + len(literals[0]))
    evidence.found.update(present)
    evidence.literals.update(literals)
    evidence.spoken.update(said)
    if end <= _BRIEF:
        evidence.brief.update(said)
    is_pasted = isinstance(event, SPEECH) and span[0] >= end
    nearby = evidence.together, set(() if is_pasted else close)
    evidence.together = max(nearby, key=lambda x: len(x - evidence.brief)) | evidence.brief
    return 4 * len(literals) + 2 * max(len(said), len(close)) + bool(said), *span


def _best_spot(text: str, present: list[Pattern]) -> tuple[tuple[int, int], list[Pattern]]:
    """Of the places where the heaviest pattern is, the one with most of the others near."""
    anchor = max(present, key=lambda pattern: pattern.weight)
    best: tuple[tuple[int, int], list[Pattern]] = (0, 0), []
    for spot in islice(anchor.regex.finditer(text), _SPOTS_TRIED):
        around = max(0, spot.start() - _CLOSE), spot.end() + _CLOSE
        close = [pattern for pattern in present if pattern.regex.search(text, *around)]
        if len(close) > len(best[1]):
            best = spot.span(), close
        if len(close) == len(present):
            break
    return best

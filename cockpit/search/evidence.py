"""Reads a passage that the index proposed, to confirm the match and cut its snippets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from cockpit.history.index.passages import searchable, spoken_length
from cockpit.history.reader import Pages
from cockpit.model import Event, Role
from cockpit.search.patterns import Pattern
from cockpit.search.results import Hit
from cockpit.text.display import inert
from cockpit.text.events import SPEECH, role_of
from cockpit.text.words import folded, nfc

MOST_KEYWORDS = 4  # a longer query is a sentence
_BEFORE, _AFTER = 70, 190  # characters of a snippet around its match
_CLOSE = 300  # words this near to one another belong together
_BRIEF = 1000  # and so do all the words of messages this short
_FEW_SAID = 2
_SPOTS_TRIED = 12
_MOST_HITS = 3


class SearchTerms(Struct, frozen=True):
    patterns: Sequence[Pattern]
    phrase: Pattern | None = None  # all of them in a row
    literals: Sequence[str] = ()
    roles: Sequence[Role] = ()
    needs_all: bool = True

    @property
    def is_sentence(self) -> bool:
        return len(self.patterns) > MOST_KEYWORDS


class Evidence(Struct):
    hits: list[Hit] = []
    found: set[Pattern] = set()
    spoken: set[Pattern] = set()  # by the person or the model
    brief: set[Pattern] = set()  # spoken in a brief message
    together: set[Pattern] = set()  # those, and what is close to one another, and not pasted
    literals: set[str] = set()


def examine(
    transcript: int, events: Pages, wanted: SearchTerms, own: range, neighbours: Iterable[int]
) -> Evidence:
    """Reads no more of the passage and its neighbouring messages than it takes to show a match."""
    evidence = Evidence()
    everything = len(wanted.patterns), len(wanted.literals)

    def read(positions: range) -> Iterator[tuple[int, Event, str]]:
        # An event is missing if the transcript was rewritten meanwhile.
        pairs = searchable(filter(None, (events[at] for at in positions)))
        return ((at, *pair) for at, pair in enumerate(pairs, positions.start))

    def texts() -> Iterator[tuple[int, Event, str]]:
        """The tools' text is the longest, so it waits if messages are likely to do."""
        passage, around = read(own), (x for at in neighbours for x in read(range(at, at + 1)))
        yield from islice(passage, 1)
        if wanted.needs_all and (wanted.literals or not evidence.found):
            yield from passage
        if not is_whole():
            yield from around
        if not is_whole() and (wanted.needs_all or len(evidence.spoken) < _FEW_SAID):
            yield from passage

    def is_whole() -> bool:
        return (len(evidence.found), len(evidence.literals)) == everything

    ranked = []
    for position, event, text in texts():
        role = role_of(event)
        if role and text and role in (wanted.roles or (role,)):
            text = nfc(text)
            if weighed := _weigh(wanted, event, text, evidence):
                ranked.append((weighed, role, event.time, text, position))
        if is_whole() and evidence.together == evidence.found:
            break
        if not wanted.needs_all and len(evidence.spoken) >= max(_FEW_SAID, everything[0] / 2):
            break
    ranked.sort(key=lambda one: -one[0][0])
    evidence.hits = [
        Hit(role, time, snippet(text, start, end), transcript, position)
        for (_, start, end), role, time, text, position in ranked[:_MOST_HITS]
    ]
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


def _weigh(
    wanted: SearchTerms, event: Event, text: str, evidence: Evidence
) -> tuple[int, int, int] | None:
    """Notes what one event's text holds. Returns its worth as a hit, and the span to show."""
    text = folded(text)
    whole = wanted.phrase and next(wanted.phrase.spans(text), None)
    present = [pattern for pattern in wanted.patterns if whole or pattern.is_in(text)]
    if not present:
        return None
    literals = [literal for literal in wanted.literals if literal in text]
    end = spoken_length(event, text)
    said = [x for x in present if end == len(text) or (end and x.is_in(text, 0, end))]
    span, close = (whole, present) if whole else _best_spot(text, present)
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
    for spot in islice(anchor.spans(text), _SPOTS_TRIED):
        around = max(0, spot[0] - _CLOSE), spot[1] + _CLOSE
        close = [x for x in present if x is anchor or x.is_in(text, *around)]
        if len(close) > len(best[1]):
            best = spot, close
        if len(close) == len(present):
            break
    return best

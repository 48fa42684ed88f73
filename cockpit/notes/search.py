"""Searches notes by hand: for a pasted error as the hook would, and for words."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from cockpit.notes.matching.profile import profile_of
from cockpit.notes.matching.query import read_query
from cockpit.notes.matching.terms import COMMON, Term, read_terms
from cockpit.notes.matching.verdict import judge
from cockpit.notes.note import Note
from cockpit.text.display import clip_middle
from cockpit.text.query import LENGTH_LIMIT, Query, parse_query
from cockpit.text.words import nfc, whole_words

_FILTERS = ("tag", "source", "visibility")
_FEW_WORDS = 3  # more than this may be a pasted error, in which operators are text
_JUDGED = 20  # notes
_NEAR_SPELLING = 82  # of 100

_profile_of = lru_cache(maxsize=200)(profile_of)


class _Text(NamedTuple):
    """A note, with what is searched of it in lower case."""

    note: Note
    heading: str
    body: str

    def has(self, words: str) -> bool:
        return words in self.heading or words in self.body


def search(notes: list[Note], text: str) -> list[Note]:
    """The notes whose error it is, then those with every word, best first.

    If none has every word, those that have most of them, or near spellings.
    """
    text = clip_middle(text, LENGTH_LIMIT - 10)  # a long log has its error at one end
    is_long = len(text.split()) > _FEW_WORDS

    def is_filter(name: str, value: str) -> bool:
        name = name.removeprefix("-")
        return bool(filtered(notes, name, value)) or not (is_long or name == "tag")

    query = parse_query(text, _FILTERS, is_filter)
    texts = [_Text(note, _heading(note), note.body.casefold()) for note in notes]
    filters = [(name, value.casefold()) for name, value in query.filters]
    kept = [each for each in texts if all(_passes(each.note, *one) for one in filters)]
    found = _with_words(kept, query)
    if not query.terms or not is_long:
        return found or _with_error(kept, text)
    # A filter at either end is the person's; one in the middle may be a part of the error.
    ends = text.lower().split(maxsplit=1)[0], text.lower().rsplit(maxsplit=1)[-1]
    is_narrowed = any(end.startswith(f"{name}:") for end in ends for name, _ in filters)
    return list(dict.fromkeys([*_with_error(kept if is_narrowed else texts, text), *found]))


def _with_error(texts: list[_Text], text: str) -> list[Note]:
    """What the hook's matcher finds, among the notes that share the most words."""
    queries = [read_query(text, error=error) for error in (True, False)]
    terms = {term.key: term for term in queries[0].terms if term.weight}.values()

    def shared(text: _Text) -> float:
        return sum(x.weight for x in terms if _is_in(x, text.heading) or _is_in(x, text.body))

    scored = []
    for note, _, _ in sorted(texts, key=shared, reverse=True)[:_JUDGED]:
        scores = [(v.score if (v := judge(query, _profile_of(note))) else 0) for query in queries]
        if any(scores):
            scored.append((scores, note))
    return [note for _, note in sorted(scored, key=lambda pair: pair[0], reverse=True)]


def _with_words(texts: list[_Text], query: Query) -> list[Note]:
    unwanted = [term.text.casefold() for term in query.excluded]
    texts = [text for text in texts if not any(map(text.has, unwanted))]
    if not (whole := query.text.casefold()):
        return [note for note, _, _ in texts]
    terms = [term for term in read_terms(query.text) if term.weight] or [Term(whole, 1, whole)]
    terms = list({term.key: term for term in terms}.values())
    phrases = [term.text.casefold() for term in query.terms if term.quoted]
    quoting = [text for text in texts if all(map(text.has, phrases))]
    # In a pasted error, quotation marks hold a value that differs from one time to the next.
    is_pasted = len(query.terms) - len(phrases) > 2
    texts = texts if is_pasted and not quoting else quoting
    return _ranked(texts, terms, whole) or _ranked(texts, _respelled(terms, texts), "\0")


def filtered(notes: list[Note], name: str, value: str) -> list[Note]:
    """The notes that have this tag, source or visibility."""
    return [note for note in notes if _passes(note, name, nfc(value).casefold())]


def _passes(note: Note, name: str, value: str) -> bool:
    if name.startswith("-"):
        return not _passes(note, name[1:], value)
    if name == "tag":
        return value in map(str.casefold, note.tags)
    if name == "source":
        return value == note.source.casefold() or value in note.source.casefold().split("/")
    return note.visibility == value


def _heading(note: Note) -> str:
    return " ".join((note.title, note.id, *note.tags)).casefold()


def _ranked(texts: list[_Text], terms: list[Term], whole: str) -> list[Note]:
    total = sum(term.weight for term in terms)
    complete, partial = [], []
    for note, heading, body in texts:
        headed = [term for term in terms if _is_in(term, heading)]
        found = headed + [term for term in terms if term not in headed and _is_in(term, body)]
        weight = sum(term.weight for term in found)
        score = weight + sum(term.weight for term in headed) + total * (whole in heading + body)
        score += sum(term.weight for term in headed if _is_in(term, note.title.casefold()))
        if len(found) == len(terms):
            complete.append((score, note))
        elif weight >= total / 2 and sum(term.weight > COMMON for term in found) > 1:
            partial.append((score, note))
    return [note for _, note in sorted(complete or partial, key=lambda scored: -scored[0])]


def _is_in(term: Term, text: str) -> bool:
    return term.shown.casefold() in text or (
        (len(term.key) > 2 or not term.key.isascii()) and term.key in text
    )


@lru_cache(maxsize=1)
def _words_in(text: str) -> list[str]:
    """The longer words. They are kept, for each keystroke asks again."""
    return sorted({word for word in whole_words(text) if len(word) > 3})


def _respelled(terms: list[Term], texts: list[_Text]) -> list[Term]:
    from rapidfuzz import fuzz, process

    known = _words_in(" ".join(part for _, *parts in texts for part in parts))
    respelled = []
    for term in terms:
        word = term.shown.casefold()
        near = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_NEAR_SPELLING)
        respelled.append(Term(near[0], term.weight, near[0]) if near else term)
    return respelled

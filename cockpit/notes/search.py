"""Searching notes by hand: every word must be there, whole or in part, as in history search."""

from __future__ import annotations

import re
from functools import lru_cache

from cockpit.errors import CockpitError
from cockpit.notes.matching.query import read_query
from cockpit.notes.matching.terms import COMMON, Term, read_terms
from cockpit.notes.note import Note
from cockpit.text.words import nfc

QUERY_LIMIT = 20_000
_FILTER = re.compile(r"(?<!\S)(tag|source|visibility):(\S+)", re.IGNORECASE)
_PHRASE = re.compile(r'"([^"]+)"')
_NEAR_SPELLING = 82  # of 100


def search(notes: list[Note], query: str) -> list[Note]:
    """Best first. If no note has every word, those that have most of them, or near spellings."""
    if len(query) > QUERY_LIMIT:
        raise CockpitError(f"the query is longer than {QUERY_LIMIT:,} characters")
    query = nfc(query)
    for name, value in _FILTER.findall(query):
        notes = filtered(notes, name.lower(), value)
    query = _FILTER.sub("", query).strip()
    if not query:
        return notes
    terms = read_query(query, error=True).terms if "\n" in query else read_terms(query)
    terms = [term for term in terms if term.weight] or [Term(query.casefold(), 1, query)]
    terms = list({term.key: term for term in terms}.values())
    phrases = [phrase.casefold() for phrase in _PHRASE.findall(query)]
    texts = [(note, _heading(note), note.body.casefold()) for note in notes]
    quoting = [text for text in texts if all(p in text[1] or p in text[2] for p in phrases)]
    # In a pasted error, quotation marks hold a value that differs from one time to the next.
    is_pasted = len(_PHRASE.sub("", query).split()) > 2
    texts = texts if is_pasted and not quoting else quoting
    return _ranked(texts, terms, query.casefold()) or _ranked(texts, _respelled(terms, texts), "\0")


def filtered(notes: list[Note], name: str, value: str) -> list[Note]:
    """By tag, source or visibility."""
    return [note for note in notes if _passes(note, name, nfc(value).casefold())]


def _passes(note: Note, name: str, value: str) -> bool:
    if name == "tag":
        return value in map(str.casefold, note.tags)
    if name == "source":
        return value == note.source.casefold() or value in note.source.casefold().split("/")
    return note.visibility == value


def _heading(note: Note) -> str:
    return " ".join((note.title, note.id, *note.tags)).casefold()


def _ranked(texts: list[tuple[Note, str, str]], terms: list[Term], whole: str) -> list[Note]:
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
    """Asked again at each keystroke."""
    return sorted(set(re.findall(r"\w{4,}", text)))


def _respelled(terms: list[Term], texts: list[tuple[Note, str, str]]) -> list[Term]:
    from rapidfuzz import fuzz, process

    known = _words_in(" ".join(part for _, *parts in texts for part in parts))
    respelled = []
    for term in terms:
        word = term.shown.casefold()
        near = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_NEAR_SPELLING)
        respelled.append(Term(near[0], term.weight, near[0]) if near else term)
    return respelled

"""The index's words in one plain file, to find parts of words and near spellings in.

Tantivy would walk its whole dictionary, hashes and all, in every field and segment. That takes a
hundred times as long.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import tantivy

from cockpit.files import write_atomically
from cockpit.history.index.schema import ANALYZER, TEXT_FIELDS

WORDS_FILE = "words"
_STALE_MARK = "words.stale"
_MOST_CHARACTERS_SIFTED = 300_000  # with more new text, listing the whole index is quicker
_CJK_START = "\u3000"
_INITIALS = range(0x61, 0x500)  # Latin, Greek and Cyrillic
_HASH = re.compile(r"[a-f]*[0-9][0-9a-f]*")


def _is_listed(word: str) -> bool:
    return len(word) >= 3 and word[0].isalpha() and word < _CJK_START and not _HASH.fullmatch(word)


class Vocabulary:
    """Reads the word list. It may lag behind a long indexing run, or list words that are gone."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / WORDS_FILE

    def containing(self, part: str, limit: int) -> list[str]:
        """The words that hold `part`, the shortest first."""
        text = self._text
        found: list[str] = []
        at = text.find(part)
        while at >= 0 and len(found) < 10 * limit:
            end = text.find("\n", at)
            found.append(text[text.rfind("\n", 0, at) + 1 : end])
            at = text.find(part, end)
        return sorted(found, key=len)[:limit]

    def spelt_like(self, word: str, slips: int, limit: int) -> list[tuple[str, int]]:
        """Each with its number of slips, the closest first."""
        from rapidfuzz import distance, process

        found = [
            (other, int(slipped))
            for length in range(len(word) - slips, len(word) + slips + 1)
            for other, slipped, _ in process.extract(
                word,
                self._by_length[length],
                scorer=distance.OSA.distance,
                score_cutoff=slips,
                limit=limit,
            )
        ]
        return sorted(found, key=lambda pair: pair[1])[:limit]

    @cached_property
    def _text(self) -> str:
        try:
            return self._path.read_bytes().decode(errors="ignore") + "\n"
        except FileNotFoundError:
            return ""

    @cached_property
    def _by_length(self) -> defaultdict[int, list[str]]:
        words = defaultdict(list)
        for word in self._text.split():
            words[len(word)].append(word)
        return words


class VocabularyWriter:
    def __init__(self, folder: Path, index: Callable[[], tantivy.Index]) -> None:
        self._path, self._stale_mark = folder / WORDS_FILE, folder / _STALE_MARK
        self._index = index
        self._texts: list[str] = []
        self._size = 0

    def note(self, text: str) -> None:
        self._size += len(text)
        if self._size <= _MOST_CHARACTERS_SIFTED:
            self._texts.append(text)

    def before_commit(self) -> None:
        """Append the new words, or leave a mark that outlasts a kill."""
        if self._size > _MOST_CHARACTERS_SIFTED or not self._path.exists():
            self._stale_mark.touch()
        elif self._texts:
            known = self._index().searcher().doc_freq
            words = filter(_is_listed, set(ANALYZER.analyze("\n".join(self._texts))))
            new = [word for word in words if not any(known(field, word) for field in TEXT_FIELDS)]
            with self._path.open("ab") as file:
                file.write("".join(f"\n{word}" for word in new).encode())
        self._texts = []

    def after_last_commit(self) -> None:
        if self._stale_mark.exists() or not self._path.exists():
            self._index().reload()
            write_atomically(self._path, "\n".join(_listed_words(self._index().searcher())))
            self._stale_mark.unlink(missing_ok=True)


def _listed_words(searcher: tantivy.Searcher) -> Iterator[str]:
    for initial in (x for x in map(chr, _INITIALS) if x.isalpha() and x == x.lower()):
        terms = (searcher.terms_with_prefix(field, initial) for field in TEXT_FIELDS)
        yield from filter(_is_listed, {word for of_field in terms for word, _ in of_field})

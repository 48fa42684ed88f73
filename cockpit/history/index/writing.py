"""Brings the index up to the archive.

A transcript's documents are deleted before they are added, and the archive notes what is indexed
only after the commit. So a kill at any point loses and doubles nothing.
"""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import tantivy
from tantivy import Document, FieldType, Query

from cockpit.files import make_private_folder
from cockpit.history.index.passages import NOWHERE, Passage, passages
from cockpit.history.index.schema import (
    NEIGHBOURS,
    SCHEMA,
    VERSION,
    current_folder,
    is_reported_damaged,
    open_index,
    watching_for_damage,
)
from cockpit.history.index.vocabulary import VocabularyWriter
from cockpit.history.writer import Writer

FLAG = re.compile(r"--[A-Za-z][\w-]*")
_HEAP_BYTES = 160_000_000
# Each commit adds segments, so one comes early, for a first answer, and the rest by volume. That
# bounds memory: the heap, Tantivy's queue, and the eight segments that a merge maps.
_FIRST_COMMIT_SECONDS = 1.5
_COMMIT_CHARACTERS = 80_000_000
_SEGMENTS_WORTH_MERGING = 12


def abandon_index(writer: Writer) -> None:
    writer.set_mark("index", "")
    writer.connection.execute("UPDATE transcripts SET indexed = 0, index_context = 0")


def remove_abandoned(writer: Writer) -> None:
    import shutil  # with three compression libraries, which a search can do without

    current = current_folder(writer.archive)
    for folder in writer.workspace.paths.index.glob("*"):
        if folder != current:
            shutil.rmtree(folder, ignore_errors=True)  # Windows keeps what a reader has open


class IndexWriter:
    def __init__(self, writer: Writer, repairs: list[str]) -> None:
        self._writer = writer
        self._folder = self._sound_folder() or self._new_folder(repairs)
        self._vocabulary = VocabularyWriter(self._folder, lambda: self._index)
        self._documents: tantivy.IndexWriter | None = None
        self._added: dict[int, tuple[int, int]] = {}  # length and context, by transcript
        self._first_commit = time.monotonic() + _FIRST_COMMIT_SECONDS
        self._characters = 0  # since the last commit

    def add(self, number: int) -> None:
        """Index what is new in one transcript."""
        self._added.pop(number, None)  # it may have been rewritten since
        ((indexed, context, length, updated, hidden),) = self._writer.archive.rows(
            """SELECT indexed, index_context, length, updated, hidden
            FROM transcripts WHERE number = ?""",
            number,
        )
        if indexed == length or hidden:
            return
        with watching_for_damage(self._folder):
            self._added[number] = length, self._replace_tail(number, indexed, context, updated)
        if self._characters > _COMMIT_CHARACTERS or time.monotonic() > self._first_commit:
            self._commit()

    def add_all_due(self, progress: Callable[[float], None]) -> None:
        rows = self._writer.archive.rows(
            """SELECT number FROM transcripts WHERE indexed != length AND NOT hidden
            ORDER BY updated DESC"""
        )
        due = [number for (number,) in rows if number not in self._added]
        for done, number in enumerate(due):
            self.add(number)
            if done % 20 == 19:
                progress(done / len(due))

    def finish(self, *, merge: bool) -> None:
        with watching_for_damage(self._folder):
            if merge and self._index.searcher().num_segments > _SEGMENTS_WORTH_MERGING:
                self._open_documents()
            self._commit()
            self._vocabulary.after_last_commit()
            if merge and self._documents:
                self._documents.wait_merging_threads()

    def close(self) -> None:
        self._documents = None

    @cached_property
    def _index(self) -> tantivy.Index:
        """Opened only if there is work. Damage is reported, and the next try builds another."""
        with watching_for_damage(self._folder):
            return open_index(self._folder)

    def _sound_folder(self) -> Path | None:
        folder = current_folder(self._writer.archive)
        return folder if folder and not is_reported_damaged(folder) else None

    def _new_folder(self, repairs: list[str]) -> Path:
        if self._writer.archive.mark("index"):
            repairs.append("The search index was damaged, missing or outdated, and is built again")
        abandon_index(self._writer)
        folder = self._writer.workspace.paths.index / f"v{VERSION}-{os.urandom(4).hex()}"
        make_private_folder(folder)
        with watching_for_damage(folder):
            self._index = open_index(folder, create=True)
        self._writer.set_mark("index", folder.name)
        self._writer.connection.commit()
        remove_abandoned(self._writer)
        return folder

    def _open_documents(self) -> tantivy.IndexWriter:
        if self._documents is None:
            from cockpit.history.workers import usable_cores

            # Each thread writes segments of its own, and each segment slows a search.
            self._documents = self._index.writer(_HEAP_BYTES, 1 if usable_cores() < 4 else 2)
        return self._documents

    def _replace_tail(self, number: int, indexed: int, context: int, updated: float) -> int:
        """New events change the passages of the last message indexed, and no earlier ones.

        Returns the position to read from next time, to know that message's neighbours.
        """
        documents = self._open_documents()
        cut = passages(self._writer.archive.stream(number, context), context)
        if indexed:
            known = list(cut)
            last = max([0, *(p.message.position for p in known if p.message.position < indexed)])
            cut = (passage for passage in known if passage.start >= last)
            tail = Query.range_query(SCHEMA, "start", FieldType.Integer, last, 2**40)
            own = Query.term_query(SCHEMA, "transcript", number)
            documents.delete_documents_by_query(own.and_must_match(tail))
        else:
            documents.delete_documents_by_term("transcript", number)
        for passage in cut:
            documents.add_document(_document(number, passage, updated))
            for _, text in (("speech", passage.speech), *passage.texts):
                self._vocabulary.note(text)
                self._characters += len(text)
            self._characters += len(passage.window)
            needed = (passage.asked.position, passage.before.position, passage.message.position)
            context = min((x for x in needed if x != NOWHERE), default=0)
        return context

    def _commit(self) -> None:
        self._writer.connection.commit()  # the index never runs ahead of the archive
        if self._documents:
            with watching_for_damage(self._folder):
                self._vocabulary.before_commit()
                self._documents.commit()
        self._writer.connection.executemany(
            "UPDATE transcripts SET indexed = ?, index_context = ? WHERE number = ?",
            [(*reached, number) for number, reached in self._added.items()],
        )
        self._writer.connection.commit()
        self._added.clear()
        self._characters, self._first_commit = 0, math.inf


def _document(transcript: int, passage: Passage, fallback_time: float) -> Document:
    document = Document()
    document.add_integer("transcript", transcript)
    document.add_integer("start", passage.start)
    document.add_integer("stop", passage.stop)
    document.add_integer("time", int(passage.time or fallback_time))
    for name, neighbour in zip(NEIGHBOURS, passage.neighbours, strict=True):
        document.add_integer(name, neighbour.position)
    document.add_text("window", passage.window)
    if passage.speech:
        document.add_text("role", passage.message.role)
    for field, text in (("speech", passage.speech), *passage.texts):
        document.add_text(field, text)
        if "--" in text and (flags := FLAG.findall(text)):
            document.add_text("flags", " ".join(flags).lower())
    return document

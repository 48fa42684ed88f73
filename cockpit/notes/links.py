"""Which note a [[link]] names."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import PurePath

from cockpit.notes.note import Note
from cockpit.text.words import nfc

_TARGET = re.compile(r"\[\[([^\[\]|#\n]{1,400})[^\[\]\n]{0,400}\]\]")


class Links:
    """Caveat links by id, and Obsidian by file name, with or without its folder."""

    def __init__(self, notes: list[Note]) -> None:
        self._notes = notes
        self._named: defaultdict[str, list[Note]] = defaultdict(list)
        for note in notes:
            for name in (note.id, note.key, nfc(PurePath(note.path).stem), note.title):
                self._named[name.casefold()].append(note)

    def resolve(self, origin: Note, name: str) -> Note | None:
        """One in the same source comes first."""
        name = name.strip().casefold().removesuffix(".md")
        found = self._named.get(name) or self._named.get(name.rpartition("/")[2], [])
        return min(found, key=lambda note: note.source != origin.source, default=None)

    def targets(self, origin: Note) -> list[Note]:
        found = (self.resolve(origin, name) for name in _TARGET.findall(origin.body))
        return list(dict.fromkeys(note for note in found if note and note != origin))

    def linking_to(self, target: Note) -> list[Note]:
        return [note for note in self._notes if target in self.targets(note)]

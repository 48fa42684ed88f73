"""Which note a link names."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from pathlib import PurePath
from urllib.parse import unquote

from cockpit.notes.note import Note
from cockpit.text.words import nfc

# [[name#heading|alias]] as Obsidian writes it, but not the shell's [[ -n x ]]; or [label](address).
LINK = (
    r"(?P<picture>!)?(?:\[\[(?P<wiki>[^\s\[\]|:][^\[\]|\n]{0,400})"
    r"(?:\|(?P<alias>[^\[\]\n]{0,400}))?\]\]"
    r"|\[(?P<label>[^\[\]\n]{0,400})\]\(<?(?P<address>(?<=<)[^<>\n]{1,2000}"
    r"""|(?:[^\s()<>]|\([^\s()]{0,200}\)){1,2000})>?(?: "[^"\n]{0,200}")?\))"""
)


def target_of(link: re.Match[str]) -> tuple[str, str]:
    """The name and the heading that a match of LINK points to. Either may be empty."""
    name, _, heading = (link["wiki"] or nfc(unquote(link["address"]))).partition("#")
    return name.strip(), heading


class Links:
    """Caveat links by id, and Obsidian by file name, with or without its folder."""

    def __init__(self, notes: list[Note]) -> None:
        self._notes = notes
        self._named: defaultdict[str, list[Note]] = defaultdict(list)
        for note in notes:
            for name in (note.id, note.key, nfc(PurePath(note.path).stem), note.title):
                self._named[name.casefold()].append(note)

    def resolve(self, origin: Note, link: re.Match[str]) -> Note | None:
        """The note that a match of LINK names: the file at that path, else one of the source."""
        name = target_of(link)[0]
        if not name:
            return origin
        if link["address"] and (":" in name or not name.lower().endswith(".md")):
            return None
        path = os.path.normpath(os.path.join(os.path.dirname(origin.path), name))
        name = name.casefold().removesuffix(".md")
        found = self._named.get(name) or self._named.get(name.rpartition("/")[2], [])
        return min(found, key=lambda x: (x.path != path, x.source != origin.source), default=None)

    def targets(self, origin: Note) -> list[Note]:
        found = (self.resolve(origin, link) for link in re.finditer(LINK, origin.body))
        return list(dict.fromkeys(note for note in found if note and note != origin))

    def linking_to(self, target: Note) -> list[Note]:
        return [note for note in self._notes if target in self.targets(note)]

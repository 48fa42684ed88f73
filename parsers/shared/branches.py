"""Finds the standing conversation in a transcript whose records form a tree.

The tree is kept by turns, not by records: within a turn, parallel tool results branch too.
"""

from __future__ import annotations

from typing import Any

from cockpit.parsers.shared.decoder import REMEMBERED, Decoder
from cockpit.parsers.shared.values import Json, as_text


class Branches:
    """`recent` lives in the decoder's state, and holds the last ids of the current turn."""

    def __init__(self, decoder: Decoder[Any], recent: list[str]) -> None:
        self._decoder = decoder
        self._recent = recent
        self._turn_of = dict.fromkeys(recent, 0)
        self._parents = [0]  # of each turn
        self._current = 0
        self._spans = [(0, 0)]  # the first event of a record, and its turn

    def __contains__(self, record_id: str) -> bool:
        return record_id in self._turn_of

    def add(self, record_id: str, parent: str, *, opens_turn: bool, leads: bool = True) -> None:
        """Call it before emitting a record's events. Bookkeeping does not lead: it may be late."""
        turn = self._turn_of.get(parent)
        if parent and turn != self._current:
            self._decoder.need_whole()
        if turn is None:
            turn = self._current
        if opens_turn:
            self._parents.append(turn)
            turn = len(self._parents) - 1
        if leads:
            self._current = turn
        if record_id:
            self._turn_of[record_id] = turn
        if turn != self._spans[-1][1]:
            self._spans.append((len(self._decoder.events), turn))

    def add_entry(self, record: Json, id_key: str, parent_key: str) -> None:
        """For a strict tree, whose standing conversation is the chain above its last record."""
        record_id = as_text(record.get(id_key))
        if not record_id or record_id in self:
            return
        if self._turn_of and record.get(parent_key, "") is None:  # back to before the first
            self._decoder.need_whole()
            self._current = 0
        self.add(record_id, as_text(record.get(parent_key)), opens_turn=True)

    def uproot(self, record_id: str) -> None:
        """Make a record's turn the first, which undoes all before it."""
        self._decoder.need_whole()
        self._parents[self._turn_of[record_id]] = 0

    def finish(self) -> None:
        """Drop the events of turns that were rewound."""
        standing, turn = {0}, self._current
        while turn:
            standing.add(turn)
            turn = self._parents[turn]
        events = self._decoder.events
        ends = [start for start, _ in self._spans[1:]] + [len(events)]
        kept = self._decoder.events = []
        for (start, turn), end in zip(self._spans, ends, strict=True):
            (kept if turn in standing else self._decoder.rewound).extend(events[start:end])
        current = [record for record, turn in self._turn_of.items() if turn == self._current]
        self._recent[:] = current[-REMEMBERED:]

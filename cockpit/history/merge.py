"""Joins a new reading of a transcript to what the archive has, so that no text is lost.

The two are matched event by event. What only one of them has stands. Where each has something of
its own at the same place, the transcript was either changed in place, and the old text is kept as
replaced, or two copies diverged: the later is the conversation, and the other stands beside it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from cockpit.history.chunks import has_unique_id
from cockpit.model import Call, Compaction, Event, Result
from cockpit.text.events import text_of
from cockpit.text.secrets import MARK

Spans = list[tuple[int, int]]  # of positions, each from its start up to its stop

_LONG_OUTPUT = 2000  # characters. Less than half of one is a preview, or what pruning left.
_WORD = re.compile(r"\w+")
_LABEL = re.compile(r"(?m)^\w+: (?:\d+$)?")  # an argument's name, and a bare number after it


class Version(Struct):
    """All that one side knows of a transcript."""

    standing: list[Event]
    diverged: list[Event] = []  # from other copies of it
    replaced: list[Event] = []  # rewound or rewritten
    updated: float = 0  # the last time in any of them


class Origin(Struct, frozen=True):
    """How a reading compares with the last one from the same source."""

    # What the source then lacked of the standing events. None if that is unknown.
    lacked: Spans | None = None
    is_log: bool = True  # its agent only appends, so it never undoes a turn by deleting it
    is_damaged: bool = False  # more of it is unreadable
    is_incomplete: bool = False  # a file that it draws on is gone
    is_unchanged: bool = False
    has_new_parser: bool = False


class Merged(Struct):
    version: Version
    lacks: Spans  # what the reading does not have of the standing events
    ends_alike: bool  # so what the source gains next can be appended
    leads: bool  # the reading is the later word, where the two disagree


class _Item(Struct, eq=False, gc=False):
    """An event that has text or is a call's, and the events of neither kind that follow it."""

    event: Event
    text: str
    name: Hashable  # the same in every reading that has it
    events: list[Event]
    position: int
    is_in_source: bool = True

    @property
    def content(self) -> Hashable:
        return self.name, self.text

    @property
    def moment(self) -> Hashable:
        return self if self.event.time is None else (type(self.event), self.event.time)


_Gaps = dict[Hashable, list[_Item]]  # what one side alone has, by the shared item before it


def merge(held: Version, new: Version, origin: Origin) -> Merged:
    return _Merger(held, new, origin).merged()


class _Merger:
    def __init__(self, held: Version, new: Version, origin: Origin) -> None:
        self._held, self._new, self._origin = held, new, origin
        self._is_own = origin.lacked is not None
        self._old, self._read = _numbered(_items(held.standing), _items(new.standing))
        is_same_file = origin.is_unchanged and origin.lacked == []  # whatever its parser now says
        self._is_older = new.updated < held.updated and not is_same_file
        said_last = max((x.event.time or new.updated for x in self._read.values()), default=0)
        self._leads = said_last > held.updated or (self._is_own and not self._is_older)
        # An agent that compacts by rewriting its file takes no turn back.
        is_compacted = _compactions(new.standing) > _compactions(held.standing)
        self._is_lossy = origin.is_damaged or origin.is_incomplete or is_compacted
        self._replaced = _items(held.replaced) + _items(new.replaced)
        self._known_replaced = {item.content for item in _items(held.replaced)}
        self._undone = {item.content for item in _items(new.replaced)}
        self._diverged = _items(held.diverged) + _items(new.diverged)
        self._shares = not self._old.keys().isdisjoint(self._read)
        self._is_reread = origin.has_new_parser and (origin.is_unchanged or self._shares)
        self._ended, self._ended_before = _ended(new.standing), _ended(held.standing)

    def merged(self) -> Merged:
        for item in self._old.values():
            item.is_in_source = self._is_own and not any(
                start <= item.position < stop for start, stop in self._origin.lacked or ()
            )
        old_gaps, new_gaps = _gaps(self._old, self._read), _gaps(self._read, self._old)
        shared = [key for key in (new_gaps if self._leads else old_gaps) if key is not None]
        last = shared[-1] if shared else None
        standing: list[_Item] = []
        for key in (None, *shared):
            if key is not None:
                standing.append(self._better(self._old[key], self._read[key]))
            if old_gaps[key] or new_gaps[key]:
                standing += self._fill(old_gaps[key], new_gaps[key], key is None, key == last)
        gone = {item.content for item in self._replaced}
        taken = {item.content for item in standing}
        diverged = _unseen((item for item in self._diverged if item.content not in gone), taken)
        version = Version(
            [event for item in standing for event in item.events],
            diverged,
            _unseen(self._replaced, taken),
            max(self._held.updated, self._new.updated),
        )
        ends_alike = bool(standing) and version.standing[-1:] == self._new.standing[-1:]
        return Merged(version, _lacking(standing), ends_alike, self._leads)

    @cached_property
    def _leaders_words(self) -> set[str]:
        side = (self._read if self._leads else self._old).values()
        texts = (f"{item.text} {getattr(item.event, 'folder', '')}" for item in side)
        return {word for text in texts for word in _WORD.findall(text)}

    def _is_only_moved(self, item: _Item) -> bool:
        """Whether the side that leads has all its words, as another parser would place them."""
        values = _LABEL.sub("", item.text) if isinstance(item.event, Call) else item.text
        return self._leaders_words.issuperset(_WORD.findall(values))

    def _better(self, old: _Item, new: _Item) -> _Item:
        """One event as both sides have it. Only a call's or a result's text can differ."""
        takes_new = self._leads or old.content in self._undone
        if old.text == new.text:
            is_fuller = len(new.events) > len(old.events)
            return new if takes_new or is_fuller else replace(old, is_in_source=True)
        is_reworded = self._is_reread and self._leads and not self._origin.is_incomplete
        if is_reworded and old.is_in_source and self._is_only_moved(old):
            return new
        if not takes_new and self._is_only_moved(new):
            return replace(old, is_in_source=True)
        short, long = sorted((old, new), key=lambda item: len(item.text))
        winner, loser = (new, old) if takes_new else (old, new)
        is_stub = len(long.text) > max(_LONG_OUTPUT, 2 * len(short.text))
        if (is_stub and isinstance(old.event, Result)) or self._origin.is_incomplete:
            winner, loser = long, short
        self._replaced += _not_said([loser], [winner])
        return replace(winner, is_in_source=True)

    def _fill(
        self, old: list[_Item], new: list[_Item], is_first: bool, is_last: bool
    ) -> list[_Item]:
        """What stands at a place where the two sides differ."""
        if self._is_own or not self._is_older:
            old = [item for item in old if item.content not in self._undone]
        if not self._leads:
            new = [item for item in new if item.content not in self._known_replaced]
            ended = (x for x in new if getattr(x.event, "call", None) in self._ended_before)
            told_again = set(filter(self._is_only_moved, ended))
            new = [item for item in new if item not in told_again]
        if self._origin.is_incomplete:
            moments = {item.moment for item in old if _is_speech(item.event)}
            self._replaced += _not_said([item for item in new if item.moment in moments], old)
            new = [item for item in new if item.moment not in moments]
        if self._is_own and not is_last:  # what damage left of a record may give it another time
            lost = (item for item in old if self._is_lossy or not item.is_in_source)
            texts = {(type(item.event), item.text) for item in lost if _is_speech(item.event)}
            new = [item for item in new if (type(item.event), item.text) not in texts]
        if not self._leads:
            new = _not_begun(new, old)
        is_one_place = not is_first or self._is_reread or _are_at_one_place(old, new, self._shares)
        replaced = self._replaced_in_place(old, new, is_last) if is_one_place else []
        self._replaced += _not_said(replaced, new)
        gone = set(replaced)
        old = _not_begun([item for item in old if item not in gone], new)
        if new or self._origin.is_log or not is_last:  # else the next prompt may replace them
            old = [replace(item, is_in_source=False) for item in old]
        if not old or not new:
            return old or new
        if self._is_lossy or not is_one_place or (is_first and replaced):
            is_earlier = (new[0].event.time or 0) < (old[0].event.time or 0)
            return new + old if is_earlier and new[0].event.time else old + new
        winner, loser = (new, old) if self._leads else (old, new)
        self._diverged += loser
        return winner

    def _replaced_in_place(self, old: list[_Item], new: list[_Item], is_last: bool) -> list[_Item]:
        """What the source had, and has dropped for something else rather than lost."""
        had = [item for item in old if item.is_in_source and not self._is_lossy]
        if (new and self._leads) or (self._is_reread and (new or not is_last)):
            return had
        moments = {item.moment for item in new}
        return [x for x in had if x.moment in moments or _runs(x.event) in self._ended]


def _items(events: Sequence[Event]) -> list[_Item]:
    items: list[_Item] = []
    for position, event in enumerate(events):
        parts = (text_of(event), getattr(event, "said", ""), getattr(event, "error", ""))
        if (text := "\n".join(filter(None, parts))) or isinstance(event, Call | Result):
            riders = [] if items else list(events[:position])
            items.append(_Item(event, text, _name(event, text), [*riders, event], position))
        elif items:
            items[-1].events.append(event)
    return items


def _name(event: Event, text: str) -> Hashable:
    if _is_speech(event):
        return type(event), event.time, text
    assert isinstance(event, Call | Result)
    call = event.id if isinstance(event, Call) else event.call
    is_named = event.time is not None or has_unique_id(call)
    return type(event), event.time, call, _runs(event), "" if is_named else text


def _numbered(old: list[_Item], new: list[_Item]) -> list[dict[Hashable, _Item]]:
    """Each side's items by keys that match, of which none repeats."""

    def by(names: Iterable[Hashable], items: list[_Item]) -> dict[Hashable, _Item]:
        seen: Counter[Hashable] = Counter()
        keyed: dict[Hashable, _Item] = {}
        for name, item in zip(names, items, strict=True):
            seen[name] += 1
            keyed[name, seen[name]] = item
        return keyed

    named = [by((item.name for item in side), side) for side in (old, new)]
    if not named[0].keys().isdisjoint(named[1]) or not (old and new) or old[0].text != new[0].text:
        return named
    # Another version of its parser may give the same conversation other times and ids.
    worded = [by(((type(x.event), x.text) for x in side), side) for side in (old, new)]
    shared = len(worded[0].keys() & worded[1])
    return worded if shared > max(1, min(len(old) // 2, len(new) - 1)) else named


def _gaps(own: dict[Hashable, _Item], other: dict[Hashable, _Item]) -> _Gaps:
    gap: list[_Item] = []
    gaps: _Gaps = {None: gap}
    for key, item in own.items():
        if key in other:
            gaps[key] = gap = []
        else:
            gap.append(item)
    return gaps


def _are_at_one_place(old: list[_Item], new: list[_Item], shares_more: bool) -> bool:
    """Whether two different beginnings are versions of each other, and not one after the other."""
    if old and old[0].event.time is None:
        return shares_more and len(old) <= len(new)
    return not {item.moment for item in old}.isdisjoint(item.moment for item in new)


def _not_said(items: list[_Item], others: list[_Item]) -> list[_Item]:
    """Those that have a line which none of the others holds."""
    texts = {other.text for other in others}
    joined = "\n".join(texts) if items else ""
    return [item for item in items if item.text not in texts and not _holds(joined, item.text)]


def _not_begun(items: list[_Item], others: list[_Item]) -> list[_Item]:
    """Without those that are a part of another at the same moment, as a streaming reply is."""
    whole = {other.moment: other.text for other in others if _is_speech(other.event)}
    last = others[0] if others and items and others[0].event.time is None else None
    if last and type(last.event) is type(items[0].event) and _is_speech(last.event):
        whole[items[0].moment] = last.text if last.text.startswith(items[0].text) else ""
    return [item for item in items if not _holds(whole.get(item.moment, ""), item.text)]


def _holds(text: str, part: str) -> bool:
    return bool(text) and all(line in text for line in part.replace(MARK, "\n").splitlines())


def _unseen(items: Iterable[_Item], seen: set[Hashable]) -> list[Event]:
    """The events of the items, each once. `seen` gains them."""
    events: list[Event] = []
    for item in items:
        if item.content not in seen:
            seen.add(item.content)
            events += item.events
    return events


def _lacking(standing: list[_Item]) -> Spans:
    spans: Spans = []
    position = 0
    for item in standing:
        stop = position + len(item.events)
        if not item.is_in_source:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == position else position, stop))
        position = stop
    return spans


def _is_speech(event: Event) -> bool:
    return not isinstance(event, Call | Result)


def _runs(event: Event) -> str | None:
    """The id of the call, if this is its output so far."""
    return event.call if isinstance(event, Result) and event.outcome == "running" else None


def _ended(events: list[Event]) -> set[str]:
    return {event.call for event in events if isinstance(event, Result) and not _runs(event)}


def _compactions(events: list[Event]) -> int:
    return sum(isinstance(event, Compaction) for event in events)

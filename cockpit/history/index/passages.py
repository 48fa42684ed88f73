"""Cuts a transcript into the passages that are indexed: a message and the tool traffic after it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from cockpit.analysis.own_calls import is_own_call
from cockpit.model import Call, Event, Prompt, Result
from cockpit.text.events import SPEECH, role_of, text_of
from cockpit.text.reference import without_references
from cockpit.text.words import split_cjk

NOWHERE = -1
_TOOL_TEXT_PER_PASSAGE = 24_000  # more starts another passage, which keeps snippets quick
_NEIGHBOUR_TEXT = 4000
_SUMMING_UP = ("git commit ", "gh pr create ")
_LONGEST_WRITTEN = 16_000  # of a prompt; even a plan is shorter, and the rest was pasted
# A line that opens a turn: `User:`, `### Assistant#2`, `**Human**:`, `[3] user:` or a JSON role.
_SPEAKER = r"""(?imx) ^(?: [^\w\n]{0,6} (?:\d+\W{1,3})? (?:user|human|assistant) [#\d ]{0,6}+
    (?:\**[:\]>]|\**$) | [⏺●][ ] | .{0,400}? "role": [ ]? "assistant" )"""
_TURNS_OF_A_TRANSCRIPT = 4


class Message(Struct):
    position: int = NOWHERE
    role: str = ""
    text: str = ""


class Passage(Struct):
    start: int
    stop: int
    time: float | None
    message: Message  # the one that it starts with, or follows on from
    asked: Message  # the last prompt before that
    before: Message
    after: Message
    texts: list[tuple[str, str]] = []  # the others, each with its field
    summaries: list[str] = []  # those of them that sum up the work, as a commit's message does

    @property
    def speech(self) -> str:
        return self.message.text if self.message.position == self.start else ""

    @property
    def neighbours(self) -> tuple[Message, Message, Message]:
        """Where the other words of a query may be."""
        before = self.before if self.message.position == self.start else self.message
        return self.asked if self.asked is not before else Message(), before, self.after

    @property
    def window(self) -> str:
        around = [message.text[:_NEIGHBOUR_TEXT] for message in self.neighbours]
        return "\n".join([self.speech, *around, *self.summaries])


def searchable(events: Iterable[Event]) -> Iterator[tuple[Event, str]]:
    """Each event with its text, less cockpit's own: what was recalled is no new knowledge."""
    own_calls = set()
    for event in events:
        if isinstance(event, Call) and is_own_call(event):
            own_calls.add(event.id)
            yield event, ""
        elif isinstance(event, Result) and event.call in own_calls:
            yield event, ""
        else:
            yield event, without_references(text_of(event))


def spoken_length(event: Event, text: str) -> int:
    """How much of the event's text, from its start, was said and not printed or pasted."""
    if not isinstance(event, Prompt):
        return len(text) if isinstance(event, SPEECH) else 0
    head = text[:_LONGEST_WRITTEN]
    if sum(map(head.count, ("ssistant", "SSISTANT", "⏺", "●"))) > 1:  # far quicker to rule out
        turns = list(islice(re.finditer(_SPEAKER, head), _TURNS_OF_A_TRANSCRIPT))
        if len(turns) == _TURNS_OF_A_TRANSCRIPT:
            return turns[0].start()
    return len(text) if head == text else max(head.rfind("\n"), 0) or head.rfind(" ") + 1


def passages(events: Iterable[Event], first: int = 0) -> Iterator[Passage]:
    """Cuts events into passages, ready for the tokenizer. `first` is the first one's position."""
    nobody = message = asked = before = Message()
    waiting: list[Passage] = []  # for the next message
    size = 0
    for position, (event, text) in enumerate(searchable(events), first):
        if not text:
            continue
        if isinstance(event, SPEECH):
            cut = spoken_length(event, text)
            said, text = split_cjk(text[:cut]), text[cut:]
            asked = message if message.role == "user" else asked
            before, message = message, Message(position, role_of(event) or "", said)
            for passage in waiting:
                passage.after = message
            yield from waiting
            waiting = []
        if not waiting or (size > _TOOL_TEXT_PER_PASSAGE and isinstance(event, Call)):
            waiting.append(Passage(position, 0, event.time, message, asked, before, nobody))
            size = 0
        waiting[-1].stop = position + 1
        if text:
            waiting[-1].texts.append((_field_of(event), split_cjk(text)))
            size += len(text)
        if isinstance(event, Call) and any(x in event.subject for x in _SUMMING_UP):
            waiting[-1].summaries.append(split_cjk(event.subject[:_NEIGHBOUR_TEXT]))
    yield from waiting


def _field_of(event: Event) -> str:
    if isinstance(event, Call):
        return "edit" if event.edits else "input"
    return "output" if isinstance(event, Result) else "pasted"

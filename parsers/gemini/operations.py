"""Replays a Gemini CLI log: a message is written again whenever it changes, and can be undone.

Compression writes a snapshot and then the kept messages again under new ids. The copies are left
out and the originals stay, so the whole history stands once.
"""

from __future__ import annotations

import hashlib
import re
import zlib
from collections.abc import Container
from itertools import pairwise
from typing import Any

from msgspec import Struct

from cockpit.model import Compaction, Event, Interrupt, Prompt, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.shared.decoder import REMEMBERED, Decoder
from cockpit.parsers.shared.folders import folder_above
from cockpit.parsers.shared.responses import response_result
from cockpit.parsers.shared.tools import make_call
from cockpit.parsers.shared.values import (
    WRAPPER_TAGS,
    Json,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    picture_count,
    total,
    without_tags,
)

_ADDED = ("session_context", "hook_context", "loaded_context")
_ATTACHED = "--- Content from referenced files ---"
# The model writes the snapshot, and may first think aloud or open a fence.
_SNAPSHOT = re.compile(r"(?s)(?:<(scratchpad|thinking)>.*?</\1>\s*)?(?:```\w*\s*)?<state_snapshot>")
_ENDED = ("success", "error", "cancelled")


class Message(Struct, omit_defaults=True):
    """What has been emitted of one message."""

    kind: str
    time: float | None = None
    text: int = 0  # a checksum
    is_typed: bool = False  # the text is as displayed, so what the model got does not replace it
    thoughts: int = 0
    tokens: int = 0
    calls: dict[str, bool] = {}  # whether each has ended


class OperationState(Struct):
    messages: dict[str, Message] = {}  # the latest, in order
    forgotten_until: float | None = None
    copying: bool = False
    project_hash: str = ""


class OperationDecoder(Decoder[OperationState]):
    state_type = OperationState

    def begin(self) -> None:
        folder = self.source.path.parent
        parent = folder.name if folder.parent.name == "chats" else ""
        self.identify(self.info.id or self.source.path.stem, parent)
        self._current = ""
        self._snapshots: set[str] = set()  # those that only their place shows to be one
        self._owners: list[str] = []  # the message of each event

    def feed(self, record: Json) -> None:
        if "$rewindTo" in record:
            self._rewind(as_text(record["$rewindTo"]))
        elif "$patch" in record:
            self._patch(as_object(record["$patch"]))
        elif "id" in record:
            self._upsert(record)
        elif "$set" in record or "sessionId" in record:
            self._set(as_object(record.get("$set", record)))
        else:
            self.skip()

    def emit(self, event: Event) -> None:
        super().emit(event)
        self._owners.append(self._current)

    def finish(self) -> None:
        state = self.state
        for message_id in list(state.messages)[:-REMEMBERED]:
            time = state.messages.pop(message_id).time
            state.forgotten_until = max(state.forgotten_until or 0, time or 0)

    def _set(self, about: Json) -> None:
        self.identify(as_text(about.get("sessionId")) or self.info.id, self.info.parent)
        self.state.project_hash = as_text(about.get("projectHash")) or self.state.project_hash
        if not self.info.parent:  # a subagent's summary is its answer
            self.info.title = as_text(about.get("summary")) or self.info.title
        if isinstance(about.get("messages"), list):
            self._replace_all(about["messages"])

    def _replace_all(self, messages: list[Any]) -> None:
        self.need_whole()
        records, known = as_objects(messages), list(self.state.messages)
        self.skipped += len(messages) - len(records)
        for record, after in pairwise(records[:3]) if known else ():
            is_new = record.get("type") == "user" and as_text(record.get("id")) not in known
            is_thanked = _text(after).startswith("Got it.") and not after.get("tokens")
            if is_new and (is_thanked or "</state_snapshot>" in _text(record)):
                self._snapshots.add(as_text(record.get("id")))
        if snapshots := [as_text(one.get("id")) for one in records if self._is_snapshot(one)]:
            known = known[known.index(snapshots[-1]) :] if snapshots[-1] in known else []
        self._drop(set(known) - {as_text(record.get("id")) for record in records})
        has_originals = bool(self.state.messages)
        for record in records:
            self.feed_safely({key: value for key, value in record.items() if key[:1] != "$"})
            self.state.copying &= has_originals
        self.state.copying = False

    def _patch(self, patch: Json) -> None:
        """Apply its updates. Its `removeIds` is about the model's context, not the history."""
        self.state.copying = False
        for update in [*as_objects(patch.get("updates")), *([patch] if "id" in patch else [])]:
            if (message_id := as_text(update.get("id"))) not in self.state.messages:
                self.need_whole()
            else:
                self._update(message_id, update)

    def _upsert(self, record: Json) -> None:
        message_id, kind = as_text(record["id"]), as_text(record.get("type"))
        if message_id in self.state.messages:
            self._update(message_id, record)
            return
        if kind not in ("user", "gemini", "info", "error", "warning"):
            self.skip()
            return
        time, forgotten = as_time(record.get("timestamp")), self.state.forgotten_until
        if forgotten is not None and (time or 0) <= forgotten:
            self.need_whole()  # it may be an old message again
        self.state.copying &= kind in ("user", "gemini") and not record.get("tokens")
        is_snapshot = self._is_snapshot(record)
        last = next(reversed(self.state.messages.values()), Message(""))
        message = self.state.messages[message_id] = Message(kind, time)
        self._current, self.time = message_id, time
        if is_snapshot:
            message.kind, self.state.copying = "snapshot", True
            self.emit(Compaction())
        elif self.state.copying:
            message.kind, message.text = f"{kind} copy", _checksum(_text(record))
        elif kind == "error":  # between turns, it is about a command that the person typed
            is_in_turn = last.kind == "user" or last.calls or "API Error" in _text(record)
            self.emit(TurnEnd(_text(record) if is_in_turn else ""))
        elif kind == "info" and _text(record) == "Request cancelled.":
            self.emit(Interrupt())
        self._update(message_id, record)

    def _update(self, message_id: str, record: Json) -> None:
        """Emit what is new in the message."""
        message = self.state.messages[message_id]
        self._current, self.time = message_id, message.time
        if message.kind == "user" and not message.is_typed:
            message.is_typed = bool(record.get("displayContent"))
            typed = without_tags(_text(record), *WRAPPER_TAGS)
            self._speak(message, Prompt(typed, picture_count(record.get("content"))))
        elif message.kind == "gemini":
            self._usage(message, record)
            for thought in as_objects(record.get("thoughts"))[message.thoughts :]:
                message.thoughts += 1
                parts = (as_text(thought.get(key)) for key in ("subject", "description"))
                self.say(Thought, "\n".join(parts))
            self._speak(message, Reply(_text(record)))
            for number, call in enumerate(as_objects(record.get("toolCalls"))):
                self._call(message, as_text(call.get("id")) or f"{message_id}-{number}", call)

    def _speak(self, message: Message, speech: Prompt | Reply) -> None:
        if not speech.text or message.text == _checksum(speech.text):
            return
        if message.text:
            self.need_whole()
            for owner, event in zip(reversed(self._owners), reversed(self.events), strict=True):
                if owner == self._current and isinstance(event, Prompt | Reply):
                    event.text = speech.text
                    break
        else:
            self.emit(speech)
        message.text = _checksum(speech.text)

    def _usage(self, message: Message, record: Json) -> None:
        counts = as_object(record.get("tokens"))
        if (tokens := total(counts, "input")) and tokens != message.tokens:
            message.tokens = tokens
            output, model = total(counts, "output", "thoughts"), as_text(record.get("model"))
            self.emit(Usage(tokens, output=output, model=model, id=self._current))

    def _call(self, message: Message, call_id: str, record: Json) -> None:
        name, status = as_text(record.get("name")), record.get("status")
        if call_id not in message.calls:
            message.calls[call_id] = False
            self.emit(call := make_call(call_id, name, record.get("args")))
            if not self.info.cwd:
                self.info.cwd = folder_above(call.paths, self._is_project)
        if status in _ENDED and not message.calls[call_id]:
            message.calls[call_id] = True
            self.time = as_time(record.get("timestamp")) or self.time
            parts = as_objects(record.get("result"))
            response = at(parts[0], "functionResponse", "response") if parts else None
            self.emit(response_result(call_id, name, status, as_object(response)))

    def _is_snapshot(self, record: Json) -> bool:
        key = as_text(record.get("id"))
        if key in self.state.messages:
            return self.state.messages[key].kind == "snapshot"
        is_marked = record.get("type") == "user" and _SNAPSHOT.match(_text(record))
        return key in self._snapshots or bool(is_marked)

    def _is_project(self, folder: str) -> bool:
        return project_hash(folder) == self.state.project_hash

    def _rewind(self, target: str) -> None:
        """Undo a message and all after it: everything for an unknown id, and a copy's original."""
        self.need_whole()
        messages, order = self.state.messages, list(self.state.messages)
        start = order.index(target) if target in messages else 0
        undone = set(order[start:])
        if target in messages and messages[target].kind.endswith(" copy"):
            wanted = (messages[target].kind.split()[0], messages[target].text)
            same = [n for n, m in enumerate(messages.values()) if (m.kind, m.text) == wanted]
            if earlier := [n for n in same if n < start]:
                originals = order[earlier[-1] : start]
                undone |= {key for key in originals if messages[key].kind in ("user", "gemini")}
        self._drop(undone)

    def _drop(self, undone: Container[str]) -> None:
        self.state.messages = {k: m for k, m in self.state.messages.items() if k not in undone}
        owned = list(zip(self.events, self._owners, strict=True))
        self.rewound += [event for event, owner in owned if owner in undone]
        self.events = [event for event, owner in owned if owner not in undone]
        self._owners = [owner for owner in self._owners if owner not in undone]


def project_hash(folder: str) -> str:
    return hashlib.sha256(folder.encode()).hexdigest()


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode()) + 1


def _text(record: Json) -> str:
    content = record.get("displayContent") or record.get("content")
    parts = content if isinstance(content, list) else [content]
    texts = [
        as_text(part) or as_text(at(part, "text")) for part in parts if not at(part, "thought")
    ]
    texts = [
        without_tags(text, *_ADDED) if text.lstrip().startswith("<") else text for text in texts
    ]
    return "\n".join(filter(None, texts)).partition(_ATTACHED)[0].strip()

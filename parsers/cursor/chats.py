"""A chat of Cursor's command: a database of messages named by their hash, and a list of those."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cockpit.model import Compaction, Outcome, Result, SessionInfo, Thought, Usage
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.cursor.transcripts import CursorDecoder
from cockpit.parsers.shared.database import query
from cockpit.parsers.shared.decoder import date_ends
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.folders import path_of_uri
from cockpit.parsers.shared.protobuf import Protobuf
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import (
    Json,
    as_lines,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_object,
    joined_text,
)

if TYPE_CHECKING:
    from sqlite3 import Connection

STORE, ABOUT = "store.db", "meta.json"
# Field numbers, as in Cursor's SDK. An archive lists the messages that a summary replaced.
_MESSAGES, _TOKENS, _FOLDERS, _ARCHIVES, _BRANCH = 1, 5, 9, 13, 19
_USED, _WINDOW = 1, 2
_COMMAND = re.compile(r"(?s)Exit code: (-?\d{1,9})\s*(?:Command output:\s*```\n(.*)```)?")
_WORKSPACE = re.compile(r"(?m)^Workspace Path: (.+)")


def read_store(source: Source, store: Path) -> Reading:
    about, state, messages = query(store, _load)
    about |= read_object(store.with_name(ABOUT))
    title = as_text(about.get("name") or about.get("title"))
    title = "" if title == "New Agent" else title
    folder = as_text(about.get("cwd")) or path_of_uri(state.text(_FOLDERS))
    info = SessionInfo(cwd=folder, title=title, branch=state.text(_BRANCH))
    decoder = StoreDecoder.fresh(source, info)
    decoder.identify(store.parent.name, as_text(at(about, "subagentInfo", "parentAgentId")))
    decoder.incomplete = not all(messages)
    for message in filter(None, messages):
        decoder.feed_safely(message)
    counts, model = state.message(_TOKENS), as_text(about.get("lastUsedModel"))
    if decoder.events and (tokens := counts.count(_USED)):
        decoder.emit(Usage(tokens, counts.count(_WINDOW) or None, model=model))
    updated = as_time(about.get("updatedAtMs")) or source.modified
    date_ends(decoder.events, as_time(about.get("createdAt")), updated)
    return decoder.reading()


def _load(db: Connection) -> tuple[Json, Protobuf, list[Json]]:
    """What describes the chat, its latest state, and its messages; one that is lost is empty."""

    def blob(name: str) -> bytes:
        row = db.execute("SELECT CAST(data AS BLOB) FROM blobs WHERE id = ?", [name]).fetchone()
        return (row and row[0]) or b""

    row = db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'").fetchone()
    text = as_text(row and row[0])
    with suppress(ValueError):
        text = bytes.fromhex(text).decode(errors="replace")
    about = embedded_object(text)
    state = Protobuf(blob(root) if (root := as_text(about.get("latestRootBlobId"))) else None)
    lists = [*(Protobuf(blob(name.hex())) for name in state.repeated(_ARCHIVES)), state]
    names = [name.hex() for each in lists for name in each.repeated(_MESSAGES)]
    return about, state, [embedded_object(blob(name).decode(errors="replace")) for name in names]


class StoreDecoder(CursorDecoder):
    ends_turns = True

    def feed(self, record: Json) -> None:
        role, content = record.get("role"), record.get("content")
        own = as_object(at(record, "providerOptions", "cursor"))
        if own.get("isSummary"):
            self.emit(Compaction())
        elif role == "tool":
            for block in as_objects(content):
                self.close(_result(block, as_object(own.get("highLevelToolCallResult"))))
        else:
            if not self.info.cwd and role != "assistant":
                named = _WORKSPACE.search(joined_text(content))
                self.info.cwd = named[1].strip() if named else ""
            self.message(role, record)

    def assistant_block(self, block: Json) -> None:
        if block.get("type") == "tool-call":
            call_id, name = as_text(block.get("toolCallId")), as_text(block.get("toolName"))
            self.tool(call_id, name, block.get("args") or block.get("input"))
        elif block.get("type") == "reasoning":
            self.say(Thought, as_text(block.get("text")))
        else:
            self.reply(as_text(block.get("text")))


def _result(block: Json, verdict: Json) -> Result:
    text, code = as_lines(block.get("result") or at(block, "output", "value")), None
    outcome: Outcome = "failed" if verdict.get("isError") or block.get("isError") else "ok"
    if "rejected" in as_object(verdict.get("output")):
        outcome = "rejected"
    elif command := _COMMAND.match(text):
        text, code = command[2] or text[command.end() :], int(command[1])
    return make_result(as_text(block.get("toolCallId")), outcome, text, code)

"""Writes the rows of a transcript that Claude Code can resume."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterable, Iterator

from cockpit.model import Call, Compaction, Event, Prompt, Reply, Result, SessionInfo, Usage
from cockpit.parsers.claude.window import LARGE_MARK
from cockpit.parsers.shared.restoring import conversation, other_arguments, summary, timestamp
from cockpit.parsers.shared.values import Json

_SUBJECT_KEYS = {
    "shell": "command",
    "read": "file_path",
    "edit": "file_path",
    "search": "pattern",
    "web_search": "query",
    "web_fetch": "url",
    "agent": "description",
    "ask": "question",
}
_MARKS: dict[str, Json] = {
    "rejected": {"toolDenialKind": "user-rejected"},
    "denied": {"toolDenialKind": "permission-rule"},
    "interrupted": {"toolCallEnded": "stopped_during_run"},
}


def restored_rows(info: SessionInfo, events: Iterable[Event]) -> Iterator[Json]:
    parent = None
    about = {"sessionId": info.id, "cwd": info.cwd, "gitBranch": info.branch, "isSidechain": False}
    for time, row in _rows(events):
        own = str(uuid.uuid4())
        links = {"parentUuid": parent}
        if row["type"] == "system":  # the chain, and with it the model's context, begins anew
            links = {"parentUuid": None, "logicalParentUuid": parent}
        yield row | about | links | {"uuid": own, "timestamp": timestamp(time)}
        parent = own
    if info.title:
        yield {"type": "ai-title", "aiTitle": info.title, "sessionId": info.id}


def _rows(events: Iterable[Event]) -> Iterator[tuple[float | None, Json]]:
    told, usage, said = list(conversation(events)), Usage(0), ""
    for position, event in enumerate(told):
        match event:
            case Usage():
                usage = event
            case Prompt() if event.text != said:  # a refusal's reason is in its result
                yield event.time, _user(event.text)
            case Reply():
                yield event.time, _assistant({"type": "text", "text": event.text}, usage)
            case Call():
                use = {"id": _id(event.id), "name": event.name, "input": _arguments(event)}
                yield event.time, _assistant({"type": "tool_use", **use}, usage)
            case Result():
                yield event.time, _result(event)
            case Compaction():
                trigger = "auto" if event.automatic else "manual"
                about = {"compactMetadata": {"trigger": trigger, "postTokens": event.tokens_after}}
                yield event.time, {"type": "system", "subtype": "compact_boundary", **about}
                yield event.time, _user(summary(told[:position])) | {"isCompactSummary": True}
        said = event.said if isinstance(event, Result) and event.outcome == "rejected" else ""


def _user(content: object) -> Json:
    return {"type": "user", "message": {"role": "user", "content": content}}


def _assistant(block: Json, usage: Usage) -> Json:
    message = {
        "id": usage.id or f"msg_{uuid.uuid4().hex}",
        "role": "assistant",
        "model": usage.model.removesuffix(LARGE_MARK),
        "content": [block],
        "usage": {"input_tokens": usage.tokens, "output_tokens": usage.output},
    }
    return {"type": "assistant", "message": message}


def _result(result: Result) -> Json:
    block = {
        "type": "tool_result",
        "tool_use_id": _id(result.call),
        "content": result.text or "(no output)",
        "is_error": result.outcome not in ("ok", "running", "unknown"),
    }
    return _user([block]) | _MARKS.get(result.outcome, {})


def _arguments(call: Call) -> Json:
    key = "plan" if call.plan else _SUBJECT_KEYS.get(call.kind)
    arguments = ({key: call.subject} if key and call.subject else {}) | other_arguments(call)
    edits = [{"old_string": edit.old, "new_string": edit.new} for edit in call.edits]
    if call.name == "Write" and call.edits:
        arguments["content"] = call.edits[0].new
    elif edits:
        arguments |= edits[0] if len(edits) == 1 else {"edits": edits}
    elif call.name == "TodoWrite":
        arguments["todos"] = [
            {"content": todo.text, "status": "completed" if todo.done else "pending"}
            for todo in call.todos
        ]
    return arguments


def _id(call: str) -> str:
    """The API takes only these characters."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call)

"""Writes the records of a rollout that Codex can resume."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from cockpit.model import Call, Compaction, Event, Prompt, Reply, Result, SessionInfo
from cockpit.parsers.shared.restoring import conversation, other_arguments, summary, timestamp
from cockpit.parsers.shared.values import Json


def restored_records(info: SessionInfo, events: Iterable[Event]) -> Iterator[Json]:
    """In the layout without ordinals, which every version reads."""
    told = list(conversation(events))
    started = timestamp(next((event.time for event in told), None))
    meta = {"id": info.id, "timestamp": started, "cwd": info.cwd, "source": "cli"}
    meta |= {"originator": "cockpit", "cli_version": "0.0.0"}
    git = {"git": {"branch": info.branch}} if info.branch else {}
    yield {"timestamp": started, "type": "session_meta", "payload": meta | git}
    for position, event in enumerate(told):
        records: list[tuple[str, Json]] = []
        match event:
            case Prompt():
                records = _speech("user", "input_text", "user_message", event.text)
            case Reply():
                records = _speech("assistant", "output_text", "agent_message", event.text)
            case Call():
                call = {"name": event.name, "arguments": json.dumps(_arguments(event))}
                records = [("response_item", {"type": "function_call", "call_id": event.id} | call)]
            case Result():
                code = "" if event.exit_code is None else f"Exit code: {event.exit_code}\nOutput:\n"
                output = {"call_id": event.call, "output": code + event.text}
                records = [("response_item", {"type": "function_call_output"} | output)]
            case Compaction():
                records = [("compacted", {"message": summary(told[:position])})]
        for kind, payload in records:
            yield {"timestamp": timestamp(event.time), "type": kind, "payload": payload}


def _speech(role: str, part: str, event: str, text: str) -> list[tuple[str, Json]]:
    """The item is for the model, and the event for the screen."""
    item = {"type": "message", "role": role, "content": [{"type": part, "text": text}]}
    return [("response_item", item), ("event_msg", {"type": event, "message": text})]


def _arguments(call: Call) -> Json:
    if call.edits:
        return {"input": "\n".join(["*** Begin Patch", *_patch(call), "*** End Patch"])}
    key = {"shell": "cmd", "read": "path"}.get(call.kind, "query")
    arguments = ({key: call.subject} if call.subject else {}) | other_arguments(call)
    if call.todos:
        arguments["plan"] = [
            {"step": todo.text, "status": "completed" if todo.done else "pending"}
            for todo in call.todos
        ]
    return arguments


def _patch(call: Call) -> Iterator[str]:
    for edit in call.edits:
        yield f"*** Update File: {edit.path}\n@@"
        for sign, text in (("-", edit.old), ("+", edit.new)):
            yield from (sign + line for line in text.split("\n") if text)

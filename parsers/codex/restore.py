"""Writes the records of a rollout that Codex can resume."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from cockpit.model import Call, Compaction, Event, Prompt, Reply, Result, SessionInfo, Usage
from cockpit.parsers.shared.restoring import conversation, other_arguments, summary, timestamp
from cockpit.parsers.shared.values import Json

# How the output of a call that has no exit code must begin to tell its outcome.
_OPENINGS = {"failed": "error", "rejected": "rejected by user", "interrupted": "aborted by user"}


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
                output = {"call_id": event.call, "output": _output(event)}
                records = [("response_item", {"type": "function_call_output"} | output)]
            case Usage():
                records = _usage(event)
            case Compaction():
                records = [("compacted", {"message": summary(told[:position])})]
        for kind, payload in records:
            yield {"timestamp": timestamp(event.time), "type": kind, "payload": payload}


def _speech(role: str, part: str, event: str, text: str) -> list[tuple[str, Json]]:
    """The item is for the model, and the event for the screen."""
    item = {"type": "message", "role": role, "content": [{"type": part, "text": text}]}
    return [("response_item", item), ("event_msg", {"type": event, "message": text})]


def _output(result: Result) -> str:
    if result.exit_code is not None:
        return f"Exit code: {result.exit_code}\nOutput:\n{result.text}"
    opening = _OPENINGS.get(result.outcome, "")
    return result.text if result.text.startswith(opening) else f"{opening}: {result.text}"


def _usage(usage: Usage) -> list[tuple[str, Json]]:
    counts = {
        "input_tokens": 0 if usage.estimated else usage.tokens - usage.output,
        "cached_input_tokens": 0,
        "output_tokens": usage.output,
        "reasoning_output_tokens": 0,
        "total_tokens": usage.tokens,
    }
    info = {"last_token_usage": counts, "total_token_usage": counts}
    return [
        (
            "event_msg",
            {"type": "token_count", "info": info | {"model_context_window": usage.window}},
        )
    ]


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

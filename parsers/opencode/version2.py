"""Gives a message of opencode 2, which holds its own parts, the shape of version 1."""

from __future__ import annotations

from cockpit.parsers.shared.values import Json, as_object, as_objects, as_text, at, joined_text

_NOT_TALK = ("synthetic", "system", "skill", "shell", "idle")


def as_version_1(kind: object, message: Json) -> list[Json]:
    if kind == "user":
        files = [file | {"type": "file"} for file in as_objects(message.get("files"))]
        text = {"type": "text", "text": message.get("text")}
        return [message | {"role": kind, "parts": [text, *files]}]
    if kind == "assistant":
        parts = list(map(_part, as_objects(message.get("content"))))
        error = None if message.get("retry") else message.get("error")
        model = at(message, "model", "id")
        return [message | {"role": kind, "parts": parts, "modelID": model, "error": error}]
    if kind == "compaction" and message.get("status", "completed") == "completed":
        request = {"type": kind, "auto": message.get("reason") == "auto"}
        summary = {"role": "assistant", "summary": True, "finish": "stop"}
        return [message | {"role": "user", "parts": [request]}, message | summary]
    is_known = kind in (*_NOT_TALK, "compaction") or as_text(kind).endswith("-switched")
    return [message | {"role": "user" if is_known else None}]  # with no parts, it says nothing


def _part(block: Json) -> Json:
    times = {"start": at(block, "time", "created"), "end": at(block, "time", "completed")}
    if block.get("type") != "tool":
        return block | {"time": times}
    state = as_object(block.get("state"))
    error = at(state, "error", "message") or state.get("error")
    state = state | {
        "time": times,
        "output": joined_text(state.get("content")),
        "error": error,
        "metadata": state.get("metadata") or state.get("structured"),
    }
    return {"type": "tool", "id": block.get("id"), "tool": block.get("name"), "state": state}

"""Grok Build's copy of what the model is sent, for a session that has no log of updates."""

from __future__ import annotations

from cockpit.model import Result, Thought
from cockpit.parsers.grok.updates import last_usage
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import make_call
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_text,
    inside_tag,
    joined_text,
    without_tags,
)


class ChatDecoder(MessageDecoder):
    def feed(self, record: Json) -> None:
        role = record.get("type") or record.get("role")
        if role == "reasoning":
            self.say(Thought, joined_text(record.get("summary")))
        elif role == "backend_tool_call":  # it runs at the provider
            about = as_object(record.get("kind"))
            name = as_text(about.get("tool_type"))
            call = make_call(as_text(about.get("id")), name, about.get("action"))
            self.call(call)
            self.close(Result(call.id, "failed" if about.get("status") == "failed" else "ok"))
        elif record.get("synthetic_reason") in (None, "interjection"):
            self.message(role, record)

    def typed(self, text: str) -> str:
        return inside_tag(text, "user_query") or without_tags(text, "user_info")

    def finish(self) -> None:
        if self.events and (usage := last_usage(self.source)).tokens:
            self.emit(usage)

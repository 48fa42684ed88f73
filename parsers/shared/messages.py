"""Chat messages as the Anthropic and OpenAI APIs shape them, which several agents store as sent."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from cockpit.model import Call, Reply, Result, Thought, TurnEnd
from cockpit.parsers.shared.decoder import Decoder, forget, remember
from cockpit.parsers.shared.tools import make_call
from cockpit.parsers.shared.values import (
    WRAPPER_TAGS,
    Json,
    as_object,
    as_objects,
    as_text,
    embedded_value,
    joined_text,
    without_tags,
)


class MessageState(Struct):
    calls: int = 0  # numbers those that have no id
    open: list[str] = []


class MessageDecoder(Decoder[MessageState]):
    """Each agent's subclass says in `feed` where its messages are, and what is not typed."""

    state_type = MessageState
    ends_turns = False  # whether a reply with no call stands for the turn's end

    def message(self, role: Any, message: Json) -> None:
        blocks = content_blocks(message.get("content"))
        if role == "user":
            self.user(blocks)
        elif role == "assistant":
            self.close_calls()
            self.say(Thought, as_text(message.get("reasoning_content")))
            for block in blocks:
                self.assistant_block(block)
            for call in as_objects(message.get("tool_calls")):
                self.call(function_call(call))
            if self.ends_turns and not self.state.open:
                self.emit(TurnEnd())
        elif role in ("tool", "tool_result"):
            self.close(self.result(as_text(message.get("tool_call_id")), message))
        elif role != "system":
            self.skip()

    def user(self, blocks: list[Json]) -> None:
        for block in blocks:
            if block.get("type") == "tool_result":
                self.close(self.result(as_text(block.get("tool_use_id")), block))
        texts = (without_tags(as_text(block.get("text")), *WRAPPER_TAGS) for block in blocks)
        if typed := "\n".join(filter(None, map(self.typed, texts))):
            self.close_calls()
            self.prompt(typed, blocks)

    def typed(self, text: str) -> str:
        """The person's part of a user block."""
        return text

    def reply(self, text: str) -> None:
        self.say(Reply, text)

    def result(self, call_id: str, block: Json) -> Result:
        """The result in a block. Without a flag either way, how the call ended is not known."""
        text, failed = joined_text(block.get("content")), block.get("is_error")
        return Result(call_id, "unknown" if failed is None else "failed" if failed else "ok", text)

    def tool(self, call_id: str, name: str, arguments: object) -> None:
        self.call(make_call(call_id, name, arguments))

    def call(self, call: Call) -> None:
        self.state.calls += 1
        call.id = call.id or f"call-{self.state.calls}"
        remember(self.state.open, call.id)
        self.emit(call)

    def close(self, result: Result) -> None:
        """Emit a result. One with no id belongs to the oldest open call."""
        result.call = result.call or next(iter(self.state.open), "")
        forget(self.state.open, result.call)
        self.emit(result)

    def close_calls(self) -> None:
        """End the open calls with no word of how, for the conversation has moved on."""
        while self.state.open:
            self.close(Result(self.state.open[0], "unknown"))

    def assistant_block(self, block: Json) -> None:
        if block.get("type") == "tool_use":
            arguments = embedded_value(block.get("input"))
            self.tool(as_text(block.get("id")), as_text(block.get("name")), arguments)
        elif block.get("type") in ("thinking", "think"):
            self.say(Thought, as_text(block.get(block["type"])))
        else:
            self.reply(as_text(block.get("text")))


def content_blocks(content: object) -> list[Json]:
    """The blocks of a message, whose content may also be plain text."""
    return [{"text": content}] if isinstance(content, str) else as_objects(content)


def function_call(call: Json) -> Call:
    """The call in `{id, function: {name, arguments}}`, or the same without the inner object."""
    function = as_object(call.get("function")) or call
    arguments = embedded_value(function.get("arguments"))
    return make_call(as_text(call.get("id")), as_text(function.get("name")), arguments)

"""Turns the records of a Codex rollout, in any of its layouts, into events."""

from __future__ import annotations

import re
import zlib

from msgspec import Struct, field

from cockpit.model import (
    Compaction,
    Interrupt,
    Prompt,
    Reply,
    SessionInfo,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Source, UnreadableError
from cockpit.parsers.codex.calls import Calls, CallState
from cockpit.parsers.codex.rollouts import base_rollout
from cockpit.parsers.shared.decoder import Decoder
from cockpit.parsers.shared.lines import feed_lines, open_transcript
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_objects,
    as_text,
    as_time,
    joined_text,
    total,
)

_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_BARE_ITEMS = ("message", "reasoning", *_CALLS, *_OUTPUTS)
_IGNORED = ("world_state", "token_usage_record", "inter_agent_communication_metadata")
_INJECTED = re.compile(
    r"\s*(?:<[a-z_]+[ >].*</[a-z_ ]+>\s*\Z|# AGENTS\.md instructions)", re.DOTALL
)
_LONGEST_CHAIN = 200


class RecordState(Struct):
    calls: CallState = field(default_factory=CallState)
    started: float | None = None  # stands in where lines have no time
    own_from: int = 0  # a subagent's lines before this ordinal are copies of its parent's
    model: str = ""
    window: int | None = None
    last_usage: str = ""
    # Speech is written twice, as an item and as an event. Items count until an event is seen.
    has_speech_events: bool = False
    last_spoken_item: int = 0


class RecordDecoder(Decoder[RecordState]):
    state_type = RecordState

    def __init__(
        self, source: Source, state: RecordState, info: SessionInfo, *, whole: bool
    ) -> None:
        super().__init__(source, state, info, whole=whole)
        self._calls = Calls(state.calls, self.emit)
        self._bases: set[str] = set()
        self._expects_meta = whole

    def feed(self, record: Json) -> None:
        kind, payload = record.get("type"), as_object(record.get("payload"))
        self.time = as_time(record.get("timestamp")) or self.state.started
        self.subagent = self.info.id if self.info.parent else ""
        if kind == "session_meta" or (kind is None and "id" in record):
            self._meta(payload or record)
        elif (ordinal := as_int(record.get("ordinal"))) and ordinal < self.state.own_from:
            return
        elif kind == "event_msg":
            self._event(payload)
        elif kind == "response_item" or kind in _BARE_ITEMS:
            self._response_item(payload or record)
        elif kind == "turn_context":
            self.state.model = as_text(payload.get("model"))
        elif kind == "compacted":
            self.emit(Compaction())
        elif kind not in _IGNORED and "record_type" not in record:
            self.skip()

    def _meta(self, meta: Json) -> None:
        """Only the first line of a file counts: an old fork copies its parent's too."""
        if self.info.id and not self._expects_meta:
            return
        self._expects_meta = False
        if not self.info.id:
            spawn = as_object(as_object(as_object(meta.get("source")).get("subagent")))
            spawned_by = as_object(spawn.get("thread_spawn")).get("parent_thread_id")
            self.info.id, self.info.cwd = as_text(meta.get("id")), as_text(meta.get("cwd"))
            self.info.parent = as_text(meta.get("parent_thread_id") or spawned_by)
            self.state.own_from = as_int(meta.get("subagent_history_start_ordinal")) or 0
            self.state.started = self.time
        if (base := as_object(meta.get("history_base"))) and not self.info.parent:
            self._inherit(as_text(base.get("thread_id")), as_int(base.get("end_byte_offset")))

    def _inherit(self, thread: str, length: int | None) -> None:
        path = base_rollout(self.source.path, thread)
        if path is None or thread in self._bases or len(self._bases) > _LONGEST_CHAIN:
            self.incomplete = True
            return
        self._bases.add(thread)
        self._expects_meta = True
        try:
            with open_transcript(path) as file:
                feed_lines(self, file, length)
        except (OSError, UnreadableError):
            self.incomplete = True
        self._expects_meta = False

    def _event(self, event: Json) -> None:
        match event.get("type"):
            case "item_completed":
                self._completed_item(as_object(event.get("item")))
            case "user_message":
                self._speech_event(Prompt(as_text(event.get("message"))))
            case "agent_message":
                self._speech_event(Reply(as_text(event.get("message"))))
            case "exec_command_end":
                self._calls.command_ended(event)
            case "patch_apply_end":
                self._calls.patch_ended(event)
            case "token_count":
                self._usage(as_object(event.get("info")))
            case "task_complete":
                self.emit(TurnEnd())
            case "turn_aborted":
                self.emit(Interrupt() if event.get("reason") == "interrupted" else TurnEnd())
            case "thread_rolled_back":
                self.drop_turns(as_int(event.get("num_turns")) or 0)

    def _completed_item(self, item: Json) -> None:
        match item.get("type"):
            case "UserMessage":
                self._speech_event(Prompt(joined_text(item.get("content"))))
            case "AgentMessage":
                self._speech_event(Reply(joined_text(item.get("content"))))
            case "CommandExecution":
                self._calls.command_ended(item)
            case "FileChange":
                self._calls.patch_ended(item)
            case "McpToolCall":
                self._calls.mcp_ended(item)

    def _response_item(self, item: Json) -> None:
        kind = item.get("type")
        if kind in _CALLS:
            self._calls.call(item)
        elif kind in _OUTPUTS:
            self._calls.output(item)
        elif kind == "reasoning":
            if text := joined_text(item.get("summary")) or joined_text(item.get("content")):
                self.emit(Thought(text))
        elif kind == "message" and not self.state.has_speech_events:
            self._speech_item(item)

    def _speech_item(self, item: Json) -> None:
        parts = [as_text(part.get("text")) for part in as_objects(item.get("content"))]
        if item.get("role") == "user":
            if not self.info.cwd and (folder := re.search("<cwd>(.+?)</cwd>", "".join(parts))):
                self.info.cwd = folder[1]
            parts = [part for part in parts if not _INJECTED.match(part)]
        elif item.get("role") != "assistant":
            return
        if text := _spoken("\n".join(filter(None, parts))):
            self.state.last_spoken_item = zlib.crc32(text.encode())
            self.emit(Prompt(text) if item["role"] == "user" else Reply(text))

    def _speech_event(self, speech: Prompt | Reply) -> None:
        speech.text = _spoken(speech.text)
        if speech.text.startswith(("<environment_context>", "<user_instructions>")):
            return
        is_echo = zlib.crc32(speech.text.encode()) == self.state.last_spoken_item
        self.state.has_speech_events, self.state.last_spoken_item = True, 0
        if speech.text and not is_echo:
            self.emit(speech)

    def _usage(self, info: Json) -> None:
        last = as_object(info.get("last_token_usage"))
        tokens = total(last, "total_tokens") or total(last, "input_tokens", "output_tokens")
        self.state.window = total(info, "model_context_window") or self.state.window
        reading = f"{tokens} {total(as_object(info.get('total_token_usage')), 'total_tokens')}"
        if tokens and reading != self.state.last_usage:
            self.state.last_usage = reading
            output, estimated = total(last, "output_tokens"), last.get("input_tokens") == 0
            self.emit(Usage(tokens, self.state.window, output, self.state.model, "", estimated))


def _spoken(text: str) -> str:
    """The IDE extension puts the open files in front of a prompt."""
    if text.lstrip().startswith("# Context from my IDE setup"):
        text = text.rpartition("## My request for Codex:")[2]
    return text.strip()

"""Turns the records of a Codex rollout, in any of its layouts, into events."""

from __future__ import annotations

import re
import zlib
from contextlib import suppress
from copy import copy, deepcopy
from typing import Literal

from msgspec import Struct, field

from cockpit.model import (
    Compaction,
    Interrupt,
    Prompt,
    Quota,
    Reply,
    SessionInfo,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Cursor, Reading, Source, UnreadableError
from cockpit.parsers.codex.calls import Calls, CallState
from cockpit.parsers.codex.rollouts import base_rollout, ids_in_name
from cockpit.parsers.shared.decoder import Decoder, RewoundError
from cockpit.parsers.shared.documents import read_document
from cockpit.parsers.shared.lines import feed_lines, open_transcript, read_lines
from cockpit.parsers.shared.values import (
    WRAPPER_TAGS,
    Json,
    as_int,
    as_list,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    inside_tag,
    joined_text,
    total,
    without_tags,
)

_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_BARE_ITEMS = ("message", "reasoning", *_CALLS, *_OUTPUTS)
_IGNORED = ("world_state", "token_usage_record", "inter_agent_communication_metadata")
_INJECTED = re.compile(
    r"\s*(?:<[a-z_]+[ >].*</[a-z_ ]+>\s*\Z|# AGENTS\.md instructions)", re.DOTALL
)
_PICTURE_MARK = re.compile(r"<image\b[^<>]*>|</image>")
_NOT_SPEECH = ("<environment_context>", "<user_instructions>", "<subagent_notification>")
_BEFORE_THE_REQUEST = re.compile(
    r"\A\s*# .*^## My request(?: for Codex)?:", re.DOTALL | re.MULTILINE
)
_HARMLESS_ERROR = re.compile("thread_rollback_failed|active_turn_not_steerable")  # ends no turn
_LONGEST_CHAIN = 200


def read_rollout(source: Source, cursor: Cursor | None) -> Reading:
    if source.path.suffix == ".json":  # the oldest layout: one document
        document = as_object(read_document(source.path))
        records = [as_object(document.get("session")), *as_objects(document.get("items"))]
        return RecordDecoder.fresh(source).read(records)
    reading = read_lines(RecordDecoder, source, cursor)
    if reading.info.internal:
        reading.events = []
    return reading


class RecordState(Struct):
    calls: CallState = field(default_factory=CallState)
    started: float | None = None  # stands in where lines have no time
    own_from: int = 0  # a subagent's lines before this ordinal are copies of its parent's
    model: str = ""
    window: int | None = None
    last_usage: str = ""
    quotas: tuple[Quota, ...] = ()
    turn: Literal["", "open", "failed"] = ""  # empty also where turns are not recorded
    # Speech is written twice, as an item and as an event. Items count until an event is seen.
    has_speech_events: bool = False
    last_spoken_item: int = 0


class RecordDecoder(Decoder[RecordState]):
    state_type = RecordState

    def __init__(
        self, source: Source, state: RecordState, info: SessionInfo, *, whole: bool
    ) -> None:
        super().__init__(source, state, info, whole=whole)
        self._calls = Calls(state.calls, info, self.emit)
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
            self._identify(meta)
            self.state.own_from = as_int(meta.get("subagent_history_start_ordinal")) or 0
            self.state.started = self.time
        if (base := as_object(meta.get("history_base"))) and not self.info.parent:
            self._inherit(as_text(base.get("thread_id")), as_int(base.get("end_byte_offset")))

    def _identify(self, meta: Json) -> None:
        info, role = self.info, at(meta, "source", "subagent")
        spawn = as_object(at(role, "thread_spawn"))
        info.id, info.cwd = as_text(meta.get("id")), as_text(meta.get("cwd"))
        info.parent = as_text(meta.get("parent_thread_id") or spawn.get("parent_thread_id"))
        info.branch = as_text(at(meta, "git", "branch"))
        task = as_text(meta.get("agent_path") or spawn.get("agent_path")).rpartition("/")[2]
        nickname = as_text(meta.get("agent_nickname") or spawn.get("agent_nickname"))
        info.name = (task or nickname or as_text(role)) if info.parent else ""
        # Codex starts threads of its own to judge approvals, to compact and to keep memories.
        is_delegated = spawn or (role == "review" and info.parent)
        info.internal = bool(role or at(meta, "source", "internal")) and not is_delegated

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
                if ids_in_name(str(path))[:1] == [self.info.id]:  # a rewind, not a fork
                    rest = type(self)(
                        self.source, deepcopy(self.state), copy(self.info), whole=False
                    )
                    with suppress(RewoundError):
                        feed_lines(rest, file)
                    self.rewound += rest.events
        except (OSError, UnreadableError):
            self.incomplete = True
        self._expects_meta = False

    def _event(self, event: Json) -> None:
        match event.get("type"):
            case "item_completed":
                self._completed_item(as_object(event.get("item")))
            case "user_message":
                pictures = len(as_list(event.get("images")) + as_list(event.get("local_images")))
                self._speech_event(Prompt(as_text(event.get("message")), pictures))
            case "agent_message":
                self._speech_event(Reply(as_text(event.get("message")), self._is_interim(event)))
            case "exec_command_end":
                self._calls.command_ended(event)
            case "patch_apply_end":
                self._calls.patch_ended(event)
            case "token_count":
                self._quotas(as_object(event.get("rate_limits")))
                self._usage(as_object(event.get("info")))
            case "task_started" | "task_complete" | "error":
                self._turn(event)
            case "turn_aborted":
                self.emit(Interrupt() if event.get("reason") == "interrupted" else TurnEnd())
            case "thread_rolled_back":
                self.drop_turns(as_int(event.get("num_turns")) or 0)

    def _turn(self, event: Json) -> None:
        """An error ends its turn, whether or not `task_complete` follows."""
        if event["type"] != "error":
            if event["type"] == "task_complete" and self.state.turn != "failed":
                self.emit(TurnEnd(as_text(at(event, "error", "message"))))
            self.state.turn = "open" if event["type"] == "task_started" else ""
        elif not _HARMLESS_ERROR.search(str(event.get("codex_error_info"))):
            self.state.turn = "failed"
            self.emit(TurnEnd(as_text(event.get("message"))))

    def _completed_item(self, item: Json) -> None:
        match item.get("type"):
            case "UserMessage":
                self._speech_event(Prompt(joined_text(item.get("content")), _pictures(item)))
            case "AgentMessage":
                self._speech_event(Reply(joined_text(item.get("content")), self._is_interim(item)))
            case "Plan":
                self._speech_event(Reply(as_text(item.get("text"))))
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
            parts = [
                part for part in parts if not (_INJECTED.match(part) or _PICTURE_MARK.match(part))
            ]
        elif item.get("role") != "assistant":
            return
        text = "\n".join(filter(None, parts))
        if item["role"] == "user":
            speech: Prompt | Reply = Prompt(_typed(text), _pictures(item))
        else:
            speech = Reply(
                inside_tag(text, "proposed_plan") or text.strip(), self._is_interim(item)
            )
        if _has_content(speech):
            self.state.last_spoken_item = _fingerprint(speech)
            self.emit(speech)

    def _speech_event(self, speech: Prompt | Reply) -> None:
        speech.text = _typed(speech.text) if isinstance(speech, Prompt) else speech.text.strip()
        if speech.text.startswith(_NOT_SPEECH):
            return
        is_echo = _fingerprint(speech) == self.state.last_spoken_item
        self.state.has_speech_events, self.state.last_spoken_item = True, 0
        if _has_content(speech) and not is_echo:
            self.emit(speech)

    def _is_interim(self, message: Json) -> bool:
        """A model that marks no phases may go on until its turn is complete."""
        phase = message.get("phase")
        return phase == "commentary" if phase else self.state.turn == "open"

    def _quotas(self, limits: Json) -> None:
        quotas = []
        for window in as_objects([limits.get("primary"), limits.get("secondary")]):
            minutes, used = total(window, "window_minutes"), window.get("used_percent")
            resets = as_time(window.get("resets_at"))
            if self.time and (seconds := total(window, "resets_in_seconds")):
                resets = self.time + seconds
            if minutes and isinstance(used, int | float):
                quotas.append(Quota(minutes, float(used), resets))
        self.state.quotas = tuple(quotas) or self.state.quotas

    def _usage(self, info: Json) -> None:
        last = as_object(info.get("last_token_usage"))
        tokens = total(last, "total_tokens") or total(last, "input_tokens", "output_tokens")
        self.state.window = total(info, "model_context_window") or self.state.window
        reading = f"{tokens} {total(as_object(info.get('total_token_usage')), 'total_tokens')}"
        if tokens and reading != self.state.last_usage:
            self.state.last_usage = reading
            output, estimated = total(last, "output_tokens"), last.get("input_tokens") == 0
            usage = Usage(tokens, self.state.window, output, self.state.model, "", estimated)
            usage.quotas = self.state.quotas
            self.emit(usage)


def _typed(text: str) -> str:
    """The app and the IDE extension put attachments and open files in front of a prompt."""
    return _BEFORE_THE_REQUEST.sub("", without_tags(text, *WRAPPER_TAGS)).strip()


def _pictures(message: Json) -> int:
    return sum(
        "image" in as_text(part.get("type")).lower() for part in as_objects(message.get("content"))
    )


def _has_content(speech: Prompt | Reply) -> bool:
    return bool(speech.text or (isinstance(speech, Prompt) and speech.pictures))


def _fingerprint(speech: Prompt | Reply) -> int:
    return zlib.crc32(speech.text.encode(), 1)  # never 0, which stands for none

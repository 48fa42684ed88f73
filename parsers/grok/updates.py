"""Turns Grok Build's session updates into events."""

from __future__ import annotations

from msgspec import Struct

from cockpit.model import Compaction, Outcome, Prompt, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.base import Source
from cockpit.parsers.shared.decoder import Decoder, Speech, forget, remember
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.tools import make_call, make_result, outcome_by
from cockpit.parsers.shared.values import (
    WRAPPER_TAGS,
    Json,
    as_int,
    as_lines,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    joined_text,
    total,
    without_tags,
)

SIGNALS = "signals.json"
_SPEECH: dict[str, Speech] = {
    "user_message_chunk": Prompt,
    "agent_message_chunk": Reply,
    "agent_thought_chunk": Thought,
}
_IGNORED = """available_commands_update current_mode_update plan auto_compact_started retry_state
auto_compact_failed hook_execution hook_annotation subagent_spawned subagent_finished diff_review
goal_updated session_recap session_summary_generated last_turn_summary memory_files image_dropped
background_tasks task_backgrounded task_completed session_info_update config_option_update"""
_OWN_METHOD = "_x.ai/"  # under which Grok tells its screen of some fifty other things
_ENDINGS: dict[str, Outcome] = {
    "User rejected": "rejected",
    "User cancelled": "interrupted",
    "denied by permission policy": "denied",
}
_COMPACTIONS = ("compaction_checkpoint", "auto_compact_completed")


class UpdateState(Struct):
    streaming: str = ""  # the kind and the prompt of the last chunk
    prompts: int = 0
    open: list[str] = []
    model: str = ""
    tokens: int = 0
    emitted_tokens: int = 0
    window: int | None = None
    compacted: bool = False  # and nothing was said since
    ends_in_signals: bool = False


class UpdateDecoder(Decoder[UpdateState]):
    state_type = UpdateState

    def begin(self) -> None:
        self._signals = last_usage(self.source)
        if self.state.ends_in_signals or self.state.window != self._signals.window:
            self.need_whole()
        self.state.window = self._signals.window
        self._turns: dict[int, int] = {}  # the first event of each prompt, by Grok's own count

    def feed(self, record: Json) -> None:
        params = as_object(record.get("params")) or record
        update = as_object(params.get("update")) or params
        meta = as_object(params.get("_meta")) | as_object(update.get("_meta"))
        kind, state = as_text(update.get("sessionUpdate")), self.state
        self.time = as_time(meta.get("agentTimestampMs")) or as_time(record.get("timestamp"))
        state.model = as_text(meta.get("modelId")) or state.model
        state.tokens = total(meta, "totalTokens") or state.tokens
        if kind in _SPEECH:
            self._chunk(kind, update, meta)
        elif kind in _COMPACTIONS:
            self._compaction(kind, update)
        elif kind == "rewind_marker":
            self._rewind(total(update, "target_prompt_index"))
        elif kind in ("tool_call", "tool_call_update", "turn_completed"):
            state.streaming, state.compacted = "", False
            self._usage()
            self._step(kind, update, meta)
        elif kind not in _IGNORED.split() and _OWN_METHOD not in as_text(record.get("method")):
            self.skip()

    def finish(self) -> None:
        """Where the log has no figures, the file beside it has the latest."""
        if self._signals.tokens and not self.state.emitted_tokens:
            self.need_whole()
            self.state.ends_in_signals = True
            self.time = self.events[-1].time if self.events else None
            self.emit(self._signals)

    def _chunk(self, kind: str, update: Json, meta: Json) -> None:
        state, index = self.state, as_int(meta.get("promptIndex"))
        marks = update | meta | as_object(at(update, "content", "_meta"))
        if marks.get("hostTurn") or marks.get("hideFromScrollback"):
            state.streaming = ""
            return
        stream = f"{kind} {index}"
        continues, state.streaming, state.compacted = stream == state.streaming, stream, False
        if not continues:
            self._usage()
            if _SPEECH[kind] is Prompt:
                index = state.prompts if index is None else index
                self._turns.setdefault(index, len(self.events))
                state.prompts = index + 1
        text = as_text(at(update, "content", "text"))
        if _SPEECH[kind] is Prompt and (typed := without_tags(text, *WRAPPER_TAGS)) != text.strip():
            text = typed  # otherwise its spaces stay, to join it to the next chunk
        self.stream(_SPEECH[kind], text, continues=continues)

    def _usage(self) -> None:
        if (state := self.state).tokens != state.emitted_tokens:
            state.emitted_tokens = state.tokens
            self.emit(Usage(state.tokens, state.window, model=state.model))

    def _step(self, kind: str, update: Json, meta: Json) -> None:
        call_id, status = as_text(update.get("toolCallId")), update.get("status")
        if kind == "turn_completed":
            reason = as_text(update.get("stop_reason"))
            if reason == "cancelled":
                self.interrupt(self.state.open)
            elif reason in ("error", "rate_limit"):
                self.emit(TurnEnd(as_text(update.get("agent_result")) or reason.replace("_", " ")))
            else:
                self.emit(TurnEnd())
        elif kind == "tool_call":
            remember(self.state.open, call_id)
            name = as_text(at(meta, "x.ai/tool", "name") or update.get("title"))
            self.emit(make_call(call_id, name, update.get("rawInput")))
        if status in ("completed", "failed"):
            forget(self.state.open, call_id)
            raw = update.get("rawOutput")
            shown = joined_text([one.get("content") for one in as_objects(update.get("content"))])
            text, code = shown or as_lines(_without_figures(raw)), as_int(at(raw, "exit_code"))
            outcome = "ok" if status == "completed" else outcome_by(_ENDINGS, "" if code else text)
            self.emit(make_result(call_id, outcome, text, code))

    def _compaction(self, kind: str, update: Json) -> None:
        """Emit a compaction once, though it writes both kinds, in either order."""
        after, automatic = total(update, "tokens_after") or None, kind.startswith("auto") or None
        if not self.state.compacted:
            self.emit(Compaction(automatic, after))
        elif automatic:
            self.need_whole()
            self.events.pop()
            self.emit(Compaction(automatic, after))
        self.state.compacted, self.state.streaming = True, ""
        self.state.tokens = self.state.emitted_tokens

    def _rewind(self, prompt: int) -> None:
        self.need_whole()
        undone = [self._turns.pop(index) for index in list(self._turns) if index >= prompt]
        self.rewind_to(min(undone, default=len(self.events)))
        last = next((e.tokens for e in reversed(self.events) if isinstance(e, Usage)), 0)
        self.state.tokens = self.state.emitted_tokens = last
        self.state.open.clear()
        self.state.prompts, self.state.streaming, self.state.compacted = prompt, "", False


def last_usage(source: Source) -> Usage:
    """The figures that Grok keeps beside a session; 0 tokens if that file is missing."""
    signals = read_object(source.path.with_name(SIGNALS))
    window, model = total(signals, "contextWindowTokens"), as_text(signals.get("primaryModelId"))
    return Usage(total(signals, "contextTokensUsed"), window or None, model=model)


def _without_figures(raw: object) -> object:
    """The text in a tool's raw output. Streams can be lists of bytes."""
    if not isinstance(raw, dict):
        return raw
    streams = [key for key, value in raw.items() if isinstance(value, list) and value]
    raw = raw | {
        key: bytes(raw[key]).decode(errors="replace")
        for key in streams
        if all(type(byte) is int and 0 <= byte < 256 for byte in raw[key])
    }
    return [value for key, value in raw.items() if key != "type" and not isinstance(value, int)]

"""Turns Antigravity's steps into events. Calls have no ids: results follow them in order."""

from __future__ import annotations

import re
from contextlib import suppress
from textwrap import dedent
from typing import Any

from cockpit.model import Outcome, Permission, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.documents import read_optional
from cockpit.parsers.shared.tools import make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_objects,
    as_text,
    as_time,
    embedded_object,
    inside_tag,
    loads,
    total,
    without_tags,
)

CLIPPED, FULL = "transcript.jsonl", "transcript_full.jsonl"
FAMILY = "gemini"  # no step names its model, and the family is enough to guess a window
_TIMES = re.compile(r"(?:(?:Created|Completed) At: .*(?:\n|\Z))*")
_COMMAND_END = re.compile(
    r"\s*The command "
    r"(?:completed successfully|(?:failed|exited) with (?:exit )?code:? (-?\d{1,9})\b)\.?"
)
_STREAM_NAMES = re.compile(r"(?m)^\t+(?:Output|Stdout|Stderr):\n\t*|\A\nOutput:\n")
_OWN_FOLDER = re.compile(r"[\\/]\.gemini[\\/]antigravity")
_OUTCOMES: dict[str, Outcome] = {"ERROR": "failed", "CANCELED": "interrupted", "RUNNING": "running"}


class StepDecoder(Decoder[NoState]):
    def begin(self) -> None:
        self._open: list[str] = []
        self._turns: list[tuple[int, int]] = []  # each prompt's step, and its place in the events
        self._full: dict[str, Json] | None = None

    def feed(self, record: Json) -> None:
        is_full = self.source.path.name == FULL
        if record.get("truncated_fields") and not is_full:
            whole = self._full_steps().get(_step_key(record))
            record, is_full = whole or record, bool(whole)
            self.incomplete |= not whole
        source, content = record.get("source"), as_text(record.get("content"))
        self.time = as_time(record.get("created_at"))
        if record.get("type") == "USER_INPUT":
            self._prompt(as_int(record.get("step_index")), content)
        elif record.get("type") == "PLANNER_RESPONSE":
            self._reply(record, content, is_encoded=not is_full)
        elif source == "MODEL" and record.get("status") == "WAITING":
            self.emit(Permission(call=next(iter(self._open), "")))
        elif source == "MODEL":
            self._result(as_text(record.get("status")), content, as_int(record.get("exit_code")))
        elif record.get("type") == "ERROR_MESSAGE":
            error = content or as_text(record.get("error"))
            if self._open:
                self._result("ERROR", error, None)
            else:
                self.emit(TurnEnd(_TIMES.sub("", error, count=1).strip()))
        elif not as_text(source).startswith(("SYSTEM", "USER")):
            self.skip()

    def _full_steps(self) -> dict[str, Json]:
        """The steps of the copy in which no long text is cut short."""
        if self._full is None:
            lines = read_optional(self.source.path.with_name(FULL)).split("\n")
            self._full = {_step_key(step): step for step in map(embedded_object, lines) if step}
        return self._full

    def _prompt(self, step: int | None, content: str) -> None:
        self._open.clear()
        if step is not None:
            while self._turns and self._turns[-1][0] >= step:  # rewound
                self.rewind_to(self._turns.pop()[1])
            self._turns.append((step, len(self.events)))
        content = without_tags(content, "ADDITIONAL_METADATA", "USER_SETTINGS_CHANGE")
        request = inside_tag(content, "USER_REQUEST")
        self.prompt(content if request is None else request)

    def _reply(self, record: Json, content: str, *, is_encoded: bool) -> None:
        while self._open:
            self.emit(make_result(self._open.pop(0), "unknown", ""))
        if tokens := total(record, "input_tokens", "cache_read_tokens"):
            self.emit(Usage(tokens, None, total(record, "output_tokens"), FAMILY))
        self.say(Thought, as_text(record.get("thinking")))
        self.say(Reply, content)
        for call in as_objects(record.get("tool_calls")):
            arguments = as_object(call.get("args"))
            if is_encoded:
                arguments = {key: _decoded(value) for key, value in arguments.items()}
            folder = as_text(arguments.get("Cwd"))
            if not self.info.cwd and len(folder) > 2 and not _OWN_FOLDER.search(folder):
                self.info.cwd = folder
            self._open.append(f"call-{len(self.events)}")
            self.emit(make_call(self._open[-1], as_text(call.get("name")), arguments))
        if content and not self._open:
            self.emit(TurnEnd())

    def _result(self, status: str, content: str, code: int | None) -> None:
        text = _TIMES.sub("", content.replace("\r\n", "\n"), count=1)
        if end := _COMMAND_END.match(text):
            text, code = _STREAM_NAMES.sub("", text[end.end() :]), int(end[1] or 0)
        call_id = self._open.pop(0) if self._open else ""
        self.emit(make_result(call_id, _OUTCOMES.get(status, "ok"), dedent(text).strip(), code))


def _step_key(step: Json) -> str:
    """What names a step. Its number alone does not, for a rewind uses that again."""
    return f"{as_int(step.get('step_index'))} {as_text(step.get('created_at'))}"


def _decoded(value: Any) -> Any:
    """An argument's value. It is JSON inside JSON, unless it was cut short."""
    with suppress(ValueError):
        return loads(value) if isinstance(value, str) else value
    return value.removeprefix('"')

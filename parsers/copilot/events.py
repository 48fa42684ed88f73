"""Turns Copilot CLI's events into ours. Its subagents write to the same file."""

from __future__ import annotations

import re

from msgspec import Struct

from cockpit.model import Compaction, Outcome, Permission, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.shared.decoder import Decoder, forget, remember
from cockpit.parsers.shared.tools import exit_code_in, make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_value,
    total,
)

_EXIT_LINE = re.compile(r"\n?<[^<>\n]{0,80} with exit code (-?\d{1,9})>\s*\Z")
_HOOK_TEXT = re.compile(r'\n\nTool "[^"\n]+" \w+\. Additional guidance from \w+ hooks:\n')
_KNOWN_FAMILIES = """session model system subagent assistant tool hook permission skill abort mcp
user_input elicitation exit_plan_mode external_tool tool_search command workflow"""
REFUSALS: dict[str, Outcome] = {"rejected": "rejected", "denied": "denied"}
_CONTEXT_PARTS = ("systemTokens", "conversationTokens", "toolDefinitionsTokens")


class EventState(Struct):
    open: list[str] = []  # a call is written when it is asked for, and again when it starts
    asked: dict[str, str] = {}  # the call of each open request for permission
    refused: dict[str, str] = {}  # the person's reason, for each call that they said no to
    model: str = ""
    window: int | None = None
    has_usage: bool = False
    is_working: bool = False
    has_replied: bool = True  # with its last word on the prompt
    awaits_tools: bool = False


class EventDecoder(Decoder[EventState]):
    state_type = EventState

    def feed(self, record: Json) -> None:
        kind, data = as_text(record.get("type")), as_object(record.get("data"))
        self.time = as_time(record.get("timestamp"))
        self.subagent = as_text(record.get("agentId") or data.get("parentToolCallId"))
        match kind:
            case "user.message":
                self._prompt(data)
            case "assistant.message":
                self._reply(data)
            case "assistant.reasoning":
                self.say(Thought, as_text(data.get("content")))
            case "tool.execution_start":
                self._call(data, "toolName")
            case "tool.execution_complete":
                self._result(data)
            case "permission.requested" if not data.get("resolvedByHook"):
                self._ask(as_text(data.get("requestId")), as_object(data.get("permissionRequest")))
            case "permission.completed":
                self._answer(data, as_object(data.get("result")))
            case "session.usage_record":
                self._usage(as_object(data.get("usage")))
            case _ if kind.partition(".")[0] not in _KNOWN_FAMILIES.split():
                self.skip()
            case _ if not self.subagent:
                self._session_event(kind, data)

    def _session_event(self, kind: str, data: Json) -> None:
        state = self.state
        state.window = total(data, "tokenLimit") or state.window
        is_last_step = kind == "assistant.turn_end" and not state.awaits_tools
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._place(as_object(data.get("context")) or data)
            self.info.id = self.info.id or as_text(data.get("sessionId"))
            if kind == "session.resume":
                self._end_turn(TurnEnd())
        elif kind == "session.compaction_complete" and data.get("success"):
            automatic = data["trigger"] != "manual" if "trigger" in data else None
            # Older versions count only the conversation in postCompactionTokens.
            after = max(total(data, "postCompactionTokens"), total(data, *_CONTEXT_PARTS))
            self.emit(Compaction(automatic, after or None))
        elif kind == "abort":
            state.is_working = False
            self.interrupt(state.open)
        elif kind == "session.shutdown":
            self._end_turn(TurnEnd(exited=True))
        elif kind == "session.error" and (state.is_working or not state.has_replied):
            self._end_turn(TurnEnd(as_text(data.get("message") or data.get("errorType"))))
        elif state.is_working and is_last_step:
            self._end_turn(TurnEnd())
        if not state.has_usage and (tokens := total(data, "currentTokens")):
            self.emit(Usage(tokens, state.window, model=state.model, estimated=True))

    def _end_turn(self, end: TurnEnd) -> None:
        self.state.is_working = False
        self.emit(end)

    def _place(self, context: Json) -> None:
        info, folder = self.info, as_text(context.get("cwd"))
        info.cwd, info.branch = info.cwd or folder, as_text(context.get("branch")) or info.branch
        if folder and folder not in (info.cwd, *info.moved_to):
            info.moved_to += (folder,)

    def _ask(self, request: str, about: Json) -> None:
        call_id = self.state.asked[request] = as_text(about.get("toolCallId"))
        keys = ("fullCommandText", "fileName", "path", "url", "toolName")
        text = next(filter(None, (as_text(about.get(key)) for key in keys)), "")
        self.emit(Permission(text, call_id))

    def _answer(self, data: Json, answer: Json) -> None:
        call_id = self.state.asked.pop(as_text(data.get("requestId")), None)
        call_id = call_id or as_text(data.get("toolCallId"))
        if answer.get("kind") == "denied-interactively-by-user":
            self.state.refused[call_id] = as_text(answer.get("feedback"))
        self.emit(Permission(call=call_id, answered=True))

    def _prompt(self, data: Json) -> None:
        if not self.subagent:
            self.state.is_working, self.state.has_replied = True, False
        if self.subagent or data.get("source") in (None, "user"):
            self.prompt(as_text(data.get("content")), data.get("attachments"))

    def _reply(self, data: Json) -> None:
        requests = as_objects(data.get("toolRequests"))
        if not self.subagent:
            self.state.model = as_text(data.get("model")) or self.state.model
            self.state.is_working, self.state.awaits_tools = True, bool(requests)
            self.state.has_replied = not requests
        self.say(Thought, as_text(data.get("reasoningText")))
        self.say(Reply, as_text(data.get("content")))
        for request in requests:
            self._call(request, "name")

    def _call(self, data: Json, name_key: str) -> None:
        call_id, arguments = as_text(data.get("toolCallId")), data.get("arguments")
        if call_id not in self.state.open:
            remember(self.state.open, call_id)
            name = as_text(data.get(name_key))
            self.emit(make_call(call_id, name, embedded_value(arguments)))

    def _result(self, data: Json) -> None:
        call_id = as_text(data.get("toolCallId"))
        forget(self.state.open, call_id)
        outcome: Outcome = "ok"
        if data.get("success") is False:
            outcome = REFUSALS.get(as_text(at(data, "error", "code")), "failed")
        text = as_text(at(data, "result", "content") or at(data, "error", "message"))
        text, code = command_output(_HOOK_TEXT.split(text, maxsplit=1)[0])
        stated = as_int(at(data, "shellExecution", "exitCode"))
        result = make_result(call_id, outcome, text, code if stated is None else stated)
        if call_id in self.state.refused:
            result.outcome, result.said = "rejected", self.state.refused.pop(call_id)
        self.emit(result)

    def _usage(self, usage: Json) -> None:
        is_summary = "compaction" in as_text(usage.get("interactionType"))
        if (tokens := total(usage, "inputTokens")) and not is_summary:
            self.state.has_usage = True
            window, model = total(usage, "maxPromptTokens") or None, as_text(usage.get("model"))
            self.emit(Usage(tokens, window, total(usage, "outputTokens"), model))


def command_output(text: str) -> tuple[str, int | None]:
    """The text without its last line, if that gives a shell's number and an exit code."""
    code = exit_code_in(text, _EXIT_LINE)
    return (text, None) if code is None else (text[: text.rindex("<")].removesuffix("\n"), code)

"""A task of Cline's extension: what its model was sent, dated and sized by what its screen showed.

With some models, a call is XML in the reply, and its result is text in the next message.
"""

from __future__ import annotations

import re
from pathlib import Path

from cockpit.model import (
    Compaction,
    Outcome,
    Permission,
    Reply,
    SessionInfo,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.documents import read_document, read_value
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_lines,
    as_list,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_object,
    inside_tag,
    joined_text,
    total,
    without_tags,
)

CONVERSATION, SCREEN = "api_conversation_history.json", "ui_messages.json"
_ANSWERS = {"attempt_completion": "result", "plan_mode_respond": "response"}  # speech, in a tool
_TOOLS = """execute_command read_file write_to_file replace_in_file apply_patch search_files
list_files list_code_definition_names browser_action use_mcp_tool access_mcp_resource web_fetch
web_search ask_followup_question new_task condense summarize_task thinking"""
_ELEMENT = re.compile(rf"(?s)<({'|'.join([*_TOOLS.split(), *_ANSWERS])})>(.*?)(?:</\1>|\Z)")
_ARGUMENT = re.compile(r"(?s)<(\w+)>\n?(.*?)\n?(?:</\1>|\Z)")
_RESULT = re.compile(r"(?s)\[(\w+)(?: .{0,2000}?)?\] Result:\s*")
_SPOKEN = re.compile(r"(?s)<(feedback|answer|user_message)>(.*?)(?:</\1>|\Z)")
_EXIT_CODE = re.compile(r"(?i)Command (?:failed|executed)[\w ]*\(?exit code:? (-?\d{1,9})")
_HARNESS = ("[TASK RESUMPTION]", "[ERROR]", "# TODO LIST", "# task_progress", "<explicit_instr")
_FAILED_ASKS = ("api_req_failed", "mistake_limit_reached")
_IDLE_ASKS = ("completion_result", "plan_mode_respond", "resume_task", "resume_completed_task")
_OUTCOMES: dict[str, Outcome] = {
    "The user denied this operation": "rejected",
    "The tool execution failed": "failed",
}


def read_task(source: Source) -> Reading:
    messages, task = as_list(read_document(source.path)), source.path.parent
    about = _tasks(task.parents[1] / "state/taskHistory.json").get(task.name, {})
    info = SessionInfo(task.name, cwd=as_text(about.get("cwdOnTaskInitialization")))
    decoder = TaskDecoder.fresh(source, info)
    shown = as_objects(read_value(task / SCREEN))
    requests = [entry for entry in shown if entry.get("say") == "api_req_started"]
    # A request per user message. Retries upset the count, and the latest matters most.
    sent = sum(at(message, "role") == "user" for message in messages)
    decoder.requests = [*requests[::-1], *[{}] * sent][:sent]
    decoder.time = as_time(shown[0].get("ts") if shown else about.get("ts"))
    decoder.model = as_text(about.get("modelId"))
    decoder.last_shown = shown[-1] if shown else {}
    return decoder.read(messages)


class TaskDecoder(MessageDecoder):
    requests: list[Json]  # the next comes last
    last_shown: Json
    model: str

    def feed(self, record: Json) -> None:
        request = self.requests.pop() if record.get("role") == "user" else {}
        self.time = as_time(record.get("ts")) or as_time(request.get("ts")) or self.time
        self.message(record.get("role"), record)
        counts = embedded_object(request.get("text"))
        if tokens := total(counts, "tokensIn", "cacheReads", "cacheWrites"):
            cost = as_cost(counts.get("cost"))
            self.emit(Usage(tokens, None, total(counts, "tokensOut"), self.model, cost=cost))

    def finish(self) -> None:
        """A screen that ends on a request waits for the person."""
        last = self.last_shown
        ask, text = as_text(last.get("ask")), as_text(last.get("text"))
        if not ask or last.get("partial") or not self.events:
            return
        self.time, about = as_time(last.get("ts")) or self.time, embedded_object(text)
        if about or text == "{}":
            text = as_lines([about.get(key) for key in ("question", "path", "toolName", "message")])
        if ask in _FAILED_ASKS:
            self.emit(TurnEnd(text or ask.replace("_", " ")))
        elif ask in _IDLE_ASKS:
            self.emit(TurnEnd())
        elif ask != "command_output":  # which only offers to go on while a command runs
            self.emit(Permission(text.removesuffix("REQ_APP"), next(iter(self.state.open), "")))

    def user(self, blocks: list[Json]) -> None:
        pending: tuple[str, str] | None = None  # a result's text can follow in the next block
        for number, block in enumerate(blocks):
            is_result = block.get("type") == "tool_result"
            text = joined_text(block.get("content")) if is_result else as_text(block.get("text"))
            text = without_tags(text, "environment_details")
            header = _RESULT.match(text)
            if header or is_result:
                pending = (as_text(block.get("tool_use_id")), header[1] if header else "")
                text = text[header.end() :] if header else text
            if pending and (text or is_result):
                self._result(*pending, text, failed=bool(block.get("is_error")))
                pending = None
            elif not pending:
                self._prompt(text, is_first=number == 0)
        if pending:
            self._result(*pending, "", failed=False)

    def reply(self, text: str) -> None:
        pieces = _ELEMENT.split(text)
        self.say(Reply, pieces[0])
        for name, body, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            if name == "thinking":
                self.say(Thought, body)
            else:
                self.tool("", name, dict(_ARGUMENT.findall(body)))
            self.say(Reply, after)

    def tool(self, call_id: str, name: str, arguments: object) -> None:
        if name in _ANSWERS:
            self.say(Reply, as_text(at(arguments, _ANSWERS[name])))
            self.emit(TurnEnd())
        else:
            super().tool(call_id, name, arguments)

    def _prompt(self, text: str, *, is_first: bool) -> None:
        if "<task>" in text[:20]:
            self.prompt(inside_tag(text, "task") or "")
        elif spoken := _SPOKEN.search(text):
            self.prompt(spoken[2])
        elif is_first and not text.startswith(_HARNESS):
            self.prompt(text)

    def _result(self, call_id: str, tool: str, text: str, *, failed: bool) -> None:
        # Most versions do not say how a command ended.
        outcome: Outcome = "failed" if failed else "unknown" if tool == "execute_command" else "ok"
        outcome = next((o for start, o in _OUTCOMES.items() if text.startswith(start)), outcome)
        code = _EXIT_CODE.match(text)
        if tool not in _ANSWERS and self.state.open:
            self.close(make_result(call_id, outcome, text, int(code[1]) if code else None))
        if tool in ("condense", "summarize_task") and outcome == "ok" and "<feedback>" not in text:
            self.emit(Compaction(automatic=tool != "condense"))
        if tool in (*_ANSWERS, "ask_followup_question") or text.startswith("The user "):
            self._prompt(text, is_first=False)


@until_changed(8)
def _tasks(history: Path) -> dict[str, Json]:
    return {as_text(task.get("id")): task for task in as_objects(read_value(history))}

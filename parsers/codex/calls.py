"""Pairs Codex's tool calls with their results.

A direct call is followed by an item, an output, or both. In code mode the call is a script, and
the items between it and its output are the tools that it really ran. A command that outlasts its
call is polled with `write_stdin`, and what the polls tell is put down to the command.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cockpit.model import Call, Edit, Event, Outcome, Permission, Result, SessionInfo
from cockpit.parsers.shared.decoder import REMEMBERED, forget, remember
from cockpit.parsers.shared.folders import path_of_uri
from cockpit.parsers.shared.tools import command_line, make_call, make_result, patch_edits
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_text,
    embedded_object,
    joined_text,
    loads,
)

_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_PROCESS = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_ECHOED_COMMAND = re.compile(r"(?s)\ACommand: .*?\n(?=Chunk ID: \w+\n|Wall time: [\d.]+ seconds\n)")
_HEADER_STARTS = ("Chunk ID", "Wall time", "Exit code", "Process ", "Script ")
_FAILED_STARTS = (
    "Script failed",
    "failed ",
    "error",
    "execution error",
    "exec_command failed",
    "write_stdin failed",
)
_STRING = r'("(?:[^"\\]|\\.)*")'
_SCRIPTED_TOOL = re.compile(rf"tools\.(\w+)\(\s*(?:\{{\s*\"?cmd\"?\s*:\s*)?{_STRING}?")
_REFUSAL_STARTS = (
    "exec_command failed",
    "Command ",
    "Tool call ",
    "This action ",
    "patch ",
    "approval ",
    "`",
)
_REFUSED = re.compile(r"blocked by \S+ hook|rejected(?::| due to| by (?!user))|approval policy is ")
# Arguments that only pace the call or size its output.
_NOISE = ("yield_time_ms", "max_output_tokens", "timeout_ms", "login", "tty", "prefix_rule")
_OUTPUT_KEPT = 3000


class Script(Struct):
    text: str
    tools_run: int = 0


class Process(Struct):
    call: str
    output: str = ""  # the last lines so far


class CallState(Struct):
    open: list[str] = []
    closed: list[str] = []
    scripts: dict[str, Script] = {}
    # Commands whose script ended before they did. The id is empty if the person stopped it.
    outlasting: dict[str, str] = {}
    processes: dict[str, Process] = {}  # commands that still run, by Codex's number for them
    polls: dict[str, str] = {}  # the number that each open `write_stdin` names


class Calls:
    def __init__(self, state: CallState, info: SessionInfo, emit: Callable[[Event], None]) -> None:
        self._state = state
        self._info = info
        self._emit = emit

    def call(self, item: Json) -> None:
        call_id = as_text(item.get("call_id") or item.get("id"))
        name = as_text(item.get("name")) or as_text(item.get("type")).removesuffix("_call")
        raw = item.get("arguments") or item.get("input") or item.get("action")
        if name == "exec" and item.get("type") == "custom_tool_call":
            self._state.scripts[call_id] = Script(as_text(raw))
            return
        if (namespace := as_text(item.get("namespace"))).startswith("mcp"):
            name = f"{namespace.rstrip('_')}__{name}"
        self._emit(self._make_call(call_id, name, embedded_object(raw) or raw))
        if name == "write_stdin":
            self._state.polls[call_id] = str(embedded_object(raw).get("session_id"))
        elif name == "request_permissions":
            self._emit(Permission(as_text(embedded_object(raw).get("reason")), call_id))
        if name == "web_search":  # it runs at the provider, and no output follows
            self._emit(Result(call_id))
        else:
            remember(self._state.open, call_id)

    def output(self, item: Json) -> None:
        call_id = as_text(item.get("call_id"))
        result = _parse_output(call_id, item.get("output"))
        if script := self._state.scripts.pop(call_id, None):
            self._end_script(script, result)
        elif (number := self._state.polls.pop(call_id, "")) in self._state.processes:
            self._end_poll(number, result)
        elif call_id not in self._state.closed:
            self._result(result)

    def command_ended(self, item: Json) -> None:
        if item.get("source") == "user_shell":
            return
        call_id, code = (
            as_text(item.get("call_id") or item.get("id")),
            as_int(item.get("exit_code")),
        )
        command = command_line(item.get("command"))
        if call_id not in self._state.open and command in self._state.outlasting:
            call_id = self._state.outlasting.pop(command)
            if not call_id:
                return
            remember(self._state.open, call_id)
        text = as_text(item.get("aggregated_output")) or _streams(item)
        call = Call(call_id, "exec_command", "shell", command, folder=self._folder(item.get("cwd")))
        self._item_ended(call, Result(call_id, _item_outcome(item, code), text, code))

    def patch_ended(self, item: Json) -> None:
        call_id, edits = as_text(item.get("call_id") or item.get("id")), []
        for path, change in as_object(item.get("changes")).items():
            diff, content = (as_text(as_object(change).get(k)) for k in ("unified_diff", "content"))
            edits += patch_edits(diff, path) if diff else [Edit(path, new=content)]
        call = Call(
            call_id, "apply_patch", "edit", edits[0].path if edits else "", "", tuple(edits)
        )
        self._item_ended(call, Result(call_id, _item_outcome(item, None), _streams(item)))

    def mcp_ended(self, item: Json) -> None:
        call_id = as_text(item.get("id"))
        name = f"mcp__{as_text(item.get('server'))}__{as_text(item.get('tool'))}"
        text = joined_text(as_object(item.get("result")).get("content"))
        result = Result(call_id, _item_outcome(item, None), text)
        self._item_ended(make_call(call_id, name, item.get("arguments")), result)

    def _item_ended(self, call: Call, result: Result) -> None:
        if call.id in self._state.closed:
            return
        if call.id not in self._state.open:
            scripts = list(self._state.scripts.values())
            if scripts:
                own = (script for script in scripts if call.subject in script.text)
                next(own, min(scripts, key=lambda script: script.tools_run)).tools_run += 1
            elif self._state.open and not call.id.startswith("exec-"):
                return  # a step of an open call, such as a patch applied through the shell
            self._emit(call)
        self._result(result)

    def _end_poll(self, number: str, result: Result) -> None:
        process = self._state.processes[number]
        has_ended = result.exit_code is not None
        if not has_ended and result.outcome != "running":  # the poll itself failed or was stopped
            self._result(result)
            return
        if has_ended:
            del self._state.processes[number]
        if process.call not in self._state.closed and (has_ended or result.text):
            # A last poll often brings little but the exit code, so it gets the lines before.
            earlier = process.output if has_ended and len(result.text) < _OUTPUT_KEPT else ""
            self._result(replace(result, call=process.call, text=earlier + result.text))
        self._result(Result(result.call))

    def _end_script(self, script: Script, result: Result) -> None:
        """The tool that a script stopped at left no item, so it is read from the script's text."""
        tools = _SCRIPTED_TOOL.findall(script.text)
        if script.tools_run and (result.outcome == "ok" or script.tools_run >= len(tools)):
            return
        name, literal = tools[script.tools_run] if tools else ("exec", "")
        argument = _script_string(literal)
        call = self._make_call(result.call, name, argument or script.text)
        if call.kind == "shell":
            call.subject, call.detail = argument, "" if argument else call.detail
            if result.outcome != "failed":
                stopped = result.outcome == "interrupted"
                self._state.outlasting[argument] = "" if stopped else result.call
                result.outcome = "interrupted" if stopped else "running"
        self._emit(call)
        self._emit(result)

    def _result(self, result: Result) -> None:
        if result.outcome != "running":
            remember(self._state.closed, result.call)
            forget(self._state.open, result.call)
        elif result.background:
            self._follow(result)
        self._emit(result)

    def _follow(self, result: Result) -> None:
        processes = self._state.processes
        process = processes.get(result.background)
        output = (process.output if process and process.call == result.call else "") + result.text
        if len(output) > _OUTPUT_KEPT:  # cut at a line, so that no secret is cut in two
            output = output[-_OUTPUT_KEPT:].partition("\n")[2]
        processes[result.background] = Process(result.call, output)
        if len(processes) > REMEMBERED:
            del processes[next(iter(processes))]

    def _make_call(self, call_id: str, name: str, arguments: Any) -> Call:
        given = as_object(arguments)
        if isinstance(command := given.get("command"), list) and command[:1] == ["apply_patch"]:
            return make_call(call_id, "apply_patch", command[-1])  # as older versions do it
        folder = self._folder(given.get("workdir"))
        if given and not name.startswith("mcp"):
            noise = _NOISE if folder else (*_NOISE, "workdir")
            arguments = {key: value for key, value in given.items() if key not in noise}
        call = make_call(call_id, name, arguments)
        if call.kind == "shell" and call.subject.startswith("apply_patch"):
            return make_call(call_id, "apply_patch", call.subject)
        escalates = given.get("sandbox_permissions") not in (None, "use_default")
        call.folder = folder
        call.unsandboxed = escalates or given.get("with_escalated_permissions") is True
        return call

    def _folder(self, place: Any) -> str:
        """A command's folder, from a path or a file URL. Empty if it is the session's own."""
        folder = as_text(place)
        folder = path_of_uri(folder) if folder.startswith("file://") else folder
        return "" if folder == self._info.cwd else folder


def _script_string(literal: str) -> str:
    try:
        return as_text(loads(literal))
    except ValueError:  # JavaScript has escapes that JSON lacks
        return literal[1:-1]


def _streams(item: Json) -> str:
    return as_text(item.get("stdout")) + as_text(item.get("stderr"))


def _item_outcome(item: Json, exit_code: int | None) -> Outcome:
    if item.get("status") == "declined":
        return "rejected"
    failed = exit_code or item.get("status") == "failed" or item.get("success") is False
    return "failed" if failed else "ok"


def _parse_output(call_id: str, output: Any) -> Result:
    text, header, code = _ECHOED_COMMAND.sub("", joined_text(output)), "", None
    if text.startswith('{"output"') and (wrapped := embedded_object(text)):
        text = as_text(wrapped.get("output"))
        code = as_int(as_object(wrapped.get("metadata")).get("exit_code"))
    elif text.startswith(_HEADER_STARTS) and "Output:" in text[:400]:
        header, _, text = text.partition("Output:")
        text = text.lstrip("\n")
        code = int(exited[1]) if (exited := _EXIT_CODE.search(header)) else None
    start = header or text[:120]
    outcome: Outcome = "ok"
    if code is not None:
        outcome = "failed" if code else "ok"
    elif "aborted by user" in start or start == "aborted":
        outcome = "interrupted"
    elif "rejected by user" in start:
        outcome = "rejected"
    elif not header and start.startswith(_REFUSAL_STARTS) and _REFUSED.search(text[:2000]):
        outcome = "denied"
    elif start.startswith("apply_patch verification failed") or start.startswith(_FAILED_STARTS):
        outcome = "failed"
    elif "Process running" in header or "Script running" in header:
        outcome = "running"
    result = make_result(call_id, outcome, text, code)
    result.background = process[1] if (process := _PROCESS.search(header)) else ""
    return result

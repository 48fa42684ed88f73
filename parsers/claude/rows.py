"""Turns the rows of a Claude Code transcript into events."""

from __future__ import annotations

import re
from pathlib import Path, PureWindowsPath

from msgspec import Struct

from cockpit.model import (
    Compaction,
    Interrupt,
    Outcome,
    Prompt,
    Reply,
    Result,
    SessionInfo,
    Thought,
    Todo,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Source
from cockpit.parsers.claude.prompts import is_command, is_interrupt, typed_text
from cockpit.parsers.shared.branches import Branches
from cockpit.parsers.shared.decoder import OUTPUT_LIMIT, Decoder
from cockpit.parsers.shared.tools import make_call
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    joined_text,
    total,
    without_tags,
)

_BOOKKEEPING = """agent-name agent-color agent-setting last-prompt mode permission-mode cost-state
queue-operation call-started declined-call tools-used file-history-snapshot file-history-delta
atis-latch api-request api-request-route api-request-shape api-request-blob progress pr-link tag
worktree-state"""
_IGNORED = frozenset(_BOOKKEEPING.split())
# The rank and the field of each kind of title: the person's own beats the model's.
_TITLES = {
    "summary": (1, "summary"),
    "ai-title": (2, "aiTitle"),
    "custom-title": (3, "customTitle"),
}
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_SESSION_ID = re.compile(r"[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}")
_REWIND_MARK = "00000000-0000-0000-0000-000000000000"
_EXIT_CODE = re.compile(r"Exit code (-?\d{1,9})\b")
_REJECTED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_FEEDBACK = r"(?s)(?:the user said|reason for the rejection):\s*(.+?)(?:\n\nNote: |\Z)"
_DENIED = (
    r"Permission to use |Claude requested permissions to |This command requires approval"
    r"|PreToolUse:\S+ hook |This Bash command contains multiple operations"
    r"|.{1,300} was blocked\. For security"
)


class RowState(Struct):
    recent: list[str] = []
    title_rank: int = 0
    model: str = ""  # as chosen, with the [1m] that replies leave out
    last_usage: str = ""
    turn_ended: bool = False
    tasks: dict[str, Todo] = {}
    first_prompts: list[str] = []  # the last two that were numbered as the first turn
    was_rewound: bool = False


class RowDecoder(Decoder[RowState]):
    state_type = RowState

    def __init__(self, source: Source, state: RowState, info: SessionInfo, *, whole: bool) -> None:
        super().__init__(source, state, info, whole=whole)
        self._branches = Branches(self, state.recent)
        self._name = source.path.stem
        self._own_subagent = self._name[6:] if self._name.startswith("agent-") else ""

    def feed(self, record: Json) -> None:
        kind = record.get("type")
        if kind in _TITLES:
            rank, field = _TITLES[kind]
            if rank >= self.state.title_rank and (title := as_text(record.get(field))):
                self.state.title_rank, self.info.title = rank, title
        elif kind in ("user", "assistant", "attachment", "system", "progress"):
            if as_text(record.get("uuid")) not in self._branches:
                self._conversation_row(kind, record)
        elif kind == "last-prompt" and record.get("leafUuid") == _REWIND_MARK:
            self.state.was_rewound = True
            self._start_over()
        elif kind not in _IGNORED:
            self.skip()

    def finish(self) -> None:
        self._branches.finish()

    def _start_over(self) -> None:
        """A rewind to before the first prompt does not branch: the turns count from 1 again."""
        state = self.state
        if state.was_rewound and len(state.first_prompts) == 2:
            del state.first_prompts[0]
            state.was_rewound = False
            self._branches.uproot(state.first_prompts[0])

    def _conversation_row(self, kind: str, row: Json) -> None:
        self._identify(row)
        self.time = as_time(row.get("timestamp"))
        inline = row.get("isSidechain") is True and not self._own_subagent
        self.subagent = as_text(row.get("agentId")) or "inline" if inline else self._own_subagent
        content = as_object(row.get("message")).get("content")
        said = _texts(content) if kind == "user" else []
        typed = _typed(row, said) if said else ""
        if not inline:
            parent = as_text(row.get("parentUuid") or row.get("logicalParentUuid"))
            opens = bool(typed or (said and is_command(said[0])))
            leads = bool(typed) or kind == "assistant" or row.get("subtype") == "compact_boundary"
            self._branches.add(as_text(row.get("uuid")), parent, opens_turn=opens, leads=leads)
            if typed and at(row, "turnPosition", "turnIndex") == 1:
                earlier = self.state.first_prompts[-1:]
                self.state.first_prompts = [*earlier, as_text(row.get("uuid"))]
                self._start_over()
        if kind == "user":
            self._user(row, content, said, typed)
        elif kind == "assistant":
            self._assistant(row, as_object(row.get("message")))
        elif kind == "attachment":
            self._attachment(as_object(row.get("attachment")))
        elif kind == "system":
            self._system(row)

    def _identify(self, row: Json) -> None:
        self.info.cwd = self.info.cwd or as_text(row.get("cwd"))
        if self.info.id:
            return
        session = as_text(row.get("sessionId"))
        if self._own_subagent:
            self.info.id, self.info.parent = self._name, session or self.source.path.parts[-3]
        else:  # a resumed file may start with rows of the session before it
            self.info.id = (
                self._name if _SESSION_ID.fullmatch(self._name) else session or self._name
            )

    def _user(self, row: Json, content: object, said: list[str], typed: str) -> None:
        for block in as_objects(content):
            if block.get("type") == "tool_result":
                self._result(row, block)
        if typed:
            self._prompt(typed)
        elif said and is_interrupt(said[0]):
            self.emit(Interrupt())

    def _prompt(self, text: str) -> None:
        self.state.turn_ended = False
        self.emit(Prompt(text))

    def _result(self, row: Json, block: Json) -> None:
        text = joined_text(block.get("content"))
        outcome = _outcome(row, text) if block.get("is_error") else "ok"
        code = _EXIT_CODE.match(text) if outcome == "failed" else None
        if "<persisted-output>" in text[:60]:
            text = self._spilled(row, text) or text
        elif plain := as_text(at(row, "toolUseResult", "file", "content")):
            text = plain  # has no line numbers, with which 137 would be found in any long file
        if "<system-reminder>" in text:
            text = without_tags(text, "system-reminder")
        call = as_text(block.get("tool_use_id"))
        self.emit(Result(call, outcome, text, int(code[1]) if code else None))
        if outcome == "rejected":
            quoted = re.search(_FEEDBACK, text)
            if feedback := as_text(row.get("userFeedback")) or (quoted[1] if quoted else ""):
                self._prompt(feedback.strip())

    def _spilled(self, row: Json, preview: str) -> str:
        """Output too long for the transcript. Only the session's own folder is looked in."""
        named = re.search(r"saved to: (.+)", preview)
        path = as_text(as_object(row.get("toolUseResult")).get("persistedOutputPath"))
        name = PureWindowsPath(path or (named[1].strip() if named else "")).name
        own = self.source.path
        folder = own.parents[1] if own.parent.name == "subagents" else own.with_suffix("")
        return _head_and_tail(folder / "tool-results" / name)

    def _assistant(self, row: Json, message: Json) -> None:
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            text = joined_text(message.get("content"))
            if row.get("isApiErrorMessage") is False and text != "No response requested.":
                self.say(Reply, text)  # what was said before the person stopped it
            self._end_turn()
            return
        self._usage(message)
        content = message.get("content")
        blocks = [{"text": content}] if isinstance(content, str) else as_objects(content)
        for block in blocks:
            if block.get("type") in ("tool_use", "server_tool_use"):
                self._call(block)
            elif "tool_use_id" in block:  # of a tool that ran at the provider
                self.emit(Result(as_text(block["tool_use_id"]), text=_server_output(block)))
            elif thinking := as_text(block.get("thinking")):
                self.emit(Thought(thinking))
            elif text := as_text(block.get("text")).strip():
                self.emit(Reply(text))
                if message.get("stop_reason") == "end_turn":
                    self._end_turn()

    def _call(self, block: Json) -> None:
        self.state.turn_ended = False
        arguments = as_object(block.get("input"))
        call = make_call(as_text(block.get("id")), as_text(block.get("name")), arguments)
        tasks = self.state.tasks  # these two tools change one task at a time, numbered from 1
        if call.name == "TaskCreate":
            tasks[str(len(tasks) + 1)] = Todo(as_text(arguments.get("subject")))
        elif call.name == "TaskUpdate" and (number := str(arguments.get("taskId"))) in tasks:
            done = arguments.get("status") in ("completed", "deleted")
            tasks[number] = Todo(as_text(arguments.get("subject")) or tasks[number].text, done)
        if call.name in ("TaskCreate", "TaskUpdate"):
            call.todos = tuple(tasks.values())
        self.emit(call)

    def _usage(self, message: Json) -> None:
        usage = as_object(message.get("usage"))
        if "iterations" in usage:  # the top level sums the passes of an advisor turn
            passes = [p for p in as_objects(usage["iterations"]) if p.get("type") == "message"]
            usage = passes[-1] if passes else usage
        tokens, output = total(usage, *_INPUTS), total(usage, "output_tokens")
        response, model = as_text(message.get("id")), as_text(message.get("model"))
        reading = f"{response} {tokens} {output}"
        if tokens and reading != self.state.last_usage:
            self.state.last_usage = reading
            chosen = self.state.model if self.state.model == f"{model}[1m]" else model
            self.emit(Usage(tokens, output=output, model=chosen, id=response))

    def _attachment(self, attachment: Json) -> None:
        if attachment.get("type") == "model":
            self.state.model = as_text(as_object(attachment.get("identity")).get("modelId"))
        elif attachment.get("type") == "queued_command":
            is_prompt = attachment.get("commandMode", "prompt") == "prompt"
            text = typed_text(joined_text(attachment.get("prompt")))
            if text and is_prompt and _is_human(attachment):
                self._prompt(text)

    def _system(self, row: Json) -> None:
        if row.get("subtype") == "compact_boundary":
            about = as_object(row.get("compactMetadata"))
            self.state.first_prompts.clear()  # no rewind reaches past it
            self.emit(Compaction(about.get("trigger") == "auto", as_int(about.get("postTokens"))))
        elif row.get("subtype") == "turn_duration":
            self._end_turn()

    def _end_turn(self) -> None:
        if not self.state.turn_ended:
            self.state.turn_ended = not self.subagent
            self.emit(TurnEnd())


def _is_human(record: Json) -> bool:
    return bool(as_object(record.get("origin")).get("kind", "human") == "human")


def _server_output(block: Json) -> str:
    return as_text(at(block, "content", "text")) or joined_text(block.get("content"))


def _texts(content: object) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [as_text(block["text"]) for block in as_objects(content) if "text" in block]


def _typed(row: Json, said: list[str]) -> str:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("promptSource") == "system":
        return ""
    if not (_is_human(row) or row.get("isSidechain")):
        return ""
    return "\n".join(filter(None, (typed_text(part) for part in said if not is_interrupt(part))))


def _outcome(row: Json, text: str) -> Outcome:
    """Older versions have no marks on the row, only the text."""
    denial = row.get("toolDenialKind")
    if row.get("toolCallEnded") == "stopped_during_run" or is_interrupt(text):
        return "interrupted"
    if denial == "user-rejected" or text.startswith(_REJECTED):
        return "rejected"
    if denial or re.match(_DENIED, text):
        return "denied"
    return "invalid" if text.startswith("<tool_use_error>") else "failed"


def _head_and_tail(path: Path) -> str:
    try:
        if not path.is_file() or path.is_symlink():
            return ""
        with path.open("rb") as file:
            head = file.read(OUTPUT_LIMIT)
            file.seek(max(len(head), path.stat().st_size - OUTPUT_LIMIT))
            return (head + file.read(OUTPUT_LIMIT)).decode(errors="replace")
    except OSError:
        return ""

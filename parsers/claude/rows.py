"""Turns the rows of a Claude Code transcript into events."""

from __future__ import annotations

import re

from msgspec import Struct

from cockpit.model import (
    Compaction,
    Interrupt,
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
from cockpit.parsers.claude.prompts import (
    LEAD,
    is_command,
    is_interrupt,
    teammate_messages,
    typed_text,
)
from cockpit.parsers.claude.results import task_result, tool_result
from cockpit.parsers.claude.window import LARGE_MARK, same_model
from cockpit.parsers.shared.branches import Branches
from cockpit.parsers.shared.decoder import REMEMBERED, Decoder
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
)

_BOOKKEEPING = """agent-name agent-color agent-setting last-prompt mode permission-mode cost-state
queue-operation call-started declined-call tools-used file-history-snapshot file-history-delta
atis-latch api-request api-request-route api-request-shape api-request-blob progress pr-link tag
worktree-state bridge-session attribution-snapshot content-replacement speculation-accept
task-summary marble-origami-commit marble-origami-snapshot"""
_IGNORED = frozenset(_BOOKKEEPING.split())
# The rank and the field of each kind of title: the person's own beats the model's.
_TITLES = {"ai-title": (2, "aiTitle"), "custom-title": (3, "customTitle")}
_SUMMARY_RANK = 1
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_SESSION_ID = re.compile(r"[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}")
_REWIND_MARK = "00000000-0000-0000-0000-000000000000"
_ERROR_BODY = r'\{.*?"message": ?"((?:[^"\\]|\\.)*)".*\}'


class RowState(Struct):
    recent: list[str] = []
    title_rank: int = 0
    summaries: dict[str, str] = {}  # by the row that each ends at, which may be another session's
    model: str = ""  # as chosen, with the [1m] that replies leave out
    last_usage: str = ""
    turn_ended: bool = False
    tasks: dict[str, Todo] = {}
    background: dict[str, str] = {}  # the call that began each task which still runs
    first_prompts: list[str] = []  # the last two that were numbered as the first turn
    was_rewound: bool = False


class RowDecoder(Decoder[RowState]):
    state_type = RowState

    def __init__(self, source: Source, state: RowState, info: SessionInfo, *, whole: bool) -> None:
        super().__init__(source, state, info, whole=whole)
        self._branches = Branches(self, state.recent)
        self._path = source.path
        self._name = self._path.stem
        self._own_subagent = self._name[6:] if self._name.startswith("agent-") else ""

    def feed(self, record: Json) -> None:
        kind = record.get("type")
        if kind in _TITLES:
            rank, field = _TITLES[kind]
            self._title(rank, as_text(record.get(field)))
        elif kind == "summary":
            self._summary(as_text(record.get("leafUuid")), as_text(record.get("summary")))
        elif kind == "relocated":
            folder = as_text(record.get("relocatedCwd"))
            earlier = (other for other in self.info.moved_to if other != folder)
            self.info.moved_to = (*earlier, folder) if folder else self.info.moved_to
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

    def _title(self, rank: int, title: str) -> None:
        if title and rank >= self.state.title_rank:
            self.state.title_rank, self.info.title = rank, title

    def _summary(self, leaf: str, summary: str) -> None:
        self.need_whole()
        if not leaf or leaf in self._branches:
            self._title(_SUMMARY_RANK, summary)
        else:
            _keep(self.state.summaries, leaf, summary)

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
        typed = _typed(row, content, said) if kind == "user" else None
        if self.state.summaries:
            self._title(_SUMMARY_RANK, self.state.summaries.pop(as_text(row.get("uuid")), ""))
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
        if (branch := as_text(row.get("gitBranch"))) not in ("", "HEAD"):
            self.info.branch = branch
        if "teamName" in row:
            self.info.name = as_text(row.get("agentName")) or self.info.name
        if self.info.id:
            return
        session = as_text(row.get("sessionId"))
        if self._own_subagent:
            self.info.id, self.info.parent = self._name, session or self._path.parts[-3]
        else:  # a resumed file may start with rows of the session before it
            self.info.id = (
                self._name if _SESSION_ID.fullmatch(self._name) else session or self._name
            )

    def _user(self, row: Json, content: object, said: list[str], typed: Prompt | None) -> None:
        for block in as_objects(content):
            if block.get("type") == "tool_result":
                self._result(tool_result(row, block, self._path))
        if typed:
            self._prompt(typed)
        elif said and is_interrupt(said[0]):
            self.emit(Interrupt())
        elif said:
            self._notice(said[0])

    def _prompt(self, prompt: Prompt) -> None:
        self.state.turn_ended = False
        self.emit(prompt)

    def _notice(self, text: str) -> None:
        """What a background task or a teammate sent. Only the lead's word is a prompt."""
        if text.startswith("<task-notification"):
            self.state.turn_ended = False
            if ended := task_result(text, self.state.background):
                self.emit(ended)
        for sender, body in teammate_messages(text):
            self.state.turn_ended = False
            if sender == LEAD:
                self.say(Prompt, body)
            else:
                thread, self.subagent = self.subagent, sender
                self.say(Reply, body)
                self.subagent = thread

    def _result(self, result: Result) -> None:
        self.emit(result)
        if result.background:
            _keep(self.state.background, result.background, result.call)
        elif result.said and result.outcome == "rejected":
            self._prompt(Prompt(result.said))

    def _assistant(self, row: Json, message: Json) -> None:
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            text = joined_text(message.get("content"))
            if row.get("isApiErrorMessage") is False and text != "No response requested.":
                self.say(Reply, text)  # what was said before the person stopped it
            is_error = row.get("isApiErrorMessage") or text.startswith("API Error")
            self._end_turn(re.sub(_ERROR_BODY, r"\1", text[:2000]) if is_error else "")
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
        call.unsandboxed = arguments.get("dangerouslyDisableSandbox") is True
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
            if self.state.model.endswith(LARGE_MARK) and same_model(self.state.model, model):
                model = model.removesuffix(LARGE_MARK) + LARGE_MARK
            self.emit(Usage(tokens, output=output, model=model, id=response))

    def _attachment(self, attachment: Json) -> None:
        if attachment.get("type") == "model":
            self.state.model = as_text(as_object(attachment.get("identity")).get("modelId"))
        elif attachment.get("type") == "queued_command":
            content = attachment.get("prompt")
            is_prompt = attachment.get("commandMode", "prompt") == "prompt"
            if is_prompt and (typed := _typed(attachment, content, _texts(content))):
                self._prompt(typed)
            else:
                self._notice(joined_text(content))

    def _system(self, row: Json) -> None:
        if row.get("subtype") == "compact_boundary":
            about = as_object(row.get("compactMetadata"))
            self.state.first_prompts.clear()  # no rewind reaches past it
            self.emit(Compaction(about.get("trigger") == "auto", as_int(about.get("postTokens"))))
        elif row.get("subtype") == "turn_duration":
            self._end_turn()

    def _end_turn(self, error: str = "") -> None:
        if error or not self.state.turn_ended:
            self.state.turn_ended = not self.subagent
            self.emit(TurnEnd(error))


def _keep(entries: dict[str, str], key: str, value: str) -> None:
    """Adds to a part of the state, which must stay small."""
    entries[key] = value
    if len(entries) > REMEMBERED:
        del entries[next(iter(entries))]


def _is_human(record: Json) -> bool:
    return bool(as_object(record.get("origin")).get("kind", "human") == "human")


def _server_output(block: Json) -> str:
    return as_text(at(block, "content", "text")) or joined_text(block.get("content"))


def _texts(content: object) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [as_text(block["text"]) for block in as_objects(content) if "text" in block]


def _typed(row: Json, content: object, said: list[str]) -> Prompt | None:
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("promptSource") == "system":
        return None
    if not (_is_human(row) or row.get("isSidechain")):
        return None
    text = "\n".join(filter(None, map(typed_text, said)))
    pictures = sum(block.get("type") == "image" for block in as_objects(content))
    return Prompt(text, pictures) if text or pictures else None

"""Stand-ins for the agents: each plays a script into a transcript of its agent's format."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

from cockpit.demo.script import (
    Ask,
    Change,
    Compact,
    Halt,
    Plan,
    Read,
    Run,
    Say,
    Script,
    Step,
    source_text,
)

_TOKENS_AT_START = 18_000
_TOKENS_AFTER_COMPACTION = 24_000


class Actor(ABC):
    FOLDER: ClassVar[str]
    FILE: ClassVar[str]

    def __init__(self, home: Path, script: Script) -> None:
        self.script = script
        self.path = home / self.FOLDER.format(script.project) / self.FILE.format(script.id)
        if script.parent:
            self.path = self.path.parent / script.parent / "subagents" / f"agent-{script.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.tokens, self.rows, self.time = _TOKENS_AT_START, 0, 0.0

    def play(self, step: Step, time: float) -> None:
        self.time = time
        if not self.rows:
            self.begin()
        self.tokens += self.script.tokens_per_step
        if isinstance(step, Compact):
            self.tokens = _TOKENS_AFTER_COMPACTION
        self.write_step(step)
        if isinstance(step, Read):
            self.tokens += len(source_text(step)) // 4
        elif isinstance(step, Run):
            self.tokens += len(step.output or "") // 4

    def append(self, **record: Any) -> None:
        self.rows += 1
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat().replace("+00:00", "Z")
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"timestamp": stamp, **record}, ensure_ascii=False) + "\n")

    @abstractmethod
    def begin(self) -> None: ...

    @abstractmethod
    def write_step(self, step: Step) -> None: ...


class ClaudeActor(Actor):
    FOLDER, FILE = ".claude/projects/-home-demo-{}", "{}.jsonl"

    def begin(self) -> None:
        self._tip: str | None = None
        self.append(type="ai-title", aiTitle=self.script.title)
        if self.script.parent:
            about = json.dumps({"description": self.script.title})
            self.path.with_suffix(".meta.json").write_text(about, "utf-8")

    def write_step(self, step: Step) -> None:
        match step:
            case Ask(text):
                self._row("user", message={"role": "user", "content": text})
            case Say(text):
                self._reply({"type": "text", "text": text}, "end_turn")
            case Run(command, in_background=True):
                self._call(
                    "Bash", {"command": command}, "Command running in background with ID: b1"
                )
            case Plan(texts, done):
                states = ["completed"] * done + ["pending"] * (len(texts) - done)
                todos = [{"content": t, "status": s} for t, s in zip(texts, states, strict=True)]
                self._call("TodoWrite", {"todos": todos}, "Updated.")
            case Halt(text):
                message = {"model": "<synthetic>", "content": [{"type": "text", "text": text}]}
                self._row("assistant", message=message, isApiErrorMessage=True)
            case Run(command, output, failed):
                printed = f"Exit code 1\n{output}" if failed else output
                self._call("Bash", {"command": command}, printed, failed=failed)
            case Read(path):
                self._call("Read", {"file_path": f"{self.script.cwd}/{path}"}, source_text(step))
            case Change(path, old, new):
                where = {"file_path": f"{self.script.cwd}/{path}"}
                self._call("Edit", where | {"old_string": old, "new_string": new}, "Updated.")
            case Compact():
                about = {"trigger": "manual", "postTokens": self.tokens}
                self._row("system", subtype="compact_boundary", compactMetadata=about)

    def _row(self, kind: str, **fields: Any) -> None:
        parent, self._tip = self._tip, f"{self.script.id}-{self.rows}"
        script = self.script
        about = {"sessionId": script.parent or script.id, "cwd": script.cwd}
        about["gitBranch"] = script.branch
        if script.teammate:
            about |= {"teamName": script.project, "agentName": script.teammate}
        self.append(type=kind, uuid=self._tip, parentUuid=parent, **about, **fields)

    def _reply(self, block: dict[str, Any], stop: str) -> None:
        usage = {"input_tokens": self.tokens, "output_tokens": 120}
        about = {"id": f"msg_{self.rows}", "model": "claude-opus-4-6", "usage": usage}
        self._row("assistant", message={"content": [block], "stop_reason": stop, **about})

    def _call(
        self, name: str, arguments: dict[str, Any], output: str | None, *, failed: bool = False
    ) -> None:
        call = f"toolu_{self.script.id[:8]}{self.rows}"
        self._reply({"type": "tool_use", "id": call, "name": name, "input": arguments}, "tool_use")
        if output is not None:
            result = {"type": "tool_result", "tool_use_id": call, "is_error": failed}
            self._row("user", message={"role": "user", "content": [result | {"content": output}]})


class CodexActor(Actor):
    FOLDER, FILE = ".codex/sessions/{}", "rollout-2026-01-01T00-00-00-{}.jsonl"

    def begin(self) -> None:
        about = {
            "id": self.script.id,
            "cwd": self.script.cwd,
            "git": {"branch": self.script.branch},
        }
        self.append(type="session_meta", payload=about)
        name = {"id": self.script.id, "thread_name": self.script.title}
        with (self.path.parents[2] / "session_index.jsonl").open("a", encoding="utf-8") as index:
            index.write(json.dumps(name) + "\n")

    def write_step(self, step: Step) -> None:
        match step:
            case Ask(text):
                self._message("UserMessage", "user", text)
            case Say(text):
                self._message("AgentMessage", "assistant", text)
                self._count_tokens()
                self._event("task_complete")
            case Run(command, output, failed):
                self._shell(command, output, failed=failed)
            case Read(path):
                self._shell(f"cat -n {path}", source_text(step))
            case Change(path, old, new):
                lines = [f"-{x}" for x in old.splitlines()] + [f"+{x}" for x in new.splitlines()]
                patch = ["*** Begin Patch", f"*** Update File: {path}", "@@", *lines]
                done = "Exit code: 0\nOutput:\nSuccess."
                self._call("apply_patch", "\n".join([*patch, "*** End Patch"]), done)
            case Compact():
                self.append(type="compacted", payload={})

    def _event(self, kind: str, **fields: Any) -> None:
        self.append(type="event_msg", payload={"type": kind, **fields})

    def _item(self, kind: str, **fields: Any) -> None:
        self.append(type="response_item", payload={"type": kind, **fields})

    def _message(self, kind: str, role: str, text: str) -> None:
        content = [{"type": "text", "text": text}]
        self._event("item_completed", item={"type": kind, "content": content})
        self._item("message", role=role, content=content)

    def _count_tokens(self) -> None:
        usage = {"last_token_usage": {"total_tokens": self.tokens}}
        limits = {
            name: {"used_percent": used, "window_minutes": minutes, "resets_at": self.time + 7200}
            for name, used, minutes in (("primary", 61, 300), ("secondary", 23, 7 * 1440))
        }
        self._event(
            "token_count", info=usage | {"model_context_window": 258_400}, rate_limits=limits
        )

    def _shell(self, command: str, output: str | None, *, failed: bool = False) -> None:
        ending = f"Process exited with code {int(failed)}\nOutput:\n{output}"
        self._call("exec_command", json.dumps({"cmd": command}), None if output is None else ending)

    def _call(self, name: str, arguments: str, output: str | None) -> None:
        call = f"call_{self.script.id[:8]}{self.rows}"
        self._item("function_call", name=name, arguments=arguments, call_id=call)
        self._count_tokens()
        if output is not None:
            self._item("function_call_output", call_id=call, output=output)


def actor_for(home: Path, script: Script) -> Actor:
    actors: dict[str, type[ClaudeActor | CodexActor]] = {"claude": ClaudeActor, "codex": CodexActor}
    return actors[script.agent](home, script)

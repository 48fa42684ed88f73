"""Write transcripts as Claude Code and Codex do. Every method appends, and returns the writer."""

import json
import re
import uuid
from datetime import UTC, datetime

APRIL = datetime(2026, 4, 14, 9, tzinfo=UTC).timestamp()


class Writer:
    def __init__(self, path, session, cwd, start):
        self.path, self.id, self.cwd, self.time = path, session, str(cwd), start
        self.count = 0
        path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, text):
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(text)
        return self

    def record(self, record):
        return self.raw(json.dumps(record) + "\n")

    def wait(self, seconds):
        self.time += seconds
        return self

    def _tick(self):
        self.count += 1
        self.time += 1
        return datetime.fromtimestamp(self.time, UTC).isoformat().replace("+00:00", "Z")


class Claude(Writer):
    def __init__(self, home, session=None, *, cwd="/work/shop", start=APRIL, path=None, **fields):
        session = session or str(uuid.uuid4())
        folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(cwd))
        super().__init__(path or folder / f"{session}.jsonl", session, cwd, start)
        self.home, self.fields = home, fields
        self.tip = None
        self.tokens, self.model = 20_000, "claude-opus-4-6"

    def row(self, kind, **fields):
        own = str(uuid.uuid4())
        about = {"uuid": own, "parentUuid": self.tip, "sessionId": self.id, "cwd": self.cwd}
        self.tip = own
        return self.record({"type": kind, "timestamp": self._tick()} | about | self.fields | fields)

    def prompt(self, content, **fields):
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def block(self, block, tokens=None, **message):
        self.tokens = tokens or self.tokens
        usage = {"input_tokens": 0, "cache_read_input_tokens": self.tokens, "output_tokens": 50}
        about = {"id": f"msg_{uuid.uuid4().hex}", "model": self.model, "usage": usage}
        return self.row("assistant", message={"content": [block]} | about | message)

    def reply(self, text, tokens=None):
        return self.block({"type": "text", "text": text}, tokens, stop_reason="end_turn")

    def think(self, text):
        return self.block({"type": "thinking", "thinking": text})

    def call(self, name, arguments, output="ok", *, failed=False, tokens=None, **fields):
        """With `output` None, the call stays open."""
        call = f"toolu_{uuid.uuid4().hex}"
        self.block({"type": "tool_use", "id": call, "name": name, "input": arguments}, tokens)
        if output is None:
            return self
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        return self.prompt([result], **fields)

    def bash(self, command, output="ok", *, failed=False, tokens=None):
        output = f"Exit code 1\n{output}" if failed else output
        return self.call("Bash", {"command": command}, output, failed=failed, tokens=tokens)

    def read(self, path, output="1\tpass", **options):
        return self.call("Read", {"file_path": path}, output, **options)

    def edit(self, path, old, new):
        return self.call("Edit", {"file_path": path, "old_string": old, "new_string": new})

    def reject(self, command, **fields):
        refusal = "The user doesn't want to proceed with this tool use."
        fields = {"toolDenialKind": "user-rejected", **fields}
        return self.call("Bash", {"command": command}, refusal, failed=True, **fields)

    def compact(self, tokens_after=4000, trigger="manual"):
        about = {"trigger": trigger, "postTokens": tokens_after}
        links = {"parentUuid": None, "logicalParentUuid": self.tip}
        return self.row("system", subtype="compact_boundary", compactMetadata=about, **links)

    def title(self, text):
        return self.record({"type": "ai-title", "aiTitle": text})

    def subagent(self, name="a1"):
        path = self.path.with_suffix("") / f"subagents/agent-{name}.jsonl"
        where = {"cwd": self.cwd, "start": self.time, "path": path}
        return Claude(self.home, self.id, **where, isSidechain=True, agentId=name)


class Codex(Writer):
    def __init__(self, home, session=None, *, cwd="/work/shop", start=APRIL, suffix="", **meta):
        session = session or str(uuid.uuid4())
        name = f"rollout-2026-04-14T09-00-00-{session}{suffix}.jsonl"
        super().__init__(home / ".codex/sessions/2026/04/14" / name, session, cwd, start)
        self.line("session_meta", id=session, cwd=self.cwd, **meta)

    def line(self, kind, **payload):
        about = {"ordinal": self.count, "timestamp": self._tick()}
        return self.record({**about, "type": kind, "payload": payload})

    def item(self, **item):
        return self.line("event_msg", type="item_completed", item=item)

    def prompt(self, text):
        content = [{"type": "text", "text": text}]
        self.line("response_item", type="message", role="user", content=content)
        return self.item(type="UserMessage", content=content)

    def reply(self, text, tokens=20_000):
        content = [{"type": "text", "text": text}]
        self.item(type="AgentMessage", content=content)
        self.line("response_item", type="message", role="assistant", content=content)
        info = {"last_token_usage": {"total_tokens": tokens}, "model_context_window": 258_400}
        self.line("event_msg", type="token_count", info=info)
        return self.line("event_msg", type="task_complete")

    def call(self, name, arguments, output):
        call = f"call_{uuid.uuid4().hex}"
        self.line(
            "response_item", type="function_call", name=name, arguments=arguments, call_id=call
        )
        return self.line("response_item", type="function_call_output", call_id=call, output=output)

    def bash(self, command, output="ok", *, failed=False):
        output = f"Process exited with code {int(failed)}\nOutput:\n{output}"
        return self.call("exec_command", json.dumps({"cmd": command}), output)

    def edit(self, path, old, new):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
        return self.call("apply_patch", patch, "Exit code: 0\nOutput:\nSuccess.")

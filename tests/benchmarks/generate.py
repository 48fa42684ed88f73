"""Write an invented history. Its code and its vocabulary come from Python's standard library."""

import base64
import json
import os
import random
import re
import sysconfig
import uuid
from datetime import UTC, datetime
from pathlib import Path

_YEAR = 365 * 86400
_SENTENCE = "결제 서버에서 연결이 끊겨서 재시도를 추가하고 로그를 확인했습니다 타임아웃 캐시를"
_KOREAN = _SENTENCE.split()


class Material:
    def __init__(self):
        library = Path(sysconfig.get_path("stdlib"))
        files = sorted(x for x in library.rglob("*.py") if "site-packages" not in x.parts)
        self.code = "".join(file.read_text("utf-8", "ignore") for file in files)
        self.words = re.findall(r"[A-Za-z]{2,30}", self.code[:20_000_000])
        self.chance = random.Random(0)

    def amount(self, usual, most):
        return 1 + min(most, int(self.chance.expovariate(1 / usual)))

    def sentence(self, usual):
        words = _KOREAN if self.chance.random() < 0.1 else self.words
        return " ".join(self.chance.choices(words, k=self.amount(usual, 400)))

    def source(self, usual):
        start = self.chance.randrange(len(self.code) - 60_000)
        return self.code[start : start + self.amount(usual, 60_000)]

    def log(self):
        lines = range(self.amount(12, 300))
        return "\n".join(f"{self.chance.randbytes(4).hex()} {self.sentence(7)}" for _ in lines)

    def noise(self, size):
        return base64.b64encode(self.chance.randbytes(size)).decode()

    def steps(self):
        """Endless: a kind, what was said or asked of a tool, and what the tool printed."""
        while True:
            yield "prompt", self.sentence(30), ""
            for _ in range(self.amount(8, 40)):
                name, dice = self.chance.choice(self.words), self.chance.random()
                if dice < 0.35:
                    yield "Read", {"file_path": f"/src/{name}.py"}, self.source(7000)
                elif dice < 0.7:
                    yield "Bash", {"command": f"pytest -k {name}"}, self.log()
                elif dice < 0.85:
                    change = {"old_string": self.source(600), "new_string": self.source(600)}
                    yield "Edit", {"file_path": f"/src/{name}.py", **change}, "Done."
                else:
                    yield "reply", self.sentence(25), ""
            yield "reply", self.sentence(140), ""


def claude_rows(material, session, cwd):
    parent = None
    for number, (kind, given, printed) in enumerate(material.steps()):
        call, rows = f"toolu_{session[:8]}{number:012}", []
        usage = {"input_tokens": 20_000 + 500 * (number % 280), "output_tokens": 150}
        reply = {"id": f"msg_{call}", "model": "claude-opus-4-6", "usage": usage}
        if kind == "prompt":
            blocks = [{"type": "text", "text": given}]
            if material.chance.random() < 0.04:
                blocks.append({"type": "image", "source": {"data": material.noise(400_000)}})
            rows.append({"type": "user", "message": {"content": blocks}})
        else:
            use = {"type": "tool_use", "id": call, "name": kind, "input": given}
            block = {"type": "text", "text": given} if kind == "reply" else use
            thought = {"type": "thinking", "thinking": "", "signature": material.noise(400)}
            rows.append({"type": "assistant", "message": {"content": [thought, block], **reply}})
        if printed:
            failed = kind == "Bash" and material.chance.random() < 0.1
            result = {"type": "tool_result", "tool_use_id": call, "is_error": failed}
            # Claude Code keeps a second copy of each result, and of each edited file.
            copy = {"file": {"content": printed}} if kind == "Read" else {"stdout": printed}
            copy = {"originalFile": material.source(20_000)} if kind == "Edit" else copy
            content = [{**result, "content": printed}]
            rows.append({"type": "user", "message": {"content": content}, "toolUseResult": copy})
        for row in rows:
            own = str(uuid.UUID(int=material.chance.getrandbits(128)))
            yield {"parentUuid": parent, **row, "uuid": own, "sessionId": session, "cwd": cwd}
            parent = own


def codex_rows(material, session, cwd):
    yield {"type": "session_meta", "payload": {"id": session, "cwd": cwd}}
    for number, (kind, given, printed) in enumerate(material.steps()):
        if not printed:
            speaker = "user_message" if kind == "prompt" else "agent_message"
            yield {"type": "event_msg", "payload": {"type": speaker, "message": given}}
            continue
        arguments = json.dumps({"cmd": given.get("command") or f"cat {given['file_path']}"})
        call = {"type": "function_call", "name": "exec_command", "arguments": arguments}
        output = {"type": "function_call_output", "output": f"Exit code: 0\nOutput:\n{printed}"}
        for item in (call, output):
            yield {"type": "response_item", "payload": {**item, "call_id": f"call_{number}"}}


def generate(home, size, sessions=None):
    """Four Claude Code sessions to one of Codex; of very unequal sizes, unless they are counted."""
    material, count = Material(), 0
    while (count < sessions) if sessions else size > 0:
        session = str(uuid.UUID(int=material.chance.getrandbits(128), version=4))
        cwd, moment = f"/work/project{count % 12}", 1.7e9 + material.chance.random() * _YEAR
        if count % 5:
            path = home / f".claude/projects/{cwd.replace('/', '-')}/{session}.jsonl"
            rows = claude_rows(material, session, cwd)
        else:
            day = datetime.fromtimestamp(moment, UTC)
            path = home / f".codex/sessions/{day:%Y/%m/%d/rollout-%Y-%m-%d}-{session}.jsonl"
            rows = codex_rows(material, session, cwd)
        wanted = size // sessions if sessions else material.amount(750_000, 20_000_000)
        written = _write(path, rows, wanted, moment)
        count, size = count + 1, size if sessions else size - written


def _write(path, rows, size, moment):
    path.parent.mkdir(parents=True, exist_ok=True)
    written = 0
    with path.open("wb") as file:
        for number, row in enumerate(rows):
            row["timestamp"] = datetime.fromtimestamp(moment + 4 * number, UTC).isoformat()
            written += file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
            if written >= size and number >= 2:
                break
    os.utime(path, (moment, moment))
    return written

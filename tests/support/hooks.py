"""Runs the hook as an agent does: a bare interpreter, with the payload on stdin."""

import json
import os
import subprocess
import sys
from pathlib import Path

import cockpit
from cockpit.paths import Paths
from cockpit.state.sessions import EditedState, read_state

SCRIPT = Path(cockpit.__file__).parent / "hook/run.py"


def command(mode, *flags, script=SCRIPT, options=()):
    paths = Paths.locate()
    arguments = [script, mode, paths.data, paths.config, *flags]
    return [sys.executable, "-I", "-S", *options, *map(str, arguments)]


def run_hook(mode, payload, *flags, environ=None, **how):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    environ = os.environ | (environ or {})
    done = subprocess.run(
        command(mode, *flags, **how), input=data, capture_output=True, env=environ
    )
    assert done.returncode == 0
    return done


class Answer:
    def __init__(self, done):
        self.lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.json = self.lines[-1] if self.lines else {}
        self.shown = self.json.get("systemMessage", "")
        self.given = self.json.get("hookSpecificOutput", {}).get("additionalContext", "")
        self.stderr = done.stderr.decode()


class Hooked:
    """The hook of the session that `transcript` writes."""

    def __init__(self, transcript, agent="claude", *flags, **environ):
        self.transcript, self.agent, self.flags, self.environ = transcript, agent, flags, environ
        self.folder = Paths.locate().state

    def payload(self, **fields):
        session = self.transcript
        about = {"session_id": session.id, "transcript_path": str(session.path), "cwd": session.cwd}
        return about | fields

    def fire(self, event, **fields):
        payload = self.payload(hook_event_name=event, **fields)
        return Answer(run_hook(self.agent, payload, *self.flags, environ=self.environ))

    def start(self, source="startup"):
        return self.fire("SessionStart", source=source)

    def prompt(self, text="go on"):
        return self.fire("UserPromptSubmit", prompt=text)

    def call(self, line="ls", output="ok", **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": line}}
        response = output if self.agent == "codex" else {"stdout": output}
        return self.fire("PostToolUse", tool_response=response, **call, **fields)

    def fail(self, error, line="make migrate", **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": line}}
        return self.fire("PostToolUseFailure", error=f"Exit code 1\n{error}", **call, **fields)

    def stop(self):
        return self.fire("Stop")

    def status(self, *flags, **window):
        payload = self.payload(context_window=window)
        environ = {"NO_COLOR": "1"} | self.environ
        return run_hook("statusline", payload, *flags, environ=environ).stdout.decode().rstrip("\n")

    @property
    def state(self):
        return read_state(self.folder, self.transcript.id)

    def set(self, **fields):
        with EditedState(self.folder, self.transcript.id) as state:
            vars(state).update(fields)

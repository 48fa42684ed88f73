"""Signs of running agents, and a stand-in for one in a tmux server of the test's own."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from cockpit.state.sessions import EditedState
from support.waiting import eventually

RULE = "─" * 30
EMPTY_PROMPT = f"{RULE}\n❯ @\n{RULE}"  # @ is where the cursor rests
DIALOG = " Do you want to proceed?\n @❯ 1. Yes\n   2. No"

_AGENT = """
import os, sys, tty
tty.setraw(0)
screen, log = sys.argv[1:]
row = screen[: screen.index("@")].count("\\n") + 1
drawn = screen.replace("@", "").replace("\\n", "\\r\\n")
os.write(1, f"\\x1b[?2004h\\x1b[H{drawn}\\x1b[{row};3H".encode())
with open(log, "ab", 0) as file:
    while data := os.read(0, 4096):
        file.write(data)
"""


def hook_says(workspace, session, agent="claude", **fields):
    """Writes the state file of a session that runs in this process, unless told otherwise."""
    with EditedState(workspace.paths.state, session.id) as state:
        fields = {"agent": agent, "cwd": session.cwd, "pid": os.getpid(), **fields}
        vars(state).update(fields)


def claude_lists(session, status="idle", *, pid=None, since=None, **fields):
    pid = pid or os.getpid()
    entry = {"pid": pid, "sessionId": session.id, "cwd": session.cwd, "status": status}
    times = {"startedAt": 1000 * time.time(), "statusUpdatedAt": 1000 * (since or session.time)}
    path = session.home / f".claude/sessions/{session.id}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(entry | times | fields))
    return path


def dead_pid():
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as process:
        return process.pid


class Server:
    """Its first pane, %0, stands for cockpit's own."""

    def __init__(self, folder):
        self.folder, self.socket = folder, str(folder / "socket")
        self.environ = {"TMUX": f"{self.socket},1,0", "TMUX_PANE": "%0"}

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.strip()

    def agent(self, screen=EMPTY_PROMPT, *, opening="split-window", name="agent", cwd=None):
        """Returns its pane, its process, and the file of all that it has been sent."""
        script, log = self.folder / f"{name}.py", self.folder / f"{os.urandom(4).hex()}.log"
        script.write_text(_AGENT)
        command = "exec " + shlex.join([sys.executable, "-S", str(script), screen, str(log)])
        where = ("-c", str(cwd or self.folder))
        pane, pid = self(opening, "-dP", "-F", "#{pane_id} #{pane_pid}", *where, command).split()
        last_line = screen.splitlines()[-1].replace("@", "").strip()
        eventually(lambda: log.exists() and last_line in self("capture-pane", "-p", "-t", pane))
        return pane, int(pid), log

    def received(self, pane, log):
        """A marker follows whatever was sent before it, so nothing can still be on its way."""
        self("send-keys", "-t", pane, "-l", "¶")
        eventually(lambda: log.read_bytes().endswith("¶".encode()))
        return log.read_bytes().decode().removesuffix("¶")

    @property
    def active_pane(self):
        return self("display-message", "-p", "#{pane_id}")


@contextmanager
def tmux_server():
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        server = Server(Path(folder))
        server("new-session", "-d", "-x", "100", "-y", "60", "cat")
        try:
            yield server
        finally:
            server("kill-server")

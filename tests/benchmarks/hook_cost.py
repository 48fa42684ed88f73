"""Each hook event, as the agent runs it, against a bare interpreter. There are 1,000 notes."""

import json
import random
import shlex
import statistics
import sys
import uuid

from generate import Material
from scratch import COCKPIT, milliseconds

from support.transcripts import Claude

_RUNS = 25
_ERROR = "Exit code 1\nsqlite3.OperationalError: database is locked by the nightly export"
_CALL = {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
_EVENTS = {
    "SessionStart": {"source": "resume"},
    "UserPromptSubmit": {"prompt": "why does the export time out on the staging database?"},
    "PostToolUse": {**_CALL, "tool_response": {"stdout": "ok"}},
    "PostToolUseFailure": {**_CALL, "error": _ERROR},
    "Stop": {},
}
_NOTE = """---
id: note-{}
title: {}
visibility: private
confidence: tentative
---
## Symptom
{}

## Resolution
{}
"""


def measure(scratch):
    _write_notes(scratch.own / "notes/entries")
    scratch.run(COCKPIT, "index")
    scratch.run(COCKPIT, "install")
    scratch.run(COCKPIT, "notes", "list")
    settings = json.loads((scratch.home / ".claude/settings.json").read_text())
    commands = {event: settings["hooks"][event][0]["hooks"][0]["command"] for event in _EVENTS}
    commands["status line"] = settings["statusLine"]["command"]
    bare = f"{shlex.quote(sys.executable)} -I -S -c pass || true"
    yield milliseconds("bare interpreter", scratch.seconds("sh", "-c", bare, runs=_RUNS))

    talk = Claude(scratch.home).prompt("make the export work")
    about = {"session_id": talk.id, "transcript_path": str(talk.path), "cwd": talk.cwd}
    for event, command in commands.items():
        pairs = []
        for _ in range(_RUNS):
            talk.bash(f"pytest -k {uuid.uuid4().hex}")
            fields = {"hook_event_name": event, "tool_use_id": talk.tip, **_EVENTS.get(event, {})}
            own = scratch.seconds("sh", "-c", command, stdin=json.dumps(about | fields), runs=1)
            pairs.append((own, scratch.seconds("sh", "-c", bare, runs=1)))
        own, yardstick = map(statistics.median, zip(*pairs, strict=True))
        yield milliseconds(f"hook: {event}", own, yardstick, "bare interpreter")


def _write_notes(folder):
    words, chance = sorted(set(Material().words)), random.Random(0)
    folder.mkdir(parents=True)
    for number in range(1000):
        texts = (" ".join(chance.choices(words, k=count)) for count in (7, 25, 25))
        (folder / f"note-{number}.md").write_text(_NOTE.format(number, *texts))

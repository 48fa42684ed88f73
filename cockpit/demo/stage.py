"""Sets the demo up in a folder, which stands for the home folder and holds cockpit's own files."""

from __future__ import annotations

import json
import os
import time
from datetime import datetime
from pathlib import Path

from cockpit.demo import history, present
from cockpit.demo.actors import Actor, actor_for
from cockpit.demo.script import Script
from cockpit.files import write_atomically
from cockpit.hook.speech import Speech, conclude
from cockpit.parsers.base import Places
from cockpit.parsers.hooks import Occasion
from cockpit.paths import Paths
from cockpit.settings import Settings
from cockpit.state.logfile import INJECTIONS
from cockpit.state.sessions import EditedState
from cockpit.text.display import day
from cockpit.text.reference import as_reference
from cockpit.workspace import Workspace

_MINUTE, _DAY = 60, 86400
_PASSED_ON = ("PATH", "SYSTEMROOT", "LANG", "LC_ALL", "TZ", "EDITOR", "VISUAL")


class Stage:
    def __init__(self, folder: Path, now: float) -> None:
        self._home = folder / "home"
        paths = Paths.under(folder / "cockpit")
        # Nothing that leads to the person's agents or tmux panes comes along.
        environ = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environ |= dict.fromkeys(("HOME", "USERPROFILE"), str(self._home))
        environ["COCKPIT_HOME"] = str(paths.data)
        self.workspace = Workspace(paths, Settings(), Places(self._home, environ), str(self._home))
        self._opened = time.time()
        self._write_past(now)
        self._shop = self._write_present(now)
        self._to_play = list(present.SHOP_GETS_STUCK)

    def play_next(self, now: float) -> bool:
        """One more step of the live session. False after the last."""
        if self._to_play:
            self._shop.play(self._to_play.pop(0), now)
        return bool(self._to_play)

    def call_tool(self, agent: str, session_id: str, now: float) -> None:
        """What the hook would do at that session's next tool call."""
        with EditedState(self.workspace.paths.state, session_id) as state:
            conclude(state, Speech(Occasion(agent, session_id, kind="call")), now)

    def _write_past(self, now: float) -> None:
        april = _last_april(now)
        self._act(history.APRIL_FIX, until=april, pace=70)
        for script, days in history.OLDER:
            self._act(script, until=now - days * _DAY)
        write_atomically(self._home / "api/CLAUDE.md", "# The shop's API\n\nFastAPI on Postgres.\n")
        for days, script in zip((5, 4, 2, 1), history.slipping(self._home.as_posix()), strict=True):
            self._act(script, until=now - days * _DAY, pace=140 + 30 * days)
        to_review = self._act(history.TO_REVIEW, until=now - 190 * _MINUTE, pace=100)
        self._hook(to_review, "storefront", ended=True)
        note = self.workspace.paths.notes / "entries" / "postgres" / f"{history.NOTE_ID}.md"
        write_atomically(note, history.NOTE.replace("DATE", day(april)))

    def _write_present(self, now: float) -> Actor:
        write_atomically(self._home / ".claude/settings.json", '{"autoCompactWindow": 200000}')
        self._hook(self._act(present.DOCS, until=now - 9.5 * _MINUTE))
        self._hook(self._act(present.INFRA, until=now - 2.5 * _MINUTE), waiting=True)
        self._hook(self._act(present.DEPS, until=now - 4 * _MINUTE))
        self._hook(self._act(present.METRICS, until=now - 20), "storefront")
        self._act(present.AUDIT, until=now - 10, pace=8)
        shop = self._act(present.SHOP, until=now - 5, pace=24)
        self._hook(shop, "storefront")
        self._write_log(shop, now)
        return shop

    def _act(self, script: Script, *, until: float, pace: float = 40) -> Actor:
        actor = actor_for(self._home, script)
        for number, step in enumerate(script.steps, 1):
            actor.play(step, until - pace * (len(script.steps) - number))
        os.utime(actor.path, (until, until))
        return actor

    def _hook(
        self, actor: Actor, team: str = "", *, waiting: bool = False, ended: bool = False
    ) -> None:
        """The state file that the hook would have left. This process stands for the agent."""
        with EditedState(self.workspace.paths.state, actor.script.id) as state:
            state.agent, state.cwd, state.team = actor.script.agent, actor.script.cwd, team
            state.pid, state.started = os.getpid(), self._opened
            state.waiting = actor.time if waiting else None
            state.ended = actor.time if ended else None

    def _write_log(self, shop: Actor, now: float) -> None:
        note = as_reference("note", history.NOTE.partition("## Symptom\n")[2])
        said = [
            (20, "PostToolUse", "nudge", "person", "50 tool calls", "Run /compact at a break."),
            (11, "UserPromptSubmit", "note", "model", "the prompt names PgBouncer", note),
        ]
        lines = [
            {"time": now - minutes * _MINUTE, "agent": "claude", "session": shop.script.id}
            | dict(zip(("event", "kind", "to", "why", "text"), entry, strict=True))
            for minutes, *entry in said
        ]
        log = self.workspace.paths.logs / INJECTIONS
        write_atomically(log, "".join(json.dumps(line) + "\n" for line in lines))


def _last_april(now: float) -> float:
    today = datetime.fromtimestamp(now)
    year = today.year - ((today.month, today.day) < (4, 21))
    return datetime(year, 4, 14, 15).timestamp()

"""Signs of life: the hook's state files, and the agents' own lists of running sessions."""

from __future__ import annotations

import os
from collections.abc import Iterable

from psutil import pid_exists

from cockpit.parsers import AGENTS, all_parsers, parser_for
from cockpit.parsers.base import Presence, file_stamp, walk
from cockpit.state.sessions import SUFFIX, State, read_state_file
from cockpit.terminal.processes import is_running
from cockpit.workspace import Workspace

SessionKey = tuple[str, str]  # agent and id


class Liveness:
    """The hook's states and the agents' own lists. `refresh` reads only what changed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.states: dict[SessionKey, State] = {}
        self.presence: dict[SessionKey, Presence] = {}
        self.self_listing: set[str] = set()  # agents that keep such a list on this machine
        self._state_files: dict[str, tuple[str, State | None]] = {}
        self._state_stamp = ""
        self._presence_folders = {
            parser.name: str(folder)
            for parser in all_parsers()
            if (folder := parser.presence_folder(workspace.places))
        }
        self._presence_stamps: dict[str, str] = {}
        self._latest_start: dict[int, float] = {}
        self._alive: dict[tuple[str, int, float | None], bool] = {}
        self.refresh()

    def refresh(self, *, thorough: bool = False) -> bool:
        """True if anything changed. `thorough` also sees state files that were edited in place."""
        return self._refresh_states(thorough) | self._refresh_presence()

    def notice_deaths(self, *, thorough: bool = False) -> bool:
        """True if a process has gone. `thorough` also sees zombies and numbers used again."""
        living = [process for process, alive in self._alive.items() if alive]
        dead = [p for p in living if not (_runs(*p) if thorough else pid_exists(p[1]))]
        self._alive |= dict.fromkeys(dead, False)
        return bool(dead)

    def is_alive(self, agent: str, pid: int, seen_at: float | None) -> bool:
        if (process := (agent, pid, seen_at)) not in self._alive:
            self._alive[process] = _runs(*process)
        return self._alive[process]

    def moved_on(self, pid: int, since: float) -> bool:
        """Whether the process has started another session since then, as after /clear."""
        return self._latest_start.get(pid, 0) > since

    def _refresh_states(self, thorough: bool) -> bool:
        folder = self._workspace.paths.state
        stamp = file_stamp(folder)
        if stamp == self._state_stamp and not thorough:
            return False
        before, self._state_files = self._state_files, {}
        has_same_files, self._state_stamp = stamp == self._state_stamp, stamp
        for path in before if has_same_files else walk(folder, (SUFFIX,), 0, []):
            known, own_stamp = before.get(path), file_stamp(path)
            if known is None or known[0] != own_stamp:
                known = own_stamp, read_state_file(path)
            self._state_files[path] = known
        if self._state_files == before:
            return False
        states = [state for _, state in self._state_files.values() if state]
        self.states = {(state.agent, state.id): state for state in states if state.agent in AGENTS}
        by_start = sorted(states, key=lambda state: state.started or 0)
        self._latest_start = {state.pid: state.started or 0 for state in by_start if state.pid}
        return True

    def _refresh_presence(self) -> bool:
        """Reads the lists if any file has changed: agents rewrite them in place."""
        known = self._presence_stamps
        if known and all(file_stamp(path) == stamp for path, stamp in known.items()):
            return False
        paths = _with_contents(self._presence_folders.values())
        self._presence_stamps = {path: file_stamp(path) for path in paths}
        self.self_listing = {a for a, path in self._presence_folders.items() if os.path.isdir(path)}
        entries = [
            (agent, entry)
            for agent in self.self_listing
            for entry in parser_for(agent).running(self._workspace.places)
        ]
        # A session that was killed and resumed is listed twice.
        entries.sort(key=lambda found: found[1].started or 0)
        before, self.presence = self.presence, {(a, entry.session): entry for a, entry in entries}
        return self.presence != before


def _runs(agent: str, pid: int, seen_at: float | None) -> bool:
    return is_running(pid, parser_for(agent).programs, seen_at)


def _with_contents(folders: Iterable[str]) -> list[str]:
    return [path for folder in folders for path in (folder, *walk(folder, (".json",), 0, []))]

"""Handles a rarer occasion: follows the transcript, looks things up, and then speaks."""

from __future__ import annotations

import os
import time
from importlib import import_module
from pathlib import Path

from cockpit.hook.faults import Guard
from cockpit.hook.handlers.recall import Recalled, recall
from cockpit.hook.handlers.speaking import copy_settings, speak
from cockpit.hook.invocation import Invocation
from cockpit.hook.session import has_transcript
from cockpit.hook.speech import Speech
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.paths import Paths
from cockpit.projects import project_of
from cockpit.settings import NotesSettings, RecallSettings, Settings
from cockpit.state.sessions import EditedState, State, read_state
from cockpit.workspace import Workspace

_LAZY_MODULES = (
    "cockpit.briefs",
    "cockpit.guidance.checkpoint",
    "cockpit.history.fixes",
    "cockpit.history.review.marks",
    "cockpit.hook.handlers.briefing",
    "cockpit.hook.handlers.calls",
    "cockpit.hook.handlers.following",
    "cockpit.hook.handlers.pruning",
    "cockpit.notes.match",
    "ahocorasick_rs",
    "orjson",
    "webencodings",
)
_TRANSCRIPT_LAG = 0.5


def handle(invocation: Invocation, guard: Guard, speech: Speech, *, is_suspect: bool) -> None:
    """Runs each step, and one that fails stops no other. A suspect call may have failed."""
    occasion, workspace = speech.occasion, _load_workspace(invocation, guard)
    edited = EditedState(invocation.state, occasion.session)
    with edited as state:
        state.off_record = _is_off_record(workspace, state, occasion)
        copy_settings(state, workspace)
        if occasion.kind == "wait" and state.waiting and not state.off_record:
            from cockpit.hook.handlers.calls import asked_for

            state.wants = asked_for(occasion)
        if not (is_written := has_transcript(state)):  # until the first prompt
            state.owes_checkpoint = False

    analysis, suspect, action, recalled = None, None, None, Recalled()
    if is_suspect:
        from cockpit.hook.handlers.calls import call_events

        suspect = call_events(occasion)
    if is_written and not occasion.subagent and occasion.kind not in ("brief", "wait"):
        with guard:
            from cockpit.hook.handlers.following import follow

            state, analysis = follow(workspace, state, occasion, suspect)
    if suspect:
        from cockpit.hook.handlers.calls import judged

        action = judged(*suspect, analysis)
    with guard:
        recall(recalled, workspace, occasion, state, analysis, action)
    with guard, edited as state:
        speak(speech, state, analysis, recalled, workspace.settings, rules=invocation.rules)
    if occasion.kind == "start":
        from cockpit.hook.handlers.pruning import prune_daily

        with guard:
            _find_process(occasion, state, edited)
        prune_daily(workspace.paths)


def digest_in_background(invocation: Invocation, guard: Guard, session_id: str) -> None:
    from cockpit.hook.handlers.following import follow_in_background

    time.sleep(_TRANSCRIPT_LAG)  # the call that started this is not in the transcript yet
    if state := read_state(invocation.state, session_id):
        follow_in_background(_load_workspace(invocation, guard), state)


def import_all(agent: str) -> None:
    """Imports what waits for its first use, so that the doctor sees what is missing."""
    parser_for(agent)
    for name in _LAZY_MODULES:
        import_module(name)


def _load_workspace(invocation: Invocation, guard: Guard) -> Workspace:
    """Loads the settings. If they are broken nothing is recalled, for they may forbid it."""
    paths = Paths(Path(invocation.data), Path(invocation.config))
    with guard:
        return Workspace.load(paths)
    silent = Settings(notes=NotesSettings(at_once=0), recall=RecallSettings(fixes=False))
    return Workspace(paths, silent, Places(Path.home(), dict(os.environ)), str(Path.home()))


def _is_off_record(workspace: Workspace, state: State, occasion: Occasion) -> bool:
    """Whether the session is forgotten, or excluded where it started or where it is now."""
    if workspace.excludes(state.cwd, occasion.cwd):
        return True
    # `cockpit forget` deletes the state, so the archive is asked only when a state is new.
    if occasion.kind != "start" and state.language:
        return state.off_record
    if not workspace.paths.archive.exists():
        return False
    from cockpit.history.tombstones import is_forgotten

    return is_forgotten(workspace.paths, state.id, project_of(state.cwd), time.time(), time.time())


def _find_process(occasion: Occasion, known: State, edited: EditedState) -> None:
    if hooks_for(occasion.agent).is_ancestor:
        from cockpit.terminal.processes import find_program, lineage

        programs = parser_for(occasion.agent).programs
        nearest = lineage(os.getppid())[:2]  # a shell stands between
        agents = [pid for pid in nearest if find_program(pid, programs, known.cwd) == pid]
        with edited as state:
            state.pid = next(iter(agents), None)

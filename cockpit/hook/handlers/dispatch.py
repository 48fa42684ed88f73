"""Handles a rarer occasion: follows the transcript, looks things up, and then speaks."""

from __future__ import annotations

import os
import time
from importlib import import_module
from pathlib import Path

from cockpit.hook.faults import Guard
from cockpit.hook.handlers.privacy import is_off_record
from cockpit.hook.handlers.recall import Recalled, recall
from cockpit.hook.handlers.speaking import copy_settings, speak
from cockpit.hook.invocation import Invocation
from cockpit.hook.session import has_transcript, may_have_failed
from cockpit.hook.speech import Speech
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.paths import Paths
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
)
_TRANSCRIPT_LAG = 0.5


def handle(invocation: Invocation, guard: Guard, speech: Speech) -> None:
    """Runs each step of the occasion. One that fails does not stop the next."""
    occasion, workspace = speech.occasion, _load_workspace(invocation, guard)
    edited = EditedState(invocation.state, occasion.session)
    with edited as state:
        is_new = occasion.kind == "start" or not state.language
        state.off_record = is_off_record(workspace, state, occasion.cwd, ask_archive=is_new)
        copy_settings(state, workspace)
        if occasion.kind == "wait" and state.waiting and not state.off_record:
            from cockpit.hook.handlers.calls import asked_for

            state.wants = asked_for(occasion)
        if not (is_written := has_transcript(state)):  # until the first prompt
            state.owes_checkpoint = False

    analysis, action, recalled = None, None, Recalled()
    if is_written and not occasion.subagent and occasion.kind not in ("brief", "wait"):
        with guard:
            from cockpit.hook.handlers.following import follow

            state, analysis = follow(workspace, state, occasion)
    if occasion.kind == "call" and may_have_failed(occasion):
        from cockpit.hook.handlers.calls import call_events, judged

        action = judged(*call_events(occasion), analysis)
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
    parser_for(agent)
    for name in _LAZY_MODULES:
        import_module(name)


def _load_workspace(invocation: Invocation, guard: Guard) -> Workspace:
    """With broken settings the counting goes on, but nothing is recalled: they may forbid it."""
    paths = Paths(Path(invocation.data), Path(invocation.config))
    with guard:
        return Workspace.load(paths)
    silent = Settings(notes=NotesSettings(at_once=0), recall=RecallSettings(fixes=False))
    return Workspace(paths, silent, Places(Path.home(), dict(os.environ)), str(Path.home()))


def _find_process(occasion: Occasion, known: State, edited: EditedState) -> None:
    if hooks_for(occasion.agent).is_ancestor:
        from cockpit.terminal.processes import find_program, lineage

        programs = parser_for(occasion.agent).programs
        nearest = lineage(os.getppid())[:2]  # a shell stands between
        agents = [pid for pid in nearest if find_program(pid, programs, known.cwd) == pid]
        with edited as state:
            state.pid = next(iter(agents), None)

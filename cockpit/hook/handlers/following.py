"""Advances the digest within a deadline, and copies what follows from it into the state."""

import _thread
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cockpit.analysis.advice import due_advice
from cockpit.analysis.session import Analysis
from cockpit.hook.handlers.digest import Advance, TooLongError, advance
from cockpit.hook.session import forget_context
from cockpit.model import Call, Result
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.state.sessions import EditedState, State
from cockpit.workspace import Workspace

_SECONDS, _BYTES = 1, 2**21
_SECONDS_AT_START, _BYTES_AT_START = 4, 2**25  # a start is rare, and the checkpoint depends on it
_LOCK_WAIT = 0.3

_Value = TypeVar("_Value")


def follow(
    workspace: Workspace, state: State, occasion: Occasion, suspect: tuple[Call, Result] | None
) -> tuple[State, Analysis | None]:
    """The new state and the analysis, or none if too much is unread: the background takes over.

    `suspect` is the occasion's call if that may have failed. It counts before it is written.
    """
    source = hooks_for(state.agent).source(state.transcript)
    seconds, most_bytes = _SECONDS, _BYTES
    if occasion.kind == "start":
        seconds, most_bytes = _SECONDS_AT_START, _BYTES_AT_START
    step, is_deferred = None, False
    try:
        step = source and within(
            seconds,
            lambda: advance(workspace, state, source, wait=_LOCK_WAIT, most_bytes=most_bytes),
        )
    except (TimeoutError, TooLongError):
        is_deferred = True
    except (FileNotFoundError, UnreadableError):
        pass
    with EditedState(workspace.paths.state, state.id) as current:
        current.digested = None if is_deferred else time.time()
        if not step:
            current.owes_checkpoint &= is_deferred
            return current, None
        _count_from(current, step, is_at_rest=occasion.kind != "call", own_call=occasion.call)
        analysis = step.digest.analysis
        if suspect and occasion.call not in step.digest.ended_calls:
            for event in suspect[1:] if occasion.call in analysis.actions.open else suspect:
                analysis.add(event)
        current.branch = "" if current.off_record else step.digest.branch
        publish(current, analysis, workspace)
    return current, analysis


def follow_in_background(workspace: Workspace, before: State) -> None:
    if not (source := hooks_for(before.agent).source(before.transcript)):
        return
    with suppress(TimeoutError, FileNotFoundError, UnreadableError):
        step = advance(workspace, before, source, wait=2, most_bytes=float("inf"))
        with EditedState(workspace.paths.state, before.id) as state:
            if state.compacted == before.compacted:
                _count_from(state, step, is_at_rest=False, later=state.calls - before.calls)
                publish(state, step.digest.analysis, workspace)


def publish(state: State, analysis: Analysis, workspace: Workspace) -> None:
    """Copies into the state what a tool call and the status line say: the stuck mark and advice."""
    state.stuck = stuck.count if (stuck := analysis.struggle.stuck) else 0
    if state.compacted:  # it has yet to reach the transcript
        return
    context = workspace.context(state.agent, analysis.tally.usage, state.cwd, state.reported)
    due = due_advice(analysis, context, workspace.settings.hygiene)
    state.advice = {x.key: x.text(state.language, state.compact_command) for x in due}


def _count_from(
    state: State, step: Advance, *, is_at_rest: bool, own_call: str = "", later: int = 0
) -> None:
    """Corrects the count of calls. `later` calls ended while the transcript was being read."""
    digest, tally = step.digest, step.digest.analysis.tally
    has_compacted = state.compactions is not None and tally.compactions > state.compactions
    if state.compacted and not has_compacted and (tally.updated or 0) <= state.compacted:
        return  # the compaction has yet to reach the transcript
    is_unannounced = has_compacted and not state.compacted
    if is_unannounced:
        forget_context(state)
        state.owes_checkpoint = True
    # The call that this occasion is for is counted afterwards, so that it can earn the nudge.
    is_own_counted = bool(own_call) and own_call in digest.ended_calls
    counted = max(0, tally.calls_since_compact + later - is_own_counted)
    if is_unannounced or _overrules(state.calls, counted, step, is_at_rest=is_at_rest):
        state.calls = counted
        state.precounted = [] if is_at_rest else [x for x in digest.ended_calls if x != own_call]
    state.compactions, state.compacted = tally.compactions, None


def _overrules(calls: int, counted: int, step: Advance, *, is_at_rest: bool) -> bool:
    """Whether the transcript's count replaces the hook's. Within a turn, it lags behind."""
    now, before = step.digest.analysis.tally.calls_since_compact, step.calls_before
    if is_at_rest:
        return now != before or step.replaced
    if before is None:  # a late install
        return counted > calls
    return step.replaced and now < before


def within(seconds: float, work: Callable[[], _Value]) -> _Value:
    """The result of `work`. Past the limit it raises TimeoutError, and abandons the work."""
    results: list[_Value] = []
    errors: list[Exception] = []
    running = _thread.allocate_lock()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        running.release()

    running.acquire()
    _thread.start_new_thread(run, ())
    if not running.acquire(timeout=seconds):
        raise TimeoutError
    if errors:
        raise errors[0]
    return results[0]

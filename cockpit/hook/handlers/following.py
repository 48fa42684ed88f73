"""Advances the digest within a deadline, and copies what follows from it into the state."""

import time
from contextlib import suppress

from cockpit.analysis.advice import due_advice
from cockpit.hook.handlers.context import HookContext
from cockpit.hook.handlers.deadline import within
from cockpit.hook.handlers.digest import Advance, Digest, TooLongError, advance
from cockpit.hook.session import forget_context
from cockpit.model import Call, Result
from cockpit.parsers.base import UnreadableError, file_source
from cockpit.state.sessions import EditedState, State
from cockpit.workspace import Workspace

_SECONDS, _BYTES = 1, 2**21
_SECONDS_AT_START, _BYTES_AT_START = 4, 2**25  # a start is rare, and the checkpoint depends on it
_LOCK_WAIT = 0.3


def follow(exchange: HookContext, failure: tuple[Call, Result] | None = None) -> Digest | None:
    """None if there is no transcript yet, or too much of it: the background then takes over."""
    workspace, state, payload = exchange.workspace, exchange.state, exchange.payload
    source = file_source(state.agent, state.transcript)
    seconds, most_bytes = _SECONDS, _BYTES
    if payload.kind == "start":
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
    with exchange.edited() as exchange.state:
        exchange.state.digested = None if is_deferred else time.time()
        if not step:
            exchange.state.owes_checkpoint &= is_deferred
            return None
        digest, own_call = step.digest, payload.text("tool_use_id")
        if failure and own_call not in digest.ended_calls:  # it is written after the hook
            call, result = failure
            for event in (
                (result,) if call.id in digest.analysis.tally.main.open else (call, result)
            ):
                digest.analysis.add(event)
        is_at_rest = payload.kind != "call"
        _publish(exchange.state, step, workspace, is_at_rest=is_at_rest, own_call=own_call)
    return digest


def follow_in_background(workspace: Workspace, before: State) -> None:
    if not (source := file_source(before.agent, before.transcript)):
        return
    with suppress(TimeoutError, FileNotFoundError, UnreadableError):
        step = advance(workspace, before, source, wait=2, most_bytes=float("inf"))
        with EditedState(workspace.paths.state, before.id) as state:
            if state.compacted == before.compacted:
                _publish(state, step, workspace, is_at_rest=False, later=state.calls - before.calls)


def _publish(
    state: State,
    step: Advance,
    workspace: Workspace,
    *,
    is_at_rest: bool,
    own_call: str = "",
    later: int = 0,
) -> None:
    """`later` calls ended while the transcript was being read."""
    digest, tally = step.digest, step.digest.analysis.tally
    episodes = digest.analysis.struggle.episodes
    loops = [
        episode.count for episode in episodes if episode.kind == "failure_loop" and episode.open
    ]
    state.stuck = max(loops, default=0)
    has_compacted = state.compactions is not None and tally.compactions > state.compactions
    if state.compacted and not has_compacted and (tally.updated or 0) <= state.compacted:
        return  # the compaction has yet to reach the transcript
    is_unannounced = has_compacted and not state.compacted
    if is_unannounced:
        forget_context(state)
        state.owes_checkpoint = True
    # The call that this event is for is counted afterwards, so that it can earn the nudge.
    counted = max(0, tally.calls_since_compact + later - (own_call in digest.ended_calls))
    if is_unannounced or _overrules(state.calls, counted, step, is_at_rest=is_at_rest):
        state.calls = counted
        state.precounted = [] if is_at_rest else [x for x in digest.ended_calls if x != own_call]
    state.compactions, state.compacted = tally.compactions, None

    settings = workspace.settings
    context = workspace.context(state.agent, tally.usage, state.cwd, state.reported)
    due = due_advice(tally, context, episodes, digest.analysis.phase, settings.hygiene)
    state.advice = {
        advice.key: advice.text(workspace.language, state.compact_command) for advice in due
    }


def _overrules(calls: int, counted: int, step: Advance, *, is_at_rest: bool) -> bool:
    """The transcript is the truth between turns. Within a turn it lags behind the hook."""
    now, before = step.digest.analysis.tally.calls_since_compact, step.calls_before
    if is_at_rest:
        return now != before or step.replaced
    if before is None:  # a late install
        return counted > calls
    return step.replaced and now < before

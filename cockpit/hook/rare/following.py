"""Advances the digest within a deadline, and copies what follows from it into the state."""

import time
from contextlib import suppress

from cockpit.hook.rare.deadline import within
from cockpit.hook.rare.digest import Advance, Digest, TooLongError, advance
from cockpit.hook.rare.exchange import Exchange
from cockpit.hook.session import forget_context
from cockpit.hygiene.advice import due_advice
from cockpit.meters.context import measure_context
from cockpit.model import Call, Result
from cockpit.parsers.base import UnreadableError, file_source
from cockpit.state.sessions import EditedState, State
from cockpit.workspace import Workspace

_SECONDS, _BYTES = 1, 2**21
_SECONDS_AT_START, _BYTES_AT_START = 4, 2**25  # a start is rare, and the checkpoint depends on it
_LOCK_WAIT = 0.3


def follow(exchange: Exchange, failure: tuple[Call, Result] | None = None) -> Digest | None:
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
        digest, is_counted = step.digest, payload.text("tool_use_id") in step.digest.ended_calls
        if failure and not is_counted:  # its result reaches the transcript only after the hook
            call, result = failure
            for event in (result,) if call.id in digest.tally.main.open else (call, result):
                digest.detector.add(digest.tally.events, event, workspace.settings.struggle)
        is_at_rest = payload.kind != "call"
        _publish(exchange.state, step, workspace, is_at_rest=is_at_rest, shift=-is_counted)
    return digest


def follow_in_background(workspace: Workspace, before: State) -> None:
    if not (source := file_source(before.agent, before.transcript)):
        return
    with suppress(TimeoutError, FileNotFoundError, UnreadableError):
        step = advance(workspace, before, source, wait=2, most_bytes=float("inf"))
        with EditedState(workspace.paths.state, before.id) as state:
            if state.compacted == before.compacted:
                _publish(state, step, workspace, is_at_rest=False, shift=state.calls - before.calls)


def _publish(
    state: State, step: Advance, workspace: Workspace, *, is_at_rest: bool, shift: int
) -> None:
    """`shift` is what the counter should have over the transcript's count."""
    digest, tally = step.digest, step.digest.tally
    episodes = digest.detector.episodes
    loops = [
        episode.count for episode in episodes if episode.kind == "failure_loop" and episode.open
    ]
    state.stuck = max(loops, default=0)
    has_compacted = state.compactions is not None and tally.compactions > state.compactions
    if state.compacted and not has_compacted and (tally.updated or 0) <= state.compacted:
        return  # the compaction has yet to reach the transcript
    counted = max(0, tally.calls_since_compact + shift)
    if has_compacted and not state.compacted:
        forget_context(state)  # no event announced it
        state.calls, state.owes_checkpoint = counted, True
    state.calls = _corrected(state.calls, counted, step, is_at_rest=is_at_rest)
    state.compactions, state.compacted = tally.compactions, None

    settings = workspace.settings
    context = measure_context(
        state.agent, tally.usage, state.cwd, workspace.places, settings.context, state.reported
    )
    due = due_advice(tally, context, episodes, digest.phase, settings.hygiene)
    state.advice = {advice.key: advice.text(workspace.language, state.agent) for advice in due}


def _corrected(calls: int, counted: int, step: Advance, *, is_at_rest: bool) -> int:
    """The transcript is the truth between turns. Within a turn it lags behind the hook."""
    now, before = step.digest.tally.calls_since_compact, step.calls_before
    if is_at_rest:
        return counted if now != before or step.replaced else calls
    if before is None:  # a late install
        return max(calls, counted)
    return counted if step.replaced and now < before else calls

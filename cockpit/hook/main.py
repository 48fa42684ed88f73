"""One run of the hook: read the payload, answer it, and be gone by the deadline."""

import _thread
import gc
import json
import os
import sys
import time

from cockpit import __version__
from cockpit.hook.background import DIGEST_MODE, start_digest, start_index
from cockpit.hook.events import PROBE, TIMEOUT
from cockpit.hook.faults import Guard
from cockpit.hook.invocation import Invocation
from cockpit.hook.payload import SIZE_LIMIT, Payload
from cockpit.hook.reply import Reply
from cockpit.hook.session import advise, count_call, record
from cockpit.state.sessions import EditedState, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cockpit.hook.startup.modules import ModuleCache
    from cockpit.hook.startup.patterns import PatternCache

_INPUT_SECONDS = 2
_WORK_SECONDS = TIMEOUT - _INPUT_SECONDS
_DIGEST_SECONDS = 600
# A long turn has no rarer event, so its calls have the digest advanced in the background.
_REFRESH_SECONDS = 30
_REFRESH_SECONDS_WHEN_STUCK = 3
_SHOWN_KINDS = ("prompt", "call", "stop")  # at which advice can reach the person's screen


class Watchdog:
    """Ends the process at a deadline, whatever it is waiting for."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.allow(_INPUT_SECONDS, "waiting for its input")
        _thread.start_new_thread(self._watch, ())

    def allow(self, seconds: float, doing: str) -> None:
        self._deadline = time.monotonic() + seconds
        self._message = f"gave up after {seconds} s of {doing}"

    def _watch(self) -> None:
        while (left := self._deadline - time.monotonic()) > 0:
            time.sleep(left)
        try:
            self._guard.log(self._message)
        finally:
            os._exit(0)


def main(arguments: list[str]) -> None:
    gc.disable()  # the process is brief, and collecting slows its imports
    invocation = Invocation(arguments)
    guard = Guard(invocation)
    with guard:
        watchdog = Watchdog(guard)
        if invocation.mode == DIGEST_MODE:
            watchdog.allow(_DIGEST_SECONDS, "reading a transcript")
            _warm_up()
            from cockpit.hook.handlers.dispatch import digest_in_background

            digest_in_background(invocation, guard, json.loads(arguments[-1]))
            return
        data = sys.stdin.buffer.read(SIZE_LIMIT + 1)
        watchdog.allow(_WORK_SECONDS, "work")
        if invocation.mode == "statusline":
            from cockpit.hook.statusline import print_status_line

            print_status_line(invocation, guard, data)
        else:
            answer(invocation, guard, Payload(invocation.mode, data))


def answer(invocation: Invocation, guard: Guard, payload: Payload) -> None:
    guard.payload = payload
    if payload.event == PROBE:
        _warm_up()
        from cockpit.hook.handlers.dispatch import import_all

        import_all(payload.agent)
        print(json.dumps({"cockpit": __version__}), flush=True)
    elif payload.kind:
        reply = Reply()
        _handle(invocation, guard, payload, reply)
        reply.send(invocation, payload)


def _handle(invocation: Invocation, guard: Guard, payload: Payload, reply: Reply) -> None:
    edited = EditedState(invocation.state, payload.session)
    with edited as state:
        has_ended = state.ended is not None
        record(state, payload, time.time())
        is_rare = _is_rare(invocation, payload, state)
        is_stale = not is_rare and _conclude(state, payload, reply)
    if is_rare:
        with guard:
            caches = _warm_up()
            from cockpit.hook.handlers.dispatch import handle

            handle(invocation, guard, payload, state, reply)
            for cache in caches:
                cache.save()
        with edited as state:
            is_stale = _conclude(state, payload, reply)
    with guard:
        if payload.kind == "end" and not has_ended:  # Gemini CLI says it three times
            start_index(invocation)
        elif is_stale:
            start_digest(invocation, payload)


def _is_rare(invocation: Invocation, payload: Payload, state: State) -> bool:
    if payload.kind == "call":
        needs_more = not state.language or state.owes_checkpoint
        return (needs_more and not payload.subagent) or bool(payload.error())
    if payload.kind == "subagent":
        return invocation.rules
    return payload.kind in ("start", "prompt", "brief", "stop")


def _conclude(state: State, payload: Payload, reply: Reply) -> bool:
    """Counts and advises. True if the digest is to be advanced in the background."""
    now = time.time()
    if payload.kind == "call":
        count_call(state, payload, reply)
    if payload.kind in _SHOWN_KINDS and not payload.subagent:
        advise(state, reply, now)
    pause = _REFRESH_SECONDS_WHEN_STUCK if state.stuck else _REFRESH_SECONDS
    is_fresh = state.digested is not None and 0 <= now - state.digested < pause
    # Until a rarer event has set the language, the session may be one to keep off the record.
    if is_fresh or not state.language or payload.kind not in ("start", *_SHOWN_KINDS):
        return False
    state.digested = now
    return os.path.isfile(state.transcript)


def _warm_up() -> "tuple[ModuleCache, PatternCache]":
    """Call it before importing from `rare`. What the caches learn lasts once they are saved."""
    from cockpit.hook.startup.deferred import defer_modules
    from cockpit.hook.startup.libraries import enable_libraries
    from cockpit.hook.startup.modules import ModuleCache
    from cockpit.hook.startup.patterns import pattern_cache

    enable_libraries()
    defer_modules()
    return ModuleCache(), pattern_cache()

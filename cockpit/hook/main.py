"""One run of the hook: read the payload, answer it, and be gone by the deadline."""

import _thread
import gc
import json
import os
import sys
import time

from cockpit import __version__
from cockpit.hook.background import DIGEST_MODE, is_digest_due, start_digest, start_index
from cockpit.hook.faults import Guard
from cockpit.hook.invocation import Invocation, enable_libraries
from cockpit.hook.reminders import hush_by_record
from cockpit.hook.session import has_transcript, may_have_failed, needs_handler, record
from cockpit.hook.speech import Speech, conclude
from cockpit.parsers.hooks import PROBE, SIZE_LIMIT, TIMEOUT, Fields, Occasion, hooks_for
from cockpit.state.logfile import INJECTIONS
from cockpit.state.sessions import EditedState, State

_INPUT_SECONDS = 2
_WORK_SECONDS = TIMEOUT - _INPUT_SECONDS
_DIGEST_SECONDS = 600
_UNKEPT = {"why": "", "text": "(not kept: the session is excluded or forgotten)"}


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
            enable_libraries()
            from cockpit.hook.handlers.dispatch import digest_in_background

            digest_in_background(invocation, guard, json.loads(arguments[-1]))
            return
        data = sys.stdin.buffer.read(SIZE_LIMIT + 1)
        watchdog.allow(_WORK_SECONDS, "work")
        if invocation.mode == "statusline":
            from cockpit.hook.statusline import print_status_line

            print_status_line(invocation, guard, data)
        else:
            occasion = hooks_for(invocation.mode).read(Fields.parse(data), os.environ)
            _answer(invocation, guard, occasion)


def _answer(invocation: Invocation, guard: Guard, occasion: Occasion) -> None:
    if occasion.name == PROBE:
        enable_libraries()
        from cockpit.hook.handlers.dispatch import import_all

        import_all(occasion.agent)
        print(json.dumps({"cockpit": __version__}), flush=True)
    elif occasion.kind:
        guard.occasion = occasion
        occasion.check()
        speech = Speech(occasion)
        _send(invocation, speech, _decide(invocation, guard, speech))


def _decide(invocation: Invocation, guard: Guard, speech: Speech) -> State:
    occasion = speech.occasion
    is_suspect = may_have_failed(occasion)
    edited = EditedState(invocation.state, occasion.session)
    with edited as state:
        has_ended = state.ended is not None
        record(state, occasion, dict(os.environ), time.time())
        is_rare = is_suspect or needs_handler(occasion, state, rules=invocation.rules)
        is_stale = not is_rare and _conclude(state, speech)
    if is_rare:
        with guard:
            enable_libraries()
            from cockpit.hook.handlers.dispatch import handle

            handle(invocation, guard, speech, is_suspect=is_suspect)
        with edited as state:
            is_stale = _conclude(state, speech)
    with guard:
        if not state.repeat_unheeded:
            hush_by_record(speech, invocation.state, time.time())
    with guard:
        if occasion.kind == "end" and not has_ended:  # an agent may say it several times
            start_index(invocation)
        elif is_stale and has_transcript(state):
            start_digest(invocation, state.id)
    return state


def _conclude(state: State, speech: Speech) -> bool:
    """Ends the answer, and returns whether the digest is stale."""
    conclude(state, speech, now := time.time())
    return is_digest_due(state, speech.occasion, now)


def _send(invocation: Invocation, speech: Speech, state: State) -> None:
    """Prints the answer, and only then logs what it holds."""
    occasion = speech.occasion
    if answer := hooks_for(occasion.agent).answer(occasion, speech.shown, speech.given):
        print(answer, flush=True)
    about = {"agent": occasion.agent, "session": occasion.session, "event": occasion.name}
    for line in speech.lines:
        if line["kind"] == "nudge":
            sys.stderr.buffer.write(f"{line['text']}\n".encode())
            sys.stderr.flush()
        invocation.log(INJECTIONS).append(**about, **line | (_UNKEPT if state.off_record else {}))

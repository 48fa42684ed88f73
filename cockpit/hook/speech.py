"""What the hook says, and that part of it which follows from the state alone. Pure."""

import zlib

from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.state.sessions import State

_BETWEEN = "\n\n"
_SAID_KEPT = 500


class Speech:
    """The lines of one answer. Each has the fields of an entry in the log."""

    def __init__(self, occasion: Occasion) -> None:
        self.occasion = occasion
        self.lines: list[dict[str, str]] = []
        self.was_heeded = False  # the person has just compacted, as they had been advised

    def tell(self, kind: str, words: str, why: str) -> None:
        """Adds one line on the person's screen."""
        self.lines.append({"kind": kind, "to": "person", "why": why, "text": f"cockpit: {words}"})

    def give(self, kind: str, words: str, why: str, *sources: str) -> bool:
        """Adds redacted text for the model, if it fits. It quotes the sessions in `sources`."""
        hooks = hooks_for(self.occasion.agent)
        if fits := hooks.size(self.given + _BETWEEN + words) <= hooks.room:
            line = {"kind": kind, "to": "model", "why": why, "text": words}
            self.lines.append(line | {"sources": " ".join(sources)})
        return fits

    def give_once(
        self, state: State, kind: str, key: str, words: str, why: str, *sources: str
    ) -> bool:
        """As `give`, but once between compactions."""
        mark = given_mark(kind, key, self.occasion.subagent)
        is_given = mark not in state.given and self.give(kind, words, why, *sources)
        return is_given and is_first_time(state.given, mark)

    @property
    def shown(self) -> str:
        return "\n".join(line["text"] for line in self.lines if line["to"] == "person")

    @property
    def given(self) -> str:
        return _BETWEEN.join(line["text"] for line in self.lines if line["to"] == "model")


def given_mark(kind: str, key: str, subagent: str = "") -> str:
    """How `State.given` lists a thing, without its text. A subagent has a context of its own."""
    return f"{kind}:{zlib.crc32(f'{subagent} {key}'.encode()):08x}"


def is_first_time(said: list[str], key: str) -> bool:
    """Adds the key to what was said, which keeps its newest entries."""
    if key in said:
        return False
    said.append(key)
    del said[:-_SAID_KEPT]
    return True


def conclude(state: State, speech: Speech, now: float) -> None:
    """Ends every answer. The main thread's gets the count, the advice, and what the person sent."""
    occasion = speech.occasion
    if not occasion.subagent and occasion.outcome != "interrupted":
        if occasion.kind == "call" and occasion.outcome != "invalid":
            _count_call(state, speech)
        if occasion.kind in ("prompt", "call", "stop"):
            _advise(state, speech, now)
        if occasion.kind in ("prompt", "call"):  # at a stop, text for the model would force a turn
            _deliver(state, speech, now)
    _hold_or_show(state, speech)


def _hold_or_show(state: State, speech: Speech) -> None:
    """Holds the latest lines of each kind that the agent would drop, until it shows some."""
    kinds = {line["kind"] for line in speech.lines if line["to"] == "person"}
    state.held = [line for line in state.held if line["kind"] not in kinds]
    if hooks_for(speech.occasion.agent).shows_lines(speech.occasion):
        speech.lines, state.held = state.held + speech.lines, []
    else:
        lines = [line for line in speech.lines if line["to"] == "person"]
        state.held += [x for x in lines if not state.off_record or x["kind"] in ("nudge", "advice")]
        speech.lines = [line for line in speech.lines if line not in lines]


def _count_call(state: State, speech: Speech) -> None:
    if (call := speech.occasion.call) in state.precounted:
        state.precounted.remove(call)
        return
    state.calls += 1
    past = state.calls - state.compact_calls
    is_repeat = past > 0 and state.repeat_calls > 0 and past % state.repeat_calls == 0
    if state.compact_calls and (past == 0 or is_repeat):
        from cockpit.text.translations import text

        line = text("nudge", state.language, calls=state.calls, compact=state.compact_command)
        speech.tell("nudge", line, f"call {state.calls}")


def _advise(state: State, speech: Speech, now: float) -> None:
    """Gives the most pressing advice, and no more of its urgency until that has been heeded."""
    is_quiet = state.advised is not None and 0 <= now - state.advised < state.quiet_seconds
    if is_quiet or not state.advice:
        return
    key, line = next(iter(state.advice.items()))
    kind, _, heeded = key.partition(":")
    is_nudged = kind != "collapse" and 0 < state.compact_calls <= state.calls
    is_first = not is_nudged and f"collapse:{heeded}" not in state.told
    if is_first and is_first_time(state.told, key if kind == "collapse" else f"any:{heeded}"):
        state.advised = now
        speech.tell("advice", line, kind)


def _deliver(state: State, speech: Speech, now: float) -> None:
    """Hands over the queue in its order. What does not fit waits for the next occasion."""
    for message in state.messages:
        if "delivered" not in message:
            sources = message.get("sources", "").split()
            if not speech.give("sent", message.get("text", ""), "the person sent it", *sources):
                return
            message.update(delivered=str(now), text="")  # the log has it now

"""A failed call's payload as the events that its transcript is about to show."""

from cockpit.analysis.actions import Actions
from cockpit.hook.payload import Payload
from cockpit.model import Call, Result
from cockpit.parsers.shared.tools import make_call
from cockpit.text.events import redacted
from cockpit.text.reference import is_own_call


def failure_of(payload: Payload) -> tuple[Call, Result] | None:
    """Redacted. None for what only looks like a failure, such as a grep that found nothing."""
    if not (error := payload.error()):
        return None
    call_id = payload.text("tool_use_id") or "hook"
    name = payload.text("tool_name")
    if payload.agent == "gemini":  # which wraps the output, as it does in its transcript
        from cockpit.parsers.shared.responses import response_result

        error = response_result(call_id, name, "error", {"output": error}).text
    call = redacted(make_call(call_id, name, payload.within("tool_input").texts()))
    result = redacted(Result(call_id, "failed", error))
    assert isinstance(call, Call)
    assert isinstance(result, Result)
    actions = Actions()
    actions.begin(0, call)
    action = actions.end(result)
    has_failed = action and action.verdict == "failed" and not is_own_call(call)
    return (call, result) if has_failed else None

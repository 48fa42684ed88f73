"""The tool call of an occasion, as the events that its transcript is about to show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cockpit.model import Call, Result
from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.parsers.shared.tools import make_call
from cockpit.text.display import one_line
from cockpit.text.events import redacted

if TYPE_CHECKING:
    from cockpit.analysis.actions import Action
    from cockpit.analysis.session import Analysis


def call_events(occasion: Occasion) -> tuple[Call, Result]:
    return _call(occasion), redacted(hooks_for(occasion.agent).result(occasion))


def judged(call: Call, result: Result, analysis: Analysis | None) -> Action | None:
    """The call as the analysis judges it."""
    from cockpit.analysis.actions import Actions

    actions = Actions(stashed=analysis.actions.stashed) if analysis else Actions()
    actions.add(0, call)
    return actions.add(1, result)


def asked_for(occasion: Occasion) -> str:
    """What a request for permission is about, in one redacted line."""
    call = _call(occasion)
    return one_line(call.subject if call.kind == "shell" else f"{call.name} {call.subject}", 300)


def _call(occasion: Occasion) -> Call:
    call = make_call(occasion.call, occasion.tool, occasion.arguments.texts())
    call.subject = call.subject or occasion.command
    return redacted(call)

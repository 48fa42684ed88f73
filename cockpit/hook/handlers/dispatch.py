"""What is done at each of the rarer events. A step that fails does not stop the next."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from cockpit.hook.faults import Guard
from cockpit.hook.handlers.context import HookContext, copy_settings, load_workspace
from cockpit.hook.handlers.privacy import is_off_record
from cockpit.hook.invocation import Invocation
from cockpit.hook.payload import Payload
from cockpit.hook.reply import Reply
from cockpit.parsers import parser_for
from cockpit.state.sessions import State, read_state

if TYPE_CHECKING:
    from cockpit.hook.handlers.digest import Digest
    from cockpit.model import Call, Result

_LAZY_MODULES = (
    "cockpit.briefs",
    "cockpit.history.fixes",
    "cockpit.hook.handlers.briefing",
    "cockpit.hook.handlers.failures",
    "cockpit.hook.handlers.following",
    "cockpit.hook.handlers.opening",
    "cockpit.hook.handlers.pruning",
    "cockpit.hook.handlers.recall",
    "cockpit.guidance.checkpoint",
    "cockpit.notes.match",
    "cockpit.history.review.marks",
)
_TRANSCRIPT_LAG = 0.5


def handle(
    invocation: Invocation, guard: Guard, payload: Payload, state: State, reply: Reply
) -> None:
    workspace = load_workspace(invocation, guard)
    exchange = HookContext(invocation, guard, workspace, payload, state, reply)
    is_first = payload.kind == "start" or not state.language
    reply.off_record = is_off_record(workspace, state, ask_archive=is_first)
    with exchange.edited() as exchange.state:
        copy_settings(exchange.state, workspace)
        exchange.state.off_record = reply.off_record
    _HANDLERS[payload.kind](exchange)


def digest_in_background(invocation: Invocation, guard: Guard, session_id: str) -> None:
    from cockpit.hook.handlers.following import follow_in_background

    time.sleep(_TRANSCRIPT_LAG)  # the call that started this is not in the transcript yet
    if state := read_state(invocation.state, session_id):
        follow_in_background(load_workspace(invocation, guard), state)


def import_all(agent: str) -> None:
    parser_for(agent)
    for name in _LAZY_MODULES:
        import_module(name)


def _on_start(exchange: HookContext) -> None:
    from cockpit.hook.handlers import opening, pruning

    if (digest := _follow(exchange)) and exchange.payload.text("source") == "fork":
        from cockpit.hook.handlers.recall import newly_solved

        newly_solved(exchange, digest.analysis.struggle.episodes)  # what it inherits is old news
    for step in (
        opening.give_rules,
        opening.give_briefing,
        opening.find_agent,
        pruning.prune_daily,
    ):
        with exchange.guard:
            step(exchange)


def _on_subagent(exchange: HookContext) -> None:
    from cockpit.hook.handlers.opening import give_rules

    give_rules(exchange)


def _on_prompt(exchange: HookContext) -> None:
    from cockpit.hook.handlers.recall import give_notes

    _follow(exchange)
    give_notes(exchange, exchange.payload.text("prompt"), error=False)


def _on_call(exchange: HookContext) -> None:
    """A call that failed, or the first that the hook sees."""
    from cockpit.hook.handlers.failures import failure_of
    from cockpit.hook.handlers.recall import give_fix, give_notes

    failure = failure_of(exchange.payload)
    _follow(exchange, failure)
    if failure:
        noted: set[str] = set()
        with exchange.guard:
            noted = give_notes(exchange, failure[1].text, error=True)
        give_fix(exchange, failure[1].text, noted)


def _on_stop(exchange: HookContext) -> None:
    if digest := _follow(exchange):
        from cockpit.hook.handlers.recall import suggest_note

        suggest_note(exchange, digest.analysis.struggle.episodes)


def _on_brief(exchange: HookContext) -> None:
    from cockpit.briefs import check_brief

    arguments = exchange.payload.within("tool_input")
    brief = arguments.text("prompt") or arguments.text("message")
    for warning in check_brief(brief, workspace=exchange.workspace, log=False).warnings:
        exchange.reply.tell("brief", warning.message, warning.kind)


def _follow(exchange: HookContext, failure: tuple[Call, Result] | None = None) -> Digest | None:
    if exchange.payload.subagent:
        return None
    if not os.path.isfile(exchange.state.transcript):  # the agent writes it after the first prompt
        with exchange.edited() as state:
            state.owes_checkpoint = False
        return None
    with exchange.guard:
        from cockpit.hook.handlers.following import follow

        digest = follow(exchange, failure)
        # At a stop, text for the model would force another turn.
        if digest and exchange.state.owes_checkpoint and exchange.payload.kind != "stop":
            from cockpit.hook.handlers.opening import give_checkpoint

            give_checkpoint(exchange, digest)
        return digest
    return None


_HANDLERS: dict[str, Callable[[HookContext], None]] = {
    "start": _on_start,
    "subagent": _on_subagent,
    "prompt": _on_prompt,
    "call": _on_call,
    "stop": _on_stop,
    "brief": _on_brief,
}

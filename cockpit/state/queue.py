"""Texts that wait in a session's state for the hook to hand them to its model."""

from __future__ import annotations

import os
import time

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.parsers import parser_for
from cockpit.parsers.hooks import HOOKED_AGENTS, hooks_for
from cockpit.paths import Paths
from cockpit.state.sessions import EditedState, State, read_states
from cockpit.text.secrets import safe_line, safe_text

_INTRODUCTION = "The user sent you this through cockpit:\n"
_MOST_WAITING = 10
_DELIVERED_KEPT = 5


class Message(Struct, frozen=True):
    id: str
    label: str  # its first words
    queued: float
    delivered: float | None


def room_for_message(agent: str, text: str) -> int:
    """By how much the text could still grow, in the agent's unit. Negative if it is too long."""
    hooks = hooks_for(agent)
    return hooks.room - hooks.size(f"\n\n{_INTRODUCTION}{text}")


def queue_message(
    paths: Paths, agent: str, session_id: str, text: str, label: str = "", sources: str = ""
) -> Message:
    """Queues the text, redacted. `sources` are the ids of the sessions that it quotes."""
    name = parser_for(agent).label
    if agent not in HOOKED_AGENTS:
        raise CockpitError(f"{name} has no hook that could hand it a text")
    if not (text := safe_text(text).strip()):
        raise CockpitError("there is no text to send")
    if (room := room_for_message(agent, text)) < 0:
        share = -room / hooks_for(agent).size(text)
        raise CockpitError(f"the text is too long for {name}; shorten it by {share + 0.005:.0%}")
    entry = {
        "id": os.urandom(3).hex(),
        "label": safe_line(label or text, 80),
        "queued": str(time.time()),
        "text": _INTRODUCTION + text,
        "sources": sources,
    }
    with EditedState(paths.state, session_id) as state:
        waiting = [one for one in state.messages if "delivered" not in one]
        if len(waiting) >= _MOST_WAITING:
            raise CockpitError(f"{len(waiting)} texts already wait for this session")
        delivered = [one for one in state.messages if "delivered" in one]
        state.agent, state.messages = agent, [*delivered[-_DELIVERED_KEPT:], *waiting, entry]
    return _message(entry)


def messages_of(state: State) -> list[Message]:
    """The latest delivered ones, and then those that wait, oldest first."""
    return [_message(entry) for entry in state.messages]


def withdraw(paths: Paths, session_id: str, message_id: str = "") -> int:
    """Takes back one waiting message, or all. Returns how many the hook had not yet delivered."""
    with EditedState(paths.state, session_id) as state:
        waiting = [one for one in state.messages if "delivered" not in one]
        doomed = [one for one in waiting if message_id in ("", one.get("id"))]
        state.messages = [one for one in state.messages if one not in doomed]
    return len(doomed)


def forget_messages(paths: Paths, session_ids: set[str]) -> None:
    """Removes from every session's queue the messages that quote these sessions."""

    def is_kept(entry: dict[str, str]) -> bool:
        return session_ids.isdisjoint(entry.get("sources", "").split())

    for found in read_states(paths.state):
        if not all(map(is_kept, found.messages)):
            with EditedState(paths.state, found.id) as state:
                state.messages = list(filter(is_kept, state.messages))


def _message(entry: dict[str, str]) -> Message:
    delivered = float(entry["delivered"]) if "delivered" in entry else None
    return Message(entry["id"], entry["label"], float(entry["queued"]), delivered)

"""Says when a session has come to need the person."""

from __future__ import annotations

from cockpit.live.snapshot import SessionView, Snapshot


def new_alerts(before: Snapshot, after: Snapshot) -> list[str]:
    """Once for each wait and each time that it gets stuck. What was so at the start is no news."""
    return [
        f"{session.project} {need}"
        for session in after.sessions
        if not before.loading or ((known := before.find(session.key)) and known.events)
        for need in _needs(session)
        if need not in _needs(before.find(session.key))
    ]


def _needs(session: SessionView | None) -> list[str]:
    if session is None:
        return []
    needs = {"waits for you": session.status.state == "waiting", "is stuck": session.stuck}
    return [need for need, holds in needs.items() if holds]

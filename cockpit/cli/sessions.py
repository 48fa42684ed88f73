"""`cockpit sessions`."""

from __future__ import annotations

import time
from typing import Any

import click

from cockpit.analysis.context import Context
from cockpit.cli.columns import print_table
from cockpit.cli.output import json_option, print_json, warn
from cockpit.cli.reading import (
    current_archive,
    nothing_archived,
    retry_after_repair,
    session_filter_options,
)
from cockpit.history.archive import UNTITLED, Session
from cockpit.live.status import Running, Status, StatusBoard
from cockpit.parsers import parser_for
from cockpit.projects import project_of
from cockpit.search.filters import Filters
from cockpit.text.display import duration, rfc3339, short_day
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

_SHOWN_BY_DEFAULT = 30


@click.command()
@click.option("--live", is_flag=True, help="Only sessions that are running.")
@click.option("--limit", type=click.IntRange(1), help="At most this many. [default: 30; JSON: all]")
@session_filter_options
@json_option
def sessions(live: bool, limit: int | None, filters: Filters, as_json: bool) -> None:
    """List sessions, the latest first."""
    workspace = Workspace.load()
    archive, board = current_archive(workspace), StatusBoard(workspace)
    period = filters.since, filters.until
    listed = retry_after_repair(
        workspace, lambda: archive.latest(filters.transcripts(archive, workspace.cwd), *period)
    )
    if filters == Filters():
        fresh = [one for one in board.running() if not archive.get(one.agent, one.id)]
        listed = [*map(_without_conversation, fresh), *listed]
    statuses = ((one, _status(board, one)) for one in listed)
    chosen = [(one, status) for one, status in statuses if status.is_running or not live]
    shown = chosen[: limit or (None if as_json else _SHOWN_BY_DEFAULT)]
    rows = [
        (one, status, board.context(one.agent, one.id, one.cwd, one.tally)) for one, status in shown
    ]
    if as_json:
        print_json([_as_json(*row) for row in rows])
    elif not rows:
        warn(nothing_archived(archive) or f"No session {'is running' if live else 'fits'}.")
    else:
        header = ("ID", "WHEN", "STATE", "AGENT", "PROJECT", "CONTEXT", "CALLS", "TITLE")
        print_table(header, [_as_cells(*row) for row in rows], right=(5, 6))
        if len(shown) < len(chosen):
            warn(f"{len(chosen) - len(shown):,} more; --limit shows them.")


def _status(board: StatusBoard, session: Session) -> Status:
    modified = min(session.updated, session.source.modified) if session.source else session.updated
    key = session.agent, session.id
    return board.status(*key, session.tally, modified, is_teammate=bool(session.name))


def _without_conversation(running: Running) -> Session:
    started = running.started or time.time()
    return Session(
        id=running.id,
        agent=running.agent,
        title=redact(running.title) or UNTITLED,
        cwd=running.cwd,
        project=project_of(running.cwd),
        started=started,
        updated=started,
    )


def _as_json(session: Session, status: Status, context: Context | None) -> dict[str, Any]:
    tally, total = session.tally, session.tally.main.total
    knows_outcomes = tally.main.knows_failures
    shown = ("tokens", "window", "percent", "zone", "estimated", "compacts_at")
    return {
        "id": session.id,
        "agent": session.agent,
        "title": session.title,
        "cwd": session.cwd,
        "project": session.project,
        "team": session.team or status.team or None,
        "branch": session.branch or None,
        "model": tally.model or None,
        "host": session.host or None,
        "started": rfc3339(session.started),
        "updated": rfc3339(session.updated),
        "state": status.state,
        "wants": (status.want and status.want.text) or None,
        "last_reply": tally.last_reply or None,
        "context": context and {name: getattr(context, name) for name in shown},
        "tool_calls": total.calls,
        "failed_calls": total.failed if knows_outcomes else None,
        "rejected_calls": total.rejected if knows_outcomes else None,
        "calls_since_compact": tally.calls_since_compact,
        "compactions": tally.known_compactions(parser_for(session.agent).records_compactions),
    }


def _as_cells(session: Session, status: Status, context: Context | None) -> list[object]:
    now = time.time()
    age = now - session.updated
    return [
        session.short_id,
        f"{duration(age)} ago" if age < 86400 else short_day(session.updated, now),
        status.state,
        session.agent,
        session.place or "?",
        context.share if context else "?",
        session.tally.main.total.calls,
        session.title,
    ]

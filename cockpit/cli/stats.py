"""`cockpit stats`."""

from __future__ import annotations

from collections import Counter
from typing import Any

import click

from cockpit.cli.columns import print_table
from cockpit.cli.output import json_option, print_json, say, warn
from cockpit.cli.reading import (
    current_archive,
    filter_options,
    nothing_archived,
    retry_after_repair,
)
from cockpit.history.archive import Archive, Session
from cockpit.history.review.session import review_archived
from cockpit.history.totals import Totals, own_shares, totals_by
from cockpit.projects import project_name
from cockpit.search.filters import Filters
from cockpit.text.display import day, plural
from cockpit.workspace import Workspace

_ROWS_SHOWN = 10


@click.command()
@filter_options("agent", "project", "since", "until")
@json_option
def stats(filters: Filters, as_json: bool) -> None:
    """Total the history by agent, project, team and tool."""
    workspace = Workspace.load()
    archive = current_archive(workspace)
    among = retry_after_repair(workspace, lambda: filters.transcripts(archive, workspace.cwd))
    sessions = retry_after_repair(
        workspace, lambda: archive.latest(among, filters.since, filters.until)
    )
    chosen = {(one.agent, one.id) for one in sessions}
    shares = own_shares(archive, [x for x in archive.select("1") if (x.agent, x.id) in chosen])
    total = totals_by(shares, lambda _: "all").get("all", Totals())
    groups = {
        "agents": totals_by(shares, lambda owner: owner.agent),
        "projects": totals_by(shares, lambda owner: owner.project),
        "teams": totals_by(shares, lambda owner: owner.team),
    }
    struggles = _struggles_by_team(workspace, archive, sessions)
    if as_json:
        figures = {
            kind: {k: _figures(v) for k, v in group.items()} for kind, group in groups.items()
        }
        for team, of_team in figures["teams"].items():
            of_team["struggles"] = struggles[team]
        print_json({**_figures(total), **figures, "tools": dict(total.tools.most_common())})
    elif not sessions:
        warn(nothing_archived(archive) or "No session fits.")
    else:
        span = f"{day(min(one.started for one in sessions))} to {day(sessions[0].updated)}"
        counts = {"session": total.sessions, "prompt": total.prompts, "tool call": total.tool_calls}
        say(f"{', '.join(plural(count, noun) for noun, count in counts.items())}; {span}")
        _print_group("AGENT", groups["agents"])
        _print_group("PROJECT", groups["projects"])
        _print_group("TEAM", groups["teams"], struggles)
        say()
        tools = [(name, f"{calls:,}") for name, calls in total.tools.most_common(_ROWS_SHOWN)]
        print_table(("TOOL", "CALLS"), tools, right=(1,))


def _struggles_by_team(
    workspace: Workspace, archive: Archive, sessions: list[Session]
) -> Counter[str]:
    struggles: Counter[str] = Counter()
    for session in sessions:
        if session.team:
            struggles[session.team] += len(review_archived(workspace, archive, session).problems)
    return struggles


def _figures(totals: Totals) -> dict[str, Any]:
    figures = {name: getattr(totals, name) for name in totals.__struct_fields__ if name != "tools"}
    return figures | {"active_minutes": round(totals.active_minutes)}


def _print_group(
    kind: str, group: dict[str, Totals], struggles: Counter[str] | None = None
) -> None:
    header = [
        kind,
        "SESSIONS",
        "CALLS",
        "FAILED",
        "HOURS",
        *([] if struggles is None else ["STRUGGLES"]),
    ]
    rows = [
        [
            project_name(name) if kind == "PROJECT" else name,
            f"{totals.sessions:,}",
            f"{totals.tool_calls:,}",
            "?" if totals.failed_calls is None else f"{totals.failed_calls:,}",
            f"{totals.active_minutes / 60:,.1f}",
            *([] if struggles is None else [struggles[name]]),
        ]
        for name, totals in group.items()
    ]
    if rows:
        say()
        print_table(header, rows[:_ROWS_SHOWN] if kind == "PROJECT" else rows, right=range(1, 6))

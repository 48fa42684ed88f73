"""`cockpit stats`."""

from __future__ import annotations

from math import inf
from shutil import get_terminal_size
from typing import Any

import click
import msgspec

from cockpit.cli.columns import fitted, print_table
from cockpit.cli.output import json_option, print_json, say, warn
from cockpit.cli.reading import (
    current_archive,
    nothing_archived,
    retry_after_repair,
    session_filter_options,
)
from cockpit.history import chart
from cockpit.history.archive import Archive, Session
from cockpit.history.lessons.book import Lesson, LessonBook
from cockpit.history.overview import Overview, Time, overview
from cockpit.history.totals import Totals, own_tally, shares_of, totals_by
from cockpit.projects import project_name
from cockpit.search.filters import Filters
from cockpit.text.display import day, one_line, plural, rfc3339
from cockpit.workspace import Workspace

_ROWS_SHOWN, _STRUGGLES_SHOWN = 10, 5
_WIDEST_CHART = 80
_PATIENCE = 0.1  # seconds, after which it says what it is doing


@click.command()
@session_filter_options
@json_option
def stats(filters: Filters, as_json: bool) -> None:
    """Show where the time went: by day, agent, model, team and tool."""
    workspace = Workspace.load()
    archive = current_archive(workspace)
    retry_after_repair(workspace, lambda: _report(workspace, archive, filters, as_json))


def _report(workspace: Workspace, archive: Archive, filters: Filters, as_json: bool) -> None:
    period = filters.since, filters.until
    sessions = archive.latest(filters.transcripts(archive, workspace.cwd), *period)
    shares = shares_of(archive, sessions)
    found = overview(archive, shares, workspace.settings.struggle, period, _PATIENCE)
    if found.pending:
        if not as_json:
            warn(f"Finding the struggles in {plural(found.pending, 'transcript')}, this once.")
        found = overview(archive, shares, workspace.settings.struggle, period, inf)
    lessons = LessonBook(workspace, archive).struck(sessions, *period)
    tallies = [(share.session, own_tally(archive, share)) for share in shares]
    total = totals_by(tallies, lambda _: "all").get("all", Totals())
    groups = {
        "agents": totals_by(tallies, lambda owner: owner.agent),
        "projects": totals_by(tallies, lambda owner: owner.project),
        "teams": totals_by(tallies, lambda owner: owner.team),
    }
    if as_json:
        figures = {
            kind: {k: _figures(v) for k, v in group.items()} for kind, group in groups.items()
        }
        for team, of_team in figures["teams"].items():
            of_team["struggles"] = found.problems[team]
        tools = {"tools": dict(total.tools.most_common())}
        print_json(_figures(total) | figures | tools | _overview_json(found, lessons))
    elif not sessions:
        warn(nothing_archived(archive) or "No session fits.")
    else:
        _print_overview(found, sessions, filters)
        _print_totals(groups["projects"], groups["teams"], found, has_period=period != (None, None))
        _print_evidence(found, lessons)


def _print_overview(found: Overview, sessions: list[Session], filters: Filters) -> None:
    first = max(filters.since or 0, min(one.started for one in sessions))
    last = min((filters.until or inf) - 1, sessions[0].updated)
    say(f"{chart.size(found)}; {day(first)} to {day(last)}")
    if found.days:
        rows = chart.chart(found.days, min(get_terminal_size().columns, _WIDEST_CHART))
        say("\n".join(["", *rows, "", *chart.legend(found)]))
    for kind, groups in found.groups.items():
        if groups:
            say()
            header, *table = chart.usage_table(kind, groups)
            print_table(header, table, right=range(1, 5))
    if found.tools:
        say()
        tools = [(kind, f"{calls:,}") for kind, calls in found.tools.most_common()]
        print_table(("TOOL", "CALLS"), tools, right=(1,))


def _print_evidence(found: Overview, lessons: list[Lesson]) -> None:
    if found.struggles:
        say("\nCostliest struggles")
    for session, one in found.struggles[:_STRUGGLES_SHOWN]:
        say(fitted(f"{'✓' if one.resolved else '!'} {one_line(one.title)}"))
        place = f"show {session.short_id} --at {one.position}"
        say(f"  {one.cost} · cockpit {f'review {session.short_id}' if session.subagent else place}")
    if lessons:
        say("\nLessons (cockpit lessons --all)")
    for lesson in lessons[:_STRUGGLES_SHOWN]:
        say(fitted(f"• {one_line(lesson.decision.text, 200)}"))
        say(f"  {lesson.decision.id} · {one_line(lesson.standing)}")


def _overview_json(found: Overview, lessons: list[Lesson]) -> dict[str, Any]:
    def seconds(time: Time) -> dict[str, int]:
        return {name: round(value) for name, value in msgspec.structs.asdict(time).items()}

    return {
        "seconds": seconds(found.time),
        "days": {str(date): seconds(time) for date, time in found.days.items()},
        "usage": {
            f"{kind}s": {
                name: {"sessions": len(group.sessions), **msgspec.structs.asdict(group.use)}
                for name, group in groups.items()
            }
            for kind, groups in found.groups.items()
        },
        "tool_kinds": dict(found.tools.most_common()),
        "costliest": [
            {
                "session": session.id,
                "agent": session.agent,
                "subagent": session.subagent or None,
                "position": one.position,
                "time": rfc3339(one.time),
                "title": one.title,
                "resolved": one.resolved,
                "cost": msgspec.structs.replace(one.cost, seconds=round(one.cost.seconds)),
            }
            for session, one in found.struggles[:_ROWS_SHOWN]
        ],
        "lessons": [{"id": x.decision.id, "text": x.decision.text} for x in lessons],
    }


def _figures(totals: Totals) -> dict[str, Any]:
    figures = {name: getattr(totals, name) for name in totals.__struct_fields__ if name != "tools"}
    return figures | {"active_minutes": round(totals.active_minutes)}


def _print_totals(
    projects: dict[str, Totals], teams: dict[str, Totals], found: Overview, *, has_period: bool
) -> None:
    columns = "SESSIONS", "CALLS", "FAILED", "ACTIVE"
    if projects:
        say("\nWhole sessions, with their part outside the period:" if has_period else "")
        rows = [[project_name(name), *_cells(totals)] for name, totals in projects.items()]
        print_table(("PROJECT", *columns), rows[:_ROWS_SHOWN], right=range(1, 5))
    if teams:
        say()
        rows = [
            [name, *_cells(totals), str(found.problems[name])] for name, totals in teams.items()
        ]
        print_table(("TEAM", *columns, "STRUGGLES"), rows, right=range(1, 6))


def _cells(totals: Totals) -> list[str]:
    failed = "?" if totals.failed_calls is None else f"{totals.failed_calls:,}"
    active = chart.hours(60 * totals.active_minutes)
    return [f"{totals.sessions:,}", f"{totals.tool_calls:,}", failed, active]

"""`cockpit search`, `context` and `blame`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from cockpit.cli.output import QueryCommand, json_option, print_json, say, warn
from cockpit.cli.reading import (
    current_archive,
    filter_options,
    nothing_archived,
    retry_after_repair,
    session_filter_options,
)
from cockpit.errors import CockpitError
from cockpit.history.archive import Session
from cockpit.search.engine import Searcher
from cockpit.search.filters import NAMES, Filters, parse_query
from cockpit.search.notes import matching_notes, readable_notes
from cockpit.search.results import MATCH_NOTES, Answer, Highlighter, Hit
from cockpit.text.display import day, one_line
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.notes.note import Note

_NOTES_SHOWN = 3
_limit_option = click.option(
    "--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="Sessions."
)
_LINE_LIMIT = 1_000_000


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
@filter_options(*NAMES)
@click.option("--regex", is_flag=True, help="QUERY is a regular expression; scans the archive.")
@_limit_option
@json_option
def search(
    query: tuple[str, ...], filters: Filters, regex: bool, limit: int, as_json: bool
) -> None:
    """Search every agent's history.

    Words are ANDed, "quotes" make a phrase, and -word excludes. Filters also work inside the
    query, as in agent:codex since:april. With - as QUERY, answers each line of stdin.
    """
    workspace = Workspace.load()
    searcher = Searcher(workspace, current_archive(workspace, "none" if regex else "quick"))
    ask: Callable[[str], Answer] = partial(searcher.search, filters=filters, limit=limit)
    if regex:
        from cockpit.search.regex_search import search_by_regex

        ask = partial(
            search_by_regex, searcher.archive, filters=filters, cwd=workspace.cwd, limit=limit
        )
    notes = [] if regex else readable_notes(workspace)
    from_stdin = query == ("-",)
    lines: Iterable[str] = _piped_lines() if from_stdin else [" ".join(query)]
    for line in lines:
        text, start, extra = line.strip("\r\n\ufeff"), time.perf_counter(), {}
        try:
            answer = retry_after_repair(workspace, partial(ask, text))
            fitting = matching_notes(notes, parse_query(text, filters, time.time()), answer.match)
        except CockpitError as error:
            if not from_stdin:
                raise
            warn(str(error))  # and the next line still gets its answer
            answer, fitting, extra = Answer("none", []), [], {"error": str(error)}
        if as_json:
            found = {
                "results": [result.as_json() for result in answer.results],
                "notes": [{"key": note.key, "title": note.title} for note in fitting[:limit]],
            }
            took = round(1000 * (time.perf_counter() - start), 3)
            print_json({"match": answer.match, "took_ms": took, **found, **extra})
        else:
            _print_answer(answer, fitting, searcher)


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1, required=True)
@filter_options(*NAMES)
@click.option("--budget", type=click.IntRange(400), default=4000, show_default=True, help="Bytes.")
def context(query: tuple[str, ...], filters: Filters, budget: int) -> None:
    """Print excerpts of past work, to pipe into a prompt."""
    from cockpit.search.excerpts import excerpts_within

    workspace = Workspace.load()
    searcher = Searcher(workspace, current_archive(workspace, "quick"))
    answer = retry_after_repair(workspace, lambda: searcher.search(" ".join(query), filters))
    _explain(answer, searcher)
    if text := excerpts_within(searcher.archive, answer, budget - len("\n")):
        click.echo(text)


@click.command()
@click.argument("path")
@session_filter_options
@_limit_option
@json_option
def blame(path: str, filters: Filters, limit: int, as_json: bool) -> None:
    """List the sessions that touched or discussed a file."""
    from cockpit.search.blame import blame as find_sessions
    from cockpit.search.results import Found

    workspace = Workspace.load()
    searcher = Searcher(workspace, current_archive(workspace, "quick"))
    found = retry_after_repair(workspace, lambda: find_sessions(searcher, path, filters, limit))
    if as_json:
        results = (Found(one.session, (one.said,) if one.said else ()) for one in found)
        print_json([x.as_json() | {"how": one.how} for one, x in zip(found, results, strict=True)])
        return
    if not found:
        warn(nothing_archived(searcher.archive) or f"No session touched or discussed {path}.")
    for one in found:
        _print_heading(one.session, f"{one.how:9}  ")
        if one.said:
            _print_hit(one.said, lambda _: [])


def _explain(answer: Answer, searcher: Searcher) -> None:
    if not answer.results:
        nothing = "No session fits the filters." if answer.is_filtered_out else "No match."
        warn(nothing_archived(searcher.archive) or nothing)
    elif note := MATCH_NOTES.get(answer.match):
        warn(note)


def _piped_lines() -> Iterator[str]:
    while line := sys.stdin.readline(_LINE_LIMIT):
        if len(line) == _LINE_LIMIT:
            raise CockpitError(f"a line of stdin is longer than {_LINE_LIMIT:,} characters")
        yield line


def _print_answer(answer: Answer, notes: list[Note], searcher: Searcher) -> None:
    for note in notes[:_NOTES_SHOWN]:
        about = click.style(f"note · {one_line(note.key)}", dim=True)
        click.echo(f"{about}  {click.style(one_line(note.title), bold=True)}\n")
    if answer.results or not notes:
        _explain(answer, searcher)
    for result in answer.results:
        is_looser = result.match != answer.match
        _print_heading(result.session, f"{result.match} · " * is_looser)
        for hit in result.hits[:2]:
            _print_hit(hit, answer.highlights)
        if result.hits:
            say()


def _print_heading(session: Session, lead: str = "") -> None:
    from cockpit.cli.columns import fitted

    facts = (day(session.updated), session.place, session.agent, session.short_id)
    about = one_line(" · ".join(filter(None, facts)))
    title = fitted(one_line(session.title), len(lead) + len(about) + 2)
    click.echo(f"{lead}{click.style(about, dim=True)}  {click.style(title, bold=True)}")


def _print_hit(hit: Hit, highlights: Highlighter) -> None:
    text = hit.text
    for start, end in reversed(highlights(text)):
        text = text[:start] + click.style(text[start:end], fg="yellow", bold=True) + text[end:]
    click.echo(f"  {click.style(hit.role.replace('_', ' ') + ':', dim=True)} {text}")

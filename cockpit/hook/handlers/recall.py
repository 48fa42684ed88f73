"""Notes and known fixes, given unasked, and the reminder to write a note."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from cockpit.hook.handlers.context import HookContext
from cockpit.hook.handlers.privacy import is_excluded_project
from cockpit.hook.session import is_first_time
from cockpit.parsers import parser_for
from cockpit.projects import project_name, project_of
from cockpit.text.display import clip_middle, day, inert, one_line
from cockpit.text.reference import as_reference, without_references

if TYPE_CHECKING:
    from cockpit.analysis.struggle.episodes import Episode, Problem
    from cockpit.history.fixes import KnownFix

_FIX_LIMIT = 1500
_FIXES_TRIED = 50


def give_notes(exchange: HookContext, text: str, *, error: bool) -> set[str]:
    """Returns the sessions, as agent/id, that the matching notes were drafted from."""
    from cockpit.notes.match import match_notes

    state, titles = exchange.state, []
    matches = match_notes(exchange.workspace, text, error=error, agent=state.agent, cwd=state.cwd)
    for match in (match for match in matches if not exchange.has_given("note", match.note.key)):
        from cockpit.notes.render import note_for_model

        note = replace(match.note, title=_safe(match.note.title), body=_safe(match.note.body))
        why = _safe(f"the {'error' if error else 'prompt'} {match.why}")
        if exchange.give_once("note", note.key, note_for_model(note), why):
            titles.append(one_line(note.title, 70))
    if titles:
        exchange.tell("note", "a note matched", titles="; ".join(titles))
    return {match.note.session for match in matches}


def give_fix(exchange: HookContext, error: str, noted: set[str]) -> None:
    """Not one from the sessions in `noted`, for their notes say it better."""
    known = _known_fix(exchange, error)
    if known is None or exchange.has_given("fix", known.fix.signature):
        return
    if f"{known.agent}/{known.session}" in noted:
        return
    from cockpit.analysis.fixes import fix_text

    agent = parser_for(known.agent).label
    origin = f"on {day(known.time)} in {agent}, project {project_name(known.project)}"
    steps = clip_middle(_safe(fix_text(known.fix)), _FIX_LIMIT)
    words = as_reference("fix", f"Fixed before, {origin}, session {known.session}.\n{steps}")
    why = f"the same error was fixed {origin}"
    if exchange.give_once("fix", known.fix.signature, words, why, known.session):
        exchange.tell("fix", "a known error", day=day(known.time), agent=agent)


def newly_solved(exchange: HookContext, episodes: list[Episode]) -> list[Problem]:
    """Each problem is returned once in a session."""
    from cockpit.analysis.struggle.episodes import problems

    solved = [x for x in problems(episodes) if x.lead.resolved and (x.lead.error or x.lead.fix)]
    with exchange.edited() as state:
        return [x for x in solved if is_first_time(state.told, f"review:{x.lead.key}")]


def suggest_note(exchange: HookContext, episodes: list[Episode]) -> None:
    """Unless a note covers the problem, or the person has dismissed it."""
    workspace, state = exchange.workspace, exchange.state
    if not workspace.settings.recall.suggest_notes or not (
        fresh := newly_solved(exchange, episodes)
    ):
        return
    from cockpit.history.review.marks import Marks
    from cockpit.notes.match import covering_notes

    for problem in reversed(Marks(workspace.paths, state.agent, state.id).waiting(fresh)):
        episode, keys = problem.lead, workspace.settings.app.keys
        if not covering_notes(workspace, episode.error or episode.subject):
            review = keys.get("review", "s").partition(",")[0]
            draft = keys.get("review.note", "t").partition(",")[0]
            subject = one_line(episode.subject, 70)
            exchange.tell("review", episode.kind, subject=subject, review=review, draft=draft)
            return


def _safe(text: str) -> str:
    from cockpit.text.secrets import redact

    return redact(inert(text))


def _known_fix(exchange: HookContext, error: str) -> KnownFix | None:
    workspace, state = exchange.workspace, exchange.state
    if not workspace.settings.recall.fixes or not workspace.paths.archive.exists():
        return None
    from cockpit.history.fixes import known_fixes

    project = project_of(state.cwd) if workspace.settings.recall.scope == "project" else None
    for known in known_fixes(workspace.paths, without_references(error), project, _FIXES_TRIED):
        is_in_context = known.session == state.id and not state.compactions
        if not is_in_context and not is_excluded_project(workspace, known.project):
            return known
    return None

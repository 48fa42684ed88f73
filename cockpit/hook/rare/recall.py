"""Notes and known fixes, given unasked, and the reminder to write a note."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cockpit.hook.rare.exchange import Exchange
from cockpit.hook.rare.privacy import is_excluded_project
from cockpit.hook.session import is_first_time
from cockpit.parsers import AGENTS, parser_for
from cockpit.projects import project_name, project_of
from cockpit.text.display import clip_middle, day, inert, one_line
from cockpit.text.reference import as_reference, without_references

if TYPE_CHECKING:
    from cockpit.struggle.episodes import Episode

_FIX_LIMIT = 1500
_FIXES_CONSIDERED = 50


def give_notes(exchange: Exchange, text: str, *, error: bool) -> None:
    from cockpit.notes.match import match_notes

    state, titles = exchange.state, []
    matches = match_notes(exchange.workspace, text, error=error, agent=state.agent, cwd=state.cwd)
    for match in matches:
        from cockpit.notes.render import note_for_model

        note, why = match.note, f"the {'error' if error else 'prompt'} {match.why}"
        if exchange.give_once(note.key, "note", _safe(note_for_model(note)), _safe(why)):
            titles.append(one_line(_safe(note.title), 70))
    if titles:
        exchange.tell("note", "a note matched", titles="; ".join(titles))


def give_fix(exchange: Exchange, error: str) -> None:
    workspace, state = exchange.workspace, exchange.state
    if not workspace.settings.recall.fixes or not workspace.paths.archive.exists():
        return
    from cockpit.history.fixes import known_fixes
    from cockpit.struggle.fixes import fix_text

    project = project_of(state.cwd) if workspace.settings.recall.scope == "project" else None
    for known in known_fixes(
        workspace.paths, without_references(error), project, _FIXES_CONSIDERED
    ):
        is_in_context = known.session == state.id and not state.compactions
        if is_in_context or is_excluded_project(workspace, known.project):
            continue
        agent = parser_for(known.agent).label if known.agent in AGENTS else known.agent
        origin = f"on {day(known.time)} in {agent}, project {project_name(known.project)}"
        words = clip_middle(_safe(fix_text(known.fix)), _FIX_LIMIT)
        reference = as_reference(
            "fix", f"Fixed before, {origin}, session {known.session}.\n{words}"
        )
        why = f"the same error was fixed {origin}"
        if exchange.give_once(_key(known.fix.signature), "fix", reference, why, known.session):
            exchange.tell("fix", "a known error", day=day(known.time), agent=agent)
        return


def suggest_note(exchange: Exchange, episodes: list[Episode]) -> None:
    """Once for each solved problem, unless a note covers it."""
    from cockpit.struggle.episodes import problems

    workspace = exchange.workspace
    leads = [problem.lead for problem in problems(episodes)]
    solved = [lead for lead in leads if lead.resolved and (lead.error or lead.fix)]
    if not solved or not workspace.settings.recall.suggest_notes:
        return
    with exchange.edited() as state:
        fresh = [lead for lead in solved if is_first_time(state.told, f"review:{lead.key}")]
    for episode in reversed(fresh):
        from cockpit.notes.match import covering_notes

        if not covering_notes(workspace, episode.error or episode.subject):
            keys = workspace.settings.app.keys
            review, draft = keys.get("review", "s"), keys.get("review.note", "t")
            subject = one_line(episode.subject, 70)
            values = {"review": review.partition(",")[0], "draft": draft.partition(",")[0]}
            return exchange.tell("review", episode.kind, subject=subject, **values)


def _safe(text: str) -> str:
    from cockpit.text.secrets import redact

    return redact(inert(text))


def _key(text: str) -> str:
    """The state holds no text of another session, which `cockpit forget` could not find there."""
    from cockpit.struggle.commands import digest

    return digest(text)

"""Chooses the struggle that `cockpit notes add --from-review` drafts from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from cockpit.analysis.struggle.episodes import Problem
from cockpit.cli.output import warn
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.review.marks import Marks
from cockpit.history.review.session import Review, review_archived
from cockpit.notes.draft import draft_note
from cockpit.notes.match import covering_notes
from cockpit.notes.writing import Contents
from cockpit.projects import project_of
from cockpit.text.display import plural
from cockpit.workspace import Workspace

_SESSIONS_TRIED = 10


class Draft(Struct):
    contents: Contents
    error: str = ""  # that it is about
    settle: Callable[[], None] = lambda: None  # takes its problem off the review


def drafted(workspace: Workspace, archive: Archive, session_id: str, number: int | None) -> Draft:
    sessions = [archive.find(session_id)] if session_id else _latest_here(workspace, archive)
    for session in sessions:
        review = review_archived(workspace, archive, session)
        problem = _numbered(review, number) if number else _last_without_note(workspace, review)
        if problem:
            warn(f"From session {session.short_id}: {problem.lead.title}")
            contents = draft_note(problem.lead, session.agent, session.id, session.project)
            marks = Marks(workspace.paths, session.agent, session.id)
            return Draft(contents, problem.lead.error, partial(marks.dismiss, [problem]))
    where = "that session" if session_id else "the latest sessions here"
    raise CockpitError(
        f"each resolved struggle in {where} has a note, or there is none; "
        "--episode N drafts any that `cockpit review` numbers"
    )


def _latest_here(workspace: Workspace, archive: Archive) -> list[Session]:
    project = project_of(workspace.cwd)
    if sessions := archive.sessions(project, _SESSIONS_TRIED):
        return sessions
    raise CockpitError(f"no session in {project}; give an id, which `cockpit sessions` lists")


def _numbered(review: Review, number: int) -> Problem:
    if number not in review.numbered:
        raise CockpitError(f"the review has only {plural(len(review.numbered), 'episode')}")
    return review.numbered[number]


def _last_without_note(workspace: Workspace, review: Review) -> Problem | None:
    """The last solved problem that no note covers: a major one, if there is any."""
    for problem in sorted(review.problems, key=lambda one: (one.major, one.position), reverse=True):
        episode = problem.lead
        is_solved = episode.resolved and (episode.error or episode.fix)
        text = episode.error or episode.subject
        if is_solved and not covering_notes(workspace, text, patience=None):
            return problem
    return None

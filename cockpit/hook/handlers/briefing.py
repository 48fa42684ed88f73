"""A few lines for a new session: what the last one here left unfinished, and what recurs."""

import time

from cockpit.analysis.session import analyse
from cockpit.history.archive import Archive, Session
from cockpit.history.review.recurring import Recurring, recurring_errors
from cockpit.projects import project_of
from cockpit.state.sessions import State
from cockpit.text.display import day, one_line
from cockpit.workspace import Workspace

_EVENTS_READ = 3000  # from the end of the last session
_LINES_EACH = 3
_SESSIONS, _DAYS = 20, 30  # in which errors count as recurring


def briefing(workspace: Workspace, state: State) -> tuple[str, list[str]]:
    """The text, which is empty if there is nothing to say, and the sessions that it draws on."""
    archive = Archive(workspace.paths)
    sessions = [
        session
        for session in archive.sessions(project_of(state.cwd), limit=_SESSIONS)
        if session.id != state.id and not workspace.excludes(session.cwd)
    ]
    if not sessions:
        return "", []
    lines = _unfinished(workspace, archive, sessions[0])
    quoted = [sessions[0].id] if lines else []
    if errors := _recurring(workspace, archive, sessions):
        lines.append("Errors that recur in this project (`cockpit fix` may know the fix):")
        lines += [f"- {one_line(x.error, 160)} ({len(x.sessions)} sessions)" for x in errors]
        quoted += [session.id for error in errors for session in error.sessions]
    return "\n".join(lines), list(dict.fromkeys(quoted))


def _recurring(workspace: Workspace, archive: Archive, sessions: list[Session]) -> list[Recurring]:
    since, among = time.time() - _DAYS * 86400, [session.transcript for session in sessions]
    return recurring_errors(archive, since, workspace.settings.struggle, among)[:_LINES_EACH]


def _unfinished(workspace: Workspace, archive: Archive, session: Session) -> list[str]:
    start = max(0, session.length - _EVENTS_READ)
    events = archive.stream(session.transcript, start)
    analysis = analyse(events, workspace.settings.struggle, start)
    progress = analysis.progress
    unsolved = [problem.lead.title for problem in analysis.struggle.major_problems if problem.open]
    left = [
        *(f"- to do: {todo}" for todo in progress.todos[:_LINES_EACH]),
        *(f"- unsolved: {one_line(title, 160)}" for title in unsolved[-_LINES_EACH:]),
    ]
    if session.tally.activity == "working" and progress.requests:
        left.append(f"- cut short: {one_line(progress.requests[-1], 160)}")
    about = f"{day(session.updated)}, {session.agent}, {one_line(session.title, 80)}"
    return [f"The last session in this project ({about}) left unfinished:", *left] if left else []

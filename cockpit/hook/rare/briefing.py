"""A few lines for a new session: what the last one here left unfinished, and what recurs."""

from cockpit.history.archive import Archive, Session
from cockpit.hook.rare.privacy import is_excluded_project
from cockpit.hook.state import State
from cockpit.hygiene.progress import Progress
from cockpit.projects import project_of
from cockpit.struggle.detector import Detector
from cockpit.struggle.episodes import problems
from cockpit.text.display import day, one_line
from cockpit.workspace import Workspace

_EVENTS_READ = 3000  # from the end of the last session
_LINES_EACH = 3


def briefing(workspace: Workspace, state: State) -> tuple[str, list[str]]:
    """The text, which is empty if there is nothing to say, and the sessions that it draws on."""
    archive = Archive(workspace.paths)
    sessions = [
        session
        for session in archive.sessions(project_of(state.cwd), limit=20)
        if session.id != state.id and not is_excluded_project(workspace, session.cwd)
    ]
    if not sessions:
        return "", []
    lines = _unfinished(workspace, archive, sessions[0])
    return "\n".join(lines), [sessions[0].id]


def _unfinished(workspace: Workspace, archive: Archive, session: Session) -> list[str]:
    progress, detector = Progress(), Detector()
    start = max(0, session.length - _EVENTS_READ)
    for position, event in enumerate(archive.stream(session.transcript, start), start):
        progress.add(position, event)
        detector.add(position, event, workspace.settings.struggle)
    unsolved = [problem.lead.title for problem in problems(detector.episodes) if problem.open]
    left = [
        *(f"- to do: {todo}" for todo in progress.todos[:_LINES_EACH]),
        *(f"- unsolved: {one_line(title, 160)}" for title in unsolved[-_LINES_EACH:]),
    ]
    if session.tally.activity == "working" and progress.requests:
        left.append(f"- cut short: {one_line(progress.requests[-1], 160)}")
    about = f"{day(session.updated)}, {session.agent}, {one_line(session.title, 80)}"
    return [f"The last session in this project ({about}) left unfinished:", *left] if left else []

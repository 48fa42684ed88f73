"""The lines that say which session is shown."""

from __future__ import annotations

from textual.content import Content

from cockpit.history.archive import Session
from cockpit.projects import project_name
from cockpit.text.display import one_line
from cockpit.widgets.panes.lines import MUTED, NOTICE


def origin(session: Session, longest: int = 40) -> str:
    """Its project and its agent."""
    project = one_line(project_name(session.project), longest)
    return " · ".join(filter(None, (project, one_line(session.agent, 12))))


def title(session: Session, *, of_subagent: bool = False) -> Content:
    return Content.assemble(
        ("subagent of " * of_subagent, NOTICE),
        (one_line(session.title, 300), "bold"),
    )


def facts(*parts: str) -> Content:
    return Content.styled(" · ".join(filter(None, parts)), MUTED)

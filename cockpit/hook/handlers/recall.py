"""Looks up what the hook may bring back on an occasion: notes, a fix, the last session."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cockpit.parsers.hooks import Occasion
from cockpit.projects import project_of
from cockpit.state.sessions import State
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.analysis.actions import Action
    from cockpit.analysis.fixes import Fix
    from cockpit.analysis.session import Analysis
    from cockpit.analysis.struggle.episodes import Problem
    from cockpit.briefs import BriefWarning
    from cockpit.history.findings import Found
    from cockpit.history.fixes import KnownFix
    from cockpit.history.lessons.decisions import Decision
    from cockpit.notes.note import Match


class Recalled:
    """What was found. A lookup that fails leaves what the earlier ones found."""

    def __init__(self) -> None:
        self.notes: list[Match] = []
        self.fix: KnownFix | None = None
        self.lessons: list[Decision] = []
        self.briefing: tuple[str, list[str]] = "", []  # with the sessions that it quotes
        self.unnoted: list[Problem] = []  # newly solved, not dismissed, and in no note
        self.to_record: list[Problem] = []  # the same, for the model to be asked about
        self.warnings: list[BriefWarning] = []


def recall(
    found: Recalled,
    workspace: Workspace,
    occasion: Occasion,
    state: State,
    analysis: Analysis | None,
    action: Action | None,
    before: float | None = None,
) -> None:
    """Fills `found`. With `before`, only fixes known by then count, and there is no briefing."""
    settings = workspace.settings.recall
    is_briefed = settings.briefing and not state.off_record and before is None
    if occasion.kind == "prompt":
        found.notes = _notes(workspace, state, occasion.prompt, error=False)
        if analysis and settings.ask_for_notes and not state.off_record:
            found.to_record = _unnoted(workspace, state, newly_solved(state, analysis, "ask"))
    elif action and action.verdict == "failed":
        from cockpit.analysis.own_calls import is_own_call

        if is_own_call(action.call):
            return
        found.fix = _fix(workspace, state, action, before) if settings.fixes else None
        found.notes = _notes(workspace, state, action.output, error=True)
    elif occasion.kind == "stop" and analysis and settings.suggest_notes:
        found.unnoted = _unnoted(workspace, state, newly_solved(state, analysis))
    elif occasion.kind == "brief":
        from cockpit.briefs import check_brief

        found.warnings = check_brief(occasion.prompt, workspace=workspace, log=False).warnings
    elif occasion.source in ("startup", "clear") and is_briefed:
        from cockpit.hook.handlers.briefing import briefing

        found.briefing = briefing(workspace, state)
    # A resumed or forked session has its lessons in its history.
    is_fresh = occasion.kind == "start" and occasion.source not in ("resume", "fork")
    if is_fresh and workspace.paths.lessons.exists() and not state.off_record:
        from cockpit.history.lessons.decisions import private_lessons

        found.lessons = private_lessons(workspace.paths, project_of(state.cwd), before)


def newly_solved(state: State, analysis: Analysis, purpose: str = "review") -> list[Problem]:
    """The solved major problems that the person was not told of, or the model not asked about."""
    solved = [x for x in analysis.struggle.major_problems if x.lead.resolved]
    worth = [x for x in solved if x.lead.error or x.lead.fix]
    return [problem for problem in worth if review_key(problem, purpose) not in state.told]


def review_key(problem: Problem, purpose: str = "review") -> str:
    return f"{purpose}:{problem.lead.key}"


def _notes(workspace: Workspace, state: State, text: str, *, error: bool) -> list[Match]:
    from cockpit.notes.match import match_notes

    return match_notes(workspace, text, error=error, agent=state.agent, cwd=state.cwd)


def _fix(
    workspace: Workspace, state: State, action: Action, before: float | None
) -> KnownFix | None:
    if not workspace.paths.archive.exists():
        return None
    from cockpit.history.fixes import fix_to_give

    def may_give(known: Found[Fix]) -> bool:
        is_in_context = known.session == state.id and not state.compactions
        return not is_in_context and not workspace.excludes(known.project)

    project = project_of(state.cwd) if workspace.settings.recall.scope == "project" else None
    return fix_to_give(workspace.paths, action, project, may_give, before)


def _unnoted(workspace: Workspace, state: State, solved: list[Problem]) -> list[Problem]:
    if not solved:
        return []
    from cockpit.history.review.marks import Marks
    from cockpit.notes.match import covering_notes

    waiting = Marks(workspace.paths, state.agent, state.id).waiting(solved)
    return [x for x in waiting if not covering_notes(workspace, x.lead.error or x.lead.subject)]

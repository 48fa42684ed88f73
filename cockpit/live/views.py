"""Turns what was gathered about a session into what the screen draws."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from cockpit.analysis.advice import due_advice
from cockpit.analysis.context import Context
from cockpit.analysis.tally import ToolCounts
from cockpit.live.following import Followed
from cockpit.live.snapshot import Advice, Filler, Moment, SessionView, Tools, ToolUse
from cockpit.live.status import Running, Status
from cockpit.live.transcript import Transcript
from cockpit.parsers import parser_for
from cockpit.projects import is_within, project_name, project_of
from cockpit.text.display import one_line
from cockpit.text.secrets import redact
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

_LARGEST_SHOWN, _REREAD_SHOWN = 4, 3


def view_of(
    workspace: Workspace, session: Followed, status: Status, context: Context | None
) -> SessionView:
    """All but its struggles."""
    main = session.main
    tally, cwd = main.tally, main.info.cwd
    view = SessionView(
        *main.identity,
        cwd=cwd,
        project=shown(project_name(main.project)) or main.source.agent,
        title=shown(main.info.title or tally.first_prompt),
        status=_safe(status),
        source=main.source,
        updated=tally.updated or main.source.modified,
        doing=_doing(session),
        notice=_notice(main),
        events=tally.events,
        context=context,
        points=tuple(main.trend.points),
        forecast=main.trend.forecast(context),
        fillers=_fillers(main),
        tools=_tools(session),
    )
    return _with_advice(workspace, view, main) if status.is_running else view


def view_without_transcript(session: Running, status: Status, is_loading: bool) -> SessionView:
    """Before its first prompt, or while its transcript waits to be read."""
    project = shown(project_name(project_of(session.cwd))) or session.agent
    about = (
        session.agent,
        session.id,
        session.cwd,
        project,
        "Reading…" if is_loading else "New session",
    )
    return SessionView(*about, _safe(status), updated=session.started or 0)


def shown(text: str) -> str:
    return one_line(nfc(redact(one_line(text, 2000))), 200)


def from_home(path: str, workspace: Workspace) -> str:
    home = str(workspace.places.home)
    return shown("~" + path[len(home) :] if is_within(path, home) else path)


def _safe(status: Status) -> Status:
    return replace(status, team=shown(status.team)) if status.team else status


def _with_advice(workspace: Workspace, view: SessionView, main: Transcript) -> SessionView:
    settings, language = workspace.settings.hygiene, workspace.language
    episodes = main.analysis.struggle.episodes
    advice = due_advice(main.tally, view.context, episodes, main.analysis.phase, settings)
    compact = parser_for(view.agent).compact_command
    texts = [Advice(due.reason(language), due.action(language, compact)) for due in advice]
    if 0 < settings.compact_calls <= (calls := main.tally.calls_since_compact):
        texts.append(Advice(f"{calls} calls without a compaction"))
    moment = main.analysis.phase.moment(main.tally, episodes)
    verdict = Moment(moment.good, moment.text(language)) if moment else None
    return replace(view, advice=tuple(texts), moment=verdict)


def _doing(session: Followed) -> str:
    if calls := list(session.main.tally.main.open.values()):
        return _short(calls[-1].subject or calls[-1].name, session.main.info.cwd)
    return ""


def _short(subject: str, cwd: str) -> str:
    """A path inside the session's folder, from there."""
    return shown(subject[len(cwd) + 1 :] or subject if cwd and is_within(subject, cwd) else subject)


def _notice(main: Transcript) -> str:
    if main.is_gone:
        return "The transcript is gone. These are its last figures."
    if main.problem:
        return f"The transcript cannot be read ({shown(main.problem)}). These are its last figures."
    return ""


def _fillers(main: Transcript) -> tuple[Filler, ...]:
    reread = main.analysis.context_usage.reread[:_REREAD_SHOWN]
    named = {file.subject for file in reread}
    largest = [
        result for result in main.analysis.context_usage.largest if result.subject not in named
    ]
    return tuple(
        Filler(_short(x.subject or x.tool, main.info.cwd), x.tokens, x.position, x.reads)
        for x in sorted(reread + largest[:_LARGEST_SHOWN], key=lambda x: -x.tokens)
    )


def _tools(session: Followed) -> Tools:
    tally = session.main.tally
    delegated = [tally.subagents, *(own.tally.subagents for own in session.subagents)]
    return Tools(
        main=_uses([tally.main]),
        delegated=_uses(delegated),
        subagents=len(session.subagents) + len(session.main.inline_subagents),
        calls_since_compact=tally.calls_since_compact,
        minutes_since_compact=int(tally.active_since_compact // 60),
        compactions=tally.compactions,
        knows_failures=tally.main.knows_failures,
    )


def _uses(counts: Iterable[ToolCounts]) -> tuple[ToolUse, ...]:
    uses: dict[str, ToolUse] = {}
    for name, count in (item for each in counts for item in each.by_tool.items()):
        use = uses.get(name) or ToolUse(one_line(name.rpartition("__")[2] or name, 24), 0)
        uses[name] = ToolUse(
            use.name,
            use.calls + count.calls,
            use.failed + count.failed,
            use.rejected + count.rejected,
        )
    return tuple(sorted(uses.values(), key=lambda use: -use.calls))

"""Turns the analysis of a session into what the screen draws."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from cockpit.analysis.advice import due_advice, is_worth_compacting
from cockpit.analysis.context import Context
from cockpit.analysis.signature import gist
from cockpit.analysis.struggle.episodes import Problem
from cockpit.analysis.summary import summarise
from cockpit.hook.speech import given_mark
from cockpit.live.archived import Archived
from cockpit.live.following import Followed
from cockpit.live.snapshot import (
    Advice,
    Filler,
    Moment,
    OldFix,
    OpenProblem,
    SessionView,
    SubagentView,
    Turn,
)
from cockpit.live.status import Running, Status, is_at_work, last_active
from cockpit.live.transcript import Transcript
from cockpit.parsers import parser_for
from cockpit.projects import project_name, project_of, relative_path
from cockpit.state.queue import messages_of
from cockpit.state.sessions import State
from cockpit.text.display import one_line
from cockpit.text.secrets import redact
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

_LARGEST_SHOWN, _REREAD_SHOWN = 4, 3


class Views:
    def __init__(self, workspace: Workspace, archived: Archived) -> None:
        self._workspace, self._archived = workspace, archived

    def of(
        self, session: Followed, status: Status, context: Context | None, now: float
    ) -> SessionView:
        main = session.main
        analysis, tally, info = main.analysis, main.tally, main.info
        view = SessionView(
            *main.identity,
            cwd=info.cwd,
            project=shown(project_name(main.project)) or main.source.agent,
            title=shown(info.title or tally.first_prompt),
            status=_safe(status),
            tag=shown(info.name),
            branch=shown(info.branch),
            model=one_line(tally.model, 60),
            source=main.source,
            started=tally.started or 0,
            updated=last_active(tally, main.source.modified, now),
            notice=_notice(main),
            events=tally.events,
            messages=tally.messages,
            last_reply=analysis.activity.reply,
            context=context,
            tokens_at_start=tally.tokens_at_start,
            points=tuple(analysis.trend.points),
            forecast=analysis.trend.forecast(context),
            fillers=_fillers(main),
            summary=summarise(analysis, info.cwd, [own.analysis for own in session.subagents]),
            calls_since_compact=tally.calls_since_compact,
            minutes_since_compact=int(tally.active_since_compact // 60),
            compactions=tally.compactions,
            tasks=tuple(analysis.activity.tasks.values()) if status.is_running else (),
            latest=tuple(analysis.activity.latest),
            struggles=len(analysis.struggle.major_problems),
        )
        open_problems = list(self._open_problems(main, "", has_ended=status.state == "ended"))
        subagents = []
        for subagent, own in self._subagents(session, now, is_running=status.is_running):
            subagents.append(subagent)
            open_problems += own
        subagents.sort(key=lambda subagent: not subagent.is_working)
        open_problems.sort(key=lambda problem: (not problem.is_stuck, -problem.turn.position))
        view = replace(view, subagents=tuple(subagents), open_problems=tuple(open_problems))
        return self._with_advice(view, main) if status.is_running else view

    def with_hook(self, view: SessionView, state: State | None) -> SessionView:
        """Adds what the person has sent, and which fixes the hook has given."""
        if state is None:
            return view

        def marked(problem: OpenProblem) -> OpenProblem:
            is_given = problem.fix and given_mark("fix", problem.fix.signature) in state.given
            if problem.fix and is_given and not problem.subagent:
                return replace(problem, fix=replace(problem.fix, is_given=True))
            return problem

        sent = tuple(replace(message, label=shown(message.label)) for message in messages_of(state))
        return replace(view, sent=sent, open_problems=tuple(map(marked, view.open_problems)))

    def without_transcript(self, session: Running, status: Status, is_loading: bool) -> SessionView:
        """A session before its first prompt, or while its transcript waits to be read."""
        project = shown(project_name(project_of(session.cwd))) or session.agent
        title, started = "Reading…" if is_loading else "New session", session.started or 0
        about = (session.agent, session.id, session.cwd, project, title, _safe(status))
        return SessionView(*about, started=started, updated=started)

    def _with_advice(self, view: SessionView, main: Transcript) -> SessionView:
        settings, language = self._workspace.settings.hygiene, self._workspace.language
        episodes = main.analysis.struggle.episodes
        advice = due_advice(main.analysis, view.context, settings)
        compact = parser_for(view.agent).compact_command
        texts = [Advice(due.reason(language), due.action(language, compact)) for due in advice]
        if 0 < settings.compact_calls <= (calls := main.tally.calls_since_compact):
            texts.append(Advice(f"{calls} calls without a compaction"))
        moment = main.analysis.phase.moment(main.tally, episodes)
        if moment and moment.why == "idle" and not view.status.is_at_prompt:
            moment = None  # its subagents are still at work
        if not (texts or (view.context and is_worth_compacting(view.context, settings))):
            moment = None
        verdict = Moment(moment.good, moment.text(language)) if moment else None
        return replace(view, advice=tuple(texts), moment=verdict)

    def _subagents(
        self, session: Followed, now: float, *, is_running: bool
    ) -> Iterator[tuple[SubagentView, list[OpenProblem]]]:
        """The newest first, each with the problems that it is still working on."""
        found = [
            (transcript, *subagent)
            for transcript in (session.main, *session.subagents)
            for subagent in transcript.analysis.activity.subagents.items()
        ]
        for transcript, subagent_id, subagent in sorted(found, key=lambda x: -(x[2].time or 0)):
            info, is_working = transcript.info, is_running and is_at_work(subagent, now)
            name = shown((info.parent and info.name) or subagent.task or subagent_id)
            found_open = self._open_problems(transcript, subagent_id) if is_working else ()
            open_problems = [replace(problem, subagent=name) for problem in found_open]
            view = SubagentView(
                name,
                _turn(transcript, -1),
                is_working,
                subagent.calls,
                self._workspace.context(transcript.source.agent, subagent.usage, info.cwd)
                if is_working
                else None,
                max((problem.count for problem in open_problems if problem.is_stuck), default=0),
            )
            yield view, open_problems

    def _open_problems(
        self, transcript: Transcript, subagent: str, *, has_ended: bool = False
    ) -> Iterator[OpenProblem]:
        """One thread's open major problems, and any error that has a known fix."""
        struggle, offered = transcript.analysis.struggle, []
        for problem in struggle.problems:
            if problem.open and (transcript.info.parent or problem.lead.subagent == subagent):
                fix = self._archived.fix_for(episode.error for episode in problem.episodes)
                if fix or problem.major:
                    offered.append(fix)
                    yield _open_problem(transcript, problem, fix, has_ended)
        for error in () if has_ended or subagent else struggle.errors:
            if (fix := self._archived.fix_for([error.text])) and fix not in offered:
                offered.append(fix)
                subject = _headline(error.text.strip().partition("\n")[0])
                yield OpenProblem("failed", 1, subject, Turn(error.position), False, fix=fix)


def shown(text: str) -> str:
    """One redacted, inert line. Little of a long text is searched for secrets."""
    return one_line(nfc(redact(one_line(text, 2000))), 200)


def _safe(status: Status) -> Status:
    """Cleans what came from a state file or from the agent's list."""
    want = status.want and replace(status.want, text=shown(status.want.text))
    return replace(status, team=shown(status.team), want=want)


def _turn(transcript: Transcript, position: int) -> Turn:
    return Turn(position, transcript.info.id if transcript.info.parent else "")


def _notice(main: Transcript) -> str:
    if main.is_gone:
        return "The transcript is gone. These are its last figures."
    if main.problem:
        return f"The transcript cannot be read ({shown(main.problem)}). These are its last figures."
    return ""


def _fillers(main: Transcript) -> tuple[Filler, ...]:
    usage = main.analysis.context_usage
    reread = usage.reread[:_REREAD_SHOWN]
    named = {file.subject for file in reread}
    largest = [result for result in usage.largest if result.subject not in named]
    return tuple(
        Filler(
            shown(relative_path(x.subject or x.tool, main.info.cwd)), x.tokens, x.position, x.reads
        )
        for x in sorted(reread + largest[:_LARGEST_SHOWN], key=lambda x: -x.tokens)
    )


def _open_problem(
    transcript: Transcript, problem: Problem, fix: OldFix | None, has_ended: bool
) -> OpenProblem:
    lead, *others = problem.episodes
    is_stuck = problem.stuck and not has_ended
    signs = [f"$ {lead.command}"] if lead.command not in ("", lead.subject) else []
    signs += [episode.title for episode in others]
    signs += [lead.error.partition("\n")[0], *(sign.text for sign in reversed(lead.evidence))]
    news = [sign for sign in signs if lead.subject not in sign and sign not in lead.subject]
    repeats = (lead.command, lead.subject)
    return OpenProblem(
        label="STUCK" if is_stuck else lead.label,
        count=lead.count,
        subject=_headline(lead.subject) if lead.error else one_line(lead.subject, 200),
        turn=_turn(transcript, lead.evidence[-1].position if lead.evidence else problem.position),
        is_stuck=is_stuck,
        evidence=tuple(one_line(sign, 200) for sign in dict.fromkeys(news) if sign not in repeats),
        cost=str(problem.cost),
        fix=fix,
    )


def _headline(error: str) -> str:
    return one_line(gist(error), 200)

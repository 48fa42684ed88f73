"""checkpoint and session_status. Each docstring is what the model reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field

from cockpit.analysis.advice import due_advice
from cockpit.analysis.struggle.episodes import problems
from cockpit.errors import CockpitError
from cockpit.guidance.saving import write_checkpoint
from cockpit.live.transcript import Transcript
from cockpit.mcp.answers import ROOM, answer, clipped
from cockpit.mcp.caller import Caller
from cockpit.mcp.tool_context import ToolContext
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source, file_source
from cockpit.state.sessions import read_state
from cockpit.text.display import duration, one_line, plural, token_count

_PROBLEMS_SHOWN = 6
_GUESSED = "Your session could not be told apart, so this is the latest one in this repository."

SessionId = Annotated[str, Field(description="Leave it out for your own session.")]


class SessionTools:
    def __init__(self, shared: ToolContext) -> None:
        self._shared = shared

    def checkpoint(
        self,
        context: Context[Any, Any],
        task: Annotated[str, Field(description="A task id, which names the file.")] = "",
        session: SessionId = "",
    ) -> str:
        """Save your session's goal, todos, changed files and dead ends, from its transcript.

        Call it at a natural break, and before a compaction or a handoff.
        """
        caller, caveat = self._meant(context, session)
        saved = write_checkpoint(self._shared.workspace, caller.agent, caller.session, task)
        return answer("checkpoint", clipped(saved.text, ROOM), f"Saved in {saved.path}", caveat)

    def session_status(self, context: Context[Any, Any], session: SessionId = "") -> str:
        """How full your context is, how much you have done, and whether you are stuck."""
        caller, caveat = self._meant(context, session)
        transcript = Transcript(self._shared.workspace, self._source(caller))
        if transcript.is_excluded:
            raise CockpitError("the user's settings keep this project out of cockpit")
        lines = [f"Session {caller.session} ({caller.agent})", *self._status(caller, transcript)]
        return answer("status", "\n".join(lines), caveat)

    def _meant(self, context: Context[Any, Any], named: str) -> tuple[Caller, str]:
        """The session, and a line of warning if it is a guess."""
        shared = self._shared
        if not named and (caller := shared.caller(context)):
            return caller, ""
        shared.catch_up()
        if named:
            session = shared.session(named)
            return Caller(session.agent, session.id), ""
        if caller := shared.caller(context):  # it may be known from the history just read
            return caller, ""
        for session in shared.archive.sessions(shared.project, limit=1):
            return Caller(session.agent, session.id), _GUESSED
        raise CockpitError("no session has worked in this repository yet; pass a session's id")

    def _source(self, caller: Caller) -> Source:
        """The session's transcript, as the hook knows it, or else the archive."""
        state = read_state(self._shared.workspace.paths.state, caller.session)
        if state and (source := file_source(caller.agent, state.transcript)):
            return source
        self._shared.catch_up()
        archived = self._shared.archive.get(caller.agent, caller.session)
        known = archived.source if archived else None
        if known and (source := parser_for(caller.agent).refresh(known)):
            return source
        raise CockpitError(f"the session {caller.session} has no transcript to read")

    def _status(self, caller: Caller, transcript: Transcript) -> Iterator[str]:
        workspace, tally = self._shared.workspace, transcript.tally
        parser = parser_for(caller.agent)
        state = read_state(workspace.paths.state, caller.session)
        reported = state.reported if state else None
        context = workspace.context(caller.agent, tally.usage, transcript.info.cwd, reported)
        if context is None:
            yield "Context: unknown"
        else:
            size = f"{token_count(context.tokens)} of {token_count(context.window)} tokens"
            guess = ", estimated" if context.estimated else ""
            yield f"Context: {size}, {context.percent}%, {context.zone} zone{guess}"
            if context.compacts_at:
                yield f"Automatic compaction: near {token_count(context.compacts_at)} tokens"
        total = tally.main.total
        failed = total.failed if tally.main.knows_failures else "unknown"
        compactions = tally.known_compactions(parser.records_compactions)
        compacted = "unknown" if compactions is None else compactions
        yield f"Tool calls: {total.calls}; failed: {failed}; compactions: {compacted}"
        since = plural(tally.calls_since_compact, "call"), duration(tally.active_since_compact)
        yield f"Since the start or the last compaction: {', '.join(since)}"

        episodes = transcript.analysis.struggle.episodes
        for problem in problems(episodes)[-_PROBLEMS_SHOWN:]:
            status = "STUCK" if problem.stuck else problem.lead.status
            yield f"Struggle ({status}): {one_line(problem.lead.title, 160)}"
        if not episodes:
            yield "Struggle: none"
        due = due_advice(transcript.analysis, context, workspace.settings.hygiene)
        for advice in due[:2]:
            yield f"Advice for the user: {advice.text(workspace.language, parser.compact_command)}"

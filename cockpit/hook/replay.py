"""Runs the hook's own decisions over archived sessions. It writes nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.actions import Action
from cockpit.analysis.session import analyse
from cockpit.history.archive import Archive, Session
from cockpit.history.totals import shares_of
from cockpit.hook.background import is_digest_due
from cockpit.hook.handlers.calls import judged
from cockpit.hook.handlers.following import publish
from cockpit.hook.handlers.recall import Recalled, recall
from cockpit.hook.handlers.speaking import copy_settings, speak
from cockpit.hook.reminders import Unheeded, hush
from cockpit.hook.session import may_have_failed, needs_handler, record
from cockpit.hook.speech import Speech, conclude
from cockpit.model import REFUSALS, Call, Compaction, Event, Prompt, Result, TurnEnd
from cockpit.parsers.hooks import HOOKED_AGENTS, Occasion, hooks_for
from cockpit.state.sessions import State
from cockpit.workspace import Workspace

_Answer = tuple[float, Speech]
_BRIEF = r"(?ms)^(?:prompt|message): (.*?)(?:\n\w+: \S+)*\Z"  # among the other arguments


class Said(Struct, frozen=True):
    time: float
    agent: str
    session: str
    call: str | None  # the tool call that it answers
    kind: str
    to: Literal["model", "person"]
    text: str


def replay(workspace: Workspace, archive: Archive, sessions: list[Session]) -> list[Said]:
    """What the hook would have said in these sessions and their subagents, oldest first."""
    chosen = [one for one in sessions if one.agent in HOOKED_AGENTS]
    answers = [
        answer
        for share in shares_of(archive, chosen)
        for answer in _Replay(workspace, archive, share.session, share.start).run()
    ]
    said: list[Said] = []
    unheeded: Unheeded = {}
    for now, speech in sorted(answers, key=lambda answer: answer[0]):
        if not workspace.settings.hygiene.repeat_unheeded:
            hush(speech, unheeded, now)
        about = now, speech.occasion.agent, speech.occasion.session, speech.occasion.call or None
        for line in speech.lines:
            reader: Literal["model", "person"] = "model" if line["to"] == "model" else "person"
            said.append(Said(*about, line["kind"], reader, line["text"]))
    return said


class _Replay:
    """Stands in for one transcript's agent, and for the files that the hook keeps of it."""

    def __init__(
        self, workspace: Workspace, archive: Archive, transcript: Session, inherited: int
    ) -> None:
        self._workspace, self._transcript = workspace, transcript
        self._events = archive.stream(transcript.transcript)
        self._analysis = analyse(islice(self._events, inherited), workspace.settings.struggle)
        self._now = self._analysis.tally.updated or transcript.started
        calls = self._analysis.tally.calls_since_compact
        self._state = State(id=transcript.id, agent=transcript.agent, calls=calls)
        self._state.branch = transcript.branch

    def run(self) -> Iterator[_Answer]:
        source = "fork" if self._analysis.tally.events else "startup"
        yield from self._fire(self._occasion("start", source=source))
        for event in self._events:
            self._now = event.time or self._now
            action = self._analysis.add(event)
            if action and isinstance(event, Result):
                yield from self._end_call(action.call, event)
            elif occasion := self._occasion_of(event):
                yield from self._fire(occasion)

    def _occasion(self, kind: str, **fields: object) -> Occasion:
        transcript = self._transcript
        fields = {"kind": kind, "cwd": transcript.cwd, "subagent": transcript.subagent, **fields}
        return Occasion(transcript.agent, transcript.id, **fields)

    def _occasion_of(self, event: Event) -> Occasion | None:
        match event:
            case _ if event.subagent:
                return None
            case Prompt():
                return self._occasion("prompt", prompt=event.text)
            case Call(kind="agent"):
                brief = re.search(_BRIEF, event.detail)
                return brief and self._occasion("brief", call=event.id, prompt=brief[1])
            case Compaction():
                return self._occasion("start", source="compact")
            case TurnEnd(error="", exited=False):
                return self._occasion("stop")
        return None

    def _end_call(self, call: Call, result: Result) -> Iterator[_Answer]:
        hooks = hooks_for(self._state.agent)
        if result.outcome in REFUSALS or (
            result.outcome == "invalid" and not hooks.tells_invalid_calls
        ):
            return
        if not hooks.tells_outcomes:
            result = replace(result, outcome="unknown", exit_code=None)
        command = call.subject if call.kind == "shell" else ""
        about = {"call": call.id, "command": command, "subagent": call.subagent}
        occasion = self._occasion("call", outcome=result.outcome, output=result.text, **about)
        action = judged(call, result, self._analysis) if may_have_failed(occasion) else None
        yield from self._fire(occasion, action)

    def _fire(self, occasion: Occasion, action: Action | None = None) -> Iterator[_Answer]:
        workspace, state, now, speech = self._workspace, self._state, self._now, Speech(occasion)
        analysis = None if occasion.subagent or occasion.kind == "brief" else self._analysis
        record(state, occasion, {}, now)
        state.compacted, state.compactions = None, self._analysis.tally.compactions
        if action or (occasion.kind != "call" and needs_handler(occasion, state, rules=False)):
            copy_settings(state, workspace)
            if analysis:
                state.digested = now
                publish(state, analysis, workspace)
            recall(recalled := Recalled(), workspace, occasion, state, analysis, action, now)
            speak(speech, state, analysis, recalled, workspace.settings)
        conclude(state, speech, now)
        if is_digest_due(state, occasion, now):
            publish(state, self._analysis, workspace)
        if speech.lines or speech.was_heeded:
            yield now, speech

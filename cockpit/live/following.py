"""Chooses the transcripts to follow, and groups them into sessions."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from concurrent.futures import Future

from msgspec import Struct

from cockpit.live.presence import SessionKey
from cockpit.live.status import Running
from cockpit.live.transcript import Transcript
from cockpit.live.watch import StoreWatch, run_in_thread
from cockpit.parsers import all_parsers
from cockpit.parsers.base import Source
from cockpit.workspace import Workspace

_READ_SECONDS = 0.15  # then what there is gets shown, and reading goes on at the next poll
_LARGE_BYTES = 1_000_000  # from here a first read is done aside, and holds up no other
_SOURCES_PER_SESSION = 20  # how far to look past subagents, empty files and excluded projects
_SUBAGENT_SILENCE = 300  # seconds behind its session, after which it is taken to be done
_SHORTEST_ID = 8  # that can be looked for in a path

_SourceKey = tuple[str, str]


class Followed(Struct):
    main: Transcript
    subagents: list[Transcript] = []


class Following:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.stores = {parser.name: StoreWatch(workspace, parser) for parser in all_parsers()}
        self.sessions: dict[SessionKey, Followed] = {}
        self.known: set[SessionKey] = set()  # those, and the ones that are never to be shown
        self.is_closed = False
        self._has_small_left = True
        self._large: Future[Transcript] | None = None  # one at a time, the most urgent first
        self._transcripts: dict[_SourceKey, Transcript] = {}
        self._running: Collection[Running] = ()

    @property
    def is_loading(self) -> bool:
        return self._has_small_left or self._large is not None

    @property
    def problems(self) -> list[str]:
        """Of what could not be looked at, or never gave a session."""
        failed = [t for t in self._transcripts.values() if t.problem and not t.info.id]
        found = [problem for store in self.stores.values() for problem in store.problems]
        return found + [f"{t.source.path}: {t.problem}" for t in failed]

    def poll(
        self, running: Collection[Running], active: Collection[SessionKey], *, wide: bool
    ) -> bool:
        """Looks at the `active` sessions' files, and if `wide` at all that are recent."""
        has_read = self._large is not None and self._large.done()
        is_reordered = self._has_small_left or has_read or running != self._running
        self._running = running
        folders = sorted({session.main.info.cwd for session in self.sessions.values()})
        grew = False
        for agent, store in self.stores.items():
            if wide:
                is_reordered |= store.check_recent() | store.check(self._keys(agent, self.sessions))
            else:
                grew |= store.check(self._keys(agent, active))
            is_reordered |= store.scan_if_due(folders)
        if is_reordered:
            self._choose()
        if is_reordered or grew:
            for (agent, key), transcript in self._transcripts.items():
                transcript.advance(self.stores[agent].sources.get(key))
            self._group()
        return is_reordered or grew

    def _keys(self, agent: str, sessions: Collection[SessionKey]) -> Iterator[str]:
        for key in sessions:
            if key[0] == agent and (session := self.sessions.get(key)):
                since = session.main.source.modified - _SUBAGENT_SILENCE
                yield session.main.source.key
                yield from (t.source.key for t in session.subagents if t.source.modified > since)

    def _choose(self) -> None:
        before, chosen = self._transcripts, dict[_SourceKey, Transcript]()
        deadline = time.monotonic() + _READ_SECONDS
        if self._large and self._large.done():
            read, self._large = self._large.result(), None
            before[read.source.agent, read.source.key] = read
        self._has_small_left = False
        large = []
        for source in self._wanted(chosen):
            key = source.agent, source.key
            if key in before:
                chosen[key] = before[key]
            elif source.size > _LARGE_BYTES:
                large.append(source)
            elif self._has_small_left or time.monotonic() > deadline:
                self._has_small_left = True
            else:
                chosen[key] = before[key] = Transcript(self._workspace, source)
        if large and not self._has_small_left and not self._large:
            self._large = run_in_thread(
                lambda: Transcript(self._workspace, large[0], lambda: not self.is_closed)
            )
        # What was shown stays when its file goes, until the session turns up in another.
        found = {transcript.identity for transcript in chosen.values()}
        for key, transcript in before.items():
            is_gone = transcript.info.id and key[1] not in self.stores[key[0]].sources
            if self.is_loading or (is_gone and transcript.identity not in found):
                chosen.setdefault(key, transcript)
        self._transcripts = chosen

    def _wanted(self, chosen: dict[_SourceKey, Transcript]) -> Iterator[Source]:
        """The most urgent first. `chosen` fills as this goes, and tells what each source held."""
        sources = [source for store in self.stores.values() for source in store.sources.values()]
        sources.sort(key=lambda source: -source.modified)
        for session in self._running:
            store = self.stores[session.agent]
            yield from store.naming(session.id)
            yield from store.naming(session.transcript) if session.transcript else ()
        room = self._workspace.settings.app.max_sessions
        for source in sources[: room * _SOURCES_PER_SESSION]:
            yield source
            transcript = chosen.get((source.agent, source.key))
            room -= transcript is None or transcript.is_session
            if not room:
                break
        # A session and its subagents belong together, even where one of them is older.
        for agent, family in {t.family for t in chosen.values()}:
            if len(family) >= _SHORTEST_ID:
                yield from self.stores[agent].naming(family)

    def _group(self) -> None:
        # Of two copies of a session, the one that is there and went on longest is shown.
        transcripts = sorted(
            self._transcripts.values(), key=lambda t: (not t.is_gone, t.tally.updated or 0)
        )
        self.sessions = {t.identity: Followed(t) for t in transcripts if t.is_session}
        hidden = (t.identity for t in transcripts if t.is_excluded or t.info.internal)
        self.known = {*self.sessions, *hidden}
        for transcript in {t.identity: t for t in transcripts if t.info.parent}.values():
            if (session := self.sessions.get(transcript.family)) and not transcript.info.internal:
                session.subagents.append(transcript)

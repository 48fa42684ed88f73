"""One of the rarer events, with all that its handler works with."""

import os
import zlib
from pathlib import Path

from msgspec import Struct

from cockpit.hook.faults import Guard
from cockpit.hook.invocation import Invocation
from cockpit.hook.payload import Payload
from cockpit.hook.reply import Reply
from cockpit.hook.session import is_first_time
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.paths import Paths
from cockpit.settings import NotesSettings, RecallSettings, Settings, parse_level
from cockpit.state.sessions import EditedState, State
from cockpit.text.translations import text
from cockpit.workspace import Workspace


class HookContext(Struct):
    invocation: Invocation
    guard: Guard
    workspace: Workspace
    payload: Payload
    state: State  # a copy; `edited` gives the file
    reply: Reply

    def edited(self) -> EditedState:
        return EditedState(self.invocation.state, self.state.id)

    def has_given(self, kind: str, key: str) -> bool:
        """A quick look, to spare rendering what `give_once` would refuse."""
        return self._mark(kind, key) in self.state.given

    def give_once(self, kind: str, key: str, words: str, why: str, *sources: str) -> bool:
        """Once between compactions, also when hooks run in parallel."""
        if len(words) + 2 > self.reply.room:
            return False
        with self.edited() as state:
            is_new = is_first_time(state.given, self._mark(kind, key))
        if is_new:
            self.reply.give(kind, words, why, *sources)
        return is_new

    def tell(self, kind: str, why: str, **values: object) -> None:
        self.reply.tell(kind, text(kind, self.workspace.language, **values), why)

    def _mark(self, kind: str, key: str) -> str:
        """A subagent has a context of its own. The key may be another session's text."""
        return f"{kind}:{zlib.crc32(f'{self.payload.subagent} {key}'.encode()):08x}"


def load_workspace(invocation: Invocation, guard: Guard) -> Workspace:
    """With broken settings the counting goes on, but nothing is recalled: they may forbid it."""
    paths = Paths(Path(invocation.data), Path(invocation.config))
    with guard:
        return Workspace.load(paths)
    silent = Settings(notes=NotesSettings(at_once=0), recall=RecallSettings(fixes=False))
    return Workspace(paths, silent, Places(Path.home(), dict(os.environ)), str(Path.home()))


def copy_settings(state: State, workspace: Workspace) -> None:
    hygiene, context = workspace.settings.hygiene, workspace.settings.context
    state.language = workspace.language
    state.compact_command = parser_for(state.agent).compact_command
    state.compact_calls, state.repeat_calls = hygiene.compact_calls, hygiene.repeat_calls
    state.quiet_seconds = 60 * hygiene.quiet_minutes
    state.zones = {"declining": _level(context.declining), "collapse": _level(context.collapse)}


def _level(level: str | int) -> str:
    is_share = "%" in str(level)
    return f"{parse_level(level, 10_000) / 100:g}%" if is_share else str(parse_level(level, 0))

"""One followed transcript: where reading stopped, and the figures so far. No events are kept."""

from __future__ import annotations

from collections.abc import Callable

from cockpit.analysis.session import Analysis
from cockpit.analysis.tally import Tally
from cockpit.live.presence import SessionKey
from cockpit.model import SessionInfo
from cockpit.parsers import parser_for
from cockpit.parsers.base import Cursor, Reading, Source, UnreadableError
from cockpit.projects import project_of
from cockpit.text.events import redacted
from cockpit.workspace import Workspace


class Transcript:
    def __init__(
        self, workspace: Workspace, source: Source, is_wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """Reads the source, and gives up half-way once it is no longer wanted."""
        self._workspace, self._is_wanted = workspace, is_wanted
        self.source = source
        self.info = SessionInfo()
        self.project = ""
        self.problem = ""  # why the last read failed
        self.is_gone = self.is_excluded = False
        self.appended = 0  # how many reads have found new events after the first
        self._cursor: Cursor | None = None
        self._folders: tuple[str, ...] = ()
        self._start_over()
        self._read()

    @property
    def tally(self) -> Tally:
        return self.analysis.tally

    @property
    def identity(self) -> SessionKey:
        return self.source.agent, self.info.id

    @property
    def family(self) -> SessionKey:
        """The session that it is, or works for."""
        return self.source.agent, self.info.parent or self.info.id

    @property
    def is_session(self) -> bool:
        is_own = self.info.id and not (self.info.parent or self.info.internal)
        return bool(is_own) and self.tally.has_conversation

    def advance(self, source: Source | None) -> None:
        """Reads on in the source as it is now. What was read stands if that fails."""
        self.is_gone = source is None
        if source is not None and source != self.source and not self.is_excluded:
            self.source = source
            self._read()

    def _read(self) -> None:
        try:
            reading = parser_for(self.source.agent).read(self.source, self._cursor)
            if reading.replaces and not reading.events and self.tally.events:
                raise UnreadableError("it is empty now")
            self._take(reading)
        except FileNotFoundError:
            pass  # the next scan says whether it moved
        except Exception as error:  # a fault of ours too: one transcript must not hide the rest
            self.problem, self._cursor = getattr(error, "strerror", None) or str(error), None
        else:
            self.problem, self._cursor = "", reading.cursor

    def _take(self, reading: Reading) -> None:
        if (folders := (reading.info.cwd, *reading.info.moved_to)) != self._folders:
            self._folders, self.project = folders, project_of(reading.info.cwd)
            self.is_excluded = self._workspace.excludes(*folders)
        self.info = reading.info
        self.appended += bool(reading.events) and not reading.replaces
        if reading.replaces or self.is_excluded:
            self._start_over()
        for event in () if self.is_excluded else reading.events:
            if not self._is_wanted():
                break
            self.analysis.add(redacted(event))

    def _start_over(self) -> None:
        self.analysis = Analysis(self._workspace.settings.struggle)

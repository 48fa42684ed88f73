"""What the app keeps for the next time: the chosen theme, and which replies were seen."""

from __future__ import annotations

import zlib
from contextlib import suppress

import msgspec

from cockpit.files import write_atomically
from cockpit.live.snapshot import SessionView
from cockpit.workspace import Workspace

_SEEN_KEPT = 200


class _Saved(msgspec.Struct):
    version: int = 1
    theme: str = ""
    instead_of: str = ""  # the setting at the time: once that is changed, it counts again
    seen: list[int] = []  # checksums, which hold nothing of a session


class Preferences:
    """Reads and changes app.json, each time as it is then: another app may have written it."""

    def __init__(self, workspace: Workspace) -> None:
        self._file = workspace.paths.data / "app.json"
        self._configured = workspace.settings.app.theme
        self._saved = self._read()

    @property
    def theme(self) -> str:
        is_current = self._saved.instead_of == self._configured
        return (is_current and self._saved.theme) or self._configured

    def choose_theme(self, theme: str) -> None:
        """Keeps the theme for the next start. Raises OSError."""
        saved = msgspec.structs.replace(self._read(), theme=theme, instead_of=self._configured)
        write_atomically(self._file, msgspec.json.encode(saved))

    def is_unseen(self, session: SessionView) -> bool:
        """Whether it has finished a turn since the person last looked at it."""
        return session.has_finished and _checksum(session) not in self._saved.seen

    def see(self, session: SessionView) -> None:
        if self.is_unseen(session):
            saved = self._read()
            seen = dict.fromkeys([*self._saved.seen, *saved.seen, _checksum(session)])
            saved.seen = self._saved.seen = list(seen)[-_SEEN_KEPT:]
            with suppress(OSError):  # then the mark comes back at the next start
                write_atomically(self._file, msgspec.json.encode(saved))

    def _read(self) -> _Saved:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._file.read_bytes(), type=_Saved)
        return _Saved()


def _checksum(session: SessionView) -> int:
    return zlib.crc32(f"{session.key} {session.messages}".encode(errors="replace"))

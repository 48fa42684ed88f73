"""What a parser is given, and what it gives back."""

from __future__ import annotations

import os
import stat
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.model import Event, Scale, SessionInfo, Usage


class Places(Struct, frozen=True):
    """Where to look. A parser never reads the environment itself."""

    home: Path
    environ: Mapping[str, str]
    platform: str = sys.platform
    folders: tuple[str, ...] = ()  # the current folder, and those where agents worked
    is_copy: bool = False  # a configured root, which any system may have written

    def folder(self, variable: str, default: str) -> Path:
        """The folder that an agent's own variable names, else `default` under the home folder."""
        moved = self.environ.get(variable, "")
        if moved == "~" or moved.startswith(("~/", "~\\")):
            return self.home / moved[2:]
        return Path(moved) if moved else self.home / default

    def store(self, variable: str, default: str) -> Path:
        """As `folder`, but a configured root may be the agent's folder itself."""
        is_store = self.is_copy and self.home.as_posix().endswith(f"/{default}")
        return self.home if is_store else self.folder(variable, default)

    def application_folders(self) -> list[Path]:
        """Where desktop editors keep their data."""
        by_platform = {
            "linux": self.folder("XDG_CONFIG_HOME", ".config"),
            "darwin": self.home / "Library/Application Support",
            "win32": self.folder("APPDATA", "AppData/Roaming"),
        }
        if self.is_copy:
            return list(by_platform.values())
        return [by_platform.get(self.platform, by_platform["linux"])]

    def matching(self, pattern: str) -> list[Path]:
        """What exists at `~/PATH`, `DATA/PATH` or `APPS/PATH`. The path may hold stars."""
        start, _, path = pattern.partition("/")
        if start == "APPS":
            folders = self.application_folders()
        else:
            folders = [self.home if start == "~" else self.folder("XDG_DATA_HOME", ".local/share")]
        found: list[Path] = []
        for folder in folders:
            with suppress(OSError):
                found += sorted(folder.glob(path)) if "*" in path else [folder / path]
        return list(filter(os.path.lexists, found))


class Source(Struct, frozen=True):
    """One transcript: a session, or a subagent that has its own."""

    agent: str
    key: str  # names it from one run to the next
    files: tuple[str, ...]  # the main file first; a change in any may change the transcript
    stamp: str  # differs whenever the content may
    modified: float
    size: int
    part: str = ""  # which session of a file that holds many

    @property
    def path(self) -> Path:
        return Path(self.files[0])


Cursor = dict[str, Any]  # JSON that only its parser understands; stored with secrets redacted


class Reading(Struct):
    """What one read found."""

    info: SessionInfo  # all that is known by now, not only what is new
    events: list[Event]
    replaces: bool = True  # else the events follow those read up to the cursor that was passed
    cursor: Cursor | None = None
    skipped: int = 0  # bad lines and unknown records
    incomplete: bool = False  # some of its text was in another file, which is gone
    rewound: list[Event] = []  # what the transcript itself says was undone; only if it replaces

    def mark_subagent(self) -> None:
        """For a transcript that only another file shows to be a subagent's."""
        for event in (*self.events, *self.rewound) if self.info.parent else ():
            event.subagent = self.info.id


class Presence(Struct, frozen=True):
    """An agent's own word that a session runs. The process may have died since."""

    session: str
    pid: int
    status: Literal["waiting", "working", "idle", "unknown"]
    since: float | None = None
    started: float | None = None
    cwd: str = ""
    title: str = ""
    waiting_for: str = ""


class UnreadableError(Exception):
    """A source that gives nothing for now. What was read from it earlier stands."""


class Parser(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    version: ClassVar[int] = 1  # raise it, and sources that still exist are read again
    programs: ClassVar[tuple[str, ...]] = ()  # what its process is called
    records_compactions: ClassVar[bool] = True  # else their count is unknown
    ids_repeat: ClassVar[bool] = False  # another machine gives other sessions the same ids
    # Where a project keeps its standing instructions. The first that exists is written to.
    instruction_files: ClassVar[tuple[str, ...]] = ("AGENTS.md",)
    compact_command: ClassVar[str] = "/compact"
    compact_takes_focus: ClassVar[bool] = False  # words after the command guide the summary
    resumes_anywhere: ClassVar[bool] = True  # else only in the session's own folder
    session_variable: ClassVar[str] = ""  # names the session to the programs that it runs
    nesting_variables: ClassVar[tuple[str, ...]] = ()  # what else tells them that it runs them
    mcp_session_key: ClassVar[str] = ""  # names the session in the metadata of an MCP request
    start_command: ClassVar[tuple[str, ...]] = ()  # what stands before a new session's prompt

    @abstractmethod
    def roots(self, places: Places) -> list[Path]:
        """The folders or files to look in, whether or not they exist."""

    @abstractmethod
    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        """The transcripts under one root, quickly. What cannot be looked at joins `problems`."""

    @abstractmethod
    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        """Raises OSError or UnreadableError, and nothing else."""

    def refresh(self, source: Source) -> Source | None:
        """The source as it is now, or None if it is gone."""
        found = file_source(self.name, *source.files)
        return found and replace(found, key=source.key, part=source.part)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        """What to run in the session's folder, or None if the agent cannot resume it."""
        return None

    def restore_path(
        self, places: Places, info: SessionInfo, folder: str, started: float
    ) -> Path | None:
        """Where a deleted transcript must be to be resumed in `folder`, if one can be restored."""
        return None

    def restored_records(self, info: SessionInfo, events: Iterable[Event]) -> Iterable[object]:
        """The lines of that file."""
        return ()

    def scale(self, usage: Usage, places: Places, cwd: str) -> Scale:
        """The window that the agent measures this usage against."""
        if window := usage.window or self.declared_window(usage.model, places, cwd):
            return Scale(window)
        return Scale(guess_window(usage), estimated=True)

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        """What the agent's settings give for the model, or 0."""
        return 0

    def presence_folder(self, places: Places) -> Path | None:
        """Where the agent lists its running sessions, if it does."""
        return None

    def running(self, places: Places) -> list[Presence]:
        return []


class UnknownParser(Parser):
    """Stands for an agent that only a later release knows, whose sessions came by import."""

    def __init__(self, name: str) -> None:
        vars(self).update(name=name, label=name)

    def roots(self, places: Places) -> list[Path]:
        return []

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        return iter(())

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        raise UnreadableError(f"this cockpit does not know the agent {self.name}")


_FAMILY_WINDOWS = (
    ("gemini", 1_048_576),
    ("gemma", 256_000),
    ("gpt-4o", 128_000),
    ("gpt-5", 272_000),
    ("k3", 1_048_576),
    ("kimi", 262_144),
    ("mistral", 262_144),
    ("devstral", 262_144),
)


def guess_window(usage: Usage) -> int:
    """The usual window of the model's family, or a larger one if the usage disproves that."""
    model = usage.model.lower()
    usual = next((size for family, size in _FAMILY_WINDOWS if family in model), 200_000)
    return next((size for size in (usual, 1_000_000) if usage.tokens <= size), 2_000_000)


def file_source(agent: str, path: str, *companions: str) -> Source | None:
    """A source stamped by its files, or None if `path` is not a regular file."""
    try:
        main = os.stat(path)
    except OSError:
        return None
    if not stat.S_ISREG(main.st_mode):
        return None
    stamp = "|".join([_stamp(main), *map(file_stamp, companions)])
    return Source(agent, path, (path, *companions), stamp, main.st_mtime, main.st_size)


def file_stamp(path: str | Path) -> str:
    """Empty for a missing file."""
    try:
        return _stamp(os.stat(path))
    except (OSError, ValueError):
        return ""


def _stamp(status: os.stat_result) -> str:
    # ctime shows a rewrite that kept the size and mtime.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def find_source(agent: str, problems: list[str], path: str, *companions: str) -> Source | None:
    """As `file_source`, for a file that may be absent. One that cannot be read is a problem."""
    if source := file_source(agent, path, *companions):
        return source
    try:
        os.lstat(path)
        problems.append(f"{path}: not a regular file")
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        problems.append(f"{path}: {error.strerror}")
    return None


def walk(
    folder: str | Path, endings: tuple[str, ...], depth: int, problems: list[str]
) -> Iterator[str]:
    """The regular files with one of `endings`, at most `depth` folders below `folder`."""
    for entry in _entries(folder, problems):
        if _is_folder(entry):
            if depth:
                yield from walk(entry.path, endings, depth - 1, problems)
        elif entry.name.endswith(endings):
            if entry.is_file(follow_symlinks=False) or os.path.isfile(entry.path):
                yield entry.path
            else:
                problems.append(f"{entry.path}: not a regular file")


def subfolders(folder: str | Path, problems: list[str], depth: int = 1) -> Iterator[str]:
    """The folders exactly `depth` below `folder`."""
    for entry in filter(_is_folder, _entries(folder, problems)):
        yield from subfolders(entry.path, problems, depth - 1) if depth > 1 else [entry.path]


def _entries(folder: str | Path, problems: list[str]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return list(listing)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        problems.append(f"{folder}: {error.strerror}")
    return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links
        return False

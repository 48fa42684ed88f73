"""What narrows a search, whether it is typed in the query or given as flags."""

from __future__ import annotations

import os
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from cockpit.history.archive import Archive
from cockpit.model import Role
from cockpit.parsers import AGENTS
from cockpit.projects import (
    folder_key,
    is_same_folder,
    is_within,
    project_name,
    project_of,
    relative_path,
)
from cockpit.search.dates import period
from cockpit.text import query as language
from cockpit.text.query import Term
from cockpit.text.words import nfc

NAMES = ("agent", "project", "role", "file", "session", "branch", "host", "since", "until")
ROLES: dict[str, tuple[Role, ...]] = {
    "user": ("user",),
    "assistant": ("assistant",),
    "thinking": ("thinking",),
    "tool_input": ("tool_input",),
    "tool_output": ("tool_output",),
    "tool": ("tool_input", "tool_output"),
}


class Filters(Struct, frozen=True):
    agents: tuple[str, ...] = ()
    project: str = ""  # a name, a folder of it, or `name@host` as lists show it
    roles: tuple[Role, ...] = ()
    file: str = ""  # sessions that read or edited it
    session: str = ""  # an id or its start
    branch: str = ""  # this and the next may be globs, with commas between
    host: str = ""
    since: float | None = None
    until: float | None = None
    unless: tuple[Filters, ...] = ()  # sessions that pass one of these are left out
    # These two are the caller's, and no query can change them.
    confined_to: str | None = None  # the root of one project
    without_session: str = ""

    def narrowed(self, name: str, value: str, now: float) -> Filters:
        """With one more filter. Raises ValueError, naming what would have been right."""
        if name.startswith("-"):
            return self._without(Filters().narrowed(name[1:], value, now))
        if name == "agent":
            return replace(self, agents=(*self.agents, *_chosen(value, AGENTS)))
        if name == "role":
            roles = (role for word in _chosen(value, tuple(ROLES)) for role in ROLES[word])
            return replace(self, roles=(*self.roles, *roles))
        if name == "since":
            return replace(self, since=period(value, now)[0])
        if name == "until":
            return replace(self, until=period(value, now)[1])
        return replace(self, **{name: nfc(value)})

    def _without(self, other: Filters) -> Filters:
        if other.since is not None or other.until is not None:
            raise ValueError("a date cannot be left out")
        if not other.roles:
            return replace(self, unless=(*self.unless, other))
        roles = tuple(role for role in self.roles or get_args(Role) if role not in other.roles)
        if not roles:
            raise ValueError("no role is left")
        return replace(self, roles=roles)

    def covers(self, moment: float) -> bool:
        return (self.since or 0) <= moment and (self.until is None or moment < self.until)

    def transcripts(self, archive: Archive, cwd: str) -> list[int] | None:
        """The numbers of the transcripts that pass, or None if all do. Dates are not applied."""
        narrows = replace(self, roles=(), since=None, until=None) != Filters()
        if not (narrows or archive.mark("exclude")):
            return None
        rows = archive.rows(
            "SELECT number, agent, session, project, branch, host FROM transcripts WHERE NOT hidden"
        )
        if self.project:
            projects = matching_projects(self.project, {row[3] for row in rows}, cwd)
            rows = [
                row
                for row in rows
                if row[3] in projects or f"{project_name(row[3])}@{row[5]}" == self.project
            ]
        if self.file:
            touching = {(row[1], row[2]) for row in touches(archive, self.file, cwd)}
            rows = [row for row in rows if (row[1], row[2]) in touching]
        for wanted, column in ((self.branch, 4), (self.host, 5)):
            if wanted:  # a subagent goes with its session, wherever it worked
                globs = wanted.lower().split(",")
                on_it = {x[1:3] for x in rows for g in globs if fnmatchcase(x[column].lower(), g)}
                rows = [row for row in rows if row[1:3] in on_it]
        left_out = {x for other in self.unless for x in other.transcripts(archive, cwd) or ()}
        return [
            number
            for number, agent, session, project, *_ in rows
            if number not in left_out
            and agent in (self.agents or (agent,))
            and session.lower().startswith(self.session.lower())
            and session != self.without_session
            and (self.confined_to is None or is_same_folder(self.confined_to, project))
        ]


class Query(Struct, frozen=True):
    """A query in the shared language, with its filters read."""

    terms: tuple[Term, ...]
    excluded: tuple[Term, ...]
    as_typed: tuple[Term, ...]
    filters: Filters
    text: str  # what is looked for, without the operators


def parse_query(text: str, filters: Filters, now: float, names: Collection[str] = NAMES) -> Query:
    def narrows(name: str, value: str) -> bool:
        nonlocal filters
        try:
            filters = filters.narrowed(name, value, now)
        except ValueError:
            return False
        return True

    query = language.parse_query(text, names, narrows)
    return Query(query.terms, query.excluded, query.as_typed, filters, query.text)


def matching_projects(
    wanted: str, projects: set[str], cwd: str, *, by_part: bool = True
) -> set[str]:
    """By folder, else by name or the end of the path, else by a part of the name."""
    wanted = nfc(os.path.expanduser(wanted))
    if wanted.startswith("."):
        wanted = os.path.normpath(os.path.join(cwd, wanted))
    if _is_absolute(wanted):
        root = folder_key(project_of(wanted))
        return {x for x in projects if folder_key(x) == root or is_within(x, wanted)}
    name = _slashed(wanted).rstrip("/")
    named = {p for p in projects if fnmatchcase(_slashed(p), f"*/{name}")}
    return named or {p for p in projects if by_part and name in project_name(p).lower()}


def is_anchored(path: str) -> bool:
    """Whether a typed path says where it starts, and so is not just the end of one."""
    return os.path.isabs(path) or _slashed(path).startswith(("/", "./", "../", "~"))


def touches(archive: Archive, path: str, cwd: str) -> list[tuple[int, str, str, bool, int]]:
    """Transcript, agent, session, whether edited, and position, for each that named the file.

    A path matches by its end, so that the same file is found in every worktree and checkout.
    """
    absolute = os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))
    root = project_of(os.path.dirname(absolute))
    own = _slashed(absolute if is_anchored(path) else path).rstrip("/")
    below = relative_path(absolute, root)
    in_project = own if below == absolute else _slashed(below)
    name = project_name(own)
    rows = archive.rows(
        """SELECT number, agent, session, edited, position, path, cwd, project
        FROM files JOIN transcripts ON transcript = number
        WHERE NOT hidden AND (?1 OR path LIKE ?2)""",
        *("*" in own or not name.isascii(), f"%{name}%"),
    )
    found = []
    for number, agent, session, edited, position, named, folder, project in rows:
        whole = _slashed(named if _is_absolute(named) else f"{folder}/{named.removeprefix('./')}")
        endings = [own, in_project] if is_same_folder(project, root) else [own]
        if any(_ends_with(whole, ending) for ending in endings):
            found.append((number, agent, session, bool(edited), position))
    return found


def _ends_with(path: str, ending: str) -> bool:
    """`ending` may be a glob, or a folder on the way."""
    ending = "/" + ending.lstrip("/")
    return f"{ending}/" in f"/{path}/" or ("*" in ending and fnmatchcase(path, f"*{ending}"))


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\")) or path[1:2] == ":"


def _slashed(path: str) -> str:
    return nfc(path).replace("\\", "/").lower()


def _chosen(value: str, choices: tuple[str, ...]) -> list[str]:
    words = value.lower().split(",")
    if wrong := [word for word in words if word not in choices]:
        raise ValueError(f"{wrong[0]!r} is not one of {', '.join(choices)}")
    return words

"""The vocabulary in which the demo's sessions are written."""

from __future__ import annotations

import uuid

from msgspec import Struct


class Ask(Struct, frozen=True):
    text: str


class Say(Struct, frozen=True):
    """A reply that ends the turn."""

    text: str


class Run(Struct, frozen=True):
    command: str
    output: str | None  # None while it has not ended
    failed: bool = False
    in_background: bool = False


class Read(Struct, frozen=True):
    path: str
    lines: int


class Change(Struct, frozen=True):
    path: str
    old: str
    new: str


class Compact(Struct, frozen=True):
    pass


class Plan(Struct, frozen=True):
    todos: tuple[str, ...]
    done: int


class Halt(Struct, frozen=True):
    """An API error that ends the turn."""

    text: str


Step = Ask | Say | Run | Read | Change | Compact | Plan | Halt


class Script(Struct, frozen=True):
    agent: str
    project: str
    title: str
    steps: list[Step]
    tokens_per_step: int = 900  # besides what its text takes
    branch: str = "main"
    worktree: str = ""
    teammate: str = ""  # its name, if it is one
    parent: str = ""  # the id of the session whose subagent it is
    home: str = "/home/demo"

    @property
    def id(self) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_OID, self.title))

    @property
    def cwd(self) -> str:
        root = f"{self.home}/{self.project}"
        return f"{root}/.claude/worktrees/{self.worktree}" if self.worktree else root


def source_text(read: Read) -> str:
    """Filler of the file's length."""
    row = "    total = total + line.amount(currency, rate)"
    return "\n".join(f"{number}\t{row}" for number in range(1, read.lines + 1))

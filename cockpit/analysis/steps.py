"""What an agent did about a problem: its edits and commands."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from cockpit.model import Edit

_TEXT_KEPT = 800
_CONTEXT_LINES = 2


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    """The archive stores these by field name."""

    position: int
    verb: Literal["ran", "edited", "searched", "found"]
    subject: str  # the command, path or query
    old: str = ""
    new: str = ""

    @property
    def label(self) -> str:
        return f"$ {self.subject}" if self.verb == "ran" else f"{self.verb} {self.subject}"

    @property
    def diff(self) -> list[str]:
        """An edit's lines, each marked with a plus, a minus or a space."""
        if self.old == self.new:
            return []
        from difflib import unified_diff

        old, new = self.old.splitlines(), self.new.splitlines()
        lines = list(unified_diff(old, new, n=_CONTEXT_LINES, lineterm=""))[3:]
        return [" …" if line.startswith("@@") else line for line in lines]


def edit_step(position: int, edit: Edit) -> Step:
    old, new = edit.old, edit.new
    if old and len(old) + len(new) > _TEXT_KEPT:
        old, new = changed_part(old, new, _CONTEXT_LINES)
    return Step(position, "edited", edit.path, clipped(old), clipped(new))


def changed_part(old: str, new: str, context: int = 0) -> tuple[str, str]:
    """Both texts, without the lines that they share at the start and at the end."""
    before, after = old.split("\n"), new.split("\n")
    shortest = min(len(before), len(after))
    head = tail = 0
    while head < shortest and before[head] == after[head]:
        head += 1
    while tail < shortest - head and before[-1 - tail] == after[-1 - tail]:
        tail += 1
    head, tail = max(0, head - context), max(0, tail - context)
    return "\n".join(before[head : len(before) - tail]), "\n".join(after[head : len(after) - tail])


def step_lines(steps: Iterable[Step]) -> list[str]:
    """Commands and diffs. Edits in a row to one file stand under one heading."""
    lines, heading = [], ""
    for step in steps:
        lines.append(" …" if step.verb == "edited" and step.label == heading else step.label)
        lines += step.diff
        heading = step.label
    return lines


def steps_text(steps: Iterable[Step]) -> str:
    return "\n".join(step_lines(steps))


def clipped(text: str) -> str:
    return text if len(text) <= _TEXT_KEPT else text[:_TEXT_KEPT] + "…"

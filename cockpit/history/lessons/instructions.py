"""The files of standing instructions that a project's agents read, and their lessons section."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path

from msgspec import Struct

from cockpit.analysis.remedies import mentions
from cockpit.errors import CockpitError
from cockpit.history.lessons.wording import Wording
from cockpit.parsers import parser_for
from cockpit.text.saved import SavedText
from cockpit.text.section import LESSONS

_HEADING = "## Lessons"
_WARNS = (
    r"(?i)\b(?:not|no|never|avoid|fails?|instead|first|before)\b|n[’']t\b|말 ?것|마세요|대신|먼저"
)


class FileChange(Struct, frozen=True):
    saved: SavedText
    text: str

    @property
    def diff(self) -> list[str]:
        old, new, path = self.saved.text.splitlines(), self.text.splitlines(), self.saved.path
        name = f"{path.parent.name}/{path.name}"
        return list(unified_diff(old, new, name, name, n=2, lineterm=""))

    def write(self, *, was_ours: bool = False) -> None:
        """Saves the file, or deletes it if it `was_ours` and is now empty."""
        if was_ours and not self.text.strip() and not self.saved.path.is_symlink():
            self.saved.path.unlink(missing_ok=True)
        elif self.text != self.saved.text:
            self.saved.replace_shared(self.text)


def instruction_files(project: str, agents: Iterable[str]) -> list[Path]:
    """The fewest files that reach these agents. One that imports or links to another adds none."""
    chosen: dict[str, Path] = {}
    for agent in sorted(agents):
        choices = [Path(project, name) for name in parser_for(agent).instruction_files]
        file = next((path for path in choices if path.is_file()), choices[0])
        file = next(iter(_imported(file, project)), file)
        chosen.setdefault(os.path.realpath(file), file)
    return list(chosen.values())


def instructions_of(project: str, agents: Iterable[str]) -> list[str]:
    """The lines of all the files that these agents read."""
    files = [Path(project, name) for x in agents for name in parser_for(x).instruction_files]
    files += [other for file in files for other in _imported(file, project)]
    return [line for file in dict.fromkeys(files) for line in _text_of(file).splitlines()]


def is_covered(wording: Wording, lines: list[str]) -> bool:
    """Whether a line names what fails, and with it what works or a warning."""
    for line in lines:
        if wording.text in line:
            return True
        if mentions(line, wording.subject):
            rest = line.replace(wording.subject, "", 1)
            remedy = wording.remedy.removesuffix("…").strip()
            is_specific = not remedy or remedy in wording.subject or " -" in wording.subject
            warns = re.search(_WARNS, rest)
            if warns and (is_specific or remedy in rest):
                return True
    return False


def file_change(project: str, file: Path, old: str = "", new: str = "") -> FileChange:
    """The change that takes the lesson `old` out of the section and puts `new` in."""
    if not os.path.isdir(project):
        raise CockpitError(f"{project} is not a folder on this machine; keep the lesson private")
    if not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(project)):
        raise CockpitError(f"{file} is a link to a file outside the project, so it stays as it is")
    saved = SavedText.load(file)
    try:
        lines = LESSONS.body(saved.text).splitlines() or [_HEADING, ""]
        at = lines.index(f"- {old}") if f"- {old}" in lines else len(lines)
        lines[at : at + 1] = [f"- {new}"] if new and f"- {new}" not in lines[:at] else []
        body = "\n".join(lines)
        is_empty = body.strip() in ("", _HEADING)
        text = LESSONS.removed(saved.text) if is_empty else LESSONS.put(saved.text, body)
    except CockpitError as error:
        raise CockpitError(f"{file}: {error}") from None
    return FileChange(saved, text)


def _imported(file: Path, project: str) -> list[Path]:
    """The shared file, if this one takes it in with `@AGENTS.md`."""
    shared = Path(project, "AGENTS.md")
    return [shared] if re.search(r"(?m)(?:^|\s)@[./]*AGENTS\.md\b", _text_of(file)) else []


def _text_of(file: Path) -> str:
    with suppress(OSError, CockpitError):
        return SavedText.load(file).text
    return ""

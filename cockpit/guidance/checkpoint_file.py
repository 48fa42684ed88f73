"""Where a checkpoint is kept, and how it shares its file with what a person adds."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote

from cockpit.errors import CockpitError
from cockpit.paths import Paths
from cockpit.projects import checkout_of
from cockpit.state.sessions import file_name
from cockpit.text.saved import SavedText, line_end_of, plain_text, read_text
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

_TASK_ID = r"\w[\w.-]{0,99}"
_BEGIN = re.compile(r"(?m)^<!-- cockpit:checkpoint:begin (\S+) (\S+) -->$")
# It lists a checksum of each line written, by which a person's lines among them are known.
_END = re.compile(r"(?m)^<!-- cockpit:checkpoint:end ?([0-9a-f]*) -->$")
_SUM_DIGITS = 5


def checkpoint_path(workspace: Workspace, cwd: str, session_id: str, task: str = "") -> Path:
    """The checkpoint's file for a session in `cwd`, named by the task or else the session."""
    if task and not re.fullmatch(_TASK_ID, task):
        raise CockpitError(f"the task id {task!r} must be letters, digits, dots and dashes")
    name = file_name(session_id)
    if not (template := workspace.settings.hygiene.checkpoint_path):
        return workspace.paths.checkpoints / f"{task or name}.md"
    plain = name.partition(".")[0]
    path = Path(template.replace("{task_id}", task or plain).replace("{session_id}", plain))
    path = Path(os.path.expanduser(path))
    if cwd and Path(cwd).is_dir():
        checkout = Path(checkout_of(cwd))
        _refuse_link_out(checkout, checkout / path)
        return checkout / path
    if not path.is_absolute():
        raise CockpitError(f"the session's folder {cwd} is gone, so {path} cannot be written")
    return path


def save_checkpoint(path: Path, agent: str, session_id: str, markdown: str) -> None:
    """Replaces the earlier checkpoint in the file, and nothing else."""
    saved = SavedText.load(path)
    document = plain_text(saved.data or b"")
    lines = markdown.replace("<!--", "&lt;!--").split("\n")
    begin = f"<!-- cockpit:checkpoint:begin {agent} {quote(session_id)} -->"
    end = f"<!-- cockpit:checkpoint:end {''.join(dict.fromkeys(map(_sum, lines)))} -->"
    before, after = _around_checkpoint(document)
    changed = before + "\n".join([begin, *lines, end]) + after
    saved.replace(changed.replace("\n", line_end_of(saved.text)))


def session_of(path: Path) -> tuple[str, str] | None:
    """The agent and the session whose checkpoint the file holds."""
    begin = _BEGIN.search(read_text(path)) if path.is_file() else None
    return (begin[1], unquote(begin[2])) if begin else None


def read_checkpoint(path: Path) -> str:
    """The file's text, with what a person added and without the markers."""
    return _without_markers(read_text(path)).strip()


def forget_checkpoints(paths: Paths, session_ids: Iterable[str]) -> None:
    """Deletes these sessions' checkpoints in the data folder, also those named after a task."""
    forgotten = set(session_ids)
    for path in paths.checkpoints.glob("*.md"):
        begin = _BEGIN.search(plain_text(path.read_bytes()))
        if begin and unquote(begin[2]) in forgotten:
            path.unlink(missing_ok=True)


def _around_checkpoint(document: str) -> tuple[str, str]:
    """The person's text before and after it. What they wrote inside it joins the latter."""
    end = _END.search(document)
    begins = list(_BEGIN.finditer(document, 0, end.start())) if end else []
    if not end or not begins:
        rest = _without_markers(document).rstrip("\n")
        return f"{rest}\n\n" if rest else "", "\n"
    ours = set(re.findall("." * _SUM_DIGITS, end[1]))
    inside = document[begins[-1].end() : end.start()].split("\n")
    theirs = [line for line in inside if line.strip() and _sum(line) not in ours]
    moved = "\n\n" + "\n".join(theirs) if theirs else ""
    return document[: begins[-1].start()], moved + document[end.end() :]


def _without_markers(document: str) -> str:
    return _END.sub("", _BEGIN.sub("", document))


def _sum(line: str) -> str:
    return f"{zlib.crc32(nfc(line.strip()).encode()):08x}"[:_SUM_DIGITS]


def _refuse_link_out(checkout: Path, path: Path) -> None:
    """Raises if a link leads out of the checkout: a repository can aim one at any file."""
    if not path.is_relative_to(checkout):
        return
    root, real = Path(os.path.realpath(checkout)), Path(os.path.realpath(path))
    is_linked = real != Path(os.path.normpath(root / path.relative_to(checkout)))
    if is_linked and (not real.is_relative_to(root) or ".git" in real.relative_to(root).parts):
        raise CockpitError(f"{path} leads by a link out of the project's files, to {real}")

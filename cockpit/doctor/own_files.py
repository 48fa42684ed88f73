"""Checks of cockpit's own files: the data folder, the notes and the logs of faults."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator

from cockpit.doctor.diagnosis import Diagnosis
from cockpit.notes.library import Library
from cockpit.notes.sources import own_vault
from cockpit.parsers.shared.documents import read_optional
from cockpit.projects import is_within
from cockpit.state.log import read_faults
from cockpit.state.logfile import FAULTS
from cockpit.text.display import duration, one_line, plural
from cockpit.workspace import Workspace

_LITTLE_ROOM = 100 * 2**20
_FAULT_DAYS = 7


def check_data_folder(workspace: Workspace) -> Iterator[Diagnosis]:
    data = workspace.paths.data
    nearest = next(folder for folder in (data, *data.parents) if folder.exists())
    mend = "Make room or mend its permissions, or point COCKPIT_HOME at another folder."
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"probe")
    except OSError as error:
        yield Diagnosis("fault", "data folder", f"{data} cannot be written: {error.strerror}", mend)
        return
    if (free := shutil.disk_usage(nearest).free) < _LITTLE_ROOM:
        yield Diagnosis("warning", "data folder", f"{data} has only {free >> 20} MB free", mend)
    else:
        yield Diagnosis("ok", "data folder", str(data))


def check_notes(workspace: Workspace) -> Iterator[Diagnosis]:
    library, vault = Library(workspace), own_vault(workspace)
    sources = Counter(note.source for note in library.notes())
    others = "".join(f", {count} from {name}" for name, count in sources.items() if name != "own")
    yield Diagnosis("ok", "notes", f"{plural(sources['own'], 'note')} in {vault}{others}")
    if problems := library.problems():
        # The person cannot mend a note that a stranger wrote.
        is_theirs = any(is_within(problem.path, str(vault)) for problem in problems)
        yield Diagnosis(
            "fault" if is_theirs else "warning",
            "notes",
            f"{plural(len(problems), 'file')} skipped; the other notes work",
            "Edit each file as its line says, or delete it.",
            list(map(str, problems)),
        )


def check_hook_log(workspace: Workspace) -> Iterator[Diagnosis]:
    """Warns of recent faults. Only running the wiring shows whether it is broken now."""
    now = time.time()
    faults = read_faults(workspace.paths, since=now - _FAULT_DAYS * 86400)[::-1]
    if not faults:
        yield Diagnosis("ok", "hook log", f"no fault in {_FAULT_DAYS} days")
        return
    counts = Counter(fault.message for fault in faults)
    details: dict[str, str] = {}
    for fault in faults:
        where = " ".join(filter(None, (fault.agent, fault.event, fault.where)))
        when = f"{counts[fault.message]}x, last {duration(now - fault.time)} ago"
        details.setdefault(fault.message, f"{fault.message} ({where}; {when})")
    yield Diagnosis(
        "warning",
        "hook log",
        f"{plural(len(faults), 'fault')} in {_FAULT_DAYS} days; none stopped an agent",
        "Mend any fault above and run `cockpit install`. If it goes on, report it with "
        f"{workspace.paths.logs / FAULTS}; deleting that file clears this.",
        list(details.values()),
    )


def check_app_fault(workspace: Workspace) -> Iterator[Diagnosis]:
    """Warns of the app's last fault. The last line of its traceback is the kind of error."""
    file = workspace.paths.app_fault
    if file.is_file() and (age := time.time() - file.stat().st_mtime) < _FAULT_DAYS * 86400:
        kind = one_line(read_optional(file).strip().rpartition("\n")[2]) or "a fault"
        mend = f"If it goes on, report it with {file}; deleting that file clears this."
        yield Diagnosis("warning", "app", f"met {kind} {duration(max(0, age))} ago", mend)

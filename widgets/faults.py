"""A fault of the app's own goes to a file, and one line about it to the person."""

from __future__ import annotations

import traceback

from cockpit.files import write_atomically
from cockpit.paths import Paths
from cockpit.text.secrets import safe_line


def record_fault(paths: Paths, error: BaseException) -> str:
    """Writes the fault's frames to a file, and returns a line about it for the person.

    The file has no message, which may quote a session that is later forgotten.
    """
    cause = getattr(error, "error", error)  # a worker wraps what it raised
    line = safe_line(f"{type(cause).__name__}: {cause}", 120)
    frames = "".join(traceback.format_tb(cause.__traceback__))
    file = paths.app_fault
    try:
        write_atomically(file, f"{frames}{type(cause).__name__}\n")
    except OSError:
        return line
    return f"{line} (details in {file})"

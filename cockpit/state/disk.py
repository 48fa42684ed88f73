"""Private files for the per-call path, which cannot afford `cockpit.files` and its pathlib."""

import os

from cockpit.locks import move_over

Location = str | os.PathLike[str]


def make_folder(folder: Location) -> None:
    if not os.path.isdir(folder):
        from pathlib import Path

        from cockpit.files import make_private_folder

        make_private_folder(Path(folder))


def private(path: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, 0o600)


def replace_file(path: str, content: bytes) -> None:
    """The caller holds a lock on `path`, so one name serves for every draft."""
    draft = f"{path}.tmp"
    with open(draft, "wb", opener=private) as file:
        file.write(content)
    move_over(draft, path)

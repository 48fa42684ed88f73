"""A lock between processes that dies with its holder.

The per-call hook uses it, and importing a locking library would triple that hook's cost.
"""

import os
import sys
import time

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class FileLock:
    """An exclusive lock. Entering raises TimeoutError if another keeps it for `wait` seconds."""

    def __init__(self, path: str | os.PathLike[str], wait: float = 0) -> None:
        self._path = path
        self._wait = wait

    def __enter__(self) -> None:
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self._wait
        pause = 0.001
        while True:
            try:
                return _take(self._descriptor)
            except OSError:
                if time.monotonic() >= deadline:
                    os.close(self._descriptor)
                    raise TimeoutError(f"another process holds {self._path}") from None
                time.sleep(pause)
                pause = min(2 * pause, 0.02)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

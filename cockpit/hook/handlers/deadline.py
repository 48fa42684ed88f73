"""A time limit on work that cannot be interrupted, on every system."""

import _thread
from collections.abc import Callable
from typing import TypeVar

_Value = TypeVar("_Value")


def within(seconds: float, work: Callable[[], _Value]) -> _Value:
    """The result of `work`. Past the limit it raises TimeoutError, and abandons the work."""
    results: list[_Value] = []
    errors: list[Exception] = []
    running = _thread.allocate_lock()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        running.release()

    running.acquire()
    _thread.start_new_thread(run, ())
    if not running.acquire(timeout=seconds):
        raise TimeoutError
    if errors:
        raise errors[0]
    return results[0]

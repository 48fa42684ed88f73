"""Slow work, done beside the thread that polls so that new lines keep showing."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Value = TypeVar("Value")


def aside(work: Callable[[], Value]) -> Future[Value]:
    """In a thread of its own, which Python waits for before it ends."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future

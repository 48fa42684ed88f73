"""Parses many transcripts on all cores, with only a few results in memory at a time."""

from __future__ import annotations

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator

from cockpit.errors import CockpitError
from cockpit.history.intake import Intake, Job, take_in, take_in_all

_TASK_BYTES = 4_000_000
_WORTH_WORKERS_BYTES = 16_000_000  # less is parsed before workers would have started
_BYTES_PER_FILE = 20_000  # what opening a file costs, in bytes parsed
_TASKS_AHEAD = 8  # for each worker, so that none waits while the index commits
_MOST_WORKERS = 8  # the one writer keeps up with no more


def take_in_each(jobs: list[Job]) -> Iterator[Intake]:
    """Reads each job's source, and yields them in the order given."""
    workers = min(usable_cores(), _MOST_WORKERS, len(jobs))
    if workers < 2 or sum(map(_work, jobs)) < _WORTH_WORKERS_BYTES:
        yield from map(take_in, jobs)
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, so that none inherits the writer's lock; and none may import the user's files.
    os.environ["PYTHONSAFEPATH"] = "1"
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    running: deque[Future[list[Intake]]] = deque()
    try:
        for task in _tasks(jobs):
            running.append(pool.submit(_run_task, task))
            if len(running) > _TASKS_AHEAD * workers:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    except BrokenExecutor:
        raise CockpitError(
            "a parsing process was killed; `cockpit index` goes on from here"
        ) from None
    finally:
        del os.environ["PYTHONSAFEPATH"]
        pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _work(job: Job) -> int:
    return _BYTES_PER_FILE + (0 if job.cursor else job.source.size)


def _tasks(jobs: list[Job]) -> Iterator[list[Job]]:
    task: list[Job] = []
    size = 0
    for job in jobs:
        task.append(job)
        size += _work(job)
        if size >= _TASK_BYTES:
            yield task
            task, size = [], 0
    yield task


def _run_task(jobs: list[Job]) -> list[Intake]:
    intakes = take_in_all(jobs)
    # A decoder is a cycle that holds all its events. Those do not count toward a collection.
    gc.collect()
    return intakes


def _start_worker() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    gc.freeze()  # so that a collection looks only at what a task left
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()

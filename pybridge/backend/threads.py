"""Sharing a copy between the cores that this process may use."""

from __future__ import annotations

import contextlib
import functools
import operator
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Job = TypeVar("Job")

SHARED = 2 << 20
"""The fewest bytes that are worth sharing between two threads."""

_limit: int | None = None


def set_num_threads(count: int | None) -> None:
    """Limit the threads that one copy uses. None returns to `PYBRIDGE_NUM_THREADS`, or else to every core."""
    global _limit
    if count is not None and operator.index(count) < 1:
        raise ValueError(f"set_num_threads: the count must be 1 or more, or None, got {count}")
    _limit = None if count is None else operator.index(count)


def get_num_threads() -> int:
    """Return the most threads that one copy uses: the cores that the process may use, within the limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if _limit is not None:
        return min(cores, _limit)
    setting = os.environ.get("PYBRIDGE_NUM_THREADS", "").strip() or str(cores)
    if not setting.isdecimal() or int(setting) < 1:
        raise ValueError(f"PYBRIDGE_NUM_THREADS must be a whole number from 1 up, got {setting!r}")
    return min(cores, int(setting))


def threads_for(size: int) -> int:
    """Return how many threads should copy so many bytes."""
    return min(get_num_threads(), max(2 * size // SHARED, 1))


def share(work: Callable[[Iterator[Job]], None], jobs: Sequence[Job], threads: int) -> None:
    """Run `work` on up to `threads` threads, this one included, which between them draw each job once.

    Each thread has a stretch of the jobs, so that two seldom fault in the same page of a result. One that
    is done helps the others from the far end. None is still working when this returns or raises.
    """
    threads = min(threads, len(jobs))
    stretches = [deque(jobs[len(jobs) * i // threads : len(jobs) * (i + 1) // threads]) for i in range(threads)]

    def draw(own: deque[Job]) -> Iterator[Job]:
        for take in (own.popleft, *[other.pop for other in stretches]):
            with contextlib.suppress(IndexError):
                while True:
                    yield take()

    # A pool keeps what it is given a moment past the result, and `work` holds the arrays.
    held, helpers = [work], []

    def assist(own: deque[Job]) -> None:
        held[0](draw(own))

    try:
        # Python starts no more threads once it is exiting; this one then does it all.
        with contextlib.suppress(RuntimeError):
            for stretch in stretches[1:]:
                helpers.append(_pool().submit(assist, stretch))  # noqa: PERF401 - those started must be kept
        work(draw(stretches[0]))
    finally:
        for stretch in stretches:
            stretch.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        held.clear()


@functools.cache
def _pool() -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(os.cpu_count(), "pybridge-copy")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)

"""Memory for results. For a large one, fresh pages cost a third of the copy, so they are reused as malloc would."""

import _thread
import contextlib
import math
import os
import time
import weakref
from collections import deque
from typing import Any

import numpy as np

from pybridge.backend.arrays import Array

FRESH_BYTES = 32 << 20
"""From this size on, malloc maps new pages for each block instead of reusing old ones."""

_HUGE_PAGE = 2 << 20
_KEPT_SECONDS = 0.25

_spare: deque[Array] = deque(maxlen=2)
"""The blocks of the large results that were dropped last, for a moment."""

_expiring = _thread.allocate_lock()


def allocate(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Return an uninitialised C-order array that is quick to fill."""
    size = math.prod(shape) * dtype.itemsize
    if size < FRESH_BYTES or dtype.hasobject:
        return np.empty(shape, dtype)
    block = _block(-(-size // _HUGE_PAGE) * _HUGE_PAGE)
    # Views refer to the last array before the memoryview, so this one lives exactly as long as any of them.
    lease = np.frombuffer(block.data, np.uint8, size)
    weakref.finalize(lease, _keep, block).atexit = False
    return np.ndarray(shape, dtype, lease)


def zero_bytes(size: int) -> Array:
    """Return so many zeros. New pages come zeroed; a used block that is out of the cache fills faster than memset."""
    if size >= FRESH_BYTES:
        return np.zeros(size, np.uint8)
    block = np.empty(size, np.uint8)
    np.ndarray(size // 8, np.int64, block).fill(0)
    block[-8:] = 0
    return block


def _block(size: int) -> Array:
    with contextlib.suppress(IndexError):
        while True:
            if (spare := _spare.pop()).size == size:
                return spare
            del spare
    # The ends of a block that does not start on a huge page take hundreds of small page faults.
    memory = np.empty(size + _HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE
    return memory[start : start + size]


def _keep(block: Array) -> None:
    _spare.append(block)
    if _expiring.acquire(blocking=False):
        # This can run inside the garbage collector, where the locks of `threading` are not safe to take.
        with contextlib.suppress(RuntimeError):  # Python is exiting.
            _thread.start_new_thread(_expire, ())


def _expire() -> None:
    time.sleep(_KEPT_SECONDS)
    _expiring.release()
    _spare.clear()


def _after_fork() -> None:
    global _expiring
    _expiring = _thread.allocate_lock()
    _spare.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

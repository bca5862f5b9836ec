"""Memory lent to Java: keeping it alive, finding it again, and getting it back.

Java's buffer owns nothing. The array is held here until `Loans.java` finds that Java can no longer
reach the buffer. JPype could hold it instead, but loses read-only memory that Java still uses, and lets go
on a thread of its own, which a busy lender starves and an OutOfMemoryError kills.
"""

import atexit
import itertools
import mmap
import threading
import weakref
from collections import deque
from typing import Any

import numpy as np

from pybridge.backend import FRESH_BYTES, Array, root_of
from pybridge.jvm import echoes, process

_DIRECT_CHECK = 16 << 20
"""Java's direct memory is measured each time that so many bytes of it have crossed."""

arrays: dict[int, Array] = {}
"""The array of each loan, by its key."""

_retired: deque[Array] = deque()
"""Arrays whose loans have ended, let go at the pace of new loans, or else within seconds.

Freed all at once, their memory would go back to the system, and the next arrays would fault it in again.
The newest go first, since they may still be in the cache.
"""

_keys = itertools.count(1)
_counted: dict[int, weakref.ref[Any] | None] = {}
"""The owners whose bytes have been counted. Lending one again is no reason to collect."""

_collecting = threading.RLock()
_collector: Any = None
_lent = _direct = _direct_crossed = _allowance = _usual = _loan_cost = _survivors = 0


def _connect() -> None:
    global _collector, _allowance, _usual, _loan_cost
    _collector = process.java_class("org.pybridge.internal.Collector")
    _allowance = _usual = int(_collector.ALLOWANCE)
    _loan_cost = int(process.java_class("org.pybridge.internal.Loans").COST)
    atexit.register(lambda: process.ready and process.is_running() and _collector.stop())


process.on_start.append(_connect)


def lend(array: Array) -> tuple[int, int, int]:
    """Start a loan. Return its key, and the id and size of what owns the array's memory."""
    global _lent
    owner, size = (array, array.nbytes) if array.base is None else _owner(array)
    _lent += _loan_cost
    if size > _loan_cost and id(owner) not in _counted:
        _admit(owner, size)
    elif _lent > _allowance:
        _collect(_allowance)
    key = next(_keys)
    arrays[key] = array
    return key, id(owner), size


def release(keys: Any) -> None:
    """End the loans whose keys are in a Java `long[]`."""
    for key in np.array(keys).tolist():
        arrays.pop(key, None)


def rest() -> None:
    """Undo what was set up for a stream of loans."""
    _retired.clear()
    echoes.resume_java()


def note_alias(array: Array, source: object) -> None:
    """Note that a new array is over the memory of `source`, so that lending the two counts its bytes once."""
    if _counted.get(id(source)) is not None:
        _count(array)
    elif type(source).__weakrefoffset__:
        _count(source)


def note_direct(size: int) -> None:
    """Note that Python got so many bytes of Java's direct memory, which Java too frees only by collecting."""
    global _direct, _direct_crossed
    _direct_crossed += size
    if _direct_crossed > _DIRECT_CHECK:
        _direct_crossed = 0
        _direct += _collector.directGrowth()
        if _lent + _direct > _allowance:
            _collect(_allowance)


def _owner(array: Array) -> tuple[object, int]:
    """Return what keeps a view's memory, and how much that is: a small view can keep a large block."""
    array = root_of(array)
    base: Any = array.base
    if isinstance(base, memoryview):
        return base.obj, base.nbytes
    return base if isinstance(base, bytes | bytearray | mmap.mmap) else array, array.nbytes


def _admit(owner: object, size: int) -> None:
    """Count memory that is lent for the first time, and make room for it."""
    global _lent
    echoes.pause_java()
    _lent += size
    # Beside a large array's new pages a collection costs little, unless Java has asked for fewer.
    limit = _allowance // 2 if size >= FRESH_BYTES and _allowance == _usual else _allowance
    if _lent > limit:
        _collect(limit)
    _count(owner)
    while size > 0 and _retired:
        try:
            size -= _retired.pop().nbytes
        except IndexError:  # Another thread took the last.
            break


def _count(owner: object) -> None:
    key = id(owner)
    try:
        _counted[key] = weakref.ref(owner, lambda _, forget=_counted.pop: forget(key, None))  # type: ignore[misc]
    except TypeError:
        _counted[key] = None  # Bytes, say. The loan keeps its id taken until the next collection.


def _have_piled_up(ended: int) -> bool:
    """Tell whether clearly more loans outlive a collection than did when this was last true, or at any time since."""
    global _survivors
    now = len(arrays) - ended
    piled = now - _survivors > ended // 16
    _survivors = now if piled else min(_survivors, now)
    return piled


def _collect(limit: int) -> None:
    global _lent, _direct, _allowance
    with _collecting:
        lent, direct = _lent, _direct
        if lent + direct <= limit:
            return  # Another thread has just done it.
        _lent = _direct = 0
        piled = False
        try:
            echoes.pause_python()
            *keys, _allowance = np.array(_collector.collect(lent, direct)).tolist()
            piled = _have_piled_up(len(keys))
        finally:
            # What Java could not free may be held by cycles in Python. Only loans can be counted.
            echoes.resume_python(collect=piled or direct > 0)
        _retired.clear()
        ended = [array for key in keys if (array := arrays.pop(key, None)) is not None]
        _retired.extend([array for array in ended if _loan_cost < array.nbytes < _allowance and array.base is None])
        for key, reference in _counted.copy().items():
            if reference is None:
                del _counted[key]

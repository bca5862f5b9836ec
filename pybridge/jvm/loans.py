"""Memory lent to Java: keeping it alive, finding it again, and getting it back.

JPype keeps a buffer export until Java collects the buffer. Each loan exports a token, a private view of the
array, so the token's death is the end of the loan. `Collector.java` decides how to make Java collect.
"""

import mmap
import threading
import time
import weakref
from typing import Any

import numpy as np

from pybridge.backend import Array
from pybridge.jvm import process
from pybridge.jvm.addresses import address_of

_DIRECT_CHECK = 16 << 20
"""Java's direct memory is measured each time that so many bytes of it have crossed."""

_PATIENCE = 0.2
"""Seconds to wait for JPype to end one more loan before going on without it."""


class _Loan(weakref.ref[Any]):
    __slots__ = ("array", "key")
    array: Array
    key: int


_loans: dict[int, _Loan] = {}
_counted: dict[int, weakref.ref[Any] | None] = {}
"""The owners whose bytes have been counted. Lending one again is no reason to collect."""

_collecting = threading.RLock()
_collector: Any = None
_ended = _lent = _direct = _direct_crossed = _allowance = _loan_cost = 0


def _connect() -> None:
    global _collector, _allowance, _loan_cost
    _collector = process.java_class("org.pybridge.internal.Collector")
    _allowance, _loan_cost = int(_collector.ALLOWANCE), int(_collector.LOAN_COST)


process.on_start.append(_connect)


def lend(array: Array, writable: bool) -> tuple[Any, int, int, int]:
    """Start a loan of a C-order array. Return its token and key, and the id and size of the memory's owner."""
    global _lent
    owner, size = (array, array.nbytes) if array.base is None else _owner(array)
    _lent += _loan_cost
    if size > _loan_cost and id(owner) not in _counted:
        _lent += size
        if _lent > _allowance:
            _collect()
        _count(owner)
    elif _lent > _allowance:
        _collect()
    # For a read-only export, JPype ties the memory's life to a buffer that Java's views do not hold. So the
    # token is always writable, and Java makes the read-only view.
    token: Any = array.view() if writable else np.asarray(_Writable(array))
    loan = _Loan(token, _end)
    loan.array = array
    loan.key = key = id(token)
    _loans[key] = loan
    return token, key, id(owner), size


def lent_array(key: int) -> Array:
    """Return the array of a loan that Java still holds."""
    return _loans[key].array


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
            _collect()


class _Writable:
    """A writable alias of a read-only array's bytes."""

    def __init__(self, array: Array) -> None:
        self.array = array
        self.__array_interface__ = {
            "data": (address_of(array), False),
            "shape": (array.nbytes,),
            "typestr": "|u1",
            "version": 3,
        }


def _owner(array: Array) -> tuple[object, int]:
    """Return what keeps a view's memory, and how much that is: a small view can keep a large block."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    base: Any = array.base
    if isinstance(base, memoryview):
        return base.obj, base.nbytes
    return base if isinstance(base, bytes | bytearray | mmap.mmap) else array, array.nbytes


def _count(owner: object) -> None:
    key = id(owner)
    try:
        _counted[key] = weakref.ref(owner, lambda _, forget=_counted.pop: forget(key, None))  # type: ignore[misc]
    except TypeError:
        _counted[key] = None  # Bytes, say. The loan keeps its id taken until the next collection.


def _end(loan: _Loan) -> None:
    global _ended
    del _loans[loan.key]
    _ended += 1


def _collect() -> None:
    global _lent, _direct, _allowance
    with _collecting:
        lent, direct = _lent, _direct
        if lent + direct <= _allowance:
            return  # Another thread has just done it.
        _allowance = int(_collector.collect(lent, direct))
        # JPype ends loans on a thread that needs the GIL for each. A busy lender would outrun it.
        due, seen, since = _collector.ended(), -1, 0.0
        while _ended < due and (_ended > seen or time.monotonic() - since < _PATIENCE):
            if _ended > seen:
                seen, since = _ended, time.monotonic()
            time.sleep(0.0002)
        for key in [key for key, reference in _counted.copy().items() if reference is None]:
            del _counted[key]
        _lent = _direct = 0

"""Passing on the writes to an array that crossed as a copy.

Only elements that changed go back, so what anyone else wrote to the original meanwhile is kept. To tell
the two apart takes a snapshot of what was sent.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import loans
from pybridge.jvm.arrays import PrimitiveArrayForm
from pybridge.jvm.process import is_ours

_SMALL = 256 << 10
"""Below this many bytes, storing an array costs no more than finding out whether it changed."""

callbacks_exist = False
"""Whether Java can run Python code during a call."""


def snapshot(form: PrimitiveArrayForm, array: Array, others: Sequence[Array]) -> Array:
    """Return the elements to send, in memory that stays as it is: the array itself, if nothing can write to it."""
    exposed = (
        callbacks_exist
        or loans.arrays
        or len([None for thread in threading.enumerate() if not is_ours(thread)]) > 1
        or backend.root_of(array).base is not None  # Another process may map it.
        or (others and any(np.may_share_memory(array, other) for other in others))
    )
    return form.source(array, private=bool(exposed))


def to_python(form: PrimitiveArrayForm, obj: Any, before: Array, array: Array) -> bool:
    """Pass Java's changes to `obj`, made from `before`, on to `array`. Return False if it is read-only."""
    blind = before is array and array.nbytes < _SMALL and array.flags.writeable
    if not blind and not form.differs(obj, before):
        return True
    if not array.flags.writeable:
        return False
    if before is array:
        form.store(obj, array)
    else:
        after = backend.allocate(before.shape, before.dtype)
        form.store(obj, after)
        np.copyto(array, after, where=_changed(before, after))
    return True


def lend_copy(form: PrimitiveArrayForm, obj: Any) -> tuple[Array, Callable[[], None]]:
    """Return a copy of a Java array, and the function that passes the writes to it on to Java."""
    array = form.read_whole(obj)
    before = backend.contiguous(array)

    def to_java() -> None:
        if form.differs(obj, array):
            form.patch(obj, array, _changed(before, array))

    return array.view(), to_java


def _changed(before: Array, after: Array) -> Array:
    bits = f"u{before.itemsize}"
    return np.asarray(before.view(bits) != after.view(bits))

"""Seeing the elements of a Java buffer as an array."""

from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import attaching, forms, loans
from pybridge.jvm.dtypes import DType
from pybridge.jvm.mailbox import WORDS, address_of, give_back, take


def borrow(buffer: Any, dtype: DType, copy: bool | None) -> Array:
    """Return the elements from a buffer's position to its limit: a view if it is direct, else a copy."""
    box = take()
    box.describe_buffer(buffer)
    position, limit, direct, read_only, swapped = WORDS[5].unpack_from(box.memory)
    count = limit - position
    if direct and count:
        loans.note_direct(count * dtype.itemsize)
        stored = dtype.newbyteorder("S") if swapped else dtype
        array = np.frombuffer(buffer, stored, count, position * dtype.itemsize)
        attaching.watch(array)
        if copy:
            array = backend.contiguous(array, dtype)
    elif copy is False and count:
        raise forms.cannot_share("from_java", "memory on Java's heap", "Java moves it; use a direct buffer")
    else:
        array = backend.allocate((count,), dtype)
        WORDS[4].pack_into(box.memory, 0, address_of(array), dtype.itemsize, position, limit)
        box.store_buffer(buffer)
        array.flags.writeable = bool(copy) or not read_only
    give_back(box)
    return array

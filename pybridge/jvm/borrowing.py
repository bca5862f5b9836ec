"""Seeing the elements of a Java buffer as an array."""

import contextlib
from typing import Any

import jpype
import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import forms, loans
from pybridge.jvm.dtypes import DType
from pybridge.jvm.mailbox import WORDS, address_of, give_back, take
from pybridge.jvm.process import java_class


def borrow(buffer: Any, dtype: DType, copy: bool | None) -> Array:
    """Return the elements from a buffer's position to its limit: a view if it is direct, else a copy."""
    box = take()
    box.describe_buffer(buffer)
    position, limit, direct, read_only, swapped = WORDS[5].unpack_from(box.memory)
    count = limit - position
    if direct and count:
        loans.note_direct(count * dtype.itemsize)
        stored = dtype.newbyteorder("S") if swapped else dtype
        array = np.asarray(_Borrowed(buffer, stored, position, count, bool(read_only)))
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


class _Borrowed:
    """The base of an array over a direct buffer, which it keeps alive."""

    def __init__(self, buffer: Any, dtype: DType, position: int, count: int, read_only: bool) -> None:
        self._thread = java_class("java.lang.Thread")
        self._buffer = buffer
        self.__array_interface__ = {
            "data": (address_of(np.frombuffer(buffer, np.uint8)) + position * dtype.itemsize, read_only),
            "shape": (count,),
            "typestr": dtype.str,
            "version": 3,
        }

    # The defaults outlive this module's globals at exit.
    def __del__(self, suppress: Any = contextlib.suppress, stopped: Any = jpype.JVMNotRunning) -> None:
        # JPype leaks a reference that is dropped on a thread which has never called Java.
        with suppress(stopped):
            if not self._thread.isAttached():
                self._thread.attachAsDaemon()

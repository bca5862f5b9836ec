"""Letting Java reach an array by its address for the length of one call; see `Window.java`."""

import ctypes
from typing import Any

import jpype.nio

from pybridge.backend import Array
from pybridge.jvm.process import java_class

_STEP = 1 << 30
_ORIGIN = 4096
_Window = ctypes.c_char * (2 * _STEP - 1)
_Start = ctypes.c_char * 0

_open: set[int] = set()


def address_of(array: Any) -> int:
    """Return the address of a C-order array's first byte."""
    try:
        return ctypes.addressof(_Start.from_buffer(array))  # A quarter of the cost of the general way.
    except (TypeError, ValueError):
        return int(array.ctypes.data)


def expose(array: Array) -> int:
    """Return the address of a C-order array, with Java's windows open on it. The caller keeps it alive."""
    address = address_of(array)
    first, last = (address - _ORIGIN) // _STEP, (address - _ORIGIN + array.nbytes) // _STEP
    if first != last or first not in _open:
        for index in set(range(first, last + 1)) - _open:
            memory = jpype.nio.convertToDirectBuffer(_Window.from_address(_ORIGIN + index * _STEP))
            java_class("org.pybridge.internal.Window").open(index, memory)
            _open.add(index)
    return address

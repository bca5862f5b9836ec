"""A few words of memory shared with Java, which carry a call's numbers.

Each JPype call, and each of its arguments, costs as much as writing many words here. The words are six
fields, a rank and the dimensions; `org.pybridge.Mailbox` is the other side and names each call's fields.

A caller takes a mailbox, uses it and gives it back; one lost to an exception is simply replaced. A pool
suits this better than a thread-local, which Python forgets after each callback on a Java thread.
"""

import ctypes
from functools import partial
from struct import Struct
from typing import Any

import jpype.nio

from pybridge.jvm.process import java_class
from pybridge.shape import MAX_RANK

RANK = 6
"""The index of the word that holds the rank."""

_RANK_AT = 8 * RANK

WORDS = [Struct(f"{count}q") for count in range(RANK + 2 + MAX_RANK)]
"""The codec for each number of words."""


class Mailbox:
    """The shared words, with the methods of their Java object bound once."""

    def __init__(self) -> None:
        self.memory = bytearray(WORDS[-1].size)
        self.words = memoryview(self.memory).cast("q")
        # For each rank: a writer of the rank and the dimensions, and a reader of the dimensions.
        ranks = range(MAX_RANK + 1)
        self.put_dims = [partial(WORDS[rank + 1].pack_into, self.memory, _RANK_AT, rank) for rank in ranks]
        self.get_dims = [partial(WORDS[rank].unpack_from, self.memory, _RANK_AT + 8) for rank in ranks]
        java = java_class("org.pybridge.Mailbox")(jpype.nio.convertToDirectBuffer(self.memory))
        self.make_shape, self.describe_shape = partial(java_class("org.pybridge.Shape"), java), java.describeShape
        self.make_tensor, self.describe_tensor = partial(java_class("org.pybridge.Tensor"), java), java.describeTensor
        self.make_buffer = java.makeBuffer
        self.make_array, self.describe_array = java.makeArray, java.describeArray
        self.patch_array, self.store_array, self.array_differs = java.patchArray, java.storeArray, java.arrayDiffers
        self.describe_buffer, self.store_buffer = java.describeBuffer, java.storeBuffer


_Start = ctypes.c_char * 0


def address_of(array: Any) -> int:
    """Return the address of a C-order array's first byte."""
    try:
        return ctypes.addressof(_Start.from_buffer(array))  # A quarter of the cost of the general way.
    except (TypeError, ValueError):
        return int(array.ctypes.data)


_idle: list[Mailbox] = []
give_back = _idle.append


def take() -> Mailbox:
    """Return a mailbox that no one else is using."""
    try:
        return _idle.pop()
    except IndexError:
        return Mailbox()

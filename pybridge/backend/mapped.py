"""Reading scattered elements of a memory-mapped file without keeping the file resident.

The kernel maps a whole neighbourhood of pages for each one touched, so one column of a large file can make
all of it resident. A wide read therefore goes slab by slab, and unmaps each slab's pages after it.
"""

import contextlib
import mmap
from collections.abc import Iterator

import numpy as np
from numpy.lib.array_utils import byte_bounds

from pybridge.backend.arrays import Array, root_of
from pybridge.backend.copying import copy_into

_SLAB = 32 << 20
_NEIGHBOURHOOD = 2 << 20
_SPARSE = 256
"""Reading less than one byte in this many, the kernel's read-ahead would fetch the file for nothing."""


def read_view(out: Array, view: Array) -> None:
    """Copy `view` into `out`."""
    mapping = _wide_mapping(view)
    if mapping is None:
        copy_into(out, view)
    else:
        _read_slabs(out, view, mapping)


def read_points(out: Array, array: Array, index: Array) -> None:
    """Copy the elements of `array` at the flat indices `index` into `out`."""
    coordinates = np.unravel_index(index, array.shape)
    mapping = _wide_mapping(array)
    if mapping is None:
        out[...] = array[coordinates]
        return
    addresses = np.full(index.shape, array.ctypes.data)
    for positions, stride in zip(coordinates, array.strides, strict=True):
        addresses += positions * stride
    order = np.argsort(addresses // _SLAB, kind="stable")
    slabs = addresses[order] // _SLAB
    for part in np.split(order, np.flatnonzero(slabs[1:] != slabs[:-1]) + 1):
        reached = addresses[part]
        with _visiting(mapping, int(reached.min()), int(reached.max()), part.size * array.itemsize):
            out[part] = array[tuple([positions[part] for positions in coordinates])]


def _read_slabs(out: Array, view: Array, mapping: mmap.mmap) -> None:
    low, high = byte_bounds(view)
    if high - low <= _SLAB or view.size == 1:
        with _visiting(mapping, low, high, view.nbytes):
            copy_into(out, view)
        return
    axis = max(range(view.ndim), key=lambda axis: abs(view.strides[axis]) if view.shape[axis] > 1 else 0)
    middle = view.shape[axis] // 2
    for half in (slice(middle), slice(middle, None)):
        key = (*[slice(None)] * axis, half)
        _read_slabs(out[key], view[key], mapping)


def _wide_mapping(array: Array) -> mmap.mmap | None:
    """Return the file mapping under `array`, if the array spans more than a slab and its pages can be dropped."""
    owner = root_of(array)
    # In mode "c" the pages hold the only copy of the user's changes.
    if not isinstance(owner, np.memmap) or owner.mode == "c" or not hasattr(mmap, "MADV_DONTNEED"):
        return None
    low, high = byte_bounds(array)
    return owner.base if high - low > _SLAB and isinstance(owner.base, mmap.mmap) else None


@contextlib.contextmanager
def _visiting(mapping: mmap.mmap, low: int, high: int, wanted: int) -> Iterator[None]:
    """Surround a read of `wanted` bytes from between two addresses."""
    origin = np.frombuffer(mapping, np.uint8).ctypes.data
    start = max(low - origin - _NEIGHBOURHOOD, 0) // mmap.PAGESIZE * mmap.PAGESIZE
    length = high - origin + _NEIGHBOURHOOD - start
    sparse = wanted * _SPARSE < high - low
    if sparse:
        mapping.madvise(mmap.MADV_RANDOM, start, length)
    try:
        yield
    finally:
        if sparse:
            mapping.madvise(mmap.MADV_NORMAL, start, length)
        mapping.madvise(mmap.MADV_DONTNEED, start, length)

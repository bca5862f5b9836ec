"""The NumPy calls that carry out a plan.

NumPy moves strided elements one at a time, but casts contiguous ones in vector registers. A cast of a wide
unsigned integer to a narrow one keeps its first bytes, so a cast can stand in for a short stride.
"""

import functools
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pybridge.backend.arrays import Array
from pybridge.backend.planner import Plan

_WORD = 8
_LONG_LOOP = 128


def as_bits(array: Array) -> Array:
    """Return a view of 1-, 2-, 4- or 8-byte elements as unsigned integers."""
    return array.view(f"u{array.itemsize}")


def widened(target: Array, source: Array) -> Array | None:
    """Return ``source[..., :-1]`` with each element widened over the gap after it, if a cast can narrow them back.

    The last element is left out because the memory after it may not exist.
    """
    stride = source.strides[-1]
    gapped = stride in (2, 4, _WORD) and stride > source.itemsize and stride % source.itemsize == 0
    if not (gapped and source.shape[-1] >= _LONG_LOOP and _can_narrow(target, source)):
        return None
    octets = source[..., :-1, None].view(np.uint8)
    return as_strided(octets, (*octets.shape[:-1], stride), (*source.strides, 1)).view(f"u{stride}")[..., 0]


def copy_tiles(target: Array, source: Array, plan: Plan, tiles: Iterator[tuple[slice, ...]]) -> None:
    """Copy the given tiles, on one thread."""
    lanes: list[Any] = [
        (..., *lane) for lane in itertools.product(*map(range, source.shape[source.ndim - plan.peeled :]))
    ]

    def direct(to: Array, part: Array) -> None:
        for lane in lanes:
            to[lane] = part[lane]

    if plan.scratch_strides is None:
        for tile in tiles:
            direct(target[tile], source[tile])
        return

    memory = np.empty(plan.scratch_bytes, np.uint8)
    spare = None
    if plan.packed_axis is not None and _can_narrow(target, source):
        target, source = as_bits(target), as_bits(source)
        spare = np.empty(math.prod(plan.tile) * source.itemsize + _WORD, np.uint8)

    @functools.cache
    def stage(shape: tuple[int, ...]) -> tuple[Array, Callable[[Array, Array], None]]:
        staged = np.ndarray(shape, source.dtype, memory, strides=plan.scratch_strides)
        return staged, direct if spare is None or plan.packed_axis is None else _packer(staged, plan.packed_axis, spare)

    for tile in tiles:
        part = source[tile]
        staged, unstage = stage(part.shape)
        staged[...] = part
        unstage(target[tile], staged)


def _packer(staged: Array, axis: int, spare: Array) -> Callable[[Array, Array], None]:
    """Return a copy out of `staged` that transposes whole words along `axis`, then casts each apart."""
    group = _WORD // staged.itemsize
    count, left_over = divmod(staged.shape[axis], group)

    def around(values: tuple[int, ...], *middle: int) -> tuple[int, ...]:
        return (*values[:axis], *middle, *values[axis + 1 :])

    words = np.ndarray(around(staged.shape, count), np.uint64, staged.base, strides=around(staged.strides, _WORD))
    turned = np.ndarray(words.shape, np.uint64, spare)
    split = around(staged.shape, count, group)
    # Element k of a word is the start of the word that begins k elements later.
    apart = np.ndarray(split, np.uint64, spare, strides=around(turned.strides, turned.strides[axis], staged.itemsize))
    whole, rest = [(*[slice(None)] * axis, part) for part in (slice(count * group), slice(count * group, None))]

    def copy(to: Array, part: Array) -> None:
        turned[...] = words
        to[whole].reshape(split, copy=False)[...] = apart
        if left_over:
            to[rest] = part[rest]

    return copy


def _can_narrow(target: Array, source: Array) -> bool:
    return sys.byteorder == "little" and target.dtype == source.dtype and target.strides[-1] == target.itemsize

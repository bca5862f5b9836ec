"""Planning a copy from shape, strides and item size alone.

NumPy copies along the target's innermost axis. That is slow when the axis is short, since each run has a
fixed cost, and when the source's elements along it lie far apart, since each then costs a cache line.
A plan cuts the work into tiles that fit the cache and shapes each tile's loops to avoid both.
"""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from pybridge.backend.arrays import Array

_LINE = 64
"""Bytes in a cache line."""

_SETS, _WAYS = 64, 8
"""The first-level cache has so many sets, of so many lines."""

_CACHED_BYTES = 24 << 20
"""A source of up to this size is likely to be in the last-level cache."""

_STAGED_BYTES = 384 << 10
"""The size of a staged tile: it stays in a core's second-level cache, beside its source and its target."""

_TILE_BYTES = 512 << 10
"""The size of a tile that is passed over once for each lane."""

_WIDE_TILE_BYTES = 1 << 20
"""The size of a tile that is transposed in one pass."""

_STREAM_BYTES = 2 << 20
"""The size of a tile that is passed over only once."""

_RUN = 512
"""Elements in the innermost loop: enough to hide its fixed cost, few enough for the first-level cache."""

_LANES = 24
"""The most elements of the innermost axes that are looped over outside NumPy."""

_LOOP_COST = 16
"""The cost of starting NumPy's innermost loop, in elements moved."""

_MEMMOVE_COST = 6
"""The cost of moving an element that is not one word, in words moved."""

_STAGING_COST = 1.1
"""The cost of moving an element by way of the scratch block."""

_SPARSE_COST = 3
"""The extra cost of a write that has its cache line to itself, in elements moved."""

_NEAR = 48
"""A loop whose reads are up to this many elements apart reads one stream."""

_STREAMS = 64
"""A loop that reads from up to this many distant places needs no help to keep them in the cache."""

_WORD = 16
"""The widest element that NumPy moves with one instruction."""

_PACKED_ITEM = 2
"""Elements of up to this many bytes are transposed faster in groups."""

_WIDEST = 512
"""Contiguous runs of up to this many bytes move faster as one element than as a loop."""


class Plan(NamedTuple):
    """How to copy: tile by tile, perhaps through a scratch block, with the last `peeled` axes looped in Python."""

    tile: tuple[int, ...]
    peeled: int
    scratch_strides: tuple[int, ...] | None = None
    scratch_bytes: int = 0
    packed_axis: int | None = None
    """The axis along which small elements leave the scratch block several to a word."""


def simplify(target: Array, source: Array) -> tuple[Array, Array]:
    """Return views for the same copy with the fewest axes, in the target's order, and the widest elements."""
    order = sorted(range(target.ndim), key=lambda axis: -abs(target.strides[axis]))
    target, source = target.transpose(order).squeeze(), source.transpose(order).squeeze()
    shape = [*target.shape[:1]] or [1]
    for axis in range(1, target.ndim):
        size = target.shape[axis]
        if all(array.strides[axis - 1] == size * array.strides[axis] for array in (target, source)):
            shape[-1] *= size
        else:
            shape.append(size)
    target, source = target.reshape(shape, copy=False), source.reshape(shape, copy=False)
    # Memory is read faster forwards. The direction of an axis is free unless it is part of the target's runs.
    outer = source.strides[: min(_by_stride(source.strides)[0] + 1, source.ndim - 1)]
    forwards = tuple([slice(None, None, -1 if stride < 0 else 1) for stride in outer])
    target, source = target[forwards], source[forwards]

    run = shape[-1] * source.itemsize
    dense = target.strides[-1] == source.strides[-1] == source.itemsize
    if dense and len(shape) > 1 and run <= _WIDEST and target.dtype == source.dtype:
        word = math.gcd(run, _WORD)
        words = run // word
        width = word if words * _cost(shape[-2], words, word) < _MEMMOVE_COST else run
        target, source = target.view(np.uint8).view(f"V{width}"), source.view(np.uint8).view(f"V{width}")
        if width == run:
            return target[..., 0], source[..., 0]
    return target, source


@functools.lru_cache(maxsize=256)
def plan_copy(shape: tuple[int, ...], strides: tuple[int, ...], itemsize: int) -> Plan:
    """Plan the copy of a simplified source with these strides into a target whose axes are in C order."""
    axes = range(len(shape))
    target_order = list(reversed(axes))
    source_order = _by_stride(strides)
    # The target's axes that lie inside the source's fastest one. With none, nothing is transposed.
    inside = target_order[: target_order.index(source_order[0])]

    # NumPy's innermost loop runs along one axis; the axes inside that one are looped over in Python.
    lanes = {axis: math.prod(shape[axis + 1 :]) for axis in target_order}
    cost, loop = min((_cost(shape[axis], lanes[axis], itemsize), -axis) for axis in axes if lanes[axis] <= _LANES)
    loop = -loop

    if inside and itemsize < _LINE and abs(strides[-1]) > max(_NEAR * itemsize, _LINE):
        columns: list[int] = []
        for axis in itertools.takewhile(lambda axis: axis != axes[-1], source_order):
            if math.prod(shape[axis] for axis in columns) < _STREAMS:
                columns.append(axis)
        rows = list(itertools.takewhile(lambda axis: axis not in columns, inside))
        staged = _STAGING_COST + sum(_LOOP_COST / math.prod(shape[axis] for axis in run) for run in (rows, columns))
        if (shape[-1] > _STREAMS and not _stays_cached(shape, strides[-1], itemsize)) or staged < cost:
            return _plan_staged(shape, itemsize, rows, source_order)

    peeled = len(shape) - 1 - loop
    budget = max((_TILE_BYTES if peeled else _WIDE_TILE_BYTES if inside else _STREAM_BYTES) // itemsize, 1)
    tile = [size if axis > loop else 1 for axis, size in enumerate(shape)]
    if inside:
        _grow(tile, shape, target_order, min(_RUN * lanes[loop], math.isqrt(budget)))
    _grow(tile, shape, source_order if inside else target_order, budget)
    return Plan(tuple(tile), peeled)


def _plan_staged(shape: tuple[int, ...], itemsize: int, inside: list[int], source_order: list[int]) -> Plan:
    """Plan a copy through a matrix whose rows are read as runs of the source, and its columns as the target's."""
    budget = _STAGED_BYTES // itemsize
    tile = [1] * len(shape)
    _grow(tile, shape, inside, min(_RUN, math.isqrt(budget)))
    rows = [axis for axis in inside if tile[axis] > 1]
    _grow(tile, shape, source_order, budget)

    scratch, size = [0] * len(shape), itemsize
    for axis in [*(axis for axis in source_order if axis not in rows), *rows]:
        # An odd number of lines to a row spreads a column over the whole cache; a power of two would put
        # it all in one set.
        if axis == rows[0] and size > _LINE:
            size = (-(-size // _LINE) | 1) * _LINE
        scratch[axis] = size
        size *= tile[axis]
    fast = source_order[0]
    packed = itemsize <= _PACKED_ITEM and tile[fast] * itemsize >= _WORD
    return Plan(tuple(tile), 0, tuple(scratch), size, fast if packed else None)


def _stays_cached(shape: tuple[int, ...], stride: int, itemsize: int) -> bool:
    """Tell whether a loop with this stride needs no staging: the source is near, and its lines overfill no set."""
    sets = {step * stride // _LINE % _SETS for step in range(_RUN)}
    spread = min(shape[-1], _RUN) <= _WAYS * len(sets)
    return itemsize > _PACKED_ITEM and math.prod(shape) * itemsize <= _CACHED_BYTES and spread


def _by_stride(strides: tuple[int, ...]) -> list[int]:
    """Order the axes from the fastest. A broadcast axis reads nothing new, so it comes last."""
    return sorted(range(len(strides)), key=lambda axis: abs(strides[axis]) or math.inf)


def _cost(length: int, lanes: int, itemsize: int) -> float:
    """Estimate the relative cost an element of a loop of `length` that writes one element in every `lanes`."""
    return 1 + _LOOP_COST / length + _SPARSE_COST * min((lanes - 1) * itemsize / _LINE, 2)


def _grow(tile: list[int], shape: tuple[int, ...], order: list[int], elements: int) -> None:
    """Widen the tile along the axes in `order`, until it holds about so many elements."""
    for axis in order:
        room = elements // (math.prod(tile) // tile[axis])
        if room > tile[axis]:
            pieces = max(round(shape[axis] / room), 1)
            tile[axis] = max(-(-shape[axis] // pieces), tile[axis])
        if tile[axis] < shape[axis]:
            return

"""Reading part of a moved array, and no more of its source than that part."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from pybridge.backend.arrays import Array
from pybridge.backend.mapped import read_points, read_view
from pybridge.backend.moves import Move, refined, transposed

_BATCH = 1 << 19
"""The number of elements whose coordinates are worked out at once."""


def select(array: Array, moves: Sequence[Move], dims: tuple[int, ...], key: Any) -> Any:
    """Return a copy of ``run(array, moves, dims)[key]`` without computing the rest."""
    # NumPy judges the key, on a stand-in that takes no memory.
    expected = np.broadcast_to(np.False_, dims)[key]
    result = np.empty(expected.shape, array.dtype)
    if result.size:
        pending = list(moves)
        while pending and (moved := transposed(array, pending[0])) is not None:
            array = moved
            del pending[0]
        items = _expand(key, len(dims))
        view = None if pending else _strided(array, dims, items)
        if view is None:
            _gather(result, array, pending, _offsets(dims, items))
        else:
            read_view(result.reshape(view.shape), view)
    return result if isinstance(expected, np.ndarray) else result[()]


def _expand(key: Any, rank: int) -> list[Any]:
    """Spell a valid key out: one slice, integer or index array for each axis.

    None, a lone boolean and the Ellipsis stay among them, since they decide the result's layout.
    """
    items: list[Any] = []
    for item in key if isinstance(key, tuple) else (key,):
        if item is None or item is Ellipsis or isinstance(item, slice):
            items.append(item)
        elif (indices := np.asarray(item)).dtype == bool:
            items += indices.nonzero() if indices.ndim else [True]
        else:
            items.append(indices.astype(np.intp, copy=False) if indices.ndim else operator.index(item))
    missing = rank - sum(map(_takes_axis, items))
    place = next((place for place, item in enumerate(items) if item is Ellipsis), len(items))
    items[place:place] = [slice(None)] * missing
    return items


def _takes_axis(item: Any) -> bool:
    return item is not None and item is not Ellipsis and item is not True


def _strided(array: Array, dims: tuple[int, ...], items: list[Any]) -> Array | None:
    """Return a view of the selected elements, in order, if there is one."""
    split = refined(array, dims)
    if split is None or any(item is True or isinstance(item, np.ndarray) for item in items):
        return None
    view, groups = split
    key: list[Any] = []
    for item, size, group in zip(filter(_takes_axis, items), dims, groups, strict=True):
        sizes = view.shape[group.start : group.stop]
        if not isinstance(item, slice):
            key += np.unravel_index(item % size, sizes)
        elif len(group) == 1:
            key.append(item)
        elif range(size)[item] == range(size):
            key += [slice(None)] * len(group)
        else:
            return None
    return view[(*key, ...)]


def _offsets(dims: tuple[int, ...], items: list[Any]) -> list[Array]:
    """Return small arrays whose broadcast sum is the flat index of each selected element."""
    layout: list[Array] = []  # The offsets along each axis of the result that a slice or None makes.
    pointwise: list[Array] = []
    places = []
    before = axis = 0
    for place, item in enumerate(items):
        step = math.prod(dims[axis + 1 :])
        if item is None:
            layout.append(np.zeros(1, np.intp))
        elif isinstance(item, slice):
            layout.append(np.arange(*item.indices(dims[axis])) * step)
        elif item is not Ellipsis:
            pointwise.append(np.zeros(1, np.intp) if item is True else np.asarray(item % dims[axis] * step))
            places.append(place)
            before = len(layout)
        axis += _takes_axis(item)
    block = np.asarray(sum(pointwise), np.intp)
    # NumPy leaves the axes of the index arrays where they stood if they stood together, else puts them first.
    layout.insert(before if places and places[-1] - places[0] < len(places) else 0, block)
    rank = sum(part.ndim for part in layout)
    terms = []
    for part in layout:
        rank -= part.ndim
        terms.append(part.reshape(part.shape + (1,) * rank))
    return terms


def _gather(result: Array, array: Array, pending: Sequence[Move], terms: list[Array]) -> None:
    flat, done = result.reshape(-1), 0
    # The leading zero keeps each batch a tuple when there is only one term.
    operands = [np.zeros((), np.intp), *terms]
    for batch in np.nditer(operands, ["external_loop", "buffered"], order="C", buffersize=_BATCH):
        index: Any = sum(batch)
        for move in reversed(pending):
            coordinates = np.unravel_index(index, move.result)
            index = np.ravel_multi_index([coordinates[place] for place in np.argsort(move.perm)], move.dims)
        read_points(flat[done : done + index.size], np.atleast_1d(array), index)
        done += index.size

"""Running a series of transposes and a final reshape in as few passes as the strides allow.

Between steps, an array stands for its elements in C order, whatever its shape. A reshape is then no step
at all, and a transpose is a view whenever the array's axes can be split to match the transpose's.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pybridge.backend.arrays import Array, as_array, check_copy
from pybridge.backend.copying import SMALL, contiguous, copy_into
from pybridge.errors import ShapeError

_NUMPY_MAX_RANK = 64
_TINY = 32 << 10
"""Below this many bytes, a pass over the data costs less than working out how to avoid it."""


class Move(NamedTuple):
    """Read the elements as shape `dims`, then transpose them by `perm`."""

    dims: tuple[int, ...]
    perm: tuple[int, ...]

    @property
    def result(self) -> tuple[int, ...]:
        """The shape after the transpose."""
        return tuple([self.dims[axis] for axis in self.perm])


def fuse(moves: Iterable[Move]) -> tuple[Move, ...]:
    """Compose consecutive transposes, and drop those that leave every element in place."""
    fused: list[Move] = []
    for step in moves:
        move = step
        if fused and fused[-1].result == step.dims:
            before = fused.pop()
            move = Move(before.dims, tuple([before.perm[axis] for axis in step.perm]))
        if 0 not in move.dims and len(_merged(move).dims) > 1:
            fused.append(move)
    return tuple(fused)


def run(array: Array, moves: Sequence[Move], dims: tuple[int, ...], copy: bool | None, out: Array | None) -> Array:
    """Apply `moves` to `array` and give the result the shape `dims`."""
    if len(dims) > _NUMPY_MAX_RANK:
        raise ShapeError(f"the result has rank {len(dims)}, but a NumPy array has at most {_NUMPY_MAX_RANK} axes")
    if copy is not True:
        copy = check_copy(copy, "reshape")
    if out is not None:
        _check_out(out, array, dims, copy)
    for move in moves:
        if copy and array.nbytes < _TINY:
            array = array.reshape(move.dims).transpose(move.perm)
            continue
        moved = transposed(array, move)
        if moved is None:
            if copy is False:
                raise _needs_copy(array, move.dims)
            moved = contiguous(array).reshape(move.dims).transpose(move.perm)
        array = moved
    if out is not None:
        _write(as_array(out, "out"), array)
        return out
    if not copy:
        view = reshaped(array, dims)
        if view is not None:
            return view
        if copy is False:
            raise _needs_copy(array, dims)
    return (array.copy() if array.nbytes < SMALL else contiguous(array)).reshape(dims)


def reshaped(array: Array, dims: Sequence[int]) -> Array | None:
    """Return a view of shape `dims`, if the strides allow one."""
    try:
        return array.reshape(dims, copy=False)
    except ValueError:
        return None


def transposed(array: Array, move: Move) -> Array | None:
    """Return a view that holds the moved elements in C order, if the strides allow one."""
    if array.shape == move.dims:
        return array.transpose(move.perm)
    dims, perm = _merged(move)
    split = refined(array, dims)
    if split is None:
        return None
    view, groups = split
    return view.transpose([axis for index in perm for axis in groups[index]])


def refined(array: Array, dims: Sequence[int]) -> tuple[Array, list[range]] | None:
    """Return a view of a non-empty array in which each of `dims` is a run of whole axes, and those runs."""
    # A cut is the number of elements before it. The strides force some; `dims` asks for others.
    axes = [(size, stride) for size, stride in zip(array.shape, array.strides, strict=True) if size != 1]
    forced, count = set(), 1
    for (size, stride), (next_size, next_stride) in itertools.pairwise(axes):
        count *= size
        if stride != next_size * next_stride:
            forced.add(count)
    asked = [math.prod(dims[:axis]) for axis in range(len(dims) + 1)]
    cuts = sorted(forced.union(asked))
    if any(after % before for before, after in itertools.pairwise(cuts)):
        return None
    view = array.reshape([after // before for before, after in itertools.pairwise(cuts)], copy=False)
    return view, [range(cuts.index(before), cuts.index(after)) for before, after in itertools.pairwise(asked)]


def _merged(move: Move) -> Move:
    """Return the same move without axes of size 1, and with neighbours that stay together made one."""
    places = {axis: place for place, axis in enumerate(axis for axis, size in enumerate(move.dims) if size != 1)}
    runs: list[list[int]] = []
    for axis in move.perm:
        if axis in places:
            if runs and places[runs[-1][-1]] + 1 == places[axis]:
                runs[-1].append(axis)
            else:
                runs.append([axis])
    in_order = sorted(runs)
    dims = tuple([math.prod([move.dims[axis] for axis in run]) for run in in_order])
    return Move(dims, tuple([in_order.index(run) for run in runs]))


def _write(out: Array, array: Array) -> None:
    if np.may_share_memory(out, array):
        array = contiguous(array)
    if (target := reshaped(out, array.shape)) is not None:
        copy_into(target, array)
    elif (source := reshaped(array, out.shape)) is not None:
        copy_into(out, source)
    else:
        copy_into(out, contiguous(array).reshape(out.shape))


def _check_out(out: object, array: Array, dims: tuple[int, ...], copy: bool | None) -> None:
    if copy is False:
        raise ValueError("copy=False asks for a view, so it cannot be combined with out")
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, got {type(out).__name__}")
    if out.dtype != array.dtype:
        raise TypeError(f"out has dtype {out.dtype}, but the input has {array.dtype}, and no dtype is converted")
    if out.shape != dims:
        raise ShapeError(f"out has shape {list(out.shape)}, but the result has {list(dims)}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def _needs_copy(array: Array, dims: Sequence[int]) -> ValueError:
    return ValueError(
        f"copy=False: an array of shape {list(array.shape)} and strides {list(array.strides)} has no view of "
        f"shape {list(dims)}; pass copy=None to copy when needed"
    )

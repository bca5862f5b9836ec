"""The ops that merge, drop, add or reorder whole axes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from pybridge.backend import Move
from pybridge.errors import ShapeError
from pybridge.ops.base import Op
from pybridge.shape import Dims, check_integer, product

Axes: TypeAlias = Iterable[SupportsIndex] | SupportsIndex


class Identity(Op):
    """Keep the shape."""

    def __init__(self, *, name: str | None = None) -> None:
        super().__init__(name)

    def _infer(self, dims: Dims | None) -> Dims | None:
        return dims


class Flatten(Op):
    """Make a matrix: the axes before `axis` become its rows, the others its columns.

    >>> print(Flatten().infer_shape([None, 3, 4]))
    [?, 12]
    """

    axis: int

    def __init__(self, axis: SupportsIndex = 1, *, name: str | None = None) -> None:
        super().__init__(name, axis=check_integer(axis, "Flatten", "axis"))

    def _infer(self, dims: Dims | None) -> Dims:
        if dims is None:
            return (1 if self.axis == 0 else -1, -1)
        if abs(self.axis) > len(dims):
            raise ShapeError(f"axis {self.axis} is not in {-len(dims)}..{len(dims)}")
        return (product(dims[: self.axis]), product(dims[self.axis :]))


class Squeeze(Op):
    """Drop the listed axes, which must have size 1; by default every axis of size 1."""

    axes: tuple[int, ...] | None

    def __init__(self, axes: Axes | None = None, *, name: str | None = None) -> None:
        super().__init__(name, axes=None if axes is None else tuple(sorted(set(_check_axes(axes, "Squeeze")))))

    def _infer(self, dims: Dims | None) -> Dims | None:
        if dims is None:
            return None
        if self.axes is None:
            return None if -1 in dims else tuple([size for size in dims if size != 1])
        dropped = _wrap(self.axes, len(dims))
        for axis in dropped:
            if abs(dims[axis]) != 1:
                raise ShapeError(f"axis {axis} is {dims[axis]}, and only an axis of size 1 can be dropped")
        return tuple([size for axis, size in enumerate(dims) if axis not in dropped])


class ExpandDims(Op):
    """Add axes of size 1; `axes` are their places in the result."""

    axes: tuple[int, ...]

    def __init__(self, axes: Axes, *, name: str | None = None) -> None:
        places = tuple(sorted(_check_axes(axes, "ExpandDims")))
        if len(set(places)) < len(places):
            raise ShapeError(f"ExpandDims: the axes {list(places)} name a place twice")
        super().__init__(name, axes=places)

    def _infer(self, dims: Dims | None) -> Dims | None:
        if dims is None:
            return None
        rank = len(dims) + len(self.axes)
        added = set(_wrap(self.axes, rank))
        if len(added) < len(self.axes):
            raise ShapeError(f"at rank {rank} the axes name a place twice")
        sizes = iter(dims)
        return tuple([1 if axis in added else next(sizes) for axis in range(rank)])


class Transpose(Op):
    """Reorder the axes: axis `i` of the result is axis `perm[i]` of the input. By default, reverse them."""

    perm: tuple[int, ...] | None

    def __init__(self, perm: Axes | None = None, *, name: str | None = None) -> None:
        order = None
        if perm is not None:
            given = _check_axes(perm, "Transpose")
            order = tuple([axis + len(given) if axis < 0 else axis for axis in given])
            if sorted(order) != list(range(len(order))):
                raise ShapeError(f"Transpose: {list(given)} must name each of the axes 0..{len(given) - 1} once")
        super().__init__(name, perm=order)

    def _infer(self, dims: Dims | None) -> Dims | None:
        if dims is None:
            return None if self.perm is None else (-1,) * len(self.perm)
        return tuple([dims[axis] for axis in self._order(len(dims))])

    def _moves(self, dims: Dims) -> tuple[Move, ...]:
        return (Move(dims, self._order(len(dims))),)

    def _order(self, rank: int) -> tuple[int, ...]:
        if self.perm is None:
            return tuple(reversed(range(rank)))
        if len(self.perm) != rank:
            raise ShapeError(f"the permutation has {len(self.perm)} axes, but the input has {rank}")
        return self.perm


def _check_axes(axes: Any, operation: str) -> tuple[int, ...]:
    try:
        values = list(axes)
    except TypeError:
        values = [axes]
    return tuple([check_integer(axis, operation, "an axis") for axis in values])


def _wrap(axes: tuple[int, ...], rank: int) -> list[int]:
    for axis in axes:
        if not -rank <= axis < rank:
            raise ShapeError(f"axis {axis} is out of range for rank {rank}")
    return [axis % rank for axis in axes]

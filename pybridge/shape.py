"""The Shape value: a port of TensorFlow-Java's ``org.tensorflow.Shape``."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, SupportsIndex, TypeAlias, final, overload

import numpy as np

from pybridge.errors import NotAnIntegerError, ShapeError

MAX_RANK = 254
MAX_SIZE = 2**63 - 1

Dims: TypeAlias = tuple[int, ...]
"""Checked dimensions, with -1 for an unknown one."""

ShapeLike: TypeAlias = Iterable[SupportsIndex | None]


@final
class Shape:
    """The possibly partial shape of a tensor: immutable, and equal by value.

    >>> batch = Shape.make(-1, 224, 3)
    >>> print(batch, batch.numDimensions(), batch.size(0), batch[0])
    [?, 224, 3] 3 -1 None
    """

    __slots__ = ("_dims",)
    _dims: Dims | None

    def __new__(cls, dims: ShapeLike) -> Shape:
        """Do the same as `Shape.of`."""
        return cls.of(dims)

    @classmethod
    def unknown(cls) -> Shape:
        """Return the shape whose rank is unknown."""
        return _UNKNOWN

    @classmethod
    def scalar(cls) -> Shape:
        """Return the shape of rank 0."""
        return _SCALAR

    @classmethod
    def make(cls, first: SupportsIndex | None, *rest: SupportsIndex | None) -> Shape:
        """Return a shape of rank 1 or more; -1 is an unknown dimension."""
        return from_dims(check_dims((first, *rest), "Shape.make"))

    @classmethod
    def of(cls, dims: ShapeLike) -> Shape:
        """Return the shape for any iterable of integers; None or -1 is an unknown dimension."""
        return dims if type(dims) is Shape else from_dims(check_dims(dims, "Shape.of"))

    def numDimensions(self) -> int:
        """Return the rank, or -1 if it is unknown."""
        return -1 if self._dims is None else len(self._dims)

    def size(self, i: SupportsIndex) -> int:
        """Return dimension `i`, or -1 if it is unknown. As in Java, `i` does not wrap around."""
        dims = self._ranked("size")
        i = operator.index(i)
        if 0 <= i < len(dims):
            return dims[i]
        raise IndexError(f"Shape.size({i}): {self} has rank {len(dims)}, and the index must be in 0..rank-1")

    def num_elements(self) -> int | None:
        """Return the number of elements, or None if it depends on something unknown."""
        count = -1 if self._dims is None else product(self._dims)
        return None if count < 0 else count

    def is_fully_known(self) -> bool:
        """Tell whether the rank and every dimension are known."""
        return self._dims is not None and -1 not in self._dims

    def is_compatible_with(self, other: ShapeLike) -> bool:
        """Tell whether some tensor could have both shapes."""
        return conflict(self._dims, Shape.of(other)._dims) is None

    def merge(self, other: ShapeLike) -> Shape:
        """Combine what two compatible shapes know.

        >>> Shape.make(-1, 3).merge([2, None])
        Shape.make(2, 3)
        """
        other = Shape.of(other)
        if self._dims is None or other._dims is None:
            return other if self._dims is None else self
        if reason := conflict(self._dims, other._dims):
            raise ShapeError(f"Shape.merge: {self} and {other} are not compatible: {reason}")
        return from_dims(tuple(map(max, self._dims, other._dims)))

    def _ranked(self, operation: str) -> Dims:
        if self._dims is None:
            raise ShapeError(f"Shape.{operation}: the rank of <unknown> is not known; check numDimensions() first")
        return self._dims

    def __len__(self) -> int:
        return len(self._ranked("__len__"))

    def __bool__(self) -> bool:
        # Left to __len__, `if shape:` would be false for a scalar and raise for unknown rank.
        return True

    def __iter__(self) -> Iterator[int | None]:
        return iter([None if size < 0 else size for size in self._ranked("__iter__")])

    @overload
    def __getitem__(self, key: SupportsIndex) -> int | None: ...
    @overload
    def __getitem__(self, key: slice) -> Shape: ...
    def __getitem__(self, key: SupportsIndex | slice) -> Shape | int | None:
        dims = self._ranked("__getitem__")
        if isinstance(key, slice):
            return from_dims(dims[key])
        try:
            size = dims[key]
        except IndexError:
            raise IndexError(f"Shape index {key} is out of range for {self}, of rank {len(dims)}") from None
        return None if size < 0 else size

    def __add__(self, other: ShapeLike) -> Shape:
        tail = Shape.of(other)._dims
        return _UNKNOWN if self._dims is None or tail is None else Shape.of(self._dims + tail)

    def __radd__(self, other: ShapeLike) -> Shape:
        return Shape.of(other) + self

    def __eq__(self, other: object) -> bool:
        return self._dims == other._dims if type(other) is Shape else NotImplemented

    def __hash__(self) -> int:
        return hash(self._dims)

    def __str__(self) -> str:
        return show(self._dims)

    def __repr__(self) -> str:
        if self._dims is None:
            return "Shape.unknown()"
        return f"Shape.make({', '.join(map(str, self._dims))})" if self._dims else "Shape.scalar()"

    def __reduce__(self) -> tuple[Any, ...]:
        return (Shape.unknown, ()) if self._dims is None else (Shape.of, (self._dims,))


_allocate = object.__new__


def from_dims(dims: Dims | None) -> Shape:
    """Wrap dimensions that are already checked."""
    shape = _allocate(Shape)
    shape._dims = dims
    return shape


_UNKNOWN = from_dims(None)
_SCALAR = from_dims(())


def check_dims(values: Any, operation: str) -> Dims:
    """Return `values` as plain dimensions, or say why they are none."""
    dims: tuple[Any, ...] = values if type(values) is tuple else _as_tuple(values, operation)
    if len(dims) > MAX_RANK:
        raise ShapeError(f"{operation}: got more than {MAX_RANK} dimensions, which is the highest rank")
    for size in dims:
        if type(size) is not int or size < -1 or size > MAX_SIZE:
            return tuple([_check_size(size, operation) for size in dims])
    return dims


def _as_tuple(values: Any, operation: str) -> tuple[Any, ...]:
    if type(values) is list:
        return tuple(values)
    if not isinstance(values, str | bytes | Set | Mapping):
        try:
            # One past the limit is enough to refuse an endless or a huge iterable.
            return tuple([size for _, size in zip(range(MAX_RANK + 1), values, strict=False)])
        except TypeError:
            if isinstance(values, Iterator):
                raise
    raise TypeError(f"{operation}: dimensions must be a sequence of integers, got {type(values).__name__}")


def _check_size(value: object, operation: str) -> int:
    size = -1 if value is None else check_integer(value, operation, "a dimension")
    if not -1 <= size <= MAX_SIZE:
        raise ShapeError(f"{operation}: a dimension must be in 0..2**63-1, or -1 for unknown, got {size}")
    return size


def check_integer(value: Any, operation: str, role: str) -> int:
    """Return any library's integer as a plain one; refuse floats and booleans."""
    if not isinstance(value, bool | np.bool):
        try:
            return int(operator.index(value))
        except TypeError:
            pass
    got = f"{value!r}" if isinstance(value, bool | float) else type(value).__name__
    raise NotAnIntegerError(f"{operation}: {role} must be an integer, got {got}")


def product(dims: Iterable[int]) -> int:
    """Multiply dimensions: -1 if the result depends on an unknown one."""
    sizes = tuple(dims)
    count = math.prod(sizes)
    return -1 if count and -1 in sizes else count


def conflict(actual: Dims | None, expected: Dims | None) -> str | None:
    """Say why no tensor can have both shapes, or return None if one can."""
    if actual is None or expected is None:
        return None
    if len(actual) != len(expected):
        return f"the rank is {len(actual)}, not {len(expected)}"
    for axis, size in enumerate(actual):
        if size != expected[axis] and size >= 0 and expected[axis] >= 0:
            return f"axis {axis} is {size}, not {expected[axis]}"
    return None


def show(dims: Dims | None) -> str:
    """Write dimensions as TensorFlow-Java does."""
    if dims is None:
        return "<unknown>"
    return f"[{', '.join(['?' if size < 0 else str(size) for size in dims])}]"

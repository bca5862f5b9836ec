"""Reshape: the rule for `0` and `-1`, on known and partial shapes."""

from __future__ import annotations

import functools
import math
from typing import Any, SupportsIndex

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.errors import ShapeError
from pybridge.ops.base import Op, lower
from pybridge.shape import MAX_RANK, Dims, Shape, ShapeLike, check_dims, check_integer


def reshape(
    x: Any,
    shape: ShapeLike | SupportsIndex,
    copy: bool | None = True,
    *,
    allowzero: bool = False,
    out: Array | None = None,
) -> Array:
    """Give an array a new shape, keeping its elements in C order.

    In `shape`, a 0 keeps that dimension (unless `allowzero`, or `shape` is a `Shape`) and one -1 is inferred.
    `copy=True` gives an independent C-order array, `copy=False` a view or a ValueError, and `copy=None` a
    view if there is one. `out` receives the result, and may overlap `x`.

    >>> reshape(np.ones((2, 3, 4)), [0, -1]).shape
    (2, 12)
    """
    array = x if type(x) is np.ndarray else backend.as_array(x, "reshape")
    if type(shape) is list or type(shape) is tuple:
        try:
            return backend.run(array, (), _result_dims(array.shape, allowzero, *shape), copy, out)
        except TypeError:
            pass  # Perhaps the cache met an unhashable dimension, which the op can name or convert.
    return Reshape(shape, allowzero=allowzero)(array, copy, out=out)


# Typed, so that 2.0 and True do not pass as the 2 and 1 of an earlier call.
@functools.lru_cache(maxsize=1024, typed=True)
def _result_dims(dims: Dims, allowzero: bool, *target: Any) -> Dims:
    return lower(Reshape(target, allowzero=allowzero), dims)[1]


class Reshape(Op):
    """Replace `num_axes` dimensions, starting at `axis`, by `shape`; by default all of them.

    A negative `axis` counts from one past the last dimension, as in Caffe.

    >>> print(Reshape([-1], axis=1).infer_shape([None, 3, 4]))
    [?, 12]
    """

    _keywords = {"allowzero": False, "axis": 0, "num_axes": -1}  # noqa: RUF012 - a ClassVar in Op

    shape: Dims
    allowzero: bool
    axis: int
    num_axes: int

    def __init__(
        self,
        shape: ShapeLike | SupportsIndex,
        *,
        allowzero: bool = False,
        axis: SupportsIndex = 0,
        num_axes: SupportsIndex = -1,
        name: str | None = None,
    ) -> None:
        if isinstance(shape, Shape):
            if shape._dims is None:
                raise ShapeError("Reshape: the target is <unknown>, but its rank must be known")
            target = shape._dims
            allowzero = allowzero or 0 in target
        else:
            target = check_dims((shape,) if isinstance(shape, int | np.integer) else shape, "Reshape")
        if target.count(-1) > 1:
            raise ShapeError(f"Reshape: the target {list(target)} has more than one -1, and only one can be inferred")
        if allowzero and 0 in target and -1 in target:
            raise ShapeError(f"Reshape: the target {list(target)} has a literal 0, so its -1 could be any size")
        axis = check_integer(axis, "Reshape", "axis")
        num_axes = check_integer(num_axes, "Reshape", "num_axes")
        if num_axes < -1:
            raise ShapeError(f"Reshape: num_axes must be 0 or more, or -1 for all that remain, got {num_axes}")
        super().__init__(name, shape=target, allowzero=bool(allowzero), axis=axis, num_axes=num_axes)

    def _infer(self, dims: Dims | None) -> Dims | None:
        if dims is None:
            # Every rank with room for the window and one spare axis behaves alike.
            rank = min(abs(self.axis) + max(self.num_axes, len(self.shape)) + 1, MAX_RANK)
            result = self._infer((-1,) * rank)
            return result if self.axis >= 0 and self.num_axes == -1 else None
        start = self.axis if self.axis >= 0 else len(dims) + self.axis + 1
        stop = len(dims) if self.num_axes == -1 else start + self.num_axes
        if not 0 <= start <= stop <= len(dims):
            raise ShapeError(f"axis={self.axis} and num_axes={self.num_axes} reach outside its {len(dims)} axes")
        try:
            return _solve(list(dims), self.shape, self.allowzero, start, stop)
        except ShapeError as error:
            if self.allowzero or 0 not in self.shape or -1 in self.shape or min(dims, default=1) > 0:
                raise
            raise ShapeError(f"{error}. A 0 keeps the input's dimension; pass allowzero=True to mean zero") from None


def _solve(dims: list[int], target: Dims, allowzero: bool, start: int, stop: int) -> Dims:
    """Balance the element counts of the two sides, and fill in each unknown that has only one possible size."""
    copied = [] if allowzero else [start + i for i, size in enumerate(target) if size == 0]
    if copied and copied[-1] >= len(dims):
        raise ShapeError(f"a 0 keeps the input's axis {copied[-1]}, but the input has only {len(dims)} axes")

    # Kept axes stand on both sides and cancel. That leaves `have` of the input to become `want` of the result.
    # A 0 can copy an axis from beyond the window, which then stands twice in the result.
    kept = [*range(start), *(axis for axis in copied if axis < stop), *range(stop, len(dims))]
    have = [dims[axis] for axis in range(start, stop) if axis not in copied]
    want = [size for size in target if size > 0 or (size == 0 and allowzero)]
    want += [dims[axis] for axis in copied if axis >= stop]
    have_count, want_count = abs(math.prod(have)), abs(math.prod(want))
    have_open, want_open = have_count > 0 and -1 in have, want_count > 0 and -1 in want

    inferred = -1
    if -1 in target:
        if want_count == 0:
            raise ShapeError("its other dimensions hold 0 elements, so the -1 could be any size")
        if not have_open:
            quotient, remainder = divmod(have_count, want_count)
            if remainder:
                raise ShapeError(f"{have_count} elements{_each(kept)} do not divide by {want_count}")
            if quotient <= 1 or not want_open:
                inferred = quotient
            if quotient == 1:
                for axis in copied:
                    dims[axis] = abs(dims[axis]) if axis >= stop else dims[axis]
    elif not _can_balance(have_count, have_open, want_count, want_open) and all(dims[axis] for axis in kept):
        # Only an empty tensor is left to fit, so one of the unknown kept axes must be 0.
        unknown = [axis for axis in kept if dims[axis] < 0]
        if not unknown:
            scale = math.prod(dims[axis] for axis in kept)
            held = f"{'a multiple of ' * have_open}{have_count * scale}"
            raise ShapeError(f"the input has {held} elements, but the target has {want_count * scale}")
        if len(unknown) == 1:
            dims[unknown[0]] = 0

    window = [dims[start + i] if start + i in copied else inferred if n < 0 else n for i, n in enumerate(target)]
    return (*dims[:start], *window, *dims[stop:])


def _can_balance(have: int, have_open: bool, want: int, want_open: bool) -> bool:
    """Tell whether two counts can be equal. An open `have` is any multiple; an open `want` any but zero."""
    if have_open:
        return want_open or want % have == 0
    if want_open:
        return have > 0 and have % want == 0
    return have == want


def _each(kept: list[int]) -> str:
    return f" (beside the kept axes {kept})" if kept else ""

"""Reshape: the rule for `0` and `-1`, on known and partial shapes."""

from __future__ import annotations

import functools
import math
from typing import Any, SupportsIndex

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.errors import ShapeError
from pybridge.ops.base import Op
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
def _result_dims(dims: Dims, allowzero: bool, *target: Any) -> Any:
    return _op(allowzero, *target)._checked(dims)


@functools.lru_cache(maxsize=1024, typed=True)
def _op(allowzero: bool, *target: Any) -> Reshape:
    return Reshape(target, allowzero=allowzero)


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
    _copied: tuple[int, ...]
    """The places of the zeros that keep a dimension."""

    _inferred: int | None
    """The place of the -1."""

    _literal: int
    """The product of the other dimensions."""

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
        vars(self).update(
            _copied=() if allowzero else tuple([place for place, size in enumerate(target) if size == 0]),
            _inferred=target.index(-1) if -1 in target else None,
            _literal=math.prod([size for size in target if size > 0 or (size == 0 and allowzero)]),
        )

    def _infer(self, dims: Dims | None) -> Dims | None:
        """Balance the element counts of the two sides, and fill in each unknown that has one possible size."""
        if dims is None:
            # Every rank with room for the window and one spare axis behaves alike.
            rank = min(abs(self.axis) + max(self.num_axes, len(self.shape)) + 1, MAX_RANK)
            probed = self._infer((-1,) * rank)
            return probed if self.axis >= 0 and self.num_axes == -1 else None
        rank = len(dims)
        start = self.axis if self.axis >= 0 else rank + self.axis + 1
        stop = rank if self.num_axes == -1 else start + self.num_axes
        if not 0 <= start <= stop <= rank:
            raise ShapeError(f"axis={self.axis} and num_axes={self.num_axes} reach outside its {rank} axes")

        # Kept axes stand on both sides and cancel. That leaves `have` elements of the input to become `want`
        # of the result. A count is open if it has an unknown factor.
        window, replaced = [*self.shape], [*dims[start:stop]]
        want, want_open = self._literal, False
        for place in self._copied:
            axis = start + place
            if axis >= rank:
                raise self._unfit(dims, f"a 0 keeps the input's axis {axis}, but the input has only {rank} axes")
            window[place] = dims[axis]
            if axis < stop:
                replaced[place] = 1
            else:  # Caffe lets a 0 copy an axis from beyond the window, which then stands twice in the result.
                want, want_open = want * abs(dims[axis]), want_open or dims[axis] < 0
        have = abs(math.prod(replaced))
        have_open = have > 0 and -1 in replaced

        if self._inferred is None:
            if not _can_balance(have, have_open, want, want_open and want > 0):
                return self._infer_empty(dims, start, stop, window, have, have_open, want)
        elif want == 0:
            raise ShapeError("its other dimensions hold 0 elements, so the -1 could be any size")
        elif not have_open:
            if have % want:
                beside = " (beside the axes that are kept)" if self._copied or stop - start < rank else ""
                raise ShapeError(f"{have} elements{beside} do not divide by {want}")
            if want_open and have == want:  # No factor is left for the axes copied from beyond the window.
                return self._infer(_settled(dims, [start + place for place in self._copied], stop, 1))
            if have == 0 or not want_open:
                window[self._inferred] = have // want
        return tuple(window) if stop - start == rank else (*dims[:start], *window, *dims[stop:])

    def _infer_empty(
        self, dims: Dims, start: int, stop: int, window: list[int], have: int, have_open: bool, want: int
    ) -> Dims | None:
        """Finish `_infer` where the counts cannot balance, so that only a kept axis of size 0 makes the input fit."""
        kept = [axis for axis in range(len(dims)) if not start <= axis < stop or axis - start in self._copied]
        unknown = [axis for axis in kept if dims[axis] < 0]
        scale = math.prod([dims[axis] for axis in kept])
        if scale and not unknown:
            held = f"{'a multiple of ' * have_open}{have * scale}"
            raise self._unfit(dims, f"the input has {held} elements, but the target has {want * scale}")
        if scale and len(unknown) == 1:
            return self._infer(_settled(dims, unknown, 0, 0))
        return (*dims[:start], *window, *dims[stop:])

    def _unfit(self, dims: Dims, reason: str) -> ShapeError:
        if self._copied and self._inferred is None and min(dims, default=1) <= 0:
            reason += ". A 0 keeps the input's dimension; pass allowzero=True to mean zero"
        return ShapeError(reason)


def _settled(dims: Dims, axes: list[int], first: int, size: int) -> Dims:
    """Give `size` to the unknown dimensions among `axes`, from axis `first` on."""
    return tuple([size if known < 0 and axis >= first and axis in axes else known for axis, known in enumerate(dims)])


def _can_balance(have: int, have_open: bool, want: int, want_open: bool) -> bool:
    """Tell whether two counts can be equal. An open `have` is any multiple; an open `want` any but zero."""
    if have_open:
        return want_open or want % have == 0
    if want_open:
        return have > 0 and have % want == 0
    return have == want

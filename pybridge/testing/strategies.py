"""Hypothesis strategies for partial shapes, and for arrays in the layouts that break glue code."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from pybridge.backend import Array
from pybridge.jvm.dtypes import NAMES, parse
from pybridge.shape import Shape, ShapeLike

LAYOUTS = ("c", "fortran", "permuted", "stepped", "reversed", "broadcast", "unaligned", "swapped", "read-only")


def shapes(max_rank: int = 5, max_size: int = 6, *, partial: bool = True) -> st.SearchStrategy[Shape]:
    """Draw shapes, with scalars and zeros; if `partial`, also with unknown dimensions and unknown rank."""
    ranked = st.lists(st.integers(-1 if partial else 0, max_size), max_size=max_rank).map(Shape.of)
    return st.integers(0, 9).flatmap(lambda odds: st.just(Shape.unknown()) if partial and odds == 1 else ranked)


@st.composite
def arrays(
    draw: st.DrawFn, dtype: Any = None, shape: ShapeLike | None = None, layouts: Sequence[str] = LAYOUTS
) -> Array:
    """Draw arrays of random bits, so floats include NaNs.

    By default they have any dtype that NumPy and Java share, and any small shape. The unknown parts of a
    `shape` are drawn.
    """
    kind = parse(draw(st.sampled_from([name for name in NAMES if name != "bfloat16"])) if dtype is None else dtype)
    pattern = Shape.unknown() if shape is None else Shape.of(shape)
    if pattern.numDimensions() < 0:
        pattern = draw(shapes(4, 5, partial=False))
    dims = [draw(st.integers(0, 5)) if size is None else size for size in pattern]
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    octets = rng.integers(0, 2 if kind.kind == "b" else 256, math.prod(dims) * kind.itemsize, np.uint8)
    return in_layout(octets.view(kind).reshape(dims), draw(st.sampled_from(layouts)))


def in_layout(array: Array, layout: str) -> Array:
    """Return a copy of an array in one of `LAYOUTS`. "broadcast" repeats the first row; the others keep all."""
    result: Array
    match layout:
        case "c" | "read-only":
            result = array.copy()
            result.flags.writeable = layout == "c"
            return result
        case "broadcast":
            return np.broadcast_to(array[:1].copy() if array.ndim else array.copy(), array.shape)
        case "swapped":
            return array.byteswap().view(array.dtype.newbyteorder("S"))
        case "fortran":
            result = np.empty(array.shape, array.dtype, order="F")
        case "permuted":
            order = np.roll(np.arange(array.ndim), 1)
            result = np.empty([array.shape[axis] for axis in order], array.dtype).transpose(np.argsort(order))
        case "stepped":
            result = np.empty([2 * size for size in array.shape], array.dtype)[_steps(2, array.ndim)]
        case "reversed":
            result = np.empty(array.shape, array.dtype)[_steps(-1, array.ndim)]
        case "unaligned":
            result = np.ndarray(array.shape, array.dtype, np.empty(array.nbytes + 1, np.uint8), 1)
        case _:
            raise ValueError(f"in_layout: the layout must be one of {LAYOUTS}, got {layout!r}")
    result[...] = array
    return result


def _steps(step: int, rank: int) -> Any:
    return (*[slice(None, None, step)] * rank, ...)

"""Copying between any two layouts at close to the speed of a plain copy."""

import functools
import itertools
from typing import Any

import numpy as np

from pybridge.backend.arrays import Array
from pybridge.backend.kernels import as_bits, copy_tiles, widened
from pybridge.backend.memory import allocate
from pybridge.backend.planner import plan_copy, simplify
from pybridge.backend.threads import SHARED, share, threads_for

SMALL = 256 << 10
"""Below this many bytes, NumPy is done before a plan would pay for itself."""


def contiguous(array: Array, dtype: np.dtype[Any] | None = None) -> Array:
    """Return an independent C-order copy. `dtype` may differ from the array's in byte order."""
    result = allocate(array.shape, array.dtype if dtype is None else dtype)
    copy_into(result, array)
    return result


def copy_into(target: Array, source: Array) -> None:
    """Copy between two arrays of one shape that do not overlap."""
    plain = source.nbytes < SHARED and source.flags.c_contiguous and target.flags.c_contiguous
    # Elements that hold references cannot be moved as bits, nor without the GIL.
    if plain or source.nbytes < SMALL or source.dtype.hasobject:
        np.copyto(target, source)
        return
    threads = threads_for(source.nbytes)
    target, source = simplify(target, source)
    if (wide := widened(target, source)) is None:
        _copy_planned(target, source, threads)
    else:
        _copy_planned(as_bits(target)[..., :-1], wide, threads)
        target[..., -1] = source[..., -1]


def _copy_planned(target: Array, source: Array, threads: int) -> None:
    plan = plan_copy(source.shape, source.strides, source.itemsize)
    cuts = [
        [slice(start, start + extent) for start in range(0, size, extent)]
        for size, extent in zip(source.shape, plan.tile, strict=True)
    ]
    share(functools.partial(copy_tiles, target, source, plan), list(itertools.product(*cuts)), threads)

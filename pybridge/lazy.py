"""Ops applied on demand."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.ops import Chain, Op
from pybridge.ops.base import lower


def lazy(x: Any, op: Op) -> LazyArray:
    """Describe ``op(x)`` without computing it. The sizes are checked now; `x` is read when the result is.

    >>> from pybridge import Transpose
    >>> lazy(np.arange(6).reshape(2, 3), Transpose())[1]
    array([1, 4])
    """
    return LazyArray(x, op)


class LazyArray:
    """The result of `lazy`. Indexing it, by NumPy's rules, reads only those elements and gives a new array."""

    _source: Array
    _op: Chain

    def __init__(self, x: Any, op: Op) -> None:
        if not isinstance(op, Op):
            raise TypeError(f"lazy: op must be an op such as Reshape([0, -1]), got {type(op).__name__}")
        if isinstance(x, LazyArray):
            self._source, self._op = x._source, Chain(x._op, op)
        else:
            # A view of our own keeps its shape even if the caller assigns to x.shape.
            self._source, self._op = backend.as_array(x, "lazy").view(), Chain(op)
        self._moves, self._dims = lower(self._op, self._source.shape)

    @property
    def shape(self) -> tuple[int, ...]:
        """The result's shape."""
        return self._dims

    @property
    def dtype(self) -> np.dtype[Any]:
        """The source's dtype."""
        return self._source.dtype

    @property
    def ndim(self) -> int:
        """The result's rank."""
        return len(self._dims)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._dims)

    def eval(self, out: Array | None = None) -> Array:
        """Compute the whole result, into a new C-order array or into `out`."""
        return self._op(self._source, out=out)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        result = self._op(self._source, copy is not False)
        return np.asarray(result, dtype, copy=False if copy is False else None)

    def __getitem__(self, key: Any) -> Any:
        return backend.select(self._source, self._moves, self._dims, key)

    def __len__(self) -> int:
        if not self._dims:
            raise TypeError("len() of a 0-d LazyArray")
        return self._dims[0]

    def __repr__(self) -> str:
        return f"<LazyArray {list(self._dims)} {self.dtype}: {self._op} of {list(self._source.shape)}>"

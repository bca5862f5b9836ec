"""NumPy alone."""

from typing import Any

import numpy as np

from benchmarks.harness import Work
from benchmarks.inputs import streamed


def small_reshape(arrays: Any) -> Work:
    return lambda: [np.reshape(x, (6, -1), copy=True) for x in arrays]


def plain_reshape(x: Any) -> Work:
    return lambda: np.reshape(x, (len(x), -1), copy=True)


def chain(value: Any) -> Work:
    x, rows = value
    return lambda: x.transpose(1, 0, 2).reshape(x.shape[1], -1).T[:rows].copy()


def layout(value: Any) -> Work:
    return lambda: np.reshape(value[2], -1, copy=True)


def stream_to(count: int) -> Work:
    return streamed(count, lambda: np.ones(count, np.float32)[-1])


op_call = plain_reshape
lazy_rows = chain
stream_from = stream_to_large_heap = stream_to

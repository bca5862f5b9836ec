"""The loop of a stream from Java, in NumPy: `Tensor.allocate` gives zeros, which the loop then fills."""

from typing import Any

import numpy as np

from benchmarks.harness import Work
from benchmarks.inputs import streamed


def zeros_filled(count: int) -> Any:
    x = np.zeros(count, np.float32)
    x.fill(1)
    return x


def stream_from(count: int) -> Work:
    return streamed(count, lambda: zeros_filled(count)[-1])

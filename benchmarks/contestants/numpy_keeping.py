"""The streams with no bridge, but keeping as many arrays as are on loan between two collections."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.contestants.numpy_zeros import zeros_filled
from benchmarks.harness import Work
from benchmarks.inputs import streamed

_KEPT_BYTES = 384 << 20


def _stream(count: int, make: Callable[[], Any]) -> Work:
    kept: deque[Any] = deque(maxlen=_KEPT_BYTES // (4 * count))

    def step() -> Any:
        kept.append(make())
        return kept[-1][-1]

    return streamed(count, step)


def stream_to(count: int) -> Work:
    return _stream(count, lambda: np.ones(count, np.float32))


def stream_from(count: int) -> Work:
    return _stream(count, lambda: zeros_filled(count))

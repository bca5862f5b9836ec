"""JPype as its guide shows it: `JArray.of` there, `np.array` back."""

from typing import Any

import numpy as np
from jpype import JArray

from benchmarks.contestants.jpype_glue import start
from benchmarks.harness import Work

__all__ = ["start"]


def flat_trip(x: Any) -> Work:
    return lambda: np.array(JArray.of(x))


nested_trip = flat_trip

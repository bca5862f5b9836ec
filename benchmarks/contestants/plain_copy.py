"""The limit: one copy of as many contiguous bytes into new memory, on one thread."""

from typing import Any

import numpy as np

from benchmarks.harness import Work

CHECKED = False


def flat_to(x: Any) -> Work:
    return np.ones(x.nbytes, np.uint8).copy


def chain(value: Any) -> Work:
    return flat_to(value[0])


def layout(value: Any) -> Work:
    return flat_to(value[2])


flat_from = flat_trip = nested_trip = tensor_trip = buffer_trip = tensor_call = flat_call = flat_callback = flat_to
plain_reshape = op_call = java_of = java_view = java_elements = flat_to

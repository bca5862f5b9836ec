"""How every hand-written bridge moves a shape."""

from typing import Any

from benchmarks.harness import Work


def dims_of(shape: Any) -> tuple[int, ...]:
    return tuple([shape.size(axis) for axis in range(shape.numDimensions())])


def trips(make: Any, many: Any) -> Work:
    return lambda: [dims_of(make(*dims)) for dims in many]

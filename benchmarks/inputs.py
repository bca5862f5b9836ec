"""Each function returns a task's input and its right result."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.layouts import Layout

Pair = tuple[Any, Any]

CALLBACKS = 200
"""How often Java calls back within one call from Python."""


def streamed(count: int, step: Callable[[], Any]) -> Callable[[], Any]:
    """Return the work of repeating a step on `count` float32s until 10 GB have passed."""
    return lambda: min(step() for _ in range(10**10 // (4 * count)))


def dims(seed: int, count: int) -> Pair:
    """Make different shapes of rank 4."""
    many = [tuple(row) for row in np.random.default_rng(seed).integers(1, 2000, (count, 4)).tolist()]
    return many, many


def flattened_dims(seed: int, count: int) -> Pair:
    """Make different shapes, and what `[0, -1]` makes of each."""
    many, _ = dims(seed, count)
    return many, [(first, b * c * d) for first, b, c, d in many]


def floats(shape: tuple[int, ...], transposed: bool = False) -> Pair:
    """Make a float32 array of small whole numbers."""
    array = np.resize(np.arange(1021, dtype=np.float32), shape)
    return (array.T, array.T) if transposed else (array, array)


def flat_floats(count: int) -> Pair:
    """Make a flat float32 array."""
    return floats((count,))


def reversed_floats(count: int) -> Pair:
    """Make a flat array, and a copy in reverse."""
    array, _ = flat_floats(count)
    return array, array[::-1].copy()


def total(count: int) -> Pair:
    """Make a flat array and its sum."""
    array, _ = flat_floats(count)
    return array, array.sum(dtype=np.float64)


def last(count: int) -> Pair:
    """Make a flat array and its last element."""
    array, _ = flat_floats(count)
    return array, array[-1]


def small_arrays(seed: int, count: int) -> Pair:
    """Make arrays of 24 elements, in `count` different shapes of rank 5 to 9."""
    rng = np.random.default_rng(seed)
    shapes: set[tuple[int, ...]] = set()
    while len(shapes) < count:
        shape = np.ones(rng.integers(5, 10), int)
        for prime in (2, 2, 2, 3):
            shape[rng.integers(len(shape))] *= prime
        shapes.add(tuple(shape.tolist()))
    return [np.arange(24.0).reshape(shape) for shape in shapes], [np.arange(24.0).reshape(6, 4)] * count


def reshaped(shape: tuple[int, ...]) -> Pair:
    """Make an array, and the same with all but its first axis merged."""
    array, _ = floats(shape)
    return array, array.reshape(len(array), -1)


def chained(shape: tuple[int, int, int], rows: int | None = None) -> Pair:
    """Make an array, and the first rows of it transposed, reshaped and transposed again."""
    array, _ = floats(shape)
    return (array, rows), array.transpose(1, 0, 2).reshape(shape[1], -1).T[:rows]


def laid_out(layout: Layout) -> Pair:
    """Make the layout, its base and its view; and the view's elements in C order."""
    base, view = layout.build(np.random.default_rng(0))
    return (layout, base, view), view.ravel()


def given(value: Any, expected: Any) -> Pair:
    """Pass both on as they are."""
    return value, expected

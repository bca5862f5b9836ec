"""Assertions whose failures say what differs, and where."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.shape import Shape, ShapeLike, conflict


def assert_shape(value: Any, expected: ShapeLike) -> None:
    """Assert that an array or a shape, Python's or Java's, has all that `expected` knows.

    >>> assert_shape(np.ones((8, 3)), [None, 3])
    """
    __tracebackhide__ = True
    if backend.is_from_jpype(value):
        from pybridge.jvm import from_java

        value = from_java(value)
    actual, wanted = value if isinstance(value, Shape) else Shape.of(np.shape(value)), Shape.of(expected)
    reason = conflict(actual._dims, wanted._dims)
    if reason or actual.merge(wanted) != actual:
        raise AssertionError(f"the shape is {actual}, but {wanted} was expected: {reason or 'less of it is known'}")


def assert_round_trip(value: Any, through: Callable[[Any], Any] | None = None) -> None:
    """Assert that a Shape, an array or a list of either comes back from Java the same, bit for bit.

    `through` is a `java_function` that should give its argument back.
    """
    __tracebackhide__ = True
    from pybridge.jvm import from_java, to_java

    # Taken first: if Java changed shared memory, the value and the result would still agree.
    sent = _snapshot(value)
    if difference := _difference(sent, from_java(to_java(value)) if through is None else through(value)):
        raise AssertionError(f"the round trip{'' if through is None else f' through {through!r}'} {difference}")


def _snapshot(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_snapshot(item) for item in value]
    return value if isinstance(value, Shape) else _native(backend.as_array(value, "assert_round_trip"))


def _native(array: Array) -> Array:
    return backend.contiguous(array, array.dtype.newbyteorder("="))


def _difference(sent: Any, back: Any) -> str | None:
    if isinstance(sent, Shape):
        return None if isinstance(back, Shape) and sent == back else f"changed the shape {sent} to {_describe(back)}"
    if isinstance(sent, list) and isinstance(back, list) and len(sent) == len(back):
        found = ((place, _difference(*pair)) for place, pair in enumerate(zip(sent, back, strict=True)))
        return next((f"{difference}, in item {place}" for place, difference in found if difference), None)
    if isinstance(sent, list) or _describe(sent) != _describe(back):
        return f"changed {_describe(sent)} to {_describe(back)}"
    back = _native(back)
    bits = np.dtype(f"V{sent.itemsize}")
    differs = sent.view(bits) != back.view(bits)
    if not differs.any():
        return None
    index = tuple(map(int, np.unravel_index(differs.argmax(), sent.shape)))
    return (
        f"changed {differs.sum()} of {sent.size} elements of {_describe(sent)}; "
        f"the first is at index {index}, where {sent[index]} became {back[index]}"
    )


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of dtype {value.dtype.name} and shape {value.shape}"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return str(value) if isinstance(value, Shape) else f"a {type(value).__name__}"

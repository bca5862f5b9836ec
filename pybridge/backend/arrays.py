"""Seeing what users pass as a NumPy array."""

import sys
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def is_array_like(value: object) -> bool:
    """Tell whether `value` offers its memory by NumPy's protocols, DLPack or the buffer protocol."""
    return hasattr(value, "__dlpack__") or hasattr(value, "__array__") or _exported(value) is not None


def is_from_jpype(value: object) -> bool:
    """Tell whether a value is one of JPype's, without importing it."""
    return hasattr(type(value), "class_")


def root_of(array: Array) -> Array:
    """Return the last array behind a view. Its `base` is None, or the foreign object that has the memory."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def as_array(value: Any, operation: str, copy: bool | None = None) -> Array:
    """Return a plain ndarray over the memory of `value`; of a nested list, a new one."""
    if type(value) is np.ndarray:
        return value
    # numpy.ma is slow to import, and no masked array exists until it has been.
    if "numpy.ma" in sys.modules and isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{operation}: a masked array would lose its mask; pass x.filled(value) or x.data")
    if not isinstance(value, np.ndarray | np.generic):
        # JPype's objects export buffers that can be stale, shifted or longer than the object.
        if is_from_jpype(value):
            raise TypeError(f"{operation}: got the Java object {type(value).__name__}; convert it with from_java")
        if hasattr(value, "__dlpack__"):
            try:
                return np.from_dlpack(value)
            except (BufferError, RuntimeError) as error:
                raise TypeError(f"{operation}: cannot use this {type(value).__name__} on the CPU: {error}") from error
        if (exported := _exported(value)) is not None:
            value = exported  # NumPy alone would read bytes as one string.
    return np.asarray(value, copy=False if copy is False else None)


def check_copy(copy: object, operation: str) -> bool | None:
    """Return the three-valued `copy` argument as True, False or None."""
    if copy is None or isinstance(copy, bool | np.bool):
        return None if copy is None else bool(copy)
    raise TypeError(f"{operation}: copy must be True, False or None, got {type(copy).__name__}")


def _exported(value: Any) -> memoryview | None:
    try:
        return memoryview(value)
    except TypeError:
        return None

"""The dtypes that cross, and the Java primitives that carry them."""

import functools
from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]

CARRIERS = {
    "bool": "boolean",
    "int8": "byte",
    "int16": "short",
    "int32": "int",
    "int64": "long",
    "uint8": "byte",
    "uint16": "short",
    "uint32": "int",
    "uint64": "long",
    "float16": "short",
    "bfloat16": "short",
    "float32": "float",
    "float64": "double",
    "complex64": None,
    "complex128": None,
}
"""Each dtype, in the order of `org.pybridge.DType`, with the primitive that holds its bits."""

NAMES = list(CARRIERS)

PRIMITIVES = ("byte", "char", "short", "int", "long", "float", "double", "boolean")
"""In the order of `Mailbox.makeBuffer` and `ArrayCopy.PRIMITIVES`. The last has no buffer."""

NATURAL: dict[str, DType] = {
    **{primitive: np.dtype(name) for name, primitive in reversed(CARRIERS.items()) if primitive and name != "bfloat16"},
    "char": np.dtype("uint16"),
}
"""The dtype of each primitive, when nothing says otherwise."""

_REFUSED = {
    "U": "strings",
    "S": "strings",
    "T": "strings",
    "O": "Python objects",
    "M": "dates",
    "m": "time spans",
    "V": "structured or raw records",
}


@functools.lru_cache(maxsize=256)
def code_of(dtype: DType) -> int:
    """Return a dtype's place in `org.pybridge.DType`, whatever its byte order; TypeError if it has none."""
    if dtype.name in CARRIERS:
        return NAMES.index(dtype.name)
    what = _REFUSED.get(dtype.kind) if dtype.type.__module__ == "numpy" or dtype.kind != "V" else None
    raise TypeError(
        f"an array of {what or 'this type'} (dtype {dtype}) cannot cross to Java; convert it to one of "
        + ", ".join(NAMES)
    )


@functools.cache
def dtype_of(code: int) -> DType:
    """Return the native dtype at this place in `org.pybridge.DType`."""
    return parse(NAMES[code])


def parse(dtype: Any) -> DType:
    """Return the dtype that a user's `dtype=` names."""
    if isinstance(dtype, str) and dtype == "bfloat16":
        try:
            import ml_dtypes
        except ImportError:
            raise TypeError("NumPy has no bfloat16 of its own; install ml_dtypes") from None
        dtype = ml_dtypes.bfloat16
    result: DType = np.dtype(dtype)
    return result


@functools.lru_cache(maxsize=256)
def carries(primitive: str, dtype: DType) -> bool:
    """Tell whether a primitive holds the bits of this dtype."""
    name = NAMES[code_of(dtype)]
    return name == "uint16" if primitive == "char" else CARRIERS[name] == primitive


def require_carrier(primitive: str, dtype: DType, java_type: str) -> None:
    """Refuse a dtype that would have to be converted."""
    if not carries(primitive, dtype):
        raise TypeError(
            f"to_java: a {dtype.name} array cannot become {java_type}, since no dtype is converted in silence; "
            f"use x.astype({NATURAL[primitive].name!r})"
        )

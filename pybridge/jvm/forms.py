"""The table of Java types that values can become, and come back from."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from pybridge.backend import Array
from pybridge.errors import ShapeError
from pybridge.jvm import dtypes
from pybridge.jvm.dtypes import DType
from pybridge.shape import Shape


class Fit(enum.IntEnum):
    """How well a value suits a Java type. An overload with lower ones is preferred."""

    OWN = 0
    EXACT = 2
    BUFFER = 4
    ADAPTED = 6
    FLATTENED = 8
    BYTES = 10
    LOOSE = 12
    OBJECT = 14


class Form:
    """One Java type's conversions. A value is an ndarray, a Shape or a list."""

    name: str
    readable = True

    def fit(self, value: Any) -> int | None:
        """Return how well the value suits the type, judged by its type, dtype and rank; None if it does not."""
        raise NotImplementedError

    def write(self, value: Any, copy: bool | None = None) -> Any:
        """Return the value as this Java type."""
        raise NotImplementedError

    def read(self, obj: Any, copy: bool | None = None) -> Any:
        """Return the value of an object of this Java type."""
        raise NotImplementedError

    def retype(self, obj: Any, array: Array, dtype: DType) -> Array:
        """Return what `read` gave as the dtype that the user says it is."""
        if array.dtype.name == dtype.name:
            return array
        carrier = dtypes.CARRIERS[array.dtype.name]
        if carrier is None or not dtypes.carries(carrier, dtype):
            raise TypeError(
                f"from_java: this {self.name} holds {array.dtype.name}, not {dtype.name}, and no dtype is "
                "converted in silence; use astype on the result"
            )
        return array.view(dtype if array.dtype.isnative else dtype.newbyteorder("S"))

    def wrong_rank(self, rank: int | None, array: Array) -> ShapeError:
        """Return the error for an array that is not of this type's rank."""
        return ShapeError(f"to_java: {self.name} has rank {rank}, but the array has shape {list(array.shape)}")

    def require_array(self, value: Any) -> Array:
        """Return the value if it is an array."""
        if type(value) is not np.ndarray:
            raise TypeError(f"to_java: {describe(value)} cannot become {self.name}; pass a NumPy array")
        return value


def describe(value: object) -> str:
    """Name a value in a message, without its contents."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype.name} array of shape {list(value.shape)}"
    return f"Shape {value}" if isinstance(value, Shape) else type(value).__name__


def bit_fit(primitive: str, dtype: DType, fit: Fit) -> int | None:
    """Return `fit` if the primitive carries the dtype; a little worse if it does so only as bits."""
    return fit + (dtype.name != dtypes.NATURAL[primitive].name) if dtypes.carries(primitive, dtype) else None


def cannot_share(operation: str, what: str, reason: str) -> ValueError:
    """Return the error for copy=False."""
    return ValueError(f"{operation}: copy=False, but {what} cannot be shared: {reason}; pass copy=None to allow a copy")


_named: dict[str, Form] = {}

array_factories: list[Callable[[Any], Form | None]] = []
"""Each makes the form of some Java array classes."""

_caches: list[Callable[[], None]] = []

Result = TypeVar("Result")


def by_class(function: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """Cache a function of a class until the table changes."""
    cached = functools.cache(function)
    _caches.append(cached.cache_clear)
    return cached


def register(form: Form) -> None:
    """Add a form, or replace the one of the same name."""
    _named[form.name.replace("$", ".")] = form
    for clear in _caches:
        clear()


@by_class
def form_of(cls: Any) -> Form | None:
    """Return the form that makes objects of exactly this class."""
    if (form := _named.get(cls.__name__.replace("$", "."))) is not None:
        return form
    if cls.__name__.endswith("[]"):
        return next(filter(None, (make(cls) for make in array_factories)), None)
    return None


@by_class
def reader_of(cls: Any) -> Form | None:
    """Return the form that reads objects of this class: its own, or its nearest ancestor's."""
    return next((form for form in map(form_of, cls.__mro__) if form is not None and form.readable), None)

"""Arrays as Java's primitive arrays of any rank, by bulk copies; and lists as arrays of objects."""

import functools
from collections.abc import Sequence
from struct import Struct
from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.errors import ShapeError
from pybridge.jvm import dtypes, forms, tensors
from pybridge.jvm.dtypes import DType
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.mailbox import RANK, Mailbox, address_of, give_back, take
from pybridge.jvm.process import java_class
from pybridge.shape import Shape

MAX_LENGTH = 2**31 - 9
"""The longest array that every JVM can make."""

_put_flat = Struct(f"4q{8 * (RANK - 4)}x2q").pack_into
"""Writes four fields, then a rank and one dimension."""

_SHARED = 8 << 20
"""A smaller array is in the cache of the core that made it, and a second thread slows its copy."""

_SHORT = 32 << 10
"""Below this many bytes, JPype reads a flat array sooner in its two copies than we do in one."""

_FEW = 1 << 16
"""Fetching this many elements costs JPype no more than a few calls."""


class PrimitiveArrayForm(Form):
    """A flat array takes any rank, in C order. A nested one takes its own rank."""

    def __init__(self, cls: Any, primitive: str) -> None:
        self.name = cls.__name__
        self.rank = self.name.count("[")
        self.primitive = primitive
        self.dtype = dtypes.NATURAL[primitive]
        self._code = dtypes.PRIMITIVES.index(primitive)
        self._short = _SHORT // self.dtype.itemsize

    def fit(self, value: Any) -> int | None:
        """See `Form.fit`."""
        if type(value) is Shape:
            return Fit.FLATTENED if self.name == "long[]" else None
        if type(value) is not np.ndarray or self.rank not in (1, value.ndim):
            return None
        return forms.bit_fit(self.primitive, value.dtype, Fit.EXACT if self.rank == value.ndim else Fit.FLATTENED)

    def write(self, value: Any, copy: bool | None = None) -> Any:
        """See `Form.write`."""
        if type(value) is Shape and self.name == "long[]":
            if value._dims is None:
                raise ShapeError("to_java: a long[] cannot express the shape <unknown>; use org.pybridge.Shape")
            return self.load(np.array(value._dims, np.int64))
        if copy is False:
            raise forms.cannot_share("to_java", self.name, "it lives on Java's heap; use a Tensor or a buffer")
        return self.load(self.source(self.require_array(value)))

    def source(self, array: Array, private: bool = False) -> Array:
        """Check that an array can become this type, and return it as Java can read it; if `private`, as a copy."""
        if array.dtype is not self.dtype:
            dtypes.require_carrier(self.primitive, array.dtype, self.name)
        if self.rank > 1 and array.ndim != self.rank:
            raise self.wrong_rank(self.rank, array)
        if (array.size if self.rank == 1 else max(array.shape)) > MAX_LENGTH:
            raise ShapeError(
                f"to_java: this {forms.describe(array)} is too long for {self.name}: a Java array holds at most "
                "2^31-9 elements; send it as org.pybridge.Tensor, which has no such limit, or in parts"
            )
        return tensors.shareable(array, private or None)

    def load(self, source: Array) -> Any:
        """Return a new Java array with the elements of `source`."""
        box = self._describe(source)
        result = box.make_array()
        give_back(box)
        return result

    def store(self, obj: Any, array: Array) -> None:
        """Overwrite `array` with the elements of a Java array."""
        box = self._describe(array)
        box.store_array(obj)
        give_back(box)

    def differs(self, obj: Any, array: Array) -> bool:
        """Tell whether any bit of a Java array differs from `array`."""
        box = self._describe(array)
        result: bool = box.array_differs(obj)
        give_back(box)
        return result

    def patch(self, obj: Any, array: Array, where: Array) -> None:
        """Overwrite the elements of a Java array that a boolean mask picks, with those of `array`."""
        box = self._describe(array)
        box.patch_array(obj, address_of(where))
        give_back(box)

    def read(self, obj: Any, copy: bool | None = None) -> Array:
        """See `Form.read`."""
        if copy is False:
            raise forms.cannot_share("from_java", self.name, "it lives on Java's heap; use a Tensor or a buffer")
        if self.rank == 1 and len(obj) < self._short and _length_in_java()(obj) < self._short:
            # A new wrapper, since JPype keeps a stale copy with one that has a view open.
            return self.read_whole(obj[:])
        return self.read_whole(unsliced(obj))

    def read_whole(self, obj: Any) -> Array:
        """Return a copy of a Java array that is known not to be a slice, unless of a short one."""
        if self.rank == 1 and len(obj) < self._short:
            return np.frombuffer(bytearray(obj), self.dtype)
        array = backend.allocate((len(obj),) if self.rank == 1 else self._measure(obj), self.dtype)
        self.store(obj, array)
        return array

    def retype(self, obj: Any, array: Array, dtype: DType) -> Array:
        """See `Form.retype`. Flat bytes hold any dtype."""
        return reinterpret(array, dtype, self.name) if self.name == "byte[]" else super().retype(obj, array, dtype)

    def _measure(self, obj: Any) -> tuple[int, ...]:
        box = take()
        try:
            box.describe_array(obj)
        except java_class("java.lang.IllegalArgumentException") as error:
            raise ShapeError(f"from_java: this {self.name} is not rectangular: {error.getMessage()}") from None
        dims: tuple[int, ...] = box.get_dims[self.rank]()
        give_back(box)
        return dims

    def _describe(self, array: Array) -> Mailbox:
        """Take a mailbox, and describe the array's memory in it."""
        box, threads = take(), 1 if array.nbytes < _SHARED else backend.threads_for(array.nbytes)
        _put_flat(box.memory, 0, address_of(array), array.itemsize, threads, self._code, 1, array.size)
        if self.rank > 1:
            box.put_dims[self.rank](*array.shape)
        return box


class _ListForm(Form):
    """A list as an array of any other form, such as `Tensor[]`."""

    def __init__(self, cls: Any, element: Form) -> None:
        self.name = cls.__name__
        self._class, self._element, self.readable = cls, element, element.readable

    def fit(self, value: Any) -> int | None:
        return list_fit(self._element, value)

    def write(self, value: Any, copy: bool | None = None) -> Any:
        return self._class([self._element.write(item, copy) for item in require_list(value, self.name)])

    def read(self, obj: Any, copy: bool | None = None) -> list[Any]:
        return [None if item is None else self._element.read(item, copy) for item in obj]


def list_fit(element: Form, value: Any) -> int | None:
    """Return the worst fit of a list's items."""
    if not isinstance(value, list | tuple):
        return None
    fits = [element.fit(item) for item in value]
    return None if None in fits else max(filter(None, fits), default=Fit.OWN)


def require_list(value: Any, java_type: str) -> Sequence[Any]:
    """Return the value if it is a list."""
    if not isinstance(value, list | tuple):
        raise TypeError(f"to_java: {forms.describe(value)} cannot become {java_type}; pass a list")
    return value


def reinterpret(octets: Array, dtype: DType, java_type: str) -> Array:
    """Return flat bytes as elements of any dtype."""
    if octets.size % dtype.itemsize:
        raise ShapeError(f"from_java: the {octets.size} bytes of this {java_type} are no whole number of {dtype.name}")
    return octets.view(dtype)


def unsliced(obj: Any) -> Any:
    """Return a Java array that holds just the elements of `obj`.

    A slice is a window that only Python sees: passed as it is, it would give Java the whole array.
    """
    # JPype's copy of a slice fetches the whole array first, so a short window goes element by element.
    if len(obj) < _FEW and 512 * len(obj) + _FEW < _length_in_java()(obj):
        return type(obj)(list(obj))
    return type(obj)(obj)


@functools.cache
def _length_in_java() -> Any:
    return java_class("java.lang.reflect.Array").getLength


def form_named(name: str) -> PrimitiveArrayForm:
    """Return the form of a primitive array type."""
    form = forms.form_of(java_class(name))
    assert isinstance(form, PrimitiveArrayForm)
    return form


def _make_form(cls: Any) -> Form | None:
    primitive = cls.__name__.rstrip("[]")
    if primitive in dtypes.NATURAL:
        return PrimitiveArrayForm(cls, primitive)
    element = forms.form_of(java_class(cls.__name__.removesuffix("[]")))
    return None if element is None else _ListForm(cls, element)


forms.array_factories.append(_make_form)

"""Adding a Java class to those that the bridge converts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pybridge import backend
from pybridge.jvm import forms, shapes, tensors
from pybridge.jvm.dtypes import parse
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.process import java_class
from pybridge.shape import Shape


def register_adapter(
    java_type: Any,
    *,
    to_java: Callable[[Any], Any] | None = None,
    from_java: Callable[[Any], Any] | None = None,
    kind: Literal["array", "shape"] = "array",
    dtypes: Iterable[Any] | None = None,
    rank: int | None = None,
    shares: bool = False,
) -> None:
    """Teach every call of the bridge a Java class, given as a class or by name. Starts no JVM.

    `to_java` gets a Shape, or a C-order array in native byte order, and returns an object of the class.
    `from_java` does the reverse, for subclasses too. `dtypes` and `rank` limit the arrays that the class
    takes. `shares` says that both functions share memory, so that `copy=False` can be met.
    """
    if kind not in ("array", "shape"):
        raise ValueError(f'register_adapter: kind must be "array" or "shape", got {kind!r}')
    name = java_type if isinstance(java_type, str) else java_type.__name__
    if kind == "shape":
        forms.register(ShapeAdapter(name, to_java, from_java))
    else:
        names = None if dtypes is None else tuple([each if each == "bfloat16" else parse(each).name for each in dtypes])
        forms.register(ArrayAdapter(name, to_java, from_java, names, rank, shares, shares))


@dataclass(eq=False)
class _Adapter(Form):
    name: str
    to_java: Callable[[Any], Any] | None
    from_java: Callable[[Any], Any] | None

    def __post_init__(self) -> None:
        self.readable = self.from_java is not None

    def _send(self, value: Any) -> Any:
        if self.to_java is None:
            raise TypeError(f"to_java: {self.name} converts only from Java")
        return self.to_java(value)

    def _receive(self, obj: Any) -> Any:
        assert self.from_java is not None
        return self.from_java(obj)


class ShapeAdapter(_Adapter):
    """Another library's shape."""

    def fit(self, value: Any) -> int | None:
        """See `Form.fit`."""
        return shapes.shape_fit(value, Fit.ADAPTED) if self.to_java else None

    def write(self, value: Any, copy: bool | None = None) -> Any:
        """See `Form.write`."""
        return self._send(Shape.of(value))

    def read(self, obj: Any, copy: bool | None = None) -> Shape:
        """See `Form.read`."""
        return Shape.of(self._receive(obj))


@dataclass(eq=False)
class ArrayAdapter(_Adapter):
    """Another library's array. The rules of the boundary are kept here, so that its functions need not know them."""

    dtypes: tuple[str, ...] | None = None
    rank: int | None = None
    lends: bool = False
    borrows: bool = False
    copies: bool = False
    """Whether `from_java` is known to give a copy. A user's is copied again where one is due."""

    def fit(self, value: Any) -> int | None:
        """See `Form.fit`."""
        if self.to_java is None or type(value) is not np.ndarray or self.rank not in (None, value.ndim):
            return None
        return Fit.ADAPTED + 1 if self.dtypes is None else Fit.ADAPTED if value.dtype.name in self.dtypes else None

    def write(self, value: Any, copy: bool | None = None) -> Any:
        """See `Form.write`."""
        array = self.require_array(value)
        if self.dtypes is not None and array.dtype.name not in self.dtypes:
            raise TypeError(f"to_java: {self.name} takes {', '.join(self.dtypes)}, not {array.dtype.name}; use astype")
        if self.rank not in (None, array.ndim):
            raise self.wrong_rank(self.rank, array)
        if copy is False and not self.lends:
            raise forms.cannot_share("to_java", self.name, "its adapter copies")
        return self._send(tensors.shareable(array, copy))

    def read(self, obj: Any, copy: bool | None = None) -> Any:
        """See `Form.read`."""
        closable = isinstance(obj, java_class("java.lang.AutoCloseable"))
        if copy is False and (closable or not self.borrows):
            raise forms.cannot_share(
                "from_java", self.name, "it is freed by hand" if closable else "its adapter copies"
            )
        array = backend.as_array(self._receive(obj), "from_java")
        if (copy or closable) and not self.copies:
            return backend.contiguous(array)
        return array

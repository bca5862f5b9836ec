"""`to_java` and `from_java`."""

from typing import Any

import jpype
import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import buffers, dtypes, forms, loans, process, shapes, tensors  # noqa: F401 - buffers registers its forms
from pybridge.jvm.forms import Form
from pybridge.ops import reshape
from pybridge.shape import Shape, ShapeLike


def to_java(value: Any, to: Any = None, *, copy: bool | None = None) -> Any:
    """Return a Shape, an array or a list of either as a Java object.

    By default these become `org.pybridge.Shape`, `org.pybridge.Tensor` and arrays of them; `to` is another
    class, or its name. An array is an ndarray, or anything with DLPack or the buffer protocol.
    `copy=None` shares memory if it can, `False` shares or raises ValueError, and `True` copies. A Tensor or
    buffer is read-only in Java if the array is, or if it was copied without being asked.
    """
    if not process.ready:
        process.start_jvm()
    if copy is not None:
        copy = backend.check_copy(copy, "to_java")
    if to is None:
        if type(value) is Shape:
            return shapes.send(value)
        if type(value) is np.ndarray:
            return tensors.send(value, copy)
    elif type(value) is np.ndarray:
        return _target(to).write(value, copy)
    value = normalised(value, "to_java", copy)
    form = default_form(value) if to is None else _target(to)
    if form is None:
        raise TypeError(
            f"to_java: cannot convert {forms.describe(value)}; pass a Shape, an array, or a list of either. "
            "For numbers, use np.array(values, dtype) or Shape.of(values)"
        )
    return form.write(value, copy)


def from_java(obj: Any, *, shape: ShapeLike | None = None, dtype: Any = None, copy: bool | None = None) -> Any:
    """Return a Java shape as a Shape, and a Java tensor, array or buffer as an ndarray.

    `shape` (with one unknown dimension at most) and `dtype` restore what a flat array or a buffer cannot
    say; `dtype` names the same bits and converts nothing. `copy` is as in `to_java`.
    """
    if not process.ready:
        process.start_jvm()
    if copy is not None:
        copy = backend.check_copy(copy, "from_java")
    form = forms.reader_of(type(obj))
    if form is None and is_java(obj) and obj != None:  # noqa: E711 - a typed null is equal to None, but is not None
        obj = jpype.JClass(obj.getClass()) @ obj  # It may have been cast to a supertype.
        form = forms.reader_of(type(obj))
    if form is None:
        raise TypeError(
            f"from_java: cannot convert {type(obj).__name__}; pass a Java shape, tensor, primitive array or buffer, "
            "or add a class with register_adapter"
        )
    value = form.read(obj, copy)
    return value if shape is None and dtype is None else _restore(form, obj, value, shape, dtype, copy)


def is_java(value: object) -> bool:
    """Tell whether a value is a Java object."""
    return isinstance(type(value), jpype.JClass) and isinstance(value, jpype.JObject)


def normalised(value: Any, operation: str, copy: bool | None = None) -> Any:
    """Return any library's array as an ndarray, in a list too; anything else as it is."""
    if type(value) is Shape or type(value) is np.ndarray:
        return value
    if isinstance(value, list | tuple):
        return [item if type(item) is Shape else normalised(item, operation, copy) for item in value]
    if is_java(value):
        return value if forms.reader_of(type(value)) is None else from_java(value, copy=copy and None)
    if not backend.is_array_like(value):
        return value
    array = backend.as_array(value, operation, copy)
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        loans.note_alias(array, value)
    return array


def default_form(value: Any) -> Form | None:
    """Return the form that a normalised value takes when none is asked for."""
    if type(value) is Shape:
        return shapes.SHAPE
    if type(value) is np.ndarray:
        return tensors.TENSOR
    if isinstance(value, list):
        kinds = set(map(type, value))
        if kinds <= {Shape}:
            return shapes.SHAPES
        if kinds == {np.ndarray}:
            return _target("org.pybridge.Tensor[]")
    return None


def as_class(java_type: Any, operation: str) -> Any:
    """Return the JPype class for a name, a `java.lang.Class`, or itself."""
    if isinstance(java_type, str):
        return process.java_class(java_type)
    if isinstance(java_type, jpype.JClass):
        return java_type
    if isinstance(java_type, process.java_class("java.lang.Class")):
        return jpype.JClass(java_type)
    raise TypeError(f"{operation}: expected a Java class or its name, got {type(java_type).__name__}")


@forms.by_class
def _target(to: Any) -> Form:
    cls = as_class(to, "to_java")
    if (form := forms.form_of(cls)) is None:
        raise TypeError(f"to_java: there is no conversion to {cls.__name__}; add one with register_adapter")
    return form


def _restore(form: Form, obj: Any, array: Any, shape: ShapeLike | None, dtype: Any, copy: bool | None) -> Array:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"from_java: shape= and dtype= apply to arrays, but {form.name} gives a {type(array).__name__}")
    if dtype is not None:
        wanted = dtypes.parse(dtype)
        dtypes.code_of(wanted)
        array = form.retype(obj, array, wanted)
        if copy and not array.dtype.isnative:
            array = backend.contiguous(array, array.dtype.newbyteorder("="))
    return array if shape is None else reshape(array, shape, copy and None, allowzero=True)

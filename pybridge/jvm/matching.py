"""Matching Python values to the types that Java declares, and Java's values back to Python's."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jpype
import numpy as np

from pybridge.jvm import arrays, convert, dtypes, forms
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.process import java_class
from pybridge.shape import Shape

Converter = Callable[[Any], Any]


class Match(NamedTuple):
    """How a value reaches a Java type."""

    fit: int
    convert: Converter | None
    """None if JPype can take the value as it is."""

    form: Form | None = None


def prepared(value: Any, operation: str) -> Any:
    """Return a value as `match` takes it: other libraries' arrays as ndarrays, and Java's and NumPy's scalars as is."""
    if isinstance(value, np.generic) or convert.is_java(value):
        return value
    if isinstance(value, list | tuple):
        return [prepared(item, operation) for item in value]
    return convert.normalised(value, operation)


def kind_of(value: Any) -> object:
    """Return all that `match` looks at in a prepared value."""
    if type(value) is np.ndarray:
        return value.dtype, value.ndim
    if isinstance(value, dict):
        return dict, _holds_array(value)
    return frozenset(map(kind_of, value)) if type(value) is list else type(value)


def _holds_array(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_holds_array, value.values() if isinstance(value, dict) else value))
    return isinstance(value, np.ndarray)


def match(cls: Any, value: Any) -> Match | None:
    """Return how a prepared value becomes a `cls`, or None if it cannot."""
    if isinstance(value, np.generic):
        return _match_scalar(cls, value.dtype) or _via(np.asarray, match(cls, np.asarray(value)), Fit.LOOSE)
    if isinstance(value, jpype.JArray):
        return Match(Fit.EXACT, arrays.unsliced) if isinstance(value, cls) else None
    if type(value) is np.ndarray:
        dtypes.code_of(value.dtype)
    if type(value) in (np.ndarray, Shape, list):
        if (form := forms.form_of(cls)) is not None and (fit := form.fit(value)) is not None:
            return Match(fit, form.write, form)
        if (form := convert.default_form(value)) is not None:
            return _match_default(cls, value, form)
    if _holds_array(value):
        return None
    # JPype's rules for all else: numbers, strings, lists of them, and Java objects.
    quality = cls._canConvertToJava(value)
    return Match(Fit.EXACT + (quality != "exact"), None) if quality in ("exact", "derived", "implicit") else None


def _match_default(cls: Any, value: Any, form: Form) -> Match | None:
    """Match a value that JPype must not see, since it would convert its elements in silence."""
    if cls is java_class("java.lang.Object"):
        return Match(Fit.OBJECT, form.write, form)
    if type(value) is list:
        if cls.class_.isAssignableFrom(java_class("java.util.List")):
            as_list = java_class("java.util.Arrays").asList
            return Match(Fit.LOOSE, lambda items: as_list(form.write(items)))
        if not value and cls.class_.isArray():
            return Match(Fit.LOOSE, cls)
    if type(value) is np.ndarray and value.ndim == 0:
        return _via(lambda array: array[()], _match_scalar(cls, value.dtype), Fit.LOOSE)
    return None


def _match_scalar(cls: Any, dtype: dtypes.DType) -> Match | None:
    """Match a NumPy scalar as the Python number that it equals, but prefer its own primitive."""
    if dtype.kind not in "biuf" and dtype.name != "bfloat16":
        return Match(Fit.EXACT, str) if dtype.kind == "U" and match(cls, "") else None
    number: type = {"b": bool, "i": int, "u": int}.get(dtype.kind, float)
    if match(cls, number()) is None:
        return None
    if not cls.class_.isPrimitive():
        return Match(Fit.BUFFER, number)
    own = dtypes.NATURAL[str(cls.class_.getName())]
    fit = Fit.OWN if own == dtype else Fit.EXACT + (own.kind != dtype.kind) if np.can_cast(dtype, own) else Fit.ADAPTED
    # JPype's cast would wrap around, where NumPy's integer types raise OverflowError.
    checked = own.type if own.kind in "iu" else number
    return Match(fit, lambda value: cls(number(checked(number(value)))))


def _via(first: Converter, then: Match | None, fit: Fit) -> Match | None:
    if then is None or (second := then.convert) is None:
        return None
    return Match(fit + then.fit, lambda value: second(first(value)))


@forms.by_class
def receiver(cls: type) -> Converter | None:
    """Return what turns a value that Java gave, of this class, into Python's; None if it stays as it is."""
    form = forms.reader_of(cls)
    if form is not None:
        return form.read_whole if isinstance(form, arrays.PrimitiveArrayForm) else form.read
    # JPype's subclasses of Python's types neither pickle nor outlive the JVM.
    if issubclass(cls, bool | java_class("java.lang.Boolean")):
        return bool
    if issubclass(cls, str | jpype.JString):
        return str
    return next((plain for plain in (int, float) if issubclass(cls, plain)), None)

"""Java calls Python."""

import pkgutil
import traceback
from collections.abc import Callable
from typing import Any

import jpype
import numpy as np

from pybridge import backend
from pybridge.jvm import arrays, convert, forms, interfaces, loans, matching, process, tensors, writeback
from pybridge.jvm.interfaces import Interface
from pybridge.jvm.matching import Converter
from pybridge.jvm.process import java_class

WriteBacks = list[Callable[[], None]]


def python_function(fn: Callable[..., Any], interface: Any = None) -> Any:
    """Return a callable or an op as an instance of a functional interface, by default `UnaryOperator<Tensor>`.

    `interface` is a class or its name, with type arguments if it is generic and the result is not a Tensor
    or a Shape: ``"java.util.function.UnaryOperator<float[]>"``. Java may call it from any thread.
    """
    if not process.ready:
        process.start_jvm()
    if interface is None:
        interface = "java.util.function.UnaryOperator<org.pybridge.Tensor>"
    if isinstance(interface, str):
        return implement(fn, _require_functional(*interfaces.parse(interface)))
    return implement(fn, _require_functional(convert.as_class(interface, "python_function")))


def implement(fn: Callable[..., Any], interface: Interface, for_java: bool = False) -> Any:
    """Return `fn` as an instance of the interface; `Callback.java` explains `for_java`."""
    if not callable(fn):
        raise TypeError(f"python_function: expected a callable, got {type(fn).__name__}")
    name = getattr(fn, "__qualname__", type(fn).__name__)
    results: dict[object, Converter] = {}
    writeback.callbacks_exist = True

    def call(*args: Any) -> Any:
        try:
            write_backs: WriteBacks = []
            values = [_argument(type(arg))(arg, write_backs) for arg in args]
            try:
                result = fn(*values)
            finally:
                for write_back in write_backs:
                    write_back()
            if interface.returns is None:
                return None
            if type(result) is not np.ndarray:
                result = matching.prepared(result, "python_function")
            kind = matching.kind_of(result)
            if kind not in results:
                results[kind] = _result(name, interface, result)
            return results[kind](result)
        except BaseException as error:
            java_class("org.pybridge.internal.Callback").explain(_explanation(error))
            raise

    proxy = jpype.JProxy(interface.cls, dict={str(interface.method.getName()): call})
    return java_class("org.pybridge.internal.Callback").wrap(interface.cls, proxy, interface.method, name, for_java)


def _require_functional(cls: Any, arguments: tuple[Any, ...] = ()) -> Interface:
    if (interface := interfaces.functional(cls, arguments)) is None:
        raise TypeError(f"python_function: {cls.__name__} is not an interface with exactly one abstract method")
    return interface


@forms.by_class
def _argument(cls: type) -> Callable[[Any, WriteBacks], Any]:
    """Return the conversion of an argument of this class. No write to it is lost: it arrives, or it raises."""
    form = forms.reader_of(cls)
    if form is None:
        plain = matching.receiver(cls)
        return lambda obj, _: obj if plain is None else plain(obj)

    def share_or_freeze(obj: Any, _: WriteBacks) -> Any:
        try:
            return form.read(obj, False)
        except ValueError:
            value = form.read(obj)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, np.ndarray):
                item.flags.writeable = False
        return value

    if not isinstance(form, arrays.PrimitiveArrayForm):
        return share_or_freeze

    def copy_in_and_out(obj: Any, write_backs: WriteBacks) -> Any:
        array, write_back = writeback.lend_copy(form, obj)
        write_backs.append(write_back)
        return array

    return copy_in_and_out


def _result(name: str, interface: Interface, value: Any) -> Converter:
    cls = interface.returns
    found = matching.match(cls, value)
    if found is None:
        raise TypeError(
            f"{name} returned {forms.describe(value)}, but {interface.cls.__name__}.{interface.method.getName()} "
            f"returns {cls.__name__}, and no dtype is converted in silence"
        )
    first = found.convert or (lambda value: value)
    if found.form is not None or cls.class_.isPrimitive():
        return first
    # JPype knows only the erased type, and would box 1.5 as a Double where a Float is due.
    return lambda value: None if value is None else jpype.JObject(first(value), cls)


def _explanation(error: BaseException) -> str:
    summary = traceback.format_exception_only(error)[-1].strip()
    return f"{summary}\n{''.join(traceback.format_exception(error)).rstrip()}"


class _Host:
    """The Python side of `org.pybridge.internal.Host`."""

    def allocate(self, size: int, zero: bool) -> Any:
        try:
            return tensors.send(backend.zero_bytes(size) if zero else np.empty(size, np.uint8))
        except MemoryError:
            return None

    release = staticmethod(loans.release)
    rest = staticmethod(loans.rest)

    def function(self, name: Any, java_type: Any) -> Any:
        try:
            return implement(pkgutil.resolve_name(str(name)), _require_functional(jpype.JClass(java_type)), True)
        except Exception as error:
            text = f'Python.function("{name}"): {_explanation(error)}'
        raise java_class("org.pybridge.PythonException")(text, None)


def _connect() -> None:
    host = jpype.JProxy(java_class("org.pybridge.internal.Host"), inst=_Host())
    java_class("org.pybridge.Mailbox").connect(host)


process.on_start.append(_connect)

"""Reading a functional interface: its one method, and what that returns once generics are filled in."""

import functools
import re
from typing import Any, NamedTuple

import jpype

from pybridge.jvm.process import java_class

_OF_EVERY_OBJECT = {("equals", 1), ("hashCode", 0), ("toString", 0)}


class Interface(NamedTuple):
    """A functional interface, its abstract `java.lang.reflect.Method`, and the class that it returns (None: void)."""

    cls: Any
    method: Any
    returns: Any


@functools.cache
def functional(cls: Any, arguments: tuple[Any, ...] = ()) -> Interface | None:
    """Describe `cls` with these type arguments, or return None if it is not a functional interface."""
    if not cls.class_.isInterface():
        return None
    abstract = [
        method
        for method in cls.class_.getMethods()
        if java_class("java.lang.reflect.Modifier").isAbstract(method.getModifiers())
        and (str(method.getName()), method.getParameterCount()) not in _OF_EVERY_OBJECT
    ]
    if len({(str(method.getName()), method.getParameterCount()) for method in abstract}) != 1:
        return None
    method = abstract[0]
    if str(method.getReturnType().getName()) == "void":
        return Interface(cls, method, None)
    return Interface(cls, method, erased(method.getGenericReturnType(), _bindings(cls, arguments)))


def parse(text: str) -> tuple[Any, tuple[Any, ...]]:
    """Return the class and type arguments of a name such as ``java.util.function.UnaryOperator<float[]>``."""
    name, _, inside = text.replace(" ", "").removesuffix(">").partition("<")
    while "<" in inside:
        inside, count = re.subn(r"<[^<>]*>", "", inside)
        if not count:
            raise TypeError(f"python_function: the brackets of {text!r} do not match")
    return java_class(name), tuple([java_class(argument) for argument in inside.split(",") if argument])


def erased(java_type: Any, bindings: dict[Any, Any] | None = None) -> Any:
    """Return the JPype class of a `java.lang.reflect.Type`, given the classes of some type variables."""
    if isinstance(java_type, java_class("java.lang.Class")):
        return jpype.JClass(java_type)
    if isinstance(java_type, java_class("java.lang.reflect.ParameterizedType")):
        return erased(java_type.getRawType())
    if isinstance(java_type, java_class("java.lang.reflect.GenericArrayType")):
        return jpype.JArray(erased(java_type.getGenericComponentType(), bindings))
    if isinstance(java_type, java_class("java.lang.reflect.WildcardType")):
        return erased([*java_type.getLowerBounds(), *java_type.getUpperBounds()][0], bindings)
    return (bindings or {}).get(java_type) or erased(java_type.getBounds()[0], bindings)


def type_arguments(java_type: Any, bindings: dict[Any, Any] | None = None) -> tuple[Any, ...]:
    """Return the classes in the angle brackets of a `java.lang.reflect.Type`."""
    if not isinstance(java_type, java_class("java.lang.reflect.ParameterizedType")):
        return ()
    return tuple([erased(argument, bindings) for argument in java_type.getActualTypeArguments()])


def _bindings(cls: Any, arguments: tuple[Any, ...]) -> dict[Any, Any]:
    """Return the class of each type variable of an interface and its ancestors."""
    bindings = dict(zip(cls.class_.getTypeParameters(), arguments, strict=False))
    for parent in cls.class_.getGenericInterfaces():
        bindings |= _bindings(erased(parent), type_arguments(parent, bindings))
    return bindings

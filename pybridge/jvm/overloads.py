"""Choosing among a Java method's overloads."""

import difflib
from collections.abc import Sequence
from typing import Any, NamedTuple

import jpype

from pybridge.jvm import callbacks, forms, interfaces, matching
from pybridge.jvm.forms import Fit
from pybridge.jvm.matching import Match
from pybridge.jvm.process import java_class


class Overload(NamedTuple):
    """One signature, with its parameters as `java.lang.reflect.Type`s."""

    parameters: list[Any]
    varargs: bool
    text: str


def find_overloads(cls: Any, name: str, static: bool) -> list[Overload]:
    """Return the public methods of this name, or list the ones that exist."""
    is_static = java_class("java.lang.reflect.Modifier").isStatic
    methods = list(cls.class_.getMethods())
    usable = [method for method in methods if not static or is_static(method.getModifiers())]
    named = [method for method in usable if method.getName() == name]
    if not named:
        if any(method.getName() == name for method in methods):
            raise TypeError(f"java_function: {cls.__name__}.{name} is not static; pass it bound, as obj.{name}")
        names = sorted({str(method.getName()) for method in usable})
        guess = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, names, 1))
        raise TypeError(
            f"java_function: {cls.__name__} has no public static method {name!r}.{guess} "
            f"It has: {', '.join(names) or 'none'}"
        )
    # A bridge repeats a method with vaguer types, unless it only makes an inherited one public.
    arities = {method.getParameterCount() for method in named if not method.isBridge()}
    return sorted(
        (
            Overload(list(method.getGenericParameterTypes()), bool(method.isVarArgs()), _signature(method))
            for method in named
            if not (method.isBridge() and method.getParameterCount() in arities)
        ),
        key=lambda overload: overload.text,
    )


def choose(name: str, overloads: Sequence[Overload], values: Sequence[Any]) -> list[Match]:
    """Return how each value reaches the overload that suits them best."""
    ranked = []
    for overload in overloads:
        options = [(overload.parameters, 0)]
        if overload.varargs:
            *fixed, last = overload.parameters
            element = interfaces.erased(last).class_.getComponentType()
            options.append(([*fixed, *[element] * (len(values) - len(fixed))], 1))
        for parameters, spread in options:
            if len(parameters) == len(values):
                matches = [found for pair in zip(parameters, values, strict=True) if (found := _match(*pair))]
                if len(matches) == len(values):
                    ranked.append(((spread, sum(found.fit for found in matches)), overload, matches))
    given = ", ".join(map(forms.describe, values))
    if not ranked:
        raise TypeError(
            "\n  ".join(
                [f"{name} cannot take ({given}); no dtype is converted in silence. It takes:"]
                + [overload.text for overload in overloads]
            )
        )
    best, _, chosen = min(ranked, key=lambda entry: entry[0])
    # Where only JPype's own conversions differ, JPype chooses.
    tied = {tuple(found.form for found in matches): overload.text for rank, overload, matches in ranked if rank == best}
    if len(tied) > 1:
        raise TypeError(f"{name}({given}) suits {' and '.join(tied.values())} alike; choose with to_java(x, to=...)")
    return chosen


def _match(parameter: Any, value: Any) -> Match | None:
    cls = interfaces.erased(parameter)
    if callable(value) and not isinstance(value, jpype.JClass) and not isinstance(type(value), jpype.JClass):
        interface = interfaces.functional(cls, interfaces.type_arguments(parameter))
        if interface is not None:
            return Match(Fit.EXACT, lambda function: callbacks.implement(function, interface))
        return None
    return matching.match(cls, value)


def _signature(method: Any) -> str:
    parameters = ", ".join(str(parameter.getTypeName()) for parameter in method.getGenericParameterTypes())
    if method.isVarArgs():
        parameters = parameters.removesuffix("[]") + "..."
    return f"{method.getReturnType().getTypeName()} {method.getName()}({parameters})"

"""Python calls Java."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import jpype
import numpy as np

from pybridge.errors import ShapeError
from pybridge.jvm import convert, forms, matching, overloads, process, writeback
from pybridge.jvm.arrays import PrimitiveArrayForm
from pybridge.jvm.classpath import Paths, Words, as_paths, as_words
from pybridge.jvm.matching import Converter, Match
from pybridge.jvm.process import java_class
from pybridge.shape import Shape, ShapeLike, conflict, show


def java_function(
    target: str | Callable[..., Any],
    *,
    classpath: Paths = (),
    maven: Words = (),
    accepts: Iterable[ShapeLike | None] | None = None,
    returns: ShapeLike | None = None,
) -> JavaFunction:
    """Return a Java method as a Python function that converts by the method's declared types.

    `target` is ``"pkg.Class.method"`` for a static method, or a JPype method. Nothing starts until the first
    call, and a function named by string pickles. `accepts` has a shape or None for each argument; it and
    `returns` are checked on each call.
    """
    if isinstance(accepts, Shape):
        raise TypeError(f"java_function: accepts takes one shape or None for each argument, as in [{accepts!r}]")
    return JavaFunction(
        target,
        as_paths(classpath),
        as_words(maven),
        None if accepts is None else tuple([None if shape is None else Shape.of(shape) for shape in accepts]),
        None if returns is None else Shape.of(returns),
    )


class _Plan(NamedTuple):
    """What to do with each argument, by its place, for one combination of types, dtypes and ranks."""

    converted: list[tuple[int, Converter]]
    copied: list[tuple[int, PrimitiveArrayForm]]
    """Arrays that become primitive arrays, whose changes come back."""

    sliced: list[int]
    """Java arrays, which may be slices."""

    closed: list[int]
    """Arguments that become objects which are freed by hand."""


class JavaFunction:
    """The result of `java_function`."""

    def __init__(
        self,
        target: str | Callable[..., Any],
        classpath: tuple[str, ...],
        maven: tuple[str, ...],
        accepts: tuple[Shape | None, ...] | None,
        returns: Shape | None,
    ) -> None:
        if not (isinstance(target, jpype.JMethod) or (isinstance(target, str) and "." in target.strip("."))):
            got = repr(target) if isinstance(target, str) else type(target).__name__
            raise TypeError(f'java_function: the target must be "pkg.Class.method" or a JPype method, got {got}')
        self._target, self._classpath, self._maven = target, classpath, maven
        self._accepts, self._returns = accepts, returns
        self._name = target if isinstance(target, str) else target.__qualname__
        self.__name__ = self._name.rpartition(".")[2]
        self._method: Any = None
        self._overloads: list[overloads.Overload] = []
        self._plans: dict[object, _Plan] = {}

    def __call__(self, *args: Any) -> Any:
        """Call the method."""
        if not process.ready or self._method is None:
            self._connect()
        plan = self._plans.get(tuple([(arg.dtype, arg.ndim) if type(arg) is np.ndarray else type(arg) for arg in args]))
        if plan is None:
            args = tuple([matching.prepared(arg, self._name) for arg in args])
            plan = self._plan(args)
        if self._accepts is not None:
            self._check_arguments(args, self._accepts)
        try:
            if plan.closed:
                with contextlib.ExitStack() as closing:
                    result = self._invoke(plan, args, closing)
            else:
                result = self._invoke(plan, args, None)
        except jpype.JException as error:
            original = _python_cause(error)
            if original is None:
                raise
            raise original from original.__cause__
        if self._returns is not None:
            _check(f"{self._name}: the result", result, self._returns)
        return result

    def _invoke(self, plan: _Plan, args: Sequence[Any], closing: contextlib.ExitStack | None) -> Any:
        values = list(args)
        for place, to_java in plan.converted:
            values[place] = to_java(args[place])
            if closing is not None and place in plan.closed:
                closing.callback(_close, values[place])
        result = self._call_and_write_back(plan, args, values) if plan.copied or plan.sliced else self._method(*values)
        receive = matching.receiver(type(result))
        if receive is None:
            return result
        try:
            return receive(result)
        finally:
            # The caller never sees the result, and so could not close it; unless it is an argument.
            if _is_closable(type(result)) and not any(_same(result, value) for value in values):
                _close(result)

    def _call_and_write_back(self, plan: _Plan, args: Sequence[Any], values: list[Any]) -> Any:
        sent, lost = [], []
        for place, form in plan.copied:
            others = [arg for other, arg in enumerate(args) if other != place and type(arg) is np.ndarray]
            before = writeback.snapshot(form, args[place], others)
            values[place] = form.load(before)
            sent.append((place, form, before))
        try:
            result = self._method(*values)
        finally:
            for place, form, before in sent:
                if not writeback.to_python(form, values[place], before, args[place]):
                    lost.append(place)
            for place in plan.sliced:
                if not _same(values[place], args[place]):
                    args[place][:] = values[place]
        if lost:
            raise ValueError(f"{self._name} wrote to argument {lost[0]}, which is read-only; pass a copy of it")
        return result

    def _connect(self) -> None:
        process.start_jvm(self._classpath, maven=self._maven)
        class_name, _, name = self._name.rpartition(".")
        instance = getattr(self._target, "__self__", None)
        cls = java_class(class_name) if instance is None else type(instance)
        self._overloads = overloads.find_overloads(cls, name, static=instance is None)
        if isinstance(self._target, str):
            # JPype adds an underscore to a name that is a keyword of Python.
            self._method = getattr(cls, name, None) or getattr(cls, f"{name}_")
        else:
            self._method = self._target

    def _plan(self, args: Sequence[Any]) -> _Plan:
        kinds = tuple(map(matching.kind_of, args))
        if kinds not in self._plans:
            self._plans[kinds] = _make_plan(args, overloads.choose(self._name, self._overloads, args))
        return self._plans[kinds]

    def _check_arguments(self, args: Sequence[Any], accepts: Sequence[Shape | None]) -> None:
        if len(args) != len(accepts):
            raise TypeError(f"{self._name}: accepts describes {len(accepts)} arguments, but got {len(args)}")
        for place, expected in enumerate(accepts):
            if expected is not None:
                _check(f"{self._name}: argument {place}", args[place], expected)

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self._target, str):
            raise TypeError(f"{self!r} holds a Java object and cannot be pickled; name a static method by string")
        settings: dict[str, Any] = {"classpath": self._classpath, "maven": self._maven}
        return functools.partial(java_function, **settings, accepts=self._accepts, returns=self._returns), (
            self._target,
        )

    def __repr__(self) -> str:
        return f"java_function({self._name!r})"


java_function.__module__ = "pybridge"  # The name that pickles hold.


def _make_plan(args: Sequence[Any], matches: Sequence[Match]) -> _Plan:
    plan = _Plan([], [], [], [])
    for place, (arg, (_, to_java, form)) in enumerate(zip(args, matches, strict=True)):
        if isinstance(form, PrimitiveArrayForm) and type(arg) is np.ndarray:
            plan.copied.append((place, form))
        elif to_java is not None:
            plan.converted.append((place, to_java))
            if isinstance(arg, jpype.JArray):
                plan.sliced.append(place)
            elif form is not None and _is_closable(java_class(form.name)):
                plan.closed.append(place)
    return plan


def _same(obj: Any, other: Any) -> bool:
    """Java's `==`: called on the class, JPype runs Object's own equals and no override."""
    return convert.is_java(other) and bool(java_class("java.lang.Object").equals(obj, other))


@forms.by_class
def _is_closable(cls: type) -> bool:
    return issubclass(cls, (java_class("java.lang.AutoCloseable"), java_class("java.lang.AutoCloseable[]")))


def _close(obj: Any) -> None:
    for item in obj if isinstance(obj, jpype.JArray) else [obj]:
        if item is not None:
            item.close()


def _check(what: str, value: Any, expected: Shape) -> None:
    if convert.is_java(value):
        value = convert.from_java(value)
    dims = value._dims if type(value) is Shape else np.shape(value)
    if reason := conflict(dims, expected._dims):
        raise ShapeError(f"{what} has shape {show(dims)}, but must fit {expected}: {reason}")


def _python_cause(error: Any) -> BaseException | None:
    """Return the Python exception that a Java one merely passes on, as an executor's does."""
    try:
        java_class("org.pybridge.internal.Callback").rethrowPython(error)
    except BaseException as original:
        original.__context__ = None
        return original
    return None


@jpype.JImplementationFor("java.lang.Throwable")
class _Throwable:
    """Lets a Java exception leave a worker process: as its text, since the other side may have no JVM."""

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return RuntimeError, (str(self.stacktrace()).rstrip(),)

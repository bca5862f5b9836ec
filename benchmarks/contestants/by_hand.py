"""`to_java` and `from_java` written out around a bare JPype call or proxy."""

from typing import Any

from jpype import JClass, JProxy

from benchmarks.contestants.ours import readable, start
from benchmarks.harness import Work
from benchmarks.inputs import CALLBACKS
from pybridge import from_java, to_java

__all__ = ["readable", "start"]


def tensor_call(x: Any) -> Work:
    echo = JClass("Bench").tensor
    return lambda: from_java(echo(to_java(x)))


def flat_call(x: Any, method: str = "floats") -> Work:
    """Do what `java_function` must: Java's writes to the argument reach `x`."""
    run = getattr(JClass("Bench"), method)

    def call() -> Any:
        java = to_java(x, "float[]")
        result = run(java)
        x[...] = from_java(java)
        return x if result is None else from_java(result)

    return call


def flat_update(x: Any) -> Work:
    return flat_call(x, "reverse")


def flat_call_threaded(x: Any) -> Work:
    """Write back only what Java changed, which keeps another thread's writes."""
    echo = JClass("Bench").floats

    def call() -> Any:
        before = x.copy()
        java = to_java(before, "float[]")
        result = echo(java)
        after = from_java(java)
        if (changed := after != before).any():
            x[changed] = after[changed]
        return from_java(result)

    return call


def _callback(x: Any, to: str | None, times: int) -> Work:
    proxy = JProxy("java.util.function.UnaryOperator", dict={"apply": lambda java: to_java(from_java(java), to)})
    repeat, java, function = JClass("Bench").repeat, to_java(x, to), JClass("java.util.function.UnaryOperator") @ proxy
    return lambda: repeat(function, java, times)


def tensor_callback(x: Any) -> Work:
    return _callback(x, None, CALLBACKS)


def flat_callback(x: Any) -> Work:
    return _callback(x, "float[]", 1)

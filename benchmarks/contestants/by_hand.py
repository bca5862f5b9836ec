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


def flat_call(x: Any) -> Work:
    echo = JClass("Bench").floats
    return lambda: from_java(echo(to_java(x, "float[]")))


def _callback(x: Any, to: str | None, times: int) -> Work:
    proxy = JProxy("java.util.function.UnaryOperator", dict={"apply": lambda java: to_java(from_java(java), to)})
    repeat, java, function = JClass("Bench").repeat, to_java(x, to), JClass("java.util.function.UnaryOperator") @ proxy
    return lambda: repeat(function, java, times)


def tensor_callback(x: Any) -> Work:
    return _callback(x, None, CALLBACKS)


def flat_callback(x: Any) -> Work:
    return _callback(x, "float[]", 1)

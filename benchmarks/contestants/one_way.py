"""As `by_hand`, but Java's writes to a `float[]` argument are lost."""

from typing import Any

from jpype import JClass

from benchmarks.contestants.ours import start
from benchmarks.harness import Work
from pybridge import from_java, to_java

__all__ = ["start"]


def flat_call(x: Any) -> Work:
    echo = JClass("Bench").floats
    return lambda: from_java(echo(to_java(x, "float[]")))

"""Py4J, over loopback, with tensors as bytes. It sits out the sizes that would take it minutes."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from py4j.java_gateway import JavaGateway

from benchmarks.contestants.shape_idiom import dims_of
from benchmarks.harness import Work
from pybridge.jvm.discovery import find_runtime

_gateway: Any = None


def start(classpath: Sequence[str]) -> None:
    global _gateway
    java = str(find_runtime().home / "bin/java")
    _gateway = JavaGateway.launch_gateway(classpath=os.pathsep.join(classpath), java_path=java, die_on_exit=True)


def shape_trip(many: Any) -> Work:
    make = _gateway.jvm.org.pybridge.Shape.make

    def trip(dims: tuple[int, ...]) -> tuple[int, ...]:
        rest = _gateway.new_array(_gateway.jvm.long, len(dims) - 1)
        rest[:] = dims[1:]
        return dims_of(make(dims[0], rest))

    return lambda: [trip(dims) for dims in many]


def tensor_trip(x: Any) -> list[Work]:
    echo = _gateway.jvm.Bench.bytes
    return [lambda: np.frombuffer(echo(x.tobytes()), np.float32)] if x.ndim == 1 and x.nbytes < 1 << 21 else []

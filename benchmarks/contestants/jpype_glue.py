"""Hand-written JPype, in its fastest idioms. The Java rows use plain NIO and TensorFlow's Shape."""

from collections.abc import Sequence
from typing import Any

import jpype
import numpy as np
from jpype import JArray, JClass
from jpype.nio import convertToDirectBuffer

from benchmarks.contestants.shape_idiom import dims_of, trips
from benchmarks.harness import Work
from pybridge.jvm.discovery import find_runtime


def start(classpath: Sequence[str]) -> None:
    jpype.startJVM(jvmpath=find_runtime().library, classpath=classpath)


def shape_trip(many: Any) -> Work:
    return trips(JClass("org.pybridge.Shape").make, many)


shapes_trip = shape_trip


def tensor_trip(x: Any) -> Work:
    make, prepare = JClass("org.pybridge.Shape").make, np.asarray if x.flags.c_contiguous else np.ascontiguousarray
    # A lent copy would never be given back, so this collects for it.
    collect = int if x.flags.c_contiguous or x.nbytes < 1 << 24 else JClass("java.lang.System").gc

    def trip() -> Any:
        collect()
        return np.frombuffer(convertToDirectBuffer(prepare(x)), np.float32).reshape(dims_of(make(*x.shape)))

    return trip


def buffer_trip(x: Any) -> Work:
    order = JClass("java.nio.ByteOrder").nativeOrder()
    return lambda: np.asarray(convertToDirectBuffer(x).order(order).asFloatBuffer())


def flat_to(x: Any) -> list[Work]:
    load, floats = JClass("Bench").load, JArray(jpype.JFloat)
    return [lambda: load(convertToDirectBuffer(x)), lambda: floats(x)]


def flat_from(x: Any) -> list[Work]:
    java = JArray.of(x)
    return [lambda: np.asarray(java), lambda: _stored(java)] if x.nbytes > 1 << 24 else [lambda: np.asarray(java)]


def _stored(java: Any) -> Any:
    out = np.empty(len(java), np.float32)
    JClass("Bench").store(java, convertToDirectBuffer(out))
    return out


def flat_trip(x: Any) -> list[Work]:
    bulk, simple = flat_to(x)
    idioms: list[Work] = [lambda: np.asarray(bulk()), lambda: np.asarray(simple())]
    return [*idioms, lambda: _stored(bulk())] if x.nbytes > 1 << 24 else idioms


def tensor_call(x: Any) -> Work:
    echo, make = JClass("Bench").buffer, JClass("org.pybridge.Shape").make
    return lambda: np.frombuffer(echo(convertToDirectBuffer(x), make(*x.shape)), np.float32)


def flat_call(x: Any) -> list[Work]:
    echo, (bulk, _) = JClass("Bench").floats, flat_to(x)
    return [lambda: np.asarray(echo(x)), lambda: np.asarray(echo(bulk()))]


def java_view(x: Any) -> Work:
    add = JClass("Bench").sumBuffer
    buffer = convertToDirectBuffer(x).order(JClass("java.nio.ByteOrder").nativeOrder()).asFloatBuffer()
    return lambda: float(add(buffer))


java_elements = java_view


def java_of(x: Any) -> Work:
    of, java = JClass("Bench").bufferOf, JArray.of(x)
    return lambda: float(of(java))


def java_shapes(count: int) -> Work:
    return lambda: int(JClass("Bench").theirShapes(count))

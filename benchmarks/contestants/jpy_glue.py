"""jpy, which copies a buffer in bulk when a parameter is a primitive array."""

import importlib
from collections.abc import Sequence
from typing import Any

import jpyutil
import numpy as np

from benchmarks.contestants.shape_idiom import trips
from benchmarks.harness import Work
from pybridge.jvm.discovery import find_runtime


def start(classpath: Sequence[str]) -> None:
    runtime = find_runtime()
    jpyutil.init_jvm(java_home=str(runtime.home), jvm_dll=str(runtime.library), jvm_classpath=list(classpath))


def _type(name: str) -> Any:
    return importlib.import_module("jpy").get_type(name)


def shape_trip(many: Any) -> Work:
    return trips(_type("org.pybridge.Shape").make, many)


def flat_to(x: Any) -> Work:
    echo = _type("Bench").floats
    return lambda: echo(x)


def flat_trip(x: Any) -> list[Work]:
    echo = _type("Bench").floats
    return [lambda: np.frombuffer(echo(x), np.float32)] if x.ndim == 1 else []


shapes_trip = shape_trip
tensor_trip = flat_call = flat_trip

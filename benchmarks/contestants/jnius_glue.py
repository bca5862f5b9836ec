"""PyJNIus, which is fastest when a tensor travels as bytes."""

import importlib
import os
from collections.abc import Sequence
from typing import Any

import jnius_config
import numpy as np

from benchmarks.contestants.shape_idiom import trips
from benchmarks.harness import Work
from pybridge.jvm.discovery import find_runtime


def start(classpath: Sequence[str]) -> None:
    os.environ["JAVA_HOME"] = str(find_runtime().home)
    jnius_config.set_classpath(*classpath)


def _type(name: str) -> Any:
    return importlib.import_module("jnius").autoclass(name)


def shape_trip(many: Any) -> Work:
    return trips(_type("org.pybridge.Shape").make, many)


def tensor_trip(x: Any) -> list[Work]:
    echo = _type("Bench").bytes
    return [lambda: np.frombuffer(echo(x.tobytes()).tostring(), np.float32)] if x.ndim == 1 else []


shapes_trip = shape_trip

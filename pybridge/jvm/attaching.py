"""Attaching a thread to the JVM before it drops a Java object, which JPype would otherwise leak."""

import gc
import weakref
from typing import Any

import _jpype

from pybridge.backend import Array
from pybridge.jvm import loans, process

_watched: dict[int, weakref.ref[Array]] = {}


def watch(array: Array) -> None:
    """Attach whichever thread frees an array, just before the array drops its Java buffer."""
    reference = weakref.ref(array, _on_free)
    _watched[id(reference)] = reference


def _attach(native: Any = _jpype) -> None:
    if native.isStarted() and not native.isThreadAttachedToJVM():
        native.attachThreadAsDaemon()


def _on_free(reference: weakref.ref[Array], forget: Any = _watched.pop, attach: Any = _attach) -> None:
    forget(id(reference))  # The defaults outlive this module's globals at exit.
    attach()


def _on_collection(phase: str, _: object) -> None:
    """Python's collector runs on any thread, and may free a tensor that a cycle held."""
    if phase == "start" and process.ready and loans.arrays:
        _attach()


process.on_start.append(lambda: gc.callbacks.append(_on_collection))

"""JPype answers a collection in either language with a full one in the other. A stream of loans needs neither."""

import contextlib
import functools
import gc
from typing import Any

import _jpype

from pybridge.jvm.process import java_class

_paused: list[Any] = []


def pause_java() -> None:
    """Take out JPype's hook in Python's collector, which answers each swing of memory with a full Java collection."""
    if not _paused:
        with contextlib.suppress(ValueError):
            gc.callbacks.remove(_jpype._collect)
            _paused.append(_jpype._collect)


def resume_java() -> None:
    """Undo `pause_java`."""
    if _paused:
        gc.callbacks.append(_paused.pop())


def pause_python() -> None:
    """Clear the reference by which JPype learns that Java has collected. Its answer takes a tenth of Python's time."""
    queue, sentinel, _ = _reference_queue()
    sentinel.get(queue).clear()


def resume_python(*, collect: bool) -> None:
    """Undo `pause_python`. With `collect`, JPype gives the answer that was held back."""
    queue, sentinel, renew = _reference_queue()
    if collect:
        sentinel.get(queue).enqueue()
    else:
        renew.invoke(queue)


@functools.cache
def _reference_queue() -> tuple[Any, Any, Any]:
    cls = java_class("org.jpype.ref.JPypeReferenceQueue")
    sentinel, renew = cls.class_.getDeclaredField("sentinel"), cls.class_.getDeclaredMethod("addSentinel")
    sentinel.setAccessible(True)
    renew.setAccessible(True)
    return cls.getInstance(), sentinel, renew

"""Shapes and tensors between Python and the JVM."""

import importlib
from typing import TYPE_CHECKING, Any

from pybridge.backend import get_num_threads, set_num_threads
from pybridge.errors import JvmError, ShapeError
from pybridge.lazy import LazyArray, lazy
from pybridge.ops import Chain, ExpandDims, Flatten, Identity, Op, Reshape, Squeeze, Transpose, reshape
from pybridge.shape import Shape

if TYPE_CHECKING:
    from pybridge.jvm import (
        compile_java,
        from_java,
        java_function,
        python_function,
        register_adapter,
        start_jvm,
        to_java,
    )

__version__ = "0.1.0"

__all__ = [
    "Chain",
    "ExpandDims",
    "Flatten",
    "Identity",
    "JvmError",
    "LazyArray",
    "Op",
    "Reshape",
    "Shape",
    "ShapeError",
    "Squeeze",
    "Transpose",
    "compile_java",
    "from_java",
    "get_num_threads",
    "java_function",
    "lazy",
    "python_function",
    "register_adapter",
    "reshape",
    "set_num_threads",
    "start_jvm",
    "to_java",
]

# Pickles name classes by module, and only this module's name is promised to last.
for _class in (Chain, ExpandDims, Flatten, Identity, JvmError, Reshape, Shape, ShapeError, Squeeze, Transpose):
    _class.__module__ = __name__

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Load the bridge, and with it JPype, when one of its names is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module("pybridge.jvm"), name)
        return value


def __dir__() -> list[str]:
    return __all__

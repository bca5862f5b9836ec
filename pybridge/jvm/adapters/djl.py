"""DJL's shape."""

from typing import Any

from pybridge.errors import ShapeError
from pybridge.jvm.adapters.registry import register_adapter
from pybridge.jvm.convert import to_java
from pybridge.jvm.process import java_class
from pybridge.shape import Shape

_SHAPE = "ai.djl.ndarray.types.Shape"


def _send(shape: Shape) -> Any:
    if shape.numDimensions() < 0:
        raise ShapeError(f"to_java: {_SHAPE} cannot express the shape <unknown>, whose rank is not known")
    return java_class(_SHAPE)(to_java(shape, "long[]"))


register_adapter(_SHAPE, kind="shape", to_java=_send, from_java=lambda shape: shape.getShape())

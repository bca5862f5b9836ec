"""Which shape comes out of an op: pure rules that need no JVM."""

from pybridge.ops.axes import ExpandDims, Flatten, Identity, Squeeze, Transpose
from pybridge.ops.base import Op
from pybridge.ops.chain import Chain
from pybridge.ops.reshaping import Reshape, reshape

__all__ = ["Chain", "ExpandDims", "Flatten", "Identity", "Op", "Reshape", "Squeeze", "Transpose", "reshape"]

"""Arrays as NIO buffers, over the same memory."""

from typing import Any

import numpy as np

from pybridge.backend import Array
from pybridge.errors import ShapeError
from pybridge.jvm import arrays, borrowing, dtypes, forms, tensors
from pybridge.jvm.dtypes import DType
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.process import java_class

_MAX_BYTES = 2**31 - 1


class _BufferForm(Form):
    def __init__(self, primitive: str) -> None:
        self.name = f"java.nio.{primitive.title()}Buffer"
        self.primitive = primitive
        self._view = dtypes.PRIMITIVES.index(primitive)

    def fit(self, value: Any) -> int | None:
        return forms.bit_fit(self.primitive, value.dtype, Fit.BUFFER) if type(value) is np.ndarray else None

    def write(self, value: Any, copy: bool | None = None) -> Any:
        array = self.require_array(value)
        if self.primitive != "byte":
            dtypes.require_carrier(self.primitive, array.dtype, self.name)
        if array.nbytes > _MAX_BYTES:
            raise ShapeError(
                f"to_java: this {forms.describe(array)} has {array.nbytes} bytes, but {self.name} holds at most "
                "2^31-1; send it as org.pybridge.Tensor, which has no such limit, or in parts"
            )
        return tensors.send(array, copy, self._view)

    def read(self, obj: Any, copy: bool | None = None) -> Array:
        return borrowing.borrow(obj, dtypes.NATURAL[self.primitive], copy)


class _ByteBufferForm(_BufferForm):
    """Bytes hold any dtype, in the buffer's order."""

    def fit(self, value: Any) -> int | None:
        return super().fit(value) or (Fit.BYTES if type(value) is np.ndarray else None)

    def retype(self, obj: Any, array: Array, dtype: DType) -> Array:
        swapped = dtype.isnative and obj.order() != java_class("java.nio.ByteOrder").nativeOrder()
        return arrays.reinterpret(array, dtype.newbyteorder("S") if swapped else dtype, self.name)


for _primitive in dtypes.PRIMITIVES[:-1]:
    forms.register((_ByteBufferForm if _primitive == "byte" else _BufferForm)(_primitive))

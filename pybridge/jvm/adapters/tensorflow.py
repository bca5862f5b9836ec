"""TensorFlow-Java's shapes, old and new, its NdArrays, and its native tensors."""

import functools
from typing import Any

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import dtypes, forms
from pybridge.jvm.adapters.registry import ArrayAdapter, register_adapter
from pybridge.jvm.convert import to_java
from pybridge.jvm.process import java_class
from pybridge.shape import Shape

_OLD_SHAPE = "org.tensorflow.Shape"
_SHAPE = "org.tensorflow.ndarray.Shape"
_TYPES = {
    "TBool": "bool",
    "TUint8": "uint8",
    "TUint16": "uint16",
    "TInt32": "int32",
    "TInt64": "int64",
    "TFloat16": "float16",
    "TBfloat16": "bfloat16",
    "TFloat32": "float32",
    "TFloat64": "float64",
}


def _send_old_shape(shape: Shape) -> Any:
    cls, dims = java_class(_OLD_SHAPE), shape._dims
    return cls.unknown() if dims is None else cls.make(*dims) if dims else cls.scalar()


def _receive_old_shape(shape: Any) -> Any:
    rank = shape.numDimensions()
    return Shape.unknown() if rank < 0 else [shape.size(axis) for axis in range(rank)]


def _send_shape(shape: Shape) -> Any:
    return java_class(_SHAPE).unknown() if shape._dims is None else java_class(_SHAPE).of(to_java(shape, "long[]"))


def _receive_shape(shape: Any) -> Any:
    return Shape.unknown() if shape.isUnknown() else shape.asArray()


def _data_buffer(array: Array, primitive: str) -> Any:
    # A typed buffer keeps its byte order when TensorFlow duplicates it. A ByteBuffer would turn big-endian.
    buffer = to_java(array, f"java.nio.{primitive.title()}Buffer")
    return java_class("org.tensorflow.ndarray.buffer.DataBuffers").of(buffer)


def _send_ndarray(array: Array) -> Any:
    primitive = str(dtypes.CARRIERS[array.dtype.name])
    if primitive == "boolean":
        data = java_class("org.tensorflow.ndarray.buffer.layout.DataLayouts").BOOL.applyTo(_data_buffer(array, "byte"))
    else:
        data = _data_buffer(array, primitive)
    return java_class("org.tensorflow.ndarray.NdArrays").wrap(_send_shape(Shape.of(array.shape)), data)


def _receive_ndarray(dtype: dtypes.DType, source: Any) -> Array:
    array = backend.allocate(tuple(map(int, source.shape().asArray())), dtype)
    if array.size:
        source.copyTo(_send_ndarray(array))
    return array


def _send_tensor(name: str, array: Array) -> Any:
    shape = _send_shape(Shape.of(array.shape))
    return java_class("org.tensorflow.Tensor").of(java_class(name).class_, shape, _data_buffer(array, "byte"))


def _receive_tensor(dtype: str, tensor: Any) -> Array:
    # As an NdArray, a TFloat16 would be widened and a TUint8 signed.
    raw = tensor.asRawTensor()
    size = raw.numBytes()  # This throws if the tensor is closed, where data() would read freed memory.
    array = backend.allocate(tuple(map(int, tensor.shape().asArray())), dtypes.parse(dtype))
    if size:
        raw.data().copyTo(_data_buffer(array, "byte"), size)
    return array


register_adapter(_OLD_SHAPE, kind="shape", to_java=_send_old_shape, from_java=_receive_old_shape)
register_adapter(_SHAPE, kind="shape", to_java=_send_shape, from_java=_receive_shape)

_carried = {name: primitive for name, primitive in dtypes.CARRIERS.items() if primitive}
forms.register(ArrayAdapter("org.tensorflow.ndarray.NdArray", _send_ndarray, None, tuple(_carried), lends=True))
for _primitive in set(_carried.values()):
    forms.register(
        ArrayAdapter(
            f"org.tensorflow.ndarray.{_primitive.title()}NdArray",
            _send_ndarray,
            functools.partial(_receive_ndarray, dtypes.NATURAL[_primitive]),
            tuple([name for name in _carried if _carried[name] == _primitive]),
            lends=True,
            copies=True,
        )
    )
for _type, _dtype in _TYPES.items():
    _name = f"org.tensorflow.types.{_type}"
    _send, _receive = functools.partial(_send_tensor, _name), functools.partial(_receive_tensor, _dtype)
    forms.register(ArrayAdapter(_name, _send, _receive, (_dtype,), copies=True))

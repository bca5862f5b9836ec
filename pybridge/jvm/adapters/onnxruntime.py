"""ONNX Runtime's tensors, and the shapes that a model declares."""

from typing import Any

from pybridge.backend import Array
from pybridge.jvm import dtypes, forms
from pybridge.jvm.adapters.registry import ArrayAdapter, register_adapter
from pybridge.jvm.convert import from_java, to_java
from pybridge.jvm.process import java_class
from pybridge.shape import Shape

_TENSOR = "ai.onnxruntime.OnnxTensor"
_SENT = ("bool", "int8", "int16", "int32", "int64", "uint8", "float16", "bfloat16", "float32", "float64")
_RENAMED = {"float32": "FLOAT", "float64": "DOUBLE"}


def _send(array: Array) -> Any:
    element = java_class("ai.onnxruntime.OnnxJavaType").valueOf(
        _RENAMED.get(array.dtype.name, array.dtype.name.upper())
    )
    environment = java_class("ai.onnxruntime.OrtEnvironment").getEnvironment()
    memory, dims = to_java(array, "java.nio.ByteBuffer"), to_java(Shape.of(array.shape), "long[]")
    return java_class(_TENSOR).createTensor(environment, memory, dims, element)


def _receive(tensor: Any) -> Array:
    info = tensor.getInfo()
    element = str(info.onnxType.name()).removeprefix("ONNX_TENSOR_ELEMENT_DATA_TYPE_")
    name = {java: ours for ours, java in _RENAMED.items()}.get(element, element.lower())
    if name not in dtypes.CARRIERS:
        raise TypeError(f"from_java: an OnnxTensor of {element} has no NumPy form; use its getValue()")
    # This is a copy of the native bytes, although it says that it is big-endian.
    octets: Array = from_java(tensor.getByteBuffer())
    return octets.view(dtypes.parse(name)).reshape(list(info.getShape()))


def _declared(node: Any) -> Any:
    if not isinstance(node.getInfo(), java_class("ai.onnxruntime.TensorInfo")):
        raise TypeError(f"from_java: {node.getName()} is not a tensor, so it has no shape")
    return node.getInfo().getShape()


forms.register(ArrayAdapter(_TENSOR, _send, _receive, _SENT, lends=True, copies=True))
register_adapter("ai.onnxruntime.TensorInfo", kind="shape", from_java=lambda info: info.getShape())
register_adapter("ai.onnxruntime.NodeInfo", kind="shape", from_java=_declared)

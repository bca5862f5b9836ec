"""ONNX's shape inference, and ONNX Runtime's Transpose."""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, defs, helper, numpy_helper, shape_inference

from benchmarks.harness import Work


def infer(many: Any) -> Work:
    schema, node = defs.get_schema("Reshape"), helper.make_node("Reshape", ["x", "target"], ["y"])
    data = {"target": numpy_helper.from_array(np.array([0, -1]), "target")}
    target = helper.make_tensor_type_proto(TensorProto.INT64, [2])
    types = [{"x": helper.make_tensor_type_proto(TensorProto.FLOAT, dims), "target": target} for dims in many]

    def result(inputs: Any) -> list[int]:
        shape = shape_inference.infer_node_outputs(schema, node, inputs, data)["y"].tensor_type.shape
        return [dim.dim_value for dim in shape.dim]

    return lambda: [result(inputs) for inputs in types]


def layout(value: Any) -> list[Work]:
    described, base, _ = value
    if described.steps:
        return []
    element = helper.np_dtype_to_tensor_dtype(base.dtype)
    x, y = helper.make_tensor_value_info("x", element, base.shape), helper.make_tensor_value_info("y", element, None)
    graph = helper.make_graph([helper.make_node("Transpose", ["x"], ["y"], perm=described.perm)], "g", [x], [y])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    # Its threads would otherwise spin on into the next contestant's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return [lambda: session.run(None, {"x": base})[0].reshape(-1)]

"""Other libraries' classes, against their released jars."""

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import Shape, ShapeError, from_java, java_function, register_adapter, to_java
from pybridge.testing import arrays, assert_round_trip, shapes

pytestmark = pytest.mark.usefixtures("jvm")


@pytest.mark.parametrize(
    ("java_type", "method", "text"),
    [
        ("org.tensorflow.Shape", "old", "[?, 4]"),
        ("org.tensorflow.ndarray.Shape", "ndarray", "[-1, 4]"),
        ("ai.djl.ndarray.types.Shape", "djl", "(-1, 4)"),
    ],
)
@given(shape=shapes())
def test_shapes(java_type, method, text, shape):
    assert str(to_java(Shape.make(-1, 4), java_type)) == text
    if method == "djl" and shape == Shape.unknown():
        with pytest.raises(ShapeError, match="cannot express"):
            to_java(shape, java_type)
    else:
        assert_round_trip(shape, java_function(f"fixtures.Ops.{method}"))
        assert from_java(to_java([shape], f"{java_type}[]")) == [shape]


class TestNdArray:
    @pytest.mark.parametrize(
        ("kind", "dtype"),
        [
            ("Boolean", "?"),
            ("Byte", "i1"),
            ("Short", "i2"),
            ("Int", "i4"),
            ("Long", "i8"),
            ("Float", "f4"),
            ("Double", "f8"),
        ],
    )
    def test_over_numpys_memory(self, kind, dtype):
        x = np.arange(6).reshape(2, 3).astype(dtype)
        ndarray = to_java(x, f"org.tensorflow.ndarray.{kind}NdArray", copy=False)
        assert getattr(ndarray, f"get{kind}")(1, 2) == x[1, 2]
        getattr(ndarray, f"set{kind}")(x[0, 1].item(), 0, 0)
        assert x[0, 0] == 1
        np.testing.assert_array_equal(from_java(ndarray), x, strict=True)
        np.testing.assert_array_equal(from_java(ndarray.get([1])), x[1], strict=True)

    @given(arrays("f4"))
    def test_any_layout(self, x):
        assert_round_trip(x, lambda x: from_java(to_java(x, "org.tensorflow.ndarray.NdArray")))

    def test_as_a_parameter(self):
        assert java_function("fixtures.Ops.corner")(np.arange(6, dtype=">f4").reshape(3, 2).T) == 5

    def test_read_only(self, jvm):
        with pytest.raises(jvm("java.nio.ReadOnlyBufferException")):
            to_java(np.ones((2, 2), "f4").T, "org.tensorflow.ndarray.FloatNdArray").setFloat(1, 0, 0)


def test_tensorflows_native_tensors_are_copied(python):
    python(
        """
        import platform
        import pytest
        from pybridge.jvm.discovery import find_runtime
        from pybridge.jvm.dtypes import parse
        system = "linux-" + platform.machine().replace("aarch64", "arm64")
        core = "org.tensorflow:tensorflow-core"
        # TensorFlow itself uses sun.misc.Unsafe, of which Java warns from 24 on.
        quiet = ["--sun-misc-unsafe-memory-access=allow"] * (find_runtime().major >= 24)
        start_jvm(maven=[f"{core}-api:1.1.0", f"{core}-native:1.1.0:{system}"], options=quiet)
        types = dict(TBool="bool", TUint8="uint8", TUint16="uint16", TInt32="int32", TInt64="int64", TFloat16="float16",
                     TBfloat16="bfloat16", TFloat32="float32", TFloat64="float64")
        for name, dtype in types.items():
            x = np.array([[0, 1, 100], [3, 4, 5]]).astype(parse(dtype))
            tensor = to_java(x, f"org.tensorflow.types.{name}")
            assert tensor.getObject([0, 2]) == x[0, 2], name
            back = from_java(tensor)
            with pytest.raises(ValueError, match="freed by hand"):
                from_java(tensor, copy=False)
            tensor.close()
            assert (back.dtype, back.tolist()) == (x.dtype, x.tolist())
            with pytest.raises(Exception, match="close"):
                from_java(tensor)
    """,
        env={"TF_CPP_MIN_LOG_LEVEL": 3},
    )


class TestOnnxRuntime:
    @settings(max_examples=60)
    @given(st.sampled_from(["?", "i1", "i2", "i4", "i8", "u1", "f2", "bfloat16", "f4", "f8"]).flatmap(arrays))
    def test_both_ways(self, jvm, x):
        assert_round_trip(x, java_function("fixtures.Ops.onnx"))
        assert jvm("fixtures.Ops").seen.isClosed()

    def test_shared_in_and_copied_out(self):
        x = np.arange(4, dtype="f4")
        with to_java(x, "ai.onnxruntime.OnnxTensor", copy=False) as tensor:
            x[0] = 7
            assert list(tensor.getValue()) == [7, 1, 2, 3]
            back = from_java(tensor)
            with pytest.raises(ValueError, match="freed by hand"):
                from_java(tensor, copy=False)
        x[1] = 8
        assert back.tolist() == [7, 1, 2, 3]

    def test_the_callers_own_tensor_stays_open(self):
        with to_java(np.ones(1), "ai.onnxruntime.OnnxTensor") as tensor:
            assert java_function("fixtures.Ops.onnx")(tensor).tolist() == [1]
            assert not tensor.isClosed()

    def test_a_result_is_closed(self, jvm):
        assert java_function("fixtures.Ops.newOnnx")().tolist() == [4, 5]
        assert jvm("fixtures.Ops").seen.isClosed()

    def test_a_models_declared_shapes(self, jvm):
        x, y = [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", 3]) for name in "xy"]
        graph = onnx.helper.make_graph([onnx.helper.make_node("Neg", ["x"], ["y"])], "g", [x], [y])
        model = onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 17)])
        with (
            jvm("ai.onnxruntime.OrtEnvironment")
            .getEnvironment()
            .createSession(to_java(model.SerializeToString(), "byte[]")) as session
        ):
            node = session.getInputInfo()["x"]
            assert from_java(node) == from_java(node.getInfo()) == Shape.make(-1, 3)


def test_a_users_closable_class_is_copied_even_if_its_adapter_shares(jvm):
    register_adapter("fixtures.Ops.Pooled", from_java=lambda obj: from_java(obj.memory()), shares=True)
    x = np.ones(2, "i1")
    assert not np.shares_memory(from_java(jvm("fixtures.Ops.Pooled")(to_java(x, "java.nio.ByteBuffer"))), x)


def test_a_users_own_class(jvm):
    vector = jvm("fixtures.Ops.Vector")
    register_adapter(
        "fixtures.Ops$Vector",
        to_java=lambda x: vector(to_java(x, "double[]")),
        from_java=lambda obj: from_java(obj.values()),
        dtypes=["f8"],
        rank=1,
    )
    assert java_function("fixtures.Ops.reversed")(np.array([1.0, 2.0])).tolist() == [2, 1]
    for value, options, error in [
        (np.ones(2, "f4"), {}, TypeError),
        (np.ones((2, 1)), {}, ShapeError),
        (np.ones(2), {"copy": False}, ValueError),
    ]:
        with pytest.raises(error, match="Vector"):
            to_java(value, vector, **options)

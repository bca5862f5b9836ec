"""pybridge."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from jpype import JClass

from benchmarks.harness import Work
from benchmarks.inputs import CALLBACKS, streamed
from pybridge import (
    Chain,
    Flatten,
    Reshape,
    Shape,
    Transpose,
    from_java,
    java_function,
    lazy,
    python_function,
    reshape,
    start_jvm,
    to_java,
)


def start(classpath: Sequence[str]) -> None:
    start_jvm(classpath)


def readable(result: Any) -> Any:
    return from_java(result) if isinstance(result, JClass("org.pybridge.Tensor")) else result


def shape_trip(many: Any) -> Work:
    shapes = list(map(Shape.of, many))
    return lambda: [from_java(to_java(shape)) for shape in shapes]


def shapes_trip(many: Any) -> Work:
    shapes = list(map(Shape.of, many))
    return lambda: from_java(to_java(shapes))


def tensor_trip(x: Any) -> Work:
    return lambda: from_java(to_java(x))


def buffer_trip(x: Any) -> Work:
    return lambda: from_java(to_java(x, "java.nio.FloatBuffer"))


def flat_trip(x: Any) -> Work:
    return lambda: from_java(to_java(x, "float[]"))


def flat_to(x: Any) -> Work:
    return lambda: to_java(x, "float[]")


def flat_from(x: Any) -> Work:
    java = to_java(x, "float[]")
    return lambda: from_java(java)


def nested_trip(x: Any) -> Work:
    to = "float" + "[]" * x.ndim
    return lambda: from_java(to_java(x, to))


def tensor_call(x: Any) -> Work:
    echo = java_function("Bench.tensor")
    return lambda: echo(x)


def flat_call(x: Any) -> Work:
    echo = java_function("Bench.floats")
    return lambda: echo(x)


def flat_call_threaded(x: Any) -> Work:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    return flat_call(x)


def flat_update(x: Any) -> Work:
    reverse = java_function("Bench.reverse")
    return lambda: reverse(x) or x


def tensor_callback(x: Any) -> Work:
    repeat, function, tensor = JClass("Bench").repeat, python_function(lambda x: x), to_java(x)
    return lambda: repeat(function, tensor, CALLBACKS)


def flat_callback(x: Any) -> Work:
    function = python_function(lambda x: x, "java.util.function.UnaryOperator<float[]>")
    repeat, java = JClass("Bench").repeat, to_java(x, "float[]")
    return lambda: repeat(function, java, 1)


def stream_to(count: int) -> Work:
    return streamed(count, lambda: float(to_java(np.ones(count, np.float32)).getDouble(count - 1)))


def stream_from(count: int) -> Work:
    ones = java_function("Bench.ones")
    return streamed(count, lambda: ones(count)[-1])


def stream_to_large_heap(count: int) -> Work:
    JClass("Bench").ballast(2048)
    return stream_to(count)


def java_elements(x: Any) -> Work:
    add, tensor = JClass("Bench").sumElements, to_java(x)
    return lambda: float(add(tensor))


def java_view(x: Any) -> Work:
    add, tensor = JClass("Bench").sumView, to_java(x)
    return lambda: float(add(tensor))


def java_of(x: Any) -> Work:
    of, java = JClass("Bench").tensorOf, to_java(x, "float[]")
    return lambda: float(of(java))


def java_shapes(count: int) -> Work:
    return lambda: int(JClass("Bench").ourShapes(count))


def shape_make(many: Any) -> Work:
    return lambda: [Shape.make(a, b, c, d) for a, b, c, d in many]


def shape_equal(many: Any) -> Work:
    pairs = [(Shape.of(dims), Shape.of(list(dims))) for dims in many]
    return lambda: [a for a, b in pairs if a == b]


def shape_hash(many: Any) -> Work:
    shapes = list(map(Shape.of, many))
    return lambda: [shape for shape in shapes if hash(shape)]


def shape_size(many: Any) -> Work:
    shapes = list(map(Shape.of, many))
    return lambda: [shape for shape in shapes if shape.size(2)]


def infer(many: Any) -> Work:
    op, shapes = Reshape([0, -1]), list(map(Shape.of, many))
    return lambda: [op.infer_shape(shape) for shape in shapes]


def small_reshape(arrays: Any) -> Work:
    return lambda: [reshape(x, (6, -1)) for x in arrays]


def plain_reshape(x: Any) -> Work:
    return lambda: reshape(x, (0, -1))


def op_call(x: Any) -> Work:
    op = Flatten()
    return lambda: op(x)


_CHAIN = Chain(Transpose([1, 0, 2]), Flatten(), Transpose())


def chain(value: Any) -> Work:
    return lambda: _CHAIN(value[0])


def lazy_rows(value: Any) -> Work:
    x, rows = value
    return lambda: lazy(x, _CHAIN)[:rows]


def layout(value: Any) -> Work:
    return lambda: reshape(value[2], (-1,))

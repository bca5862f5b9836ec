"""Java calls Python."""

import threading
import time
import traceback

import numpy as np
import pytest

from pybridge import Shape, Transpose, from_java, java_function, python_function, to_java

pytestmark = pytest.mark.usefixtures("jvm")


def callers(name):
    return java_function(f"fixtures.Callers.{name}")


def explode(*_):
    raise KeyError("no such column")


def test_a_function_or_an_op():
    x = np.arange(6.0).reshape(2, 3)
    assert from_java(python_function(np.negative).apply(to_java(x))).tolist() == (-x).tolist()
    assert callers("apply")(python_function(Transpose()), x).tolist() == x.T.tolist()
    assert callers("twice")(lambda a: a + 1, x).tolist() == (x + 2).tolist()
    assert np.shares_memory(callers("apply")(lambda a: a, x), x)


def test_it_is_an_ordinary_java_object(jvm):
    function = python_function(explode)
    assert (str(function), jvm("java.util.HashSet")([function, function]).size()) == ("Python function explode", 1)


def test_from_any_java_thread():
    threads = set()

    def double(x):
        threads.add(threading.get_native_id())
        time.sleep(0.001)
        return 2 * x

    results = callers("parallel")(double, [np.full(3, i) for i in range(200)])
    assert [result[0] for result in results] == list(range(0, 400, 2))
    assert callers("onExecutor")(double, np.ones(1)).tolist() == [2]
    assert len(threads) > 1


def test_results_take_the_declared_type(jvm):
    assert (
        callers("rows")(lambda rows: rows.T)
        == callers("rows")(python_function(np.transpose, "fixtures.Callers.Rows"))
        == 3
    )
    assert callers("boxed")(np.sum) == callers("boxed")(lambda x: 3.0) == 3
    generic = python_function(np.flip, "java.util.function.Function<int[], int[]>")
    assert list(generic.apply(jvm("int[]")([1, 2]))) == [2, 1]
    assert python_function(np.any, jvm("java.util.function.Predicate")).test(to_java(np.ones(1))) is True
    assert python_function(np.size, "java.util.function.ToIntFunction").applyAsInt(to_java(np.ones(4))) == 4
    assert python_function(lambda a, b: b - a, "java.util.Comparator").compare(1, 3) == 2
    with pytest.raises(TypeError, match=r"returned float64 array.*returns float\[\]\[\]"):
        callers("rows")(lambda rows: rows.astype("f8"))


def test_arguments_become_pythons_own():
    def check(a, b, c, d):
        assert (a.tolist(), a.flags.writeable, b, type(c), type(d)) == ([1, 2], False, Shape.make(-1), int, str)
        return (c, len(d))

    assert callers("mixed")(check) == Shape.make(3, 4)


def test_writes_to_a_primitive_array_reach_java():
    assert callers("filled")(lambda x: x.fill(4)).tolist() == [4, 4, 4]


def test_callbacks_on_several_threads_write_to_one_array():
    def write(x, index):
        time.sleep(0.001)
        x[index] = index + 1

    assert callers("inParallel")(write, 100).tolist() == list(range(1, 101))


@pytest.mark.parametrize("shape", [(2, 1), (3, 50), (2, 3_000_001)])
def test_a_callback_keeps_what_java_wrote_meanwhile(jvm, shape):
    picked = np.random.default_rng(0).random(shape) < 0.5
    picked[0, 0] = False

    def write(x):
        x[picked] = -0.0
        jvm("fixtures.Callers").current[0][0] = 5

    expected = np.where(picked, -0.0, 0.0).astype("f4")
    expected[0, 0] = 5
    assert callers("sharedWith")(write, np.zeros(shape, "f4")).tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    "call",
    [
        lambda x: python_function(explode).apply(to_java(x)),
        lambda x: callers("apply")(explode, x),
        lambda x: callers("parallel")(explode, [x] * 50),
        lambda x: callers("onExecutor")(explode, x),
    ],
)
def test_an_exception_comes_back_with_its_traceback(call):
    with pytest.raises(KeyError, match="no such column") as caught:
        call(np.ones(1))
    assert "explode" in [frame.name for frame in traceback.extract_tb(caught.value.__traceback__)]


def test_java_can_read_the_exception(jvm):
    with pytest.raises(
        jvm("java.lang.IllegalStateException"), match=r"(?s)stage 3: KeyError: 'no such column'.*in explode"
    ):
        callers("explained")(explode)


def test_python_function_by_name(jvm):
    python = jvm("org.pybridge.Python")
    assert from_java(python.function("numpy:sqrt").apply(to_java(np.array([9.0])))).tolist() == [3]
    with pytest.raises(jvm("org.pybridge.PythonException"), match="ModuleNotFoundError"):
        python.function("no_such_module:f")
    with pytest.raises(KeyError):
        callers("apply")(python.function(f"{__name__}:explode"), np.ones(1))


def test_refusals():
    with pytest.raises(TypeError, match="exactly one abstract method"):
        python_function(print, "java.util.List")
    with pytest.raises(TypeError, match="callable"):
        python_function(3)

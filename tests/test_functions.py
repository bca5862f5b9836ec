"""Python calls Java."""

import array_api_strict as xp
import numpy as np
import pytest
from hypothesis import given

from pybridge import Shape, ShapeError, java_function, to_java
from pybridge.testing import arrays, assert_round_trip, in_layout, shapes

pytestmark = pytest.mark.usefixtures("jvm")


def ops(name, **options):
    return java_function(f"fixtures.Ops.{name}", **options)


same, pick = ops("same"), ops("pick")


@given(arrays() | shapes() | shapes().map(lambda shape: [shape, shape]))
def test_values_come_back(value):
    assert_round_trip(value, same)
    assert_round_trip(value, ops("anything"))


def test_static_and_bound(jvm):
    x = np.arange(3, dtype="f4")
    assert (
        ops("scale")(x, 0.5).tolist()
        == java_function(jvm("fixtures.Ops").scale)(x, np.float32(0.5)).tolist()
        == [0, 0.5, 1]
    )
    assert java_function(jvm("fixtures.Ops")(10).shift)(xp.asarray(x)).tolist() == [10, 11, 12]
    assert ops("not")(np.False_) is True


@pytest.mark.parametrize(
    ("value", "chosen"),
    [
        (np.ones(2, "f4"), "float[]"),
        (np.ones((2, 2), ">f4"), "float[][]"),
        (np.ones((2, 2, 2), "f4"), "float[]"),
        (np.ones((), "f4"), "float[]"),
        (np.ones(2), "double[]"),
        (np.ones(2, "f2"), "short[]"),
        (np.ones(2, "u2"), "char[]"),
        (Shape.make(2), "Shape"),
        (np.float32(1), "float"),
        (1.0, "double"),
        ("text", "String"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_overloads_by_dtype_and_rank(value, chosen):
    assert pick(value) == pick(value) == chosen


def test_sharing_is_preferred_and_every_argument_counts():
    assert [ops("prefer")(np.ones(2, "f4"), tag) for tag in (1, "a")] == ["Tensor", "float[] and String"]


def test_other_parameter_types():
    x = np.arange(2, dtype="i4")
    assert [ops("count")(), ops("count")(x), ops("count")(x, x), ops("count")([x, x, x])] == [0, 1, 2, 3]
    assert ops("listed")([x, np.ones(5)]) == 5
    assert [item.tolist() for item in ops("twice")(x)] == [[0, 1], [0, 1]]
    assert (ops("rank")((2, None, 3)), ops("length")(Shape.make(1, 2)), ops("length")([1, 2, 3])) == (3, 2, 3)
    assert (ops("size")(np.float32(3)), ops("size")([]), ops("order")(x)) == (1, 0, 1)


@pytest.mark.parametrize("value", [1, 1.5, "text", True, None])
def test_scalars_come_back_as_pythons_own(value):
    result = ops("anything")(value)
    assert (result, type(result)) == (value, type(value))


class TestWrites:
    @pytest.mark.parametrize("layout", ["c", "fortran", "stepped", "reversed", "swapped", "unaligned"])
    @pytest.mark.parametrize("shape", [(6,), (2, 3), (1, 2, 3)])
    def test_to_a_primitive_array_reach_the_caller(self, layout, shape):
        x = in_layout(np.arange(6, dtype="f4").reshape(shape), layout)
        ops("negate")(x)
        assert x.ravel().tolist() == [0, -1, -2, -3, -4, -5]

    def test_in_a_program_with_no_other_writer(self, python):
        output = python("""
            sort = java_function("java.util.Arrays.sort")
            for size in (3, 1 << 20):
                x = np.arange(size, 0, -1)
                sort(x)
                x.flags.writeable = False
                sort(x)
                print(np.array_equal(x, np.arange(1, size + 1)))
        """)
        assert output == "True\nTrue"

    def test_of_a_sign_bit_alone(self):
        x = np.zeros(100_000, "f4")
        ops("negate")(x)
        assert np.signbit(x).all()

    @pytest.mark.parametrize("size", [*range(1, 18), 63, 65, 4097, (256 << 10) + 3, (9 << 20) + 1])
    def test_to_the_last_byte_alone(self, size):
        x = np.zeros(size + 1, "i1")
        ops("setLast")(x[1:])
        assert x.nonzero()[0].tolist() == [size]

    @pytest.mark.parametrize("name", ["setFirst", "setFirstOfBuffer"])
    def test_to_shared_memory_arrive_or_raise(self, jvm, name):
        x = np.zeros((2, 2), "f4")
        ops(name)(x)
        assert x[0, 0] == 9
        with pytest.raises(jvm("java.nio.ReadOnlyBufferException")):
            ops(name)(x.T)

    def test_to_a_read_only_array_raise(self):
        x = in_layout(np.ones(2, "f4"), "read-only")
        assert ops("size")(x) == 2
        with pytest.raises(ValueError, match="argument 0, which is read-only"):
            ops("negate")(x)
        assert x.tolist() == [1, 1]

    @pytest.mark.parametrize(
        "call",
        [
            "probe('both')(x, x)",
            "probe('pair')(x, x)",
            "register_adapter('fixtures.Probe.Raw', shares=True, to_java=lambda a: jpype.JClass('fixtures.Probe$Raw')"
            "(jpype.nio.convertToDirectBuffer(a))); probe('beside')(x, x)",
            "probe('setAfter')(x, 0, lambda: x.__setitem__(1, 8))",
            "all = jpype.java.util.concurrent.Phaser(2); "
            "list(ThreadPoolExecutor(2).map(lambda i: probe('setTogether')(x, i, all), [0, 1]))",
            "x = np.memmap(path, 'f4', 'w+', shape=3); probe('setAfter')(x, sys.executable, '-c', WRITER, path)",
        ],
    )
    def test_keep_those_of_another_writer(self, python, tmp_path, call):
        # In a new process, since a thread, loan or callback of another test would bring the snapshot about.
        output = python(f"""
            from concurrent.futures import ThreadPoolExecutor
            start_jvm(PROBE)
            probe = lambda name: java_function("fixtures.Probe." + name)
            WRITER = "import sys, numpy; numpy.memmap(sys.argv[1], 'f4')[1] = 8"
            x, path = np.zeros(3, "f4"), {str(tmp_path / "x")!r}
            {call}
            print(x.tolist())
        """)
        assert output == "[7.0, 8.0, 0.0]"

    def test_before_an_exception_arrive(self, jvm):
        x = np.zeros(1, "f4")
        with pytest.raises(jvm("java.lang.IllegalStateException"), match="out of coffee") as caught:
            ops("writeThenFail")(x)
        assert x[0] == 9
        assert "fixtures.Ops.writeThenFail(Ops.java:" in caught.value.stacktrace()

    def test_that_change_the_shape_raise(self, jvm):
        with pytest.raises(jvm("java.util.ConcurrentModificationException"), match="another length"):
            ops("dropRow")(np.zeros((2, 2), "f4"))

    def test_java_gets_only_a_slice_of_its_own_array(self, jvm):
        longs = jvm("long[]")(4)
        assert ops("length")(longs[1:3]) == 2
        ops("setFirstOfLongs")(longs[1:3])
        ops("setFirstOfLongs")(longs)
        assert list(longs) == [9, 9, 0, 0]


class TestErrors:
    @pytest.mark.parametrize(
        ("target", "message"),
        [
            ("fixtures.Ops.scal", "Did you mean scale.*It has: anything, corner"),
            ("fixtures.Ops.shift", "not static"),
            ("fixtures.Opz.scale", "no class 'fixtures.Opz'"),
            ("scale", "pkg.Class.method"),
        ],
    )
    def test_a_wrong_name(self, target, message):
        with pytest.raises(TypeError, match=message):
            java_function(target)()

    def test_a_wrong_argument_shows_the_signatures(self):
        with pytest.raises(TypeError, match=r"(?s)float64 array of shape \[2\].*void negate\(float\[\]\[\]\)"):
            ops("negate")(np.ones(2))

    @pytest.mark.parametrize("value", [[np.ones(2)], [np.ones(2), [1.0]], {"x": np.ones(2)}])
    def test_no_array_inside_a_container_is_converted(self, value):
        with pytest.raises(TypeError, match="cannot take"):
            ops("negate")(value)

    @pytest.mark.parametrize("value", [2**40, np.int64(2**40), np.array(2**31, "u4")])
    def test_no_integer_wraps_around(self, value):
        with pytest.raises(OverflowError):
            java_function("java.lang.Integer.bitCount")(value)

    def test_a_tie(self):
        x = np.ones(2, "f4")
        with pytest.raises(TypeError, match="alike"):
            ops("tie")(x, x)
        assert ops("tie")(to_java(x, "float[]"), x) is None

    def test_accepts_and_returns(self):
        scale = ops("scale", accepts=[Shape.make(-1, 3), None], returns=[2, None])
        assert scale(np.ones((2, 3)), 2).shape == scale(to_java(np.ones((2, 3))), 2).shape == (2, 3)
        with pytest.raises(ShapeError, match=r"argument 0 has shape \[2, 4\].*\[\?, 3\]: axis 1 is 4, not 3"):
            scale(np.ones((2, 4)), 2)
        with pytest.raises(ShapeError, match=r"the result.*axis 0 is 5, not 2"):
            scale(np.ones((5, 3)), 2)
        with pytest.raises(TypeError, match="describes 1 arguments"):
            ops("scale", accepts=[None])(np.ones(1), 2)

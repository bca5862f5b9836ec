"""Arrays as org.pybridge.Tensor. Java itself reads and writes the values."""

import array

import array_api_strict as xp
import jpype
import ml_dtypes
import numpy as np
import pytest
from hypothesis import given

from pybridge import Shape, ShapeError, from_java, to_java
from pybridge.jvm import dtypes
from pybridge.testing import LAYOUTS, arrays, assert_round_trip, in_layout

pytestmark = pytest.mark.usefixtures("jvm")


def sample(name, shape):
    values = np.arange(1, np.prod(shape, dtype=int) + 1).reshape(shape)
    if name.startswith("complex"):
        values = values - 0.5j * values
    return np.asarray(values % 2 if name == "bool" else values).astype(dtypes.parse(name))


def numbers(x):
    return (x.astype("c16").ravel().view("f8") if x.dtype.kind == "c" else x.astype("f8").ravel()).tolist()


def test_the_dtype_tables_agree(jvm):
    theirs = [(str(dtype.name()).lower(), dtype.itemSize()) for dtype in jvm("org.pybridge.DType").values()]
    assert theirs == [(name, dtypes.parse(name).itemsize) for name in dtypes.NAMES]
    assert len(theirs) == 15


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", dtypes.NAMES)
def test_java_reads_every_dtype_in_every_layout(jvm, name, layout):
    for shape in [(2, 3, 4), (), (0, 3), (5,)]:
        x = in_layout(sample(name, shape), layout)
        tensor = to_java(x)
        assert (str(tensor.dtype()).lower(), from_java(tensor.shape())) == (name, Shape.of(shape))
        assert list(jvm("fixtures.Probe").values(tensor)) == numbers(x)
        back = from_java(tensor)
        assert (back.dtype, back.shape, numbers(back)) == (dtypes.parse(name), shape, numbers(x))
        # Either a write from Java arrives, or it cannot be made.
        writable = x.flags.carray and x.dtype.isnative
        assert tensor.isReadOnly() != writable == back.flags.writeable
        assert np.shares_memory(back, x) == (
            x.flags.c_contiguous and x.flags.aligned and x.dtype.isnative and x.size > 0
        )


@pytest.mark.parametrize("name", dtypes.NAMES)
def test_java_writes_every_dtype(jvm, name):
    expected = sample(name, (2, 3))
    x = np.zeros_like(expected)
    made = jvm("org.pybridge.Tensor").allocate(to_java(x).dtype(), to_java(x).shape())
    seen = from_java(made)
    for tensor in (to_java(x), made):
        jvm("fixtures.Probe").assign(tensor, numbers(expected))
    assert x.tobytes() == seen.tobytes() == expected.tobytes()


@pytest.mark.parametrize("size", [(1 << 20) - 1, 1 << 20, (1 << 20) + 7, (32 << 20) - 3, (32 << 20) + 1])
def test_java_allocates_zeros_where_other_data_was(jvm, size):
    for _ in range(3):  # malloc reuses a block only once it has seen one of that size freed.
        np.full(size, 255, "u1")
    made = from_java(jvm("org.pybridge.Tensor").allocate(jvm("org.pybridge.DType").INT8, to_java(Shape.make(size))))
    assert (made.size, made.any()) == (size, False)


def test_java_copies_a_large_array_into_a_tensor(jvm):
    x = np.arange((1 << 18) + 3, dtype="f4")
    made = jvm("org.pybridge.Tensor").of(to_java(x, "float[]"), to_java(Shape.make(x.size)))
    assert from_java(made).tobytes() == x.tobytes()


@given(arrays())
def test_any_bits(x):
    assert_round_trip(x)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_large_enough_for_the_planner(layout):
    assert_round_trip(in_layout(sample("int16", (700, 900)), layout).T)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@np.errstate(all="ignore")
def test_every_16_bit_float(jvm, dtype):
    every = np.arange(1 << 16, dtype="u2").view(dtype)
    np.testing.assert_array_equal(from_java(jvm("fixtures.Probe").values(to_java(every))), every.astype("f8"))
    # Midpoints and their neighbours are where rounding goes wrong.
    finite = np.unique(every.astype("f8")[np.isfinite(every)])
    middles = ((finite[1:] + finite[:-1]) / 2).astype("f4")
    nearby = [np.nextafter(middles, np.float32(way)) for way in (np.inf, -np.inf)]
    values = np.concatenate([every.astype("f4"), middles, *nearby, [65519.0, 65520.0, 1e300, -1e-300]])
    written = np.zeros(values.size, dtype)
    jvm("fixtures.Probe").assign(to_java(written), to_java(values, "double[]"))
    np.testing.assert_array_equal(written.astype("f8"), values.astype(dtype).astype("f8"))


def test_unsigned_values():
    for dtype in ("u1", "u2", "u4", "u8"):
        highest = np.iinfo(dtype).max
        tensor = to_java(np.array([highest], dtype))
        assert (tensor.getDouble(0), tensor.getLong(0) % 2**64) == (float(highest), highest)


class TestCopy:
    @pytest.mark.parametrize(
        ("layout", "reason"), [("fortran", "C order"), ("swapped", "swapped"), ("unaligned", "unaligned")]
    )
    def test_false_names_the_obstacle(self, layout, reason):
        with pytest.raises(ValueError, match=reason):
            to_java(in_layout(np.ones((2, 3)), layout), copy=False)

    @pytest.mark.parametrize("layout", ["c", "fortran", "read-only"])
    def test_true_gives_writable_independent_memory(self, layout):
        x = in_layout(np.ones((2, 3)), layout)
        tensor = to_java(x, copy=True)
        tensor.setDouble(0, 5)
        back = from_java(tensor, copy=True)
        back[0, 1] = 6
        assert (x[0, 0], back[0, 0], tensor.getDouble(1)) == (1, 5, 1)

    def test_read_only_stays_read_only(self, jvm):
        tensor = to_java(b"abc", copy=False)
        with pytest.raises(jvm("java.nio.ReadOnlyBufferException")):
            tensor.bytes().put(0, 1)
        assert not from_java(tensor.bytes()).flags.writeable

    def test_a_tensor_on_the_heap_is_copied(self, jvm):
        memory = (
            jvm("java.nio.ByteBuffer")
            .allocate(12)
            .order(jvm("java.nio.ByteOrder").nativeOrder())
            .putInt(1)
            .putInt(4, 7)
        )
        tensor = jvm("org.pybridge.Tensor").wrap(memory, jvm("org.pybridge.DType").INT32, to_java(Shape.make(2, 1)))
        assert from_java(tensor).tolist() == [[7], [0]]
        with pytest.raises(ValueError, match="heap"):
            from_java(tensor, copy=False)


def test_javas_reshape_comes_back_as_a_view():
    x = np.arange(6)
    back = from_java(to_java(x).reshape(to_java(Shape.make(3, 2))))
    assert (back.shape, np.shares_memory(back, x)) == ((3, 2), True)


@pytest.mark.parametrize(
    "make", [xp.asarray, lambda values: array.array("d", values), lambda values: memoryview(np.array(values))]
)
def test_dlpack_and_buffers_go_in_without_a_copy(make):
    foreign = make([1.0, 2.0])
    to_java(foreign, copy=False).setDouble(1, 7)
    assert float(foreign[1]) == 7


def test_lists_and_scalars():
    assert_round_trip([np.ones(2), xp.ones((1, 3), dtype=xp.int8)])
    assert str(to_java(np.float32(1))).startswith("Tensor(FLOAT32, []")


def test_a_cast_object_is_read_by_its_real_class():
    assert from_java(jpype.JObject(to_java(np.arange(2)), "java.lang.Object")).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.array(["a"]), "strings"),
        (np.array([b"a"]), "strings"),
        (np.array(["a"], "T"), "strings"),
        (np.array([None]), "objects"),
        (np.zeros(1, "M8[s]"), "dates"),
        (np.zeros(1, "i4,f4"), "structured"),
        (np.zeros(1, "V2"), "raw"),
        (np.zeros(1, np.longdouble), "float128"),
        (np.zeros(1, ml_dtypes.float8_e5m2), "float8_e5m2"),
        (np.ma.array([1]), "masked"),
        ([1.0, 2.0], r"np\.array"),
        (None, "NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused(value, cause):
    with pytest.raises(TypeError, match=cause):
        to_java(value)


def test_wrong_requests(jvm):
    with pytest.raises(TypeError, match=r"no class 'no\.Such'"):
        to_java(np.ones(1), "no.Such")
    with pytest.raises(TypeError, match="no conversion"):
        to_java(np.ones(1), "java.lang.String")
    for obj in (None, np.ones(1), jvm("java.lang.Object")()):
        with pytest.raises(TypeError, match="from_java: cannot convert"):
            from_java(obj)
    with pytest.raises(TypeError, match="holds float64, not int64"):
        from_java(to_java(np.ones(1)), dtype="i8")
    with pytest.raises(ShapeError, match="3 elements"):
        from_java(to_java(np.ones(3)), shape=[2, 2])

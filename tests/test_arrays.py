"""Primitive arrays and NIO buffers."""

import jpype
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import ShapeError, from_java, reshape, to_java
from pybridge.jvm import dtypes
from pybridge.testing import arrays, in_layout

pytestmark = pytest.mark.usefixtures("jvm")

CARRIED = [(name, primitive) for name, primitive in dtypes.CARRIERS.items() if primitive] + [("uint16", "char")]
BUFFERS = [(name, f"java.nio.{primitive.title()}Buffer") for name, primitive in CARRIED if primitive != "boolean"]


def native(x):
    return x.astype(x.dtype.newbyteorder("="))


def listed(obj):
    """Read a Java array by JPype's plain indexing."""
    if isinstance(obj, jpype.JArray):
        return [listed(item) for item in obj]
    return ord(obj) if isinstance(obj, str) else obj


class TestPrimitiveArrays:
    @pytest.mark.parametrize(("name", "primitive"), CARRIED)
    @settings(max_examples=30)
    @given(data=st.data(), nested=st.booleans())
    def test_both_ways(self, name, primitive, data, nested):
        x = data.draw(arrays(name))
        rank = max(x.ndim, 1) if nested else 1
        java = to_java(x, primitive + "[]" * rank)
        bits = native(x).view(dtypes.NATURAL[primitive])
        np.testing.assert_equal(listed(java), (bits if rank > 1 else bits.ravel()).tolist())
        assert from_java(java).shape == (x.shape if rank > 1 else (x.size,))
        back = from_java(java, shape=x.shape, dtype=name)
        assert (back.dtype.name, back.shape, back.tobytes()) == (name, x.shape, bits.tobytes())
        assert back.flags.writeable

    @pytest.mark.parametrize("shape", [(0, 3), (2, 0, 3), (1, 2, 1, 2, 1, 2), (1, 700_001), (300_001, 3), (3_000_001,)])
    def test_empty_deep_and_large(self, shape):
        x = np.arange(np.prod(shape), dtype="i4").reshape(shape)
        np.testing.assert_array_equal(from_java(to_java(x, "int" + "[]" * x.ndim)), x, strict=True)

    @given(st.slices(6), st.slices(6))
    def test_slices(self, jvm, first, second):
        x = np.arange(12, dtype="i4").reshape(6, 2)
        for expected in (x, x[:, 0]):
            java = jvm("int" + "[]" * expected.ndim)(expected.tolist())
            assert from_java(java[first]).tolist() == expected[first].tolist()
            assert from_java(java[first][second]).tolist() == expected[first][second].tolist()

    @pytest.mark.parametrize("window", [np.s_[500_000:499_990:-5], np.s_[::-1], np.s_[7::3], np.s_[5:9000]])
    def test_slices_of_a_long_array(self, window):
        x = np.arange(1_000_000)
        np.testing.assert_array_equal(from_java(to_java(x, "long[]")[window]), x[window], strict=True)

    @pytest.mark.parametrize(("name", "primitive"), CARRIED)
    def test_past_the_size_that_jpype_reads(self, name, primitive):
        x = (np.arange(40_001) % 113).astype(dtypes.parse(name))
        np.testing.assert_array_equal(from_java(to_java(x, f"{primitive}[]"), dtype=name), x, strict=True)

    def test_a_new_conversion_sees_javas_write(self, jvm):
        java = jvm("int[]")(2)
        stale, before = np.asarray(java), from_java(java)
        jvm("java.util.Arrays").fill(java, 7)
        assert (stale.tolist(), before.tolist(), from_java(java).tolist()) == ([0, 0], [0, 0], [7, 7])
        assert from_java(java[1:]).tolist() == [7]
        assert to_java(java).getLong(0) == 7
        with pytest.raises(TypeError, match="from_java"):
            reshape(java, [-1])

    @pytest.mark.parametrize(
        ("rows", "message"),
        [
            ([[[1] * 5], [[1] * 2]], r"row \[1\]\[0\] has length 2, but row \[0\]\[0\] has length 5"),
            ([[[1]], None], r"row \[1\] is null"),
            ([[None]], r"row \[0\]\[0\] is null"),
        ],
    )
    def test_jagged_and_null_rows(self, jvm, rows, message):
        with pytest.raises(ShapeError, match=message):
            from_java(jvm("int[][][]")(rows))

    def test_refusals(self):
        with pytest.raises(TypeError, match=r"float64.*astype\('float32'\)"):
            to_java(np.ones(2), "float[]")
        with pytest.raises(ShapeError, match="rank 2"):
            to_java(np.ones(2), "double[][]")
        with pytest.raises(ValueError, match="copy=False"):
            to_java(np.ones(2), "double[]", copy=False)
        with pytest.raises(ValueError, match="copy=False"):
            from_java(to_java(np.ones(2), "double[]"), copy=False)


class TestBuffers:
    @pytest.mark.parametrize(("name", "java_type"), BUFFERS)
    def test_shared_both_ways(self, jvm, name, java_type):
        x = np.arange(6).astype(dtypes.parse(name)).reshape(2, 3)
        buffer = to_java(x, jvm(java_type), copy=False)
        assert listed(buffer.get(4)) == from_java(buffer)[4] == x.view(from_java(buffer).dtype)[1, 1]
        back = from_java(buffer, shape=[-1, 3], dtype=name, copy=False)
        assert (back.dtype, back.tobytes(), np.shares_memory(back, x)) == (x.dtype, x.tobytes(), True)

    def test_java_reads_native_order(self):
        x = np.arange(4, dtype="f4")
        for source in (x, in_layout(x, "swapped")):
            assert (
                to_java(source, "java.nio.ByteBuffer").getFloat(4)
                == to_java(source, "java.nio.FloatBuffer").get(1)
                == 1
            )

    @pytest.mark.parametrize("allocate", ["allocate", "allocateDirect"])
    @pytest.mark.parametrize("order", ["BIG_ENDIAN", "LITTLE_ENDIAN"])
    @pytest.mark.parametrize("read_only", [False, True])
    @pytest.mark.parametrize("copy", [None, True])
    def test_any_buffer_from_position_to_limit(self, jvm, allocate, order, read_only, copy):
        order = getattr(jvm("java.nio.ByteOrder"), order)
        octets = getattr(jvm("java.nio.ByteBuffer"), allocate)(17).position(1).slice().order(order)
        for i in range(4):
            octets.putFloat(4 * i, i)
        if read_only:
            octets = octets.asReadOnlyBuffer().order(order)
        floats = octets.asFloatBuffer().position(1).limit(3)
        octets.position(4).limit(12)
        assert from_java(octets).tolist() == [octets.get(i) for i in range(4, 12)]
        for result in (from_java(floats, copy=copy), from_java(octets, dtype="f4", copy=copy)):
            assert result.tolist() == [1, 2]
            assert result.flags.writeable == bool(copy or not read_only)
            assert result.dtype.isnative or not copy
            if result.flags.writeable:
                result[0] = 9
                assert floats.get(1) == (9 if allocate == "allocateDirect" and not copy else 1)
                result[0] = 1
        assert (floats.position(), octets.position()) == (1, 4)

    def test_wrapped_arrays_and_text(self, jvm):
        assert from_java(jvm("java.nio.IntBuffer").wrap([1, 2, 3], 1, 2).slice()).tolist() == [2, 3]
        assert from_java(jvm("java.nio.CharBuffer").wrap(jpype.JString("ab"))).tolist() == [97, 98]
        assert from_java(jvm("java.nio.ByteBuffer").allocateDirect(0)).shape == (0,)

    def test_refusals(self, jvm):
        with pytest.raises(ShapeError, match="3 bytes"):
            from_java(jvm("java.nio.ByteBuffer").allocate(3), dtype="f4")
        with pytest.raises(TypeError, match="astype"):
            to_java(np.ones(2), "java.nio.FloatBuffer")
        with pytest.raises(TypeError, match="objects"):
            from_java(jvm("java.nio.ByteBuffer").allocate(8), dtype=object)

import copy
import itertools
import pickle

import jpype
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pybridge import Shape, ShapeError, from_java, to_java
from pybridge.testing import assert_round_trip, shapes

big_shapes = st.one_of(shapes(), shapes(max_rank=12, max_size=2**63 - 1))


def outcome(call, *args):
    try:
        return call(*args)
    except (IndexError, jpype.JClass("java.lang.IndexOutOfBoundsException")):
        return "bad index"
    except (
        ShapeError,
        jpype.JClass("java.lang.NullPointerException"),
        jpype.JClass("java.lang.IllegalStateException"),
    ):
        return "unknown rank"


class TestAgainstTheReleasedClass:
    @given(st.none() | st.lists(st.integers(-1, 12) | st.integers(-1, 2**63 - 1), max_size=8), st.integers(-9, 9))
    def test_the_five_methods_and_the_text(self, jvm, dims, axis):
        def observe(cls):
            shape = cls.unknown() if dims is None else cls.make(*dims) if dims else cls.scalar()
            return shape.numDimensions(), outcome(shape.size, axis), str(shape)

        assert observe(Shape) == observe(jvm("org.tensorflow.Shape")) == observe(jvm("org.pybridge.Shape"))

    @given(shapes(3, 2), shapes(3, 2))
    def test_compatibility_is_that_of_ndarray(self, jvm, a, b):
        theirs = [to_java(shape, "org.tensorflow.ndarray.Shape") for shape in (a, b)]
        assert (
            a.is_compatible_with(b) == theirs[0].isCompatibleWith(theirs[1]) == to_java(a).isCompatibleWith(to_java(b))
        )
        assert (a == b) == to_java(a).equals(to_java(b))
        assert a.num_elements() == (None if to_java(a).numElements() < 0 else to_java(a).numElements())


class TestValue:
    def test_unknown_scalar_and_one_unknown_differ(self):
        assert len({Shape.unknown(), Shape.scalar(), Shape.make(-1), Shape.of([None])}) == 3
        assert Shape.make(2, 3) != (2, 3)
        assert Shape.scalar()
        assert Shape.unknown()

    @pytest.mark.parametrize(
        "dims", [(2, 3), np.array([2, 3], ">u2"), [np.int8(2), np.uint64(3)], range(2, 4), Shape.make(2, 3)]
    )
    def test_any_integers(self, dims):
        assert Shape.of(dims) == Shape(iter(dims)) == Shape.make(2, 3)
        assert [type(size) for size in Shape.of(dims)] == [int, int]

    def test_java_integers(self, jvm):
        assert Shape.of(jvm("long[]")([2, -1])) == Shape.make(jpype.JInt(2), jvm("java.lang.Long")(-1))

    @pytest.mark.parametrize("size", [-2, 2**63, 2.0, True, np.True_, "2", np.float32(2), [2]])
    def test_bad_dimensions(self, size):
        with pytest.raises(ShapeError, match=r"Shape\.make: a dimension must"):
            Shape.make(1, size)

    @pytest.mark.parametrize("dims", [None, 3, "12", b"12", {1, 2}])
    def test_not_a_sequence(self, dims):
        with pytest.raises(TypeError, match="sequence of integers"):
            Shape.of(dims)

    def test_rank_limit(self):
        assert len(Shape.of([1] * 254)) == 254
        for dims in ([1] * 255, itertools.repeat(1)):
            with pytest.raises(ShapeError, match="254"):
                Shape.of(dims)

    def test_sequence(self):
        shape = Shape.make(-1, 2, 3)
        assert (list(shape), shape[0], shape[-1], shape[1:]) == ([None, 2, 3], None, 3, Shape.make(2, 3))
        assert (5,) + shape + [None] == Shape.make(5, -1, 2, 3, -1)
        assert shape + Shape.unknown() == Shape.unknown()
        assert np.zeros(shape[1:]).shape == (2, 3)
        with pytest.raises(IndexError, match="rank 3"):
            shape[3]

    @pytest.mark.parametrize("use", [len, list, lambda shape: shape[0], lambda shape: shape.size(0)])
    def test_unknown_rank_is_no_sequence(self, use):
        with pytest.raises(ShapeError, match="rank"):
            use(Shape.unknown())

    @pytest.mark.parametrize(
        ("dims", "count"), [([], 1), ([2, 3], 6), ([-1, -1], None), ([0, -1], 0), ([2**62, 2**62], 2**124)]
    )
    def test_num_elements(self, dims, count):
        assert Shape.of(dims).num_elements() == count

    @given(shapes(3, 2), shapes(3, 2))
    def test_merge(self, a, b):
        if a.is_compatible_with(b):
            merged = a.merge(b)
            assert merged == b.merge(a) == merged.merge(a) == merged.merge(b)
            assert merged.is_fully_known() >= (a.is_fully_known() or b.is_fully_known())
        else:
            with pytest.raises(ShapeError, match=r"axis \d is|the rank is"):
                a.merge(b)

    @given(big_shapes)
    def test_repr_and_pickle(self, shape):
        assert eval(repr(shape)) == pickle.loads(pickle.dumps(shape)) == copy.deepcopy(shape) == shape

    def test_immutable(self):
        shape = Shape.make(1)
        with pytest.raises(AttributeError):
            shape.size = 2
        with pytest.raises(TypeError):
            shape[0] = 2


@pytest.mark.usefixtures("jvm")
class TestCrossing:
    @given(big_shapes)
    def test_one(self, shape):
        assert str(to_java(shape)) == str(shape)
        assert_round_trip(shape)

    @given(st.lists(big_shapes, max_size=6))
    def test_many(self, many):
        assert [str(shape) for shape in to_java(many)] == list(map(str, many))
        assert_round_trip(many)
        assert from_java(to_java(many)[::-2]) == many[::-2]

    def test_highest_rank(self):
        assert_round_trip(Shape.of(range(254)))

    def test_null_in_an_array(self, jvm):
        with pytest.raises(ShapeError, match=r"\[0\] is null"):
            from_java(jvm("org.pybridge.Shape[]")(2))

    def test_long_array(self):
        longs = to_java(Shape.make(-1, 2**40), "long[]")
        assert list(longs) == [-1, 2**40]
        assert Shape.of(from_java(longs)) == Shape.make(-1, 2**40)
        with pytest.raises(ShapeError, match="cannot express"):
            to_java(Shape.unknown(), "long[]")

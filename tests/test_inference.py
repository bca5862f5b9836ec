"""Which shape comes out: the upstream systems' own tables, NumPy on known shapes, brute force on partial ones."""

import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pybridge import Chain, ExpandDims, Flatten, Identity, Reshape, Shape, ShapeError, Squeeze, Transpose, reshape
from pybridge.testing import shapes

N = None
CAFFE = (2, 3, 6, 5)
TABLE = [
    # Dragon: its documented examples, its Keras layer, and its rules.
    ((1, 2, 3, 4), Reshape([6, 4]), (6, 4)),
    ((1, 2, 3, 4), Reshape([0, 0, 12]), (1, 2, 12)),
    ((1, 2, 3, 4), Reshape([0, 0, 0, 0]), (1, 2, 3, 4)),
    ((1, 2, 3, 4), Reshape([0, 0, 0, 0, 0]), "keeps the input's axis 4"),
    ((1, 2, 3, 4), Reshape([-1, 4]), (6, 4)),
    ((1, 2, 3, 4), Reshape([5, -1]), "24 elements do not divide by 5"),
    ((1, 2, 3, 4), Reshape([5, 5]), r"\[5, 5\].*\[1, 2, 3, 4\].* 24 elements.* 25"),
    ((1, 1), Reshape([]), ()),
    ((0, 3, 4), Reshape([0, -1]), (0, 12)),
    ((0, 3, 4), Reshape([-1, 12]), (0, 12)),
    ((0, 3, 4), Reshape([12]), "0 elements"),
    ((2, 1, 3), Reshape([3], axis=1), (2, 3)),
    ((2, 1, 3), Reshape([-1], axis=1), (2, 3)),
    ((2, 1, 3), Reshape([0, -1], axis=1), (2, 1, 3)),
    # Caffe
    (CAFFE, Reshape([0, -1, 1, 1]), (2, 90, 1, 1)),
    (CAFFE, Reshape([0, 0, 0, 0]), CAFFE),
    (CAFFE, Reshape([0, 3, 10, -1]), (2, 3, 10, 3)),
    (CAFFE, Reshape([3, 10, -1], axis=1), (2, 3, 10, 3)),
    (CAFFE, Reshape([1, 1, 1], axis=0, num_axes=0), (1, 1, 1, *CAFFE)),
    (CAFFE, Reshape([1, 1, 1], axis=2, num_axes=0), (2, 3, 1, 1, 1, 6, 5)),
    (CAFFE, Reshape([1, 1, 1], axis=-1, num_axes=0), (*CAFFE, 1, 1, 1)),
    (CAFFE, Reshape([-1], axis=1, num_axes=2), (2, 18, 5)),
    (CAFFE, Reshape([6, 2, 3, 5]), (6, 2, 3, 5)),
    ((180,), Reshape([6, 2, 3, 5]), (6, 2, 3, 5)),
    ((2, 8), Reshape([2, 4], axis=-2), (2, 2, 4)),
    ((2, 8), Reshape([2, 4], axis=-3), "16 elements"),
    ((2, 8), Reshape([8], axis=1, num_axes=2), "reach outside"),
    ((6, 3), Reshape([2, 0], num_axes=1), (2, 3, 3)),
    # ArmNN
    ((1, 9), Reshape([3, 3]), (3, 3)),
    ((3, 3), Reshape([-1]), (9,)),
    ((3, 2, 3), Reshape([2, -1]), (2, 9)),
    ((2, 9), Reshape([2, -1, 3]), (2, 3, 3)),
    ((2, 3), Reshape([4, -1]), "do not divide"),
    ((1, 2, 2, 1), Squeeze(), (2, 2)),
    ((1, 2, 2, 1), Squeeze([1, 3]), "axis 1 is 2"),
    ((2, 3, 5), ExpandDims(0), (1, 2, 3, 5)),
    ((2, 3, 5), ExpandDims(2), (2, 3, 1, 5)),
    ((2, 3, 5), ExpandDims(3), (2, 3, 5, 1)),
    ((2, 3, 5), ExpandDims(-1), (2, 3, 5, 1)),
    ((2, 3, 5), ExpandDims(-3), (2, 1, 3, 5)),
    ((2, 3, 5), ExpandDims(4), "out of range"),
    # InfiniTensor
    ((2, 3, 3, 4), Reshape([3, 2, 4, 3]), (3, 2, 4, 3)),
    ((2, 3, 3, 4), Flatten(1), (2, 36)),
    ((2, 3, 3, 4), Flatten(0), (1, 72)),
    ((2, 3, 3, 4), Flatten(-1), (18, 4)),
    ((2, 3, 3, 4), Flatten(-2), (6, 12)),
    ((2, 3, 3, 4), Identity(), (2, 3, 3, 4)),
    ((2, 3, 1, 4), Squeeze([-2]), (2, 3, 4)),
    ((1, 1, 3, 4), Squeeze(), (3, 4)),
    ((2, 3, 4), ExpandDims([0, 1]), (1, 1, 2, 3, 4)),
    ((2, 3, 4), ExpandDims([-1, -2]), (2, 3, 4, 1, 1)),
    # ONNX
    ((N, 3, 4), Flatten(0), (1, N)),
    ((N, 3, 4), Flatten(1), (N, 12)),
    ((N, 3, 4), Flatten(2), (N, 4)),
    ((N, 3, 4), Flatten(3), (N, 1)),
    ((N, 3, 4), Flatten(4), r"not in -3\.\.3"),
    ((), Flatten(0), (1, 1)),
    ((N, 1), Squeeze([0]), (1,)),
    ((N, 1), Squeeze(), None),
    ((1, 3), Squeeze([]), (1, 3)),
    ((1, 3), Squeeze([0, -2]), (3,)),
    ((3,), ExpandDims([0, -3]), "twice"),
    ((2, 3, 4), Transpose(), (4, 3, 2)),
    ((2, 3, 4), Transpose([1, 0]), "has 2 axes"),
    ((N, 3, 4), Reshape([0, -1]), (N, 12)),
    ((N, 3, 4), Reshape([-1, 12]), (N, 12)),
    ((N, 3, 4), Reshape([2, -1]), (2, N)),
    ((N, 3, 4), Reshape([2, 12]), (2, 12)),
    ((N, 3, 4), Reshape([5, 5]), "a multiple of 12 elements, but the target has 25"),
    (None, Reshape([0, -1]), (N, N)),
    # Zeros
    ((3, 0), Reshape([0, 3]), "allowzero=True"),
    ((0,), Reshape([3, 0]), "allowzero=True"),
    ((3, 0), Reshape([0, 3], allowzero=True), (0, 3)),
    ((3, 0), Reshape(Shape.make(0, 3)), (0, 3)),
    ((3, 4), Reshape(Shape.make(-1, 2)), (6, 2)),
    ((N, 3, 4), Reshape([0, 5]), (0, 5)),
    ((2**62, 4), Flatten(0), "too large"),
]


@pytest.mark.parametrize(("dims", "op", "expected"), TABLE, ids=str)
def test_upstream_tables(dims, op, expected):
    shape = Shape.unknown() if dims is None else Shape.of(dims)
    if isinstance(expected, str):
        with pytest.raises(ShapeError, match=expected):
            op.infer_shape(shape)
        return
    assert op.infer_shape(shape) == (Shape.unknown() if expected is None else Shape.of(expected))
    if shape.is_fully_known():
        x = np.arange(math.prod(dims)).reshape(dims)
        np.testing.assert_array_equal(op(x), x.T if op == Transpose() else x.reshape(expected), strict=True)


def test_the_examples_of_dragons_reshape():
    x = np.ones((1, 2, 3, 4))
    assert reshape(x, shape=[6, 4]).shape == (6, 4)
    assert reshape(x, shape=[0, 0, 12]).shape == (1, 2, 12)
    assert reshape(x, shape=[0, 0, 0, 0]).shape == (1, 2, 3, 4)
    assert reshape(x, shape=[-1, 4]).shape == (6, 4)
    for wrong in ([0, 0, 0, 0, 0], [-1, -1]):
        with pytest.raises(ShapeError):
            reshape(x, shape=wrong)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Reshape([-7, 4]), "got -7"),
        (lambda: Reshape([0, -1], allowzero=True), "literal 0"),
        (lambda: Reshape(Shape.make(0, -1)), "literal 0"),
        (lambda: Reshape(Shape.unknown()), "rank must be known"),
        (lambda: Reshape([1], num_axes=-2), "num_axes"),
        (lambda: Transpose([0, 0]), "once"),
        (lambda: ExpandDims([1, 1]), "twice"),
        (lambda: Flatten(1.0), "integer"),
    ],
)
def test_ops_that_no_input_fits(make, message):
    with pytest.raises(ShapeError, match=message):
        make()


def attempt(call, *args):
    try:
        return call(*args)
    except ValueError:
        return "error"


targets = st.lists(st.sampled_from([-1, 0, 0, 1, 2, 3, 4]), max_size=3).filter(lambda target: target.count(-1) < 2)
axes = st.lists(st.integers(-3, 3), max_size=2, unique=True)
ops = st.one_of(
    st.builds(Reshape, targets),
    st.builds(Reshape, targets.filter(lambda target: -1 not in target), allowzero=st.just(True)),
    st.builds(Reshape, targets, axis=st.integers(-3, 2), num_axes=st.integers(-1, 2)),
    st.builds(Flatten, st.integers(-3, 3)),
    st.builds(Squeeze, st.none() | axes),
    st.builds(ExpandDims, axes),
    st.builds(Transpose, st.none() | st.integers(0, 3).flatmap(lambda rank: st.permutations(range(rank)))),
)


@settings(max_examples=300)
@given(shapes(4, 4, partial=False), targets, axes)
def test_known_shapes_agree_with_numpy(shape, target, places):
    x = np.empty(shape)
    pairs = [
        (lambda: Reshape(target, allowzero=True), lambda: x.reshape(target)),
        (lambda: ExpandDims(places), lambda: np.expand_dims(x, places)),
        (lambda: Transpose(places), lambda: x.transpose(places)),
        (Squeeze, x.squeeze),
    ]
    if len({place % max(x.ndim, 1) for place in places}) == len(places):
        pairs.append((lambda: Squeeze(places), lambda: x.squeeze(tuple(places))))
    if x.size and 0 not in target[x.ndim :]:
        pairs.append((lambda: Reshape(target), lambda: x.reshape([n or x.shape[i] for i, n in enumerate(target)])))
    for ours, theirs in pairs:
        assert attempt(lambda f: tuple(f().infer_shape(shape)), ours) == attempt(lambda f: f().shape, theirs)


def common_to(op, inputs):
    results = {result for dims in inputs if (result := attempt(op.infer_shape, dims)) != "error"}
    if len({len(result) for result in results}) != 1:
        return Shape.unknown() if results else "error"
    return Shape.of([sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*results, strict=True)])


@settings(max_examples=600)
@given(ops, st.lists(st.sampled_from([-1, -1, 0, 1, 2, 3, 4]), max_size=3).filter(lambda dims: dims.count(-1) < 3))
@example(Reshape([-1, 0], num_axes=1), [1, -1])
@example(Reshape([-1, 0], num_axes=1), [4, -1])
@example(Reshape([2, 0], num_axes=1), [3, -1])
def test_partial_shapes_agree_with_brute_force(op, dims):
    sizes = [0, 1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 24, 27, 32, 36, 48, 64]
    inputs = itertools.product(*[sizes if size < 0 else [size] for size in dims])
    assert attempt(op.infer_shape, dims) == common_to(op, inputs)


@settings(max_examples=400)
@given(ops)
def test_unknown_rank_agrees_with_every_rank(op):
    results = {result for rank in range(12) if (result := attempt(op.infer_shape, [None] * rank)) != "error"}
    if len({result.numDimensions() for result in results}) != 1 or Shape.unknown() in results:
        expected = Shape.unknown() if results else "error"
    else:
        expected = Shape.of([sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*results, strict=True)])
    assert attempt(op.infer_shape, Shape.unknown()) == expected


class TestOpsAreValues:
    @given(ops | st.lists(ops, max_size=3).map(lambda some: Chain(*some)))
    def test_text_and_pickle(self, op):
        assert eval(str(op)) == pickle.loads(pickle.dumps(op)) == op
        assert hash(pickle.loads(pickle.dumps(op))) == hash(op)

    def test_the_name_is_for_messages_only(self):
        named = Reshape([5], name="head")
        assert named == Reshape(np.array([5])) != Reshape([5], axis=1)
        assert pickle.loads(pickle.dumps(named)).name == "head"
        with pytest.raises(ShapeError, match="head"):
            Chain(Identity(), named).infer_shape([4])

    def test_keys(self):
        assert Flatten(2).attributes() == ("Flatten", 2)
        assert Flatten(2).workload([2, 3, 4]) == ("Flatten", (2, 3, 4), 2)
        assert Identity().workload([None]) == ("Identity", (-1,))
        assert Reshape([-1]).attributes() == ("Reshape", (-1,), False, 0, -1)
        assert Chain(Chain(Identity()), Flatten()).attributes() == ("Chain", ("Identity",), ("Flatten", 1))

    def test_immutable(self):
        with pytest.raises(AttributeError, match="immutable"):
            Flatten().axis = 2

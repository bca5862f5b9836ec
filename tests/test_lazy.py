import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from pybridge import Flatten, Reshape, ShapeError, Transpose, lazy
from tests.chains import chains


@st.composite
def fancy_keys(draw, shape):
    key = []
    for size in shape[: draw(st.integers(0, len(shape)))]:
        indices = st.integers(-size, size - 1) if size else st.nothing()
        key += draw(st.lists(st.sampled_from([None, True, Ellipsis]), max_size=1))
        key.append(
            draw(
                st.slices(size)
                | indices
                | st.lists(indices, min_size=2, max_size=2)
                | hnp.arrays(np.int16, (3, 1), elements=indices)
                | hnp.arrays(bool, size)
                if size
                else st.slices(size)
            )
        )
    return tuple(key)


@settings(max_examples=1000)
@given(chains(), st.data())
def test_indexing_agrees_with_numpy(case, data):
    x, chain, whole = case
    key = data.draw(
        hnp.basic_indices(whole.shape, allow_newaxis=True) | fancy_keys(whole.shape) | st.just(whole % 3 == 0)
    )
    try:
        expected = whole[key]
    except IndexError:
        with pytest.raises(IndexError):
            lazy(x, chain)[key]
        return
    result = lazy(x, chain)[key]
    assert type(result) is type(expected)
    np.testing.assert_array_equal(result, expected, strict=True)


def test_sizes_are_checked_when_it_is_built():
    with pytest.raises(ShapeError, match="12 elements"):
        lazy(np.ones((2, 6)), Reshape([5, 3]))


def test_mshadows_example():
    x = np.arange(12).reshape(2, 6)
    assert lazy(x, Reshape([4, 3]))[3, 1] == x[1, 4]


def test_it_nests_and_reads_late():
    x = np.zeros((2, 3, 4), "f4")
    view = lazy(lazy(x, Transpose()), Flatten())
    x += np.arange(4, dtype="f4")
    assert (view.shape, view.dtype, len(view), view.ndim, view.size) == ((4, 6), "f4", 4, 2, 24)
    out = np.empty((4, 6), "f4")
    assert view.eval(out=out) is out
    for result in (out, np.asarray(view), view.eval(), np.stack(list(view))):
        np.testing.assert_array_equal(result, x.T.reshape(4, 6), strict=True)


def test_a_huge_flat_view_costs_only_what_is_read():
    x = np.broadcast_to(np.arange(1000), (10**9, 1000))
    assert lazy(lazy(x, Transpose()), Reshape([-1]))[[0, 10**9, -1]].tolist() == [0, 1, 999]


def test_changes_to_a_copy_on_write_file_survive(tmp_path):
    np.memmap(tmp_path / "x", "u1", "w+", shape=(8192, 8192)).flush()
    x = np.memmap(tmp_path / "x", "u1", "c", shape=(8192, 8192))
    x[:, 0] = 1
    assert lazy(x, Transpose())[0].all()
    assert x[:, 0].all()


@pytest.mark.parametrize("target", [[-1, 32768], [-1, 65536], [-1, 1024]])
def test_100_rows_of_8_gib(python, target):
    output = python(f"""
        x = np.memmap("x", "f4", "w+", shape=(32768, 65536))
        x[7, 1] = x[0, 0] = 5
        rows = lazy(lazy(x, Transpose()), Reshape({target}))[:100]
        print(np.flatnonzero(rows).tolist(), peak() < 200 or peak())
        os.remove("x")
    """)
    assert output == "[0, 32775] True"

"""Which bytes come out: reshape, chains and the copy planner, with NumPy as the oracle."""

import math
import tracemalloc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import Chain, Identity, Reshape, ShapeError, Transpose, get_num_threads, reshape, set_num_threads
from pybridge.testing import LAYOUTS, arrays, in_layout
from tests.chains import chains


class TestCopy:
    @given(arrays())
    def test_true_gives_an_independent_c_order_array(self, x):
        result = reshape(x, [-1])
        assert result.tobytes() == x.tobytes()
        assert (result.dtype, result.flags.carray, np.shares_memory(result, x)) == (x.dtype, True, False)

    @given(arrays(shape=[3, 2, 4]))
    def test_false_and_none_give_a_view_when_numpy_does(self, x):
        viewable = np.shares_memory(x.reshape(3, 8), x)
        assert np.shares_memory(reshape(x, [0, -1], None), x) == viewable
        if viewable:
            assert reshape(x, [0, -1], False).flags.writeable == x.flags.writeable
        else:
            with pytest.raises(ValueError, match="copy=None"):
                reshape(x, [0, -1], False)

    def test_targets_and_inputs_of_any_kind(self):
        for target in (np.array([3, 2], ">u1"), (np.int8(3), -1), [np.array(3), 2], range(3, 1, -1)):
            assert reshape([[0, 1, 2], [3, 4, 5]], target).tolist() == [[0, 1], [2, 3], [4, 5]]
        assert reshape(b"ab", -1).tolist() == [97, 98]

    @pytest.mark.parametrize("target", [[2.0, 1], [2, True], [[2], 1]])
    def test_an_earlier_call_excuses_no_bad_target(self, target):
        reshape(np.ones(2), [2, 1])
        with pytest.raises(ShapeError, match="integer"):
            reshape(np.ones(2), target)

    def test_refusals(self):
        with pytest.raises(TypeError, match="mask"):
            reshape(np.ma.array([1, 2], mask=[0, 1]), [2, 1])
        with pytest.raises(TypeError, match="copy must be"):
            reshape(np.ones(2), [2], "no")
        with pytest.raises(ShapeError, match="64"):
            reshape(np.ones(1), [1] * 65)


class TestOut:
    @pytest.mark.parametrize("layout", ["c", "fortran", "stepped", "reversed", "unaligned"])
    def test_any_layout(self, layout):
        x, out = np.arange(360_000.0).reshape(400, 900).T, in_layout(np.zeros((600, 600)), layout)
        assert reshape(x, [600, 600], out=out) is out
        np.testing.assert_array_equal(out, x.reshape(600, 600))

    @pytest.mark.parametrize("shift", [0, 1, 70_000])
    def test_overlapping_the_input(self, shift):
        memory = np.arange(1_100_000)
        x = memory[:1_000_000].reshape(1000, 1000).T
        expected = x.reshape(-1)
        np.testing.assert_array_equal(reshape(x, -1, out=memory[shift : shift + 1_000_000]), expected)

    @pytest.mark.parametrize(
        ("out", "error"),
        [
            (np.ones(5), ShapeError),
            (np.ones(4, "f4"), TypeError),
            ([0] * 4, TypeError),
            (np.broadcast_to(1.0, 4), ValueError),
        ],
    )
    def test_wrong(self, out, error):
        with pytest.raises(error, match="out "):
            reshape(np.ones((2, 2)), [4], out=out)


class TestChain:
    @settings(max_examples=400)
    @given(chains(), st.sampled_from([True, None]))
    def test_agrees_with_numpy(self, case, copy):
        x, chain, expected = case
        np.testing.assert_array_equal(chain(x, copy), expected, strict=True)
        np.testing.assert_array_equal(chain.optimize(x.shape)(x, copy), expected, strict=True)

    def test_reshapes_merge_even_where_one_alone_would_copy(self):
        x = np.ones((2, 3)).T
        there_and_back = Chain(Reshape([6]), Reshape([3, 2]))
        assert there_and_back.optimize(x.shape) == Chain()
        assert np.shares_memory(there_and_back(x, copy=False), x)

    def test_moving_axes_of_size_one_moves_no_data(self):
        x = np.ones((1, 2, 3, 1))
        assert Chain(Transpose([1, 0, 3, 2])).optimize(x.shape) == Chain(Reshape([2, 1, 1, 3]))
        assert np.shares_memory(Chain(Transpose([1, 0, 3, 2]), Reshape([-1]))(x, copy=False), x)
        assert Chain(Transpose(), Identity(), Transpose()).optimize([2, 3]) == Chain()

    def test_transposes_around_a_reshape_take_one_pass(self):
        x = np.ones((64, 128, 256))
        chain = Chain(Transpose([1, 0, 2]), Reshape([128, -1]), Transpose())
        assert traced_peak(chain, x) < 1.5 * x.nbytes


def traced_peak(call, *args):
    tracemalloc.start()
    try:
        call(*args)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


class TestPlanner:
    DTYPES = ("u1", "?", "i2", ">f2", "f4", ">i4", "f8", "c8", "c16", "S3", "U5", "M8[s]", "u1,f4", "V100")

    @pytest.mark.parametrize("seed", range(400))
    def test_random_layouts_past_the_threshold(self, seed):
        rng = np.random.default_rng(seed)
        dtype, rank = np.dtype(self.DTYPES[seed % len(self.DTYPES)]), rng.integers(1, 6)
        shape = rng.choice([1, 2, 3, 4, 8, 13, 64, 130], rank)
        while shape.prod() * dtype.itemsize > 2 << 20:
            shape[shape.argmax()] //= 2
        shape[rng.integers(rank)] *= math.ceil(rng.uniform(0.3, 3) * 2**20 / shape.prod() / dtype.itemsize)
        steps = rng.choice([1, -1, 2, -2], rank, p=[0.7, 0.1, 0.15, 0.05])
        octets = np.frombuffer(rng.bytes((shape * abs(steps)).prod() * dtype.itemsize + 1), "u1")
        x = (octets[1:] if seed % 3 else octets[:-1]).view(dtype).reshape(shape * abs(steps))
        x = x[tuple(slice(None, None, step) for step in steps)]
        if seed % 11 == 0:
            x = np.broadcast_to(x, (3, *x.shape))
        x = x.transpose(rng.permutation(x.ndim))
        assert reshape(x, [-1]).tobytes() == x.tobytes()

    @pytest.mark.parametrize("layout", LAYOUTS)
    @pytest.mark.parametrize("dtype", ["u1", "f2", "f4"])
    def test_matrices_with_ragged_edges(self, dtype, layout):
        x = in_layout(np.random.default_rng(0).integers(0, 255, (1301, 1709)).astype(dtype), layout)
        np.testing.assert_array_equal(Transpose()(x), x.T, strict=True)

    @pytest.mark.parametrize("dtype", [object, "T", [("a", object)]])
    def test_elements_that_hold_references(self, dtype):
        x = np.arange(90_000).astype(str).astype(dtype).reshape(300, 300).T
        assert reshape(x, [-1]).tolist() == x.ravel().tolist()

    def test_extra_memory(self):
        x = np.ones((4096, 4096), "f4").T
        assert traced_peak(reshape, x, [-1]) <= x.nbytes + (4 << 20) * get_num_threads()

    def test_reads_nothing_past_the_last_element(self, python):
        python("""
            import ctypes, mmap
            memory = np.frombuffer(mmap.mmap(-1, (1 << 20) + 4096), "u1")
            assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + (1 << 20)), 4096, 0) == 0
            x = memory[: 1 << 20]
            for view in (x[1::2], x.reshape(-1, 4).T, x.reshape(1024, 1024).T):
                assert not reshape(view, [-1]).any()
        """)


class TestLargeResults:
    x = np.broadcast_to(np.arange(4096.0), (1200, 4096))

    @pytest.mark.parametrize("keep", [lambda a: a[5:].T, memoryview, np.from_dlpack, lambda a: a.view("i8").view("f8")])
    def test_memory_is_not_reused_while_any_view_lives(self, keep):
        view = keep(reshape(self.x, [0, -1]))
        before = np.array(view)
        assert not np.shares_memory(reshape(-self.x, [0, -1]), view)
        np.testing.assert_array_equal(view, before)

    def test_no_thread_keeps_the_source(self):
        for _ in range(50):
            x = np.ones((1024, 1024))
            alive = weakref.ref(x)
            reshape(x.T, [-1])
            del x
            assert alive() is None

    def test_memory_goes_back_soon_after_the_last(self, python):
        output = python("""
            import tracemalloc
            tracemalloc.start()
            for rows in (1200, 1200, 2400):
                reshape(np.broadcast_to(1.0, (rows, 4096)), [-1])
            while tracemalloc.get_traced_memory()[0] > 4 << 20:
                time.sleep(0.05)
            print(tracemalloc.get_traced_memory()[1] >> 20)
        """)
        assert 75 <= int(output) < 83


class TestThreads:
    def test_limits(self, monkeypatch):
        monkeypatch.setenv("PYBRIDGE_NUM_THREADS", "1")
        assert get_num_threads() == 1
        monkeypatch.setenv("PYBRIDGE_NUM_THREADS", "many")
        with pytest.raises(ValueError, match="PYBRIDGE_NUM_THREADS"):
            get_num_threads()
        with pytest.raises(ValueError, match="1 or more"):
            set_num_threads(0)

    @pytest.mark.parametrize("limit", ["set_num_threads(1)", "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"])
    def test_one_core_starts_no_thread(self, python, limit):
        code = f"import threading\n{limit}\nreshape(np.ones((2000, 2000)).T, -1)\nprint(threading.active_count())"
        assert python(code) == "1"

    def test_after_a_fork_and_at_exit(self, python):
        output = python("""
            import atexit, warnings
            warnings.simplefilter("ignore", DeprecationWarning)
            x = np.arange(4e6).reshape(2000, 2000).T
            def check():
                print(np.array_equal(reshape(x, -1), x.ravel()), flush=True)
            check()
            atexit.register(check)
            if os.fork():
                os.wait()
            else:
                check()
        """)
        assert output.split() == ["True"] * 4

"""Memory stays while either side can reach it, and then goes. Each test has a process of its own."""

import sys

import pytest


@pytest.mark.parametrize("writeable", [True, False])
def test_a_view_in_java_keeps_numpys_memory_until_it_goes(python, writeable):
    output = python(f"""
        from tests.collecting import *
        x = np.full(1 << 24, 7, "f4")
        x.flags.writeable = {writeable}
        alive = weakref.ref(x)
        Probe.keepView(to_java(x))
        del x
        collect()
        print(alive() is not None, Probe.KEPT.get(0).get((1 << 24) - 1))
        Probe.KEPT.clear()
        print(eventually(lambda: alive() is None))
    """)
    assert output == "True 7.0\nTrue"


def test_a_view_in_python_keeps_javas_memory_until_it_goes_on_any_thread(python):
    output = python("""
        from tests.collecting import *
        import threading
        buffer = Probe.direct(1 << 26).put(5, 9)
        alive = jpype.java.lang.ref.WeakReference(buffer)
        views = [from_java(buffer)[5:].view("u1")]
        del buffer
        collect()
        print(alive.get() is not None, views[0][0])
        stranger = threading.Thread(target=views.clear)
        stranger.start()
        stranger.join()
        collect()
        print(alive.get())
    """)
    assert output == "True 9\nNone"


def test_a_tensor_in_a_cycle_is_given_back_whichever_thread_collects(python):
    output = python("""
        from tests.collecting import *
        import threading
        gc.disable()
        x = np.ones(1000)
        alive, cycle = weakref.ref(x), [to_java(x)]
        cycle.append(cycle)
        del x, cycle
        stranger = threading.Thread(target=gc.collect)
        stranger.start()
        stranger.join()
        print(eventually(lambda: alive() is None))
    """)
    assert output == "True"


def test_the_end_of_a_stream_is_given_back(python):
    output = python("""
        from tests.collecting import *
        alive, hooks = [], list(gc.callbacks)
        for _ in range(400):
            x = np.ones(1 << 20, "u1")
            alive.append(weakref.ref(x))
            to_java(x)
        del x
        freed = eventually(lambda: all(reference() is None for reference in alive))
        print(freed, sorted(gc.callbacks, key=id) == sorted(hooks, key=id))
    """)
    assert output == "True True"


def test_a_copy_keeps_nothing(python):
    output = python("""
        x = np.ones(1000, "f4")
        y = from_java(to_java(x, "float[]"))
        alive = [weakref.ref(x), weakref.ref(y)]
        del x, y
        print([reference() for reference in alive])
    """)
    assert output == "[None, None]"


@pytest.mark.parametrize(
    "step",
    [
        "first(np.ones(8 << 20, 'f4'))",
        "first(np.ones(8 << 20, 'f4')[:1])",
        "first(bytes([1]) * (32 << 20))",
        "first(xp.ones(8 << 20, dtype=xp.float32))",
        "first(np.ones((1 << 10, 8 << 10), 'f4').T)",
        "to_java(np.ones(8 << 20, 'f4'), 'float[]')",
        "from_java(Probe.ones(8 << 20))",
        "from_java(Probe.direct(32 << 20))",
        "from_java(Probe.heap(8 << 20))",
    ],
)
def test_streaming_10_gb(python, step):
    output = python(f"""
        from tests.collecting import *
        import array_api_strict as xp
        first = java_function("fixtures.Probe.first")
        for _ in range(300):
            {step}
        print(peak())
    """)
    assert int(output) < 1024


@pytest.mark.parametrize(("rows", "to"), [(64, "float[]"), (256, "float[]"), (2048, "float[][]")])
def test_streaming_10_gb_through_javas_young_generation(python, rows, to):
    output = python(f"""
        for _ in range((10 << 30) // ({rows} << 12)):
            to_java(np.ones(({rows}, 1024), "f4"), "{to}")
        print(peak())
    """)
    assert int(output) < 1024


def test_streaming_10_gb_of_large_arrays_with_the_last_one_held(python):
    output = python("""
        for _ in range(60):
            last = to_java(np.ones(160 << 20, "u1"))
        print(peak())
    """)
    assert int(output) < 1024


def test_streaming_10_gb_under_huge_pages(python):
    output = python("""
        start_jvm(options="-XX:+UseTransparentHugePages")
        for _ in range(10_000):
            to_java(np.ones(1 << 20, "u1"))
        print(peak())
    """)
    assert int(output.split()[-1]) < 1024  # Where the system has them turned off, the JVM says so first.


@pytest.mark.parametrize("start", ["start_jvm()", "jpype.startJVM()"])
@pytest.mark.parametrize(("mebibytes", "to"), [(8, "float[]"), (32, "float[][]"), (64, "float[][]")])
def test_copies_that_outlive_a_step_do_not_pile_up(python, start, mebibytes, to):
    output = python(f"""
        {start}
        for _ in range(10**10 // ({mebibytes} << 20)):
            last = to_java(np.ones(({mebibytes} << 8, 1024), "f4"), "{to}")
        print(peak())
    """)
    assert int(output) < 1024


@pytest.mark.parametrize("step", ["to_java(np.ones(1 << 18, 'f4'))", "from_java(Probe.ones(1 << 18))"])
def test_a_stream_brings_few_full_collections_in_python(python, step):
    output = python(f"""
        from tests.collecting import *
        before = gc.get_stats()[2]["collections"]
        for _ in range(10_000):
            {step}
        print(gc.get_stats()[2]["collections"] - before)
    """)
    assert int(output) <= 5


@pytest.mark.parametrize("every", [1, 8])
def test_a_stream_of_tensors_in_old_cycles_is_given_back(python, every):
    output = python(f"""
        start_jvm()
        gc.set_threshold(10**9)
        alive = []
        for i in range(3000 * {every}):
            x = np.zeros(1 << 20, "u1")
            holder = [to_java(x)]
            if i % {every} == 0:
                holder.append(holder)
                alive.append(weakref.ref(x))
        print(sum(reference() is not None for reference in alive))
    """)
    assert int(output) < 2000


def test_java_still_wakes_pythons_collector_after_a_stream(python):
    output = python("""
        for _ in range(100):
            to_java(np.zeros(32 << 20, "u1"))
        from tests.collecting import *
        gc.set_threshold(10**9)
        x = np.ones(1000)
        alive, cycle = weakref.ref(x), [to_java(x)]
        cycle.append(cycle)
        del x, cycle
        print(eventually(lambda: alive() is None))
    """)
    assert output == "True"


def test_promoted_loans_do_not_pile_up(python):
    output = python("""
        start_jvm(options="-XX:MaxTenuringThreshold=1")
        from tests.collecting import *
        import collections
        Probe.ballast(50)
        before, window = peak(), collections.deque(maxlen=60)
        for i in range(2500):
            tensor = to_java(np.ones(1 << 20, "f4"))
            if i % 4 == 0:
                window.append(tensor)
        print(peak() - before)
    """)
    assert int(output) < 1536


@pytest.mark.parametrize("option", ["-XX:+DisableExplicitGC", "-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseZGC"])
def test_streaming_under_other_collectors(python, option):
    output = python(f"""
        start_jvm(options=["{option}", "-Xmx512m"])
        for _ in range(100):
            to_java(np.ones(8 << 20, "f4"))
        print(peak())
    """)
    assert int(output) < 1536


@pytest.mark.parametrize("size", [32 << 20, 128 << 10])
def test_a_large_heap_gets_no_constant_full_collections(python, size):
    output = python(f"""
        start_jvm(options=["-Xmx2g", "-XX:+UseG1GC"])
        from tests.collecting import *
        Probe.ballast(800)
        before, count = peak(), Probe.fullCollections()
        for _ in range((10 << 30) // {size}):
            to_java(np.ones({size}, "u1"))
        print(Probe.fullCollections() - count, peak() - before)
    """)
    collections, growth = map(int, output.split())
    assert collections <= 5
    assert growth < 1024


@pytest.mark.parametrize(
    "step", ["Probe.keep(to_java(np.zeros(8 << 20, 'f4')))", "to_java(big)", "to_java(big[1:])", "to_java(foreign)"]
)
def test_memory_that_is_kept_brings_few_collections(python, step):
    output = python(f"""
        from tests.collecting import *
        import array_api_strict as xp
        big, foreign = np.zeros(1 << 27), xp.zeros(1 << 27)
        count = Probe.fullCollections()
        for _ in range(300):
            {step}
        print(Probe.fullCollections() - count)
    """)
    assert int(output) <= 8


def test_one_large_tensor_that_is_kept_does_not_hold_up_a_stream(python):
    output = python("""
        kept = to_java(np.zeros(5 << 30, "u1"))
        for _ in range(100):
            to_java(np.ones(8 << 20, "f4"))
        print(peak())
    """)
    assert int(output) < 1024


def test_a_million_small_round_trips(python):
    output = python("""
        def run(count):
            for i in range(count):
                from_java(to_java(np.ones(16)))
            return peak()
        print(-run(200_000) + run(1_000_000))
    """)
    assert int(output) < 32


class TestSize:
    def test_5_gib_is_shared(self, python):
        output = python("""
            from tests.collecting import *
            for size in (5 << 30, 3 << 30, (4 << 30) + 8, 2 << 30, (2 << 30) - 8):
                x = np.zeros(size // 8)
                x[-1] = 3
                tensor = to_java(x, copy=False)
                tensor.setDouble(x.size - 1, tensor.getDouble(x.size - 1) + 1)
                assert (x[-1], tensor.numElements()) == (4, x.size)
                back = from_java(tensor, copy=False)
                assert (back.ctypes.data, back.shape) == (x.ctypes.data, x.shape)
            x = np.zeros(5 << 30, "u1")
            x[-1], x.flags.writeable = 200, False
            tensor = to_java(x)
            del x
            collect()
            made = tensor.allocate(tensor.dtype(), tensor.shape())
            made.setLong((5 << 30) - 1, tensor.getLong((5 << 30) - 1))
            print(from_java(made, copy=False)[-1], from_java(tensor)[-1], tensor.isReadOnly(), peak() < 500)
        """)
        assert output == "200 200 True True"

    def test_2_gib_of_doubles_is_copied(self, python):
        output = python("""
            start_jvm(options="-Xmx5g")
            x = np.zeros(268_435_456)
            x[::4099], x[-1] = 1, 2
            print(np.array_equal(from_java(to_java(x, "double[]")), x))
            rows = np.broadcast_to(np.arange(2049.0)[:, None], (2049, 131072))
            print(np.array_equal(from_java(to_java(rows, "double[][]")), rows))
        """)
        assert output == "True\nTrue"

    def test_what_java_cannot_hold_is_refused_at_once(self, python):
        python("""
            import pytest
            x = np.broadcast_to(np.float32(1), (1 << 20, 1 << 20))
            for to in ("float[]", "java.nio.FloatBuffer", "java.nio.ByteBuffer"):
                with pytest.raises(ShapeError, match=r"2\\^31.*Tensor"):
                    to_java(x, to)
            with pytest.raises(jpype.java.lang.IllegalStateException, match=r"2\\^31.*getDouble"):
                to_java(np.zeros(1 << 29, "f4")).floats()
            with pytest.raises(jpype.java.lang.ArithmeticException):
                to_java(Shape.make(2**62, 2)).numElements()
        """)

    def test_out_of_memory_is_survived(self, python):
        output = python("""
            import pytest
            start_jvm(PROBE, options="-Xmx64m")
            for call in (lambda: to_java(np.zeros(1 << 26, "f4"), "float[]"),
                         lambda: java_function("fixtures.Probe.ones")(1 << 50),
                         lambda: to_java(np.zeros((1 << 13, 1 << 13), "f4"), "float[][]")):
                with pytest.raises(jpype.java.lang.OutOfMemoryError):
                    call()
                print(from_java(to_java(np.ones(1, "f4"), "float[]")), from_java(to_java(np.ones(1))))
        """)
        assert output.splitlines() == ["[1.] [1.]"] * 3

    def test_memory_comes_back_after_the_heap_was_full(self, script, command):
        result = command(
            *script("""
            start_jvm(options="-Xmx48m")
            from tests.collecting import *
            x = np.ones(1000)
            alive, tensor = weakref.ref(x), to_java(x)
            for _ in range(3):
                try:
                    Probe.exhaust()
                except jpype.java.lang.OutOfMemoryError:
                    print("full")
            del x, tensor
            print(eventually(lambda: alive() is None))
        """)
        )
        assert result.stdout.split() == ["full"] * 3 + ["True"]


def test_a_short_soak(command, pytestconfig):
    result = command(sys.executable, "-m", "benchmarks.soak", "--seconds", "5", cwd=pytestconfig.rootpath)
    assert (result.returncode, result.stderr) == (0, "")
    assert " 0 mismatches" in result.stdout
    assert "WARNING" not in result.stdout

"""Signals, forks, workers and exit. Each test has a process of its own."""

import pickle
import signal
import subprocess
import time

import pytest

from pybridge import Chain, Reshape, Shape, Transpose, java_function


@pytest.fixture
def signalled(script):
    def run(waiting, number):
        code = f"""
            import signal
            signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell ignores it for background jobs.
            to_java(np.ones(3))
            try:
                print("ready", flush=True)
                {waiting}
            except KeyboardInterrupt:
                print("interrupted")
            finally:
                jpype.java.lang.Thread.sleep(200)
                print("finally", to_java(Shape.scalar()))
        """
        with subprocess.Popen(script(code), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            try:
                assert process.stdout.readline() == "ready\n"
                time.sleep(0.5)
                process.send_signal(number)
                return process.communicate(timeout=30)[0], process.returncode
            finally:
                process.kill()

    return run


WAITS = [
    "time.sleep(600)",
    "while True: from_java(to_java(np.ones(3)))",
    "java_function('java.lang.Thread.sleep')(600_000)",
    "jpype.java.util.concurrent.SynchronousQueue().take()",
]


@pytest.mark.parametrize("waiting", WAITS)
def test_ctrl_c(signalled, waiting):
    assert signalled(waiting, signal.SIGINT) == ("interrupted\nfinally []\n", 0)


@pytest.mark.parametrize("waiting", WAITS[::2])
def test_sigterm(signalled, waiting):
    assert signalled(waiting, signal.SIGTERM) == ("", -signal.SIGTERM)


def test_a_forked_child_is_told_to_spawn(python):
    output = python("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        tensor, absolute = to_java(np.ones(3)), java_function("java.lang.Math.abs")
        javas = from_java(jpype.java.nio.ByteBuffer.allocateDirect(4))
        absolute(1)
        if os.fork() == 0:
            for call in (start_jvm, lambda: to_java(Shape.scalar()), lambda: from_java(tensor), lambda: absolute(1),
                         lambda: python_function(abs)):
                try:
                    call()
                except JvmError as error:
                    print("spawn" in str(error))
            try:
                jpype.java.lang.System.gc()
            except RuntimeError:
                print(not javas.any())
            del tensor, javas
            gc.collect()
            sys.exit(0)
        print(os.wait()[1] == 0, tensor.getDouble(0) == 1)
    """)
    assert output.split() == ["True"] * 8


def test_a_fork_before_the_start_is_harmless(python):
    assert python("if os.fork():\n    os.wait()\nprint(to_java(Shape.scalar()))") == "[]\n[]"


def test_spawned_workers_start_their_own_jvm(python):
    output = python("""
        import multiprocessing
        if __name__ == "__main__":
            first = java_function("fixtures.Probe.first", classpath=PROBE)
            with multiprocessing.get_context("spawn").Pool(2) as pool:
                print(pool.map(first, [np.full(2, i) for i in range(3)]))
                print(pool.apply(Flatten().infer_shape, [Shape.make(-1, 2, 3)]))
                try:
                    pool.apply(first, [np.ones(0)])
                except RuntimeError as error:
                    print("IndexOutOfBoundsException" in str(error), "Probe.first" in str(error), jpype.isJVMStarted())
    """)
    assert output == "[0.0, 1.0, 2.0]\n[?, 6]\nTrue True False"


def test_stored_pickles_open():
    stored = (
        b"(c__builtin__\ngetattr\n(cpybridge\nShape\nVof\ntR((I-1\nI3\nttR"
        b"c__builtin__\ngetattr\n(cpybridge\nShape\nVunknown\ntR(tR"
        b"cpybridge\nChain\n(cpybridge\nReshape\n((I0\nI-1\nttRcpybridge\nTranspose\n(NtRtRt."
    )
    values = (Shape.make(-1, 3), Shape.unknown(), Chain(Reshape([0, -1]), Transpose()))
    assert pickle.loads(stored) == values
    # What is written today names nothing behind the public package either.
    assert b"pybridge." not in pickle.dumps([values, java_function("a.B.c", accepts=[[1]])])


def test_a_bound_method_does_not_pickle(jvm):
    with pytest.raises(TypeError, match="by string"):
        pickle.dumps(java_function(jvm("java.lang.Math").abs))


def test_arrays_over_javas_memory_outlive_the_jvm(python):
    output = python("""
        start_jvm(PROBE)
        ones = java_function("fixtures.Probe.ones")
        arrays = [ones(4), ones(1 << 20), from_java(to_java(np.ones(2))), java_function("fixtures.Probe.direct")(8)]
        arrays.append(arrays[0][1:])
        cycle = [ones(1), to_java(np.ones(1)), python_function(abs)]
        cycle.append(cycle)
        class Last:
            def __del__(self, arrays=arrays, runs=jpype.isJVMStarted, write=os.write):
                write(1, f"{runs()} {[sum(array.tolist()) for array in arrays]}".encode())
        last = Last()
    """)
    assert output == "False [4.0, 1048576.0, 2.0, 0, 3.0]"


@pytest.mark.parametrize("attempt", range(5))
def test_exit_while_daemon_threads_use_the_bridge(python, attempt):
    python("""
        import threading
        negative = python_function(np.negative)
        def busy():
            while True:
                from_java(negative.apply(to_java(np.ones(1000))))
        for _ in range(3):
            threading.Thread(target=busy, daemon=True).start()
        time.sleep(0.2)
    """)


def test_a_java_thread_that_outlasts_the_program_can_use_the_bridge(python):
    output = python("""
        def late():
            time.sleep(0.5)
            print(from_java(to_java(np.ones(1))))
        runnable = python_function(late, "java.lang.Runnable")
        thread = jpype.java.lang.Thread(runnable)
        thread.setDaemon(False)
        thread.start()
    """)
    assert output == "[1.]"


def test_exit_waits_for_no_idle_thread(python):
    output = python("""
        import threading
        started = threading.Event()
        def linger():
            to_java(np.ones(1))
            started.set()
            time.sleep(600)
        threading.Thread(target=linger, daemon=True).start()
        started.wait()
        print(to_java(Shape.scalar()))
    """)
    assert output == "[]"

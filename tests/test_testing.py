"""The pytest plugin and `pybridge.testing`, as a user's project meets them."""

import numpy as np
import pytest
from hypothesis import find, given

from pybridge import Shape, java_function, to_java
from pybridge.jvm.discovery import find_runtime
from pybridge.testing import arrays, assert_round_trip, assert_shape, shapes

# Compiled Java finds a null by a segmentation fault, which is fatal unless the JVM's handler is in place.
FAULTS = """
public class Faults {
  static int length(String text) { try { return text.length(); } catch (NullPointerException e) { return 0; } }
  public static long run() {
    long sum = 0;
    for (int i = 0; i < 20_000_000; i++) { sum += length(i % 5_000_000 == 4_999_999 ? null : "a"); System.nanoTime(); }
    return sum;
  }
}
"""


def run(pytester, *args, passed=1):
    result = pytester.runpytest_subprocess(*args, timeout=120)
    result.assert_outcomes(passed=passed)
    assert (result.ret, result.errlines) == (0, [])


class TestPlugin:
    def test_it_does_nothing_until_asked(self, pytester):
        pytester.makepyfile("""
            import faulthandler, sys
            def test_idle():
                assert "jpype" not in sys.modules and faulthandler.is_enabled()
        """)
        run(pytester)

    @pytest.mark.parametrize("faulthandler", ["", "1"])
    def test_settings(self, pytester, monkeypatch, probe_classes, faulthandler):
        monkeypatch.setenv("PYTHONFAULTHANDLER", faulthandler)
        pytester.makefile(".java", Faults=FAULTS)
        pytester.makeini(
            "[pytest]\njvm_sources = Faults.java\njvm_options = -Dmood=calm\njvm_maven = ai.djl:api:0.36.0"
        )
        pytester.makepyfile("""
            def test_java(jvm):
                assert jvm("Faults").run() == 19_999_996
                assert jvm("java.lang.System").getProperty("mood") == "calm"
                assert jvm("ai.djl.ndarray.types.Shape")(2, 3).size() == len(jvm("fixtures.Probe").heap(6))
        """)
        run(pytester, f"--jvm-classpath={probe_classes}")

    @pytest.mark.parametrize("where", ["conftest", "test", "jpype"])
    def test_a_jvm_started_without_the_fixture(self, pytester, where):
        pytester.makefile(".java", Faults=FAULTS)
        start = "import pybridge; pybridge.compile_java('.', '.'); pybridge.start_jvm('.')"
        if where == "conftest":
            pytester.makeconftest(start)
        elif where == "jpype":
            start = f"jpype.startJVM(jvmpath={str(find_runtime().library)!r}); {start}"
        pytester.makepyfile(f"import jpype\ndef test_java():\n    {start}\n    assert jpype.JClass('Faults').run()")
        run(pytester)

    def test_a_source_that_does_not_compile(self, pytester):
        pytester.makefile(".java", Broken="class Broken { int x = y; }")
        pytester.makepyfile("def test_java(jvm): pass")
        result = pytester.runpytest_subprocess("-o", "jvm_sources=.", timeout=120)
        result.stdout.fnmatch_lines(["*Broken.java:1: error: cannot find symbol"])


@pytest.mark.usefixtures("jvm")
class TestAssertions:
    def test_a_changed_element_is_named_even_in_shared_memory(self):
        message = r"1 of 6 elements.*float32 and shape \(2, 3\).*index \(1, 1\), where 4.0 became -1.0"
        with pytest.raises(AssertionError, match=message):
            assert_round_trip(np.arange(6, dtype="f4").reshape(2, 3), java_function("fixtures.Ops.corrupt"))

    @pytest.mark.parametrize(
        ("value", "through", "message"),
        [
            (np.ones((2, 1)), np.ravel, r"shape \(2, 1\) to .* shape \(2,\)"),
            (np.ones(2), np.float32, "float64.* to .*float32"),
            (np.zeros(()), lambda x: np.array(-x), "0.0 became -0.0"),
            ([Shape.scalar()], lambda _: [Shape.unknown()], r"\[\] to <unknown>, in item 0"),
        ],
    )
    def test_other_differences(self, value, through, message):
        with pytest.raises(AssertionError, match=message):
            assert_round_trip(value, through)

    def test_shape(self):
        assert_shape(to_java(np.ones((2, 3))), [None, 3])
        assert_shape(to_java(Shape.make(-1, 3)), Shape.unknown())
        with pytest.raises(AssertionError, match="axis 1 is 3, not 4"):
            assert_shape(np.ones((2, 3)), [2, 4])
        with pytest.raises(AssertionError, match="less of it is known"):
            assert_shape(Shape.make(-1), [2])


class TestStrategies:
    @given(arrays("i2", [None, 3]), shapes(2, 4, partial=False))
    def test_they_keep_their_limits(self, x, shape):
        assert (x.dtype.name, x.shape[1:]) == ("int16", (3,))
        assert len(shape) <= 2
        assert max(shape, default=0) <= 4

    def test_they_reach_the_awkward_cases(self):
        assert find(shapes(), lambda shape: shape.numDimensions() < 0) == Shape.unknown()
        assert find(arrays("f4"), lambda x: not x.dtype.isnative).dtype == np.dtype("f4").newbyteorder()
        assert find(arrays("f4"), lambda x: not x.flags.aligned).ctypes.data % 4

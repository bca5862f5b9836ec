"""Import and first-call time, each in a new process."""

import statistics
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Timing
from pybridge.jvm.discovery import find_runtime

_PROGRAM = """
import time
start = time.perf_counter()
import numpy
{}
seconds = time.perf_counter() - start
print(seconds, open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def startup_rows(rounds: int) -> Iterator[tuple[str, dict[str, Timing]]]:
    """Yield each row's title and timings. All include importing NumPy."""
    yield "`import pybridge`", _race({"pybridge": "import pybridge", "JPype": "import jpype"}, rounds)
    programs = {
        "pybridge": "from pybridge import from_java, to_java; from_java(to_java(numpy.ones(4)))",
        "JPype": f"import jpype; jpype.startJVM(jvmpath={str(find_runtime().library)!r})",
    }
    yield "Import and first round trip (JPype: a bare start)", _race(programs, rounds)


def _race(programs: dict[str, str], rounds: int) -> dict[str, Timing]:
    samples: dict[str, list[list[str]]] = {name: [] for name in programs}
    for _ in range(rounds):
        for name, code in programs.items():
            command = [sys.executable, "-c", _PROGRAM.format(code)]
            samples[name].append(subprocess.check_output(command, text=True).split())
    return {
        name: Timing(statistics.median(float(seconds) for seconds, _ in runs), int(runs[-1][1]) << 10)
        for name, runs in samples.items()
    }

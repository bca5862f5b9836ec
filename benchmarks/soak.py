"""Mixed conversions on several threads, with both collectors forced and JNI checked, for a fixed time."""

import argparse
import gc
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jpype
import numpy as np
import psutil

from pybridge import Shape, from_java, java_function, python_function, start_jvm, to_java
from pybridge.jvm import dtypes
from pybridge.testing import LAYOUTS, in_layout


def churn(seed: int, deadline: float) -> tuple[int, int]:
    """Make round trips until the deadline, and return how many, and how many came back wrong."""
    rng = np.random.default_rng(seed)
    echo, callback = java_function("java.util.Objects.requireNonNull"), python_function(np.copy)
    # Each object is read back only after others have come and gone, so that memory freed too early shows.
    waiting: deque[tuple[Any, dict[str, Any], bytes]] = deque()
    trips = mismatches = 0
    while time.monotonic() < deadline:
        name = str(rng.choice(dtypes.NAMES[1:13]))
        dims = rng.integers(0, 200 if rng.random() < 0.02 else 9, rng.integers(1, 4))
        dtype, primitive = dtypes.parse(name), str(dtypes.CARRIERS[name])
        x = np.frombuffer(rng.bytes(dims.prod() * dtype.itemsize), dtype).reshape(dims)
        x = in_layout(x, str(rng.choice(LAYOUTS)))
        to = [None, f"{primitive}[]", primitive + "[]" * x.ndim, f"java.nio.{primitive.title()}Buffer"][trips % 4]
        java = to_java(echo(x) if rng.random() < 0.3 else x, to)
        if to is None and rng.random() < 0.5:
            java = callback.apply(java)
        waiting.append((java, {"shape": x.shape, "dtype": dtype}, x.astype(dtype).tobytes()))
        if len(waiting) > 64:
            java, restore, expected = waiting.popleft()
            mismatches += from_java(java, **restore).tobytes() != expected
        mismatches += from_java(to_java(Shape.of(dims))) != Shape.of(dims)
        trips += 1
    return trips, mismatches


def memory() -> tuple[int, int]:
    """Return the bytes in use in malloc and Java's heap; and those resident, which include malloc's free lists."""
    native, java = psutil.heap_info(), jpype.java.lang.Runtime.getRuntime()
    used = native.heap_used + native.mmap_used + java.totalMemory() - java.freeMemory()
    return used, psutil.Process().memory_info().rss


def main() -> int:
    """Run the soak and report."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--threads", type=int, default=4)
    args = parser.parse_args()
    start_jvm(options=["-Xcheck:jni"])
    deadline = time.monotonic() + args.seconds
    samples = []
    with ThreadPoolExecutor(args.threads) as pool:
        workers = [pool.submit(churn, seed, deadline) for seed in range(args.threads)]
        while not all(worker.done() for worker in workers):
            time.sleep(0.25)
            gc.collect()
            jpype.java.lang.System.gc()
            samples.append(memory())
    trips, mismatches = np.sum([worker.result() for worker in workers], axis=0)
    print(f"{trips} round trips of an array and a shape, {mismatches} mismatches")
    for name, sizes in zip(["In use", "Resident"], np.transpose(samples) >> 20, strict=True):
        fifths = [int(np.median(part)) for part in np.array_split(sizes, 5)]
        print(f"{name}, in MiB: the median of each fifth is {fifths}, and the highest {sizes.max()}")
    return 1 if mismatches else 0


if __name__ == "__main__":
    raise SystemExit(main())

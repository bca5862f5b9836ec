"""Timing contestants side by side. Each has a process of its own, since each bridge starts its own JVM."""

import importlib
import multiprocessing
import re
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Work = Callable[[], Any]

ROUND_SECONDS = 0.1
"""Long enough to hold the collections that a contestant causes."""

_SETTLED_ROUNDS = 5
_MOST_WARM_UP_SECONDS = 8


@dataclass(frozen=True)
class Task:
    """What to time: the function `name` of a contestant's module, given the input of ``make(*arguments)``.

    `make` returns the input and the right result. The function returns the work, or a list of idioms for it.
    """

    name: str
    make: Callable[..., tuple[Any, Any]]
    arguments: tuple[Any, ...]
    per: int = 1
    """How many operations one call of the work does."""


class Timing(NamedTuple):
    """The median seconds of one operation in the best idiom, and the peak memory that one call adds."""

    seconds: float
    peak_bytes: int


class Contestant:
    """A process that runs the module `benchmarks.contestants.<module>`."""

    def __init__(self, module: str, classpath: Sequence[str]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(module, classpath, far_end), daemon=True)
        self._process.start()
        far_end.close()
        self._pipe.recv()

    def ask(self, request: Task | None) -> Any:
        """Prepare a task, or with None time one round of it."""
        self._pipe.send(request)
        return self._pipe.recv()

    def close(self) -> None:
        """End the process."""
        self._process.kill()
        self._process.join()


def race(task: Task, contestants: dict[str, Contestant], rounds: int) -> dict[str, Timing]:
    """Time the contestants that can do the task, a round each in turn."""
    peaks = {name: peak for name, contestant in contestants.items() if (peak := contestant.ask(task)) is not None}
    names = list(peaks)
    samples: dict[str, list[list[float]]] = {name: [] for name in names}
    for turn in range(rounds):
        for name in np.roll(names, turn):
            samples[name].append(contestants[name].ask(None))
    return {
        name: Timing(min(map(statistics.median, zip(*samples[name], strict=True))) / task.per, peaks[name])
        for name in names
    }


def _serve(module_name: str, classpath: Sequence[str], pipe: Connection) -> None:
    module = importlib.import_module(f"benchmarks.contestants.{module_name}")
    getattr(module, "start", lambda _: None)(classpath)
    pipe.send(None)
    idioms: list[tuple[Work, int]] = []
    while True:
        task = pipe.recv()
        if task is None:
            pipe.send([_seconds(work, calls) for work, calls in idioms])
        else:
            idioms.clear()
            pipe.send(_prepare(module, task, idioms))


def _prepare(module: Any, task: Task, idioms: list[tuple[Work, int]]) -> int | None:
    """Check and warm up each idiom, and return the least peak memory; None if the module lacks the task."""
    if not hasattr(module, task.name):
        return None
    value, expected = task.make(*task.arguments)
    works = getattr(module, task.name)(value)
    peaks = []
    for work in works if isinstance(works, list) else [works]:
        Path("/proc/self/clear_refs").write_text("5")
        before = _peak()
        result = work()
        peaks.append(_peak() - before)
        result = getattr(module, "readable", lambda result: result)(result)
        if getattr(module, "CHECKED", True) and not np.array_equal(result, expected):
            raise AssertionError(f"{module.__name__}.{task.name} gave a wrong result")
        del result
        idioms.append((work, _warm_up(work)))
    return min(peaks, default=None)


def _warm_up(work: Work) -> int:
    """Run rounds until the JVM has compiled and its heap has stopped growing. Return the calls that fill a round."""
    calls = 1
    while (seconds := _seconds(work, calls)) * calls < ROUND_SECONDS / 2:
        calls *= 4
    settled, deadline = 0, time.monotonic() + _MOST_WARM_UP_SECONDS
    while settled < _SETTLED_ROUNDS and time.monotonic() < deadline:
        before = _peak()
        seconds = _seconds(work, max(round(ROUND_SECONDS / seconds), 1))
        settled = settled + 1 if _peak() - before < 4 << 20 else 0
    return max(round(ROUND_SECONDS / seconds), 1)


def _seconds(work: Work, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def _peak() -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) << 10

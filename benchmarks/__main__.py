"""Time every public operation beside its peers, and print one table."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs, report
from benchmarks.cases import Case, cases
from benchmarks.harness import Contestant, Task, race
from benchmarks.report import Row
from benchmarks.startup import startup_rows
from pybridge import compile_java
from pybridge.jvm.classpath import JAR, resolve

BRIDGES = {"JPype": "jpype_glue", "jpy": "jpy_glue", "PyJNIus": "jnius_glue", "Py4J": "py4j_glue"}
MODULES = {
    "shapes": {**BRIDGES, "ONNX": "onnx_peer"},
    "crossings": {**BRIDGES, "JArray.of": "jarray_of"},
    "calls": {"by hand": "by_hand", "one way": "one_way", "JPype": "jpype_glue", "jpy": "jpy_glue"},
    "reshapes": {"NumPy": "numpy_peer"},
    "layouts": {"NumPy": "numpy_peer", "ONNX": "onnx_peer"},
    "java": {"plain Java": "jpype_glue"},
    "streams": {"NumPy": "numpy_peer", "zeros": "numpy_zeros", "keeping": "numpy_keeping"},
}


def measure(group: str, chosen: list[Case], classpath: list[str], rounds: int) -> Iterator[Row]:
    """Yield the rows of one group. Each row has new processes, so that none inherits another's garbage."""
    if group == "startup":
        for title, timings in startup_rows(3 * rounds):
            extra = 0.1 if "round trip" in title else None
            yield Row(Case(group, title, Task("", inputs.given, ()), most_extra_seconds=extra), timings)
    for case in chosen:
        modules = {"pybridge": "ours", **MODULES[group], "copy": "plain_copy"}
        names = ["pybridge", *case.only] if case.only else list(modules)
        contestants = {name: Contestant(modules[name], classpath) for name in names}
        try:
            yield Row(case, race(case.task, contestants, rounds))
        finally:
            for contestant in contestants.values():
                contestant.close()


def main() -> None:
    """Run the groups that are asked for."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(report.GROUPS)} (default: all)")
    parser.add_argument("--match", default="", help="only the rows whose title has this text")
    parser.add_argument("--seed", type=int, default=random.getrandbits(32), help="repeat a run's sizes")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="draw the crossings into this PNG file")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(report.GROUPS):
        parser.error(f"there is no group {', '.join(unknown)}")

    every = [case for case in cases(random.Random(args.seed)) if args.match in case.title]
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as classes:
        classpath = resolve([classes, JAR], "org.tensorflow:libtensorflow:1.15.0")
        compile_java(Path(__file__).with_name("Bench.java"), classes, classpath=classpath)
        print(f"Seed {args.seed}.\n\n{report.HEADER}")
        for group in args.groups or report.GROUPS:
            print(f"| **{report.GROUPS[group]}** | | | | | | |")
            for row in measure(group, [case for case in every if case.group == group], classpath, args.rounds):
                rows.append(row)
                print(row, flush=True)
            if group == "layouts" and not args.match:
                print(report.means([row for row in rows if row.case.group == group]))
    if args.chart:
        report.chart(rows, args.chart)


if __name__ == "__main__":
    main()

"""The `pybridge` command."""

import argparse
import os
import platform
import sys
from collections.abc import Sequence

import numpy as np

from pybridge import __version__
from pybridge.errors import JvmError
from pybridge.jvm import from_java, to_java
from pybridge.jvm.classpath import JAR
from pybridge.jvm.discovery import find_runtime
from pybridge.jvm.launcher import run_main
from pybridge.ops import reshape
from pybridge.shape import Shape


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    parser = argparse.ArgumentParser(prog="pybridge", description="Shapes and tensors between Python and the JVM.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("doctor", help="say which JVM is used, and check that the bridge works")
    commands.add_parser("classpath", help="print the jar's path, for javac -cp")
    run = commands.add_parser("run", help="run a Java program that can call Python", allow_abbrev=False)
    run.add_argument("-cp", "--classpath", default=".", metavar="PATH", help="as for java (default: this folder)")
    run.add_argument("--maven", action="append", default=[], metavar="G:A:V", help="a dependency; repeatable")
    run.add_argument("-J", action="append", default=[], metavar="OPTION", help="a JVM option, as in -J-Xmx2g")
    run.add_argument("program", nargs=argparse.PARSER, metavar="MainClass", help="the class, then its arguments")
    args = parser.parse_args(argv)
    try:
        if args.command == "classpath":
            print(JAR)
            return 0
        if args.command == "doctor":
            return _doctor()
        sys.path.insert(0, os.getcwd())  # As `python -m` does, so that the program finds the modules beside it.
        return run_main(args.program[0], args.program[1:], args.classpath, args.maven, args.J)
    except JvmError as error:
        print(f"pybridge {args.command}: {error}", file=sys.stderr)
        return 1


def _doctor() -> int:
    print(f"pybridge {__version__}, Python {platform.python_version()}, NumPy {np.__version__}")
    runtime = find_runtime()
    print(f"Java {runtime.version} at {runtime.home}, found through {runtime.source}")
    shapes = [Shape.unknown(), Shape.scalar(), Shape.make(-1, 224, 3)]
    rows = reshape(np.arange(24, dtype=np.float32).reshape(2, 3, 4).T, [0, -1])
    tensor = to_java(rows)
    checks = {
        "shapes come back equal": [from_java(to_java(shape)) for shape in shapes] == shapes,
        "Java reads a reshaped tensor": [tensor.getDouble(i) for i in range(rows.size)] == rows.ravel().tolist(),
        "the tensor comes back without a copy": np.shares_memory(from_java(tensor), rows),
    }
    for name, passed in checks.items():
        print(f"{'ok' if passed else 'FAILED'}: {name}")
    return 0 if all(checks.values()) else 1

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import hatch_build

hatch_build.build_jar()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def probe_classes(tmp_path_factory):
    from pybridge import compile_java

    return compile_java(Path(__file__).parent / "java/fixtures/Probe.java", tmp_path_factory.mktemp("probe"))


@pytest.fixture
def script(tmp_path, probe_classes):
    """Write a program for a new Python process, with the common names imported, and return its command."""

    def write(code):
        prelude = (
            "import gc, os, sys, time, weakref\nimport numpy as np\nimport jpype\nfrom pybridge import *\n"
            f"sys.path.append({str(hatch_build.ROOT)!r})\n"
            f"PROBE = {str(probe_classes)!r}\n"
            "def peak():\n    import re\n"
            "    return int(re.search(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[1]) >> 10\n"
        )
        path = tmp_path / "program.py"
        path.write_text(prelude + textwrap.dedent(code), "utf-8")
        return [sys.executable, str(path)]

    return write


@pytest.fixture
def command(tmp_path):
    """Run a command with a time limit. An environment variable set to None is removed."""

    def run(*args, env=None, timeout=120, cwd=tmp_path):
        merged = {key: str(value) for key, value in {**os.environ, **(env or {})}.items() if value is not None}
        streams = {"capture_output": True, "encoding": "utf-8", "stdin": subprocess.DEVNULL}
        return subprocess.run(list(map(str, args)), env=merged, timeout=timeout, cwd=cwd, check=False, **streams)

    return run


@pytest.fixture
def python(script, command):
    """Run a program that must exit with 0 and write nothing to stderr, and return its output."""

    def run(code, **options):
        result = command(*script(code), **options)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        return result.stdout.strip()

    return run

import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_digits

from pybridge import compile_java

ROOT = Path(__file__).parents[1]


@pytest.fixture
def example(command):
    return lambda name, *args: command(sys.executable, ROOT / "examples" / name, *args, timeout=600)


def test_quickstart_with_its_sample(example):
    result = example("quickstart.py")
    assert (result.returncode, result.stderr) == (0, "")
    assert "(8, 150528)" in result.stdout
    assert "same memory as NumPy: True" in result.stdout


@pytest.mark.parametrize("dtype", ["f8", ">u2"])
def test_quickstart_with_real_digits(example, tmp_path, dtype):
    np.save(tmp_path / "les données.npy", np.asfortranarray(load_digits().images, dtype))
    result = example("quickstart.py", "les données.npy")
    assert "(1797, 64)" in result.stdout
    assert "equal to NumPy's: True" in result.stdout


def test_quickstart_with_a_missing_file(example):
    result = example("quickstart.py", "absent.npy")
    assert (result.returncode, result.stderr) == (1, "quickstart: [Errno 2] No such file or directory: 'absent.npy'\n")


def test_embeddings(example):
    result = example("embeddings.py")
    assert result.returncode == 0, result.stderr
    declared, *likeness, difference = result.stdout.splitlines()
    assert declared == "The model takes [?, ?] and gives [?, ?, 384]"
    itself, paraphrase, unrelated = [float(line.split()[0]) for line in likeness]
    assert itself > paraphrase > 0.5 > unrelated
    assert float(difference.split()[-1]) < 1e-5


def test_a_java_program_with_a_numpy_stage(command, tmp_path):
    classes = compile_java(ROOT / "examples/java/Smooth.java", tmp_path)
    result = command(sys.executable, "-m", "pybridge", "run", "-cp", classes, "Smooth", 1, 2, 6, -2, cwd=ROOT)
    assert (result.returncode, result.stdout, result.stderr) == (0, "3.0 2.0\n", "")


def test_dask(example):
    result = example("dask_job.py")
    assert (result.returncode, result.stdout) == (0, "40000 norms from 16 blocks equal Dask's own\n"), result.stderr

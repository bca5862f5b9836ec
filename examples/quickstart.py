"""Reshape an array, lend it to Java with no copy, and check Java's result against NumPy's."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from pybridge import JvmError, compile_java, from_java, java_function, reshape, to_java


def run(path: Path | None) -> bool:
    """Have Java measure the rows of the array in a file, or of a sample, and tell whether NumPy agrees."""
    data = np.random.default_rng(0).random((8, 224, 224, 3), np.float32) if path is None else np.load(path)
    if not isinstance(data, np.ndarray) or data.dtype.kind not in "biuf":
        raise TypeError("the file must hold one array of real numbers")
    rows = reshape(np.atleast_1d(data), [0, -1])
    print(f"Reshaped {data.dtype.name} {data.shape} to {rows.shape}")

    tensor = to_java(rows)
    print(f"Java has {tensor}; same memory as NumPy: {np.shares_memory(from_java(tensor), rows)}")

    with tempfile.TemporaryDirectory() as classes:
        compile_java(Path(__file__).parent / "java/Rows.java", classes)
        norms = java_function("Rows.norms", classpath=classes)(tensor)
    agrees = np.allclose(norms, np.linalg.norm(rows.astype(np.float64), axis=1), rtol=1e-9, atol=0, equal_nan=True)
    print(f"Java's norms of the first rows: {norms[:4].round(3)}; equal to NumPy's: {agrees}")
    return agrees


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a .npy file (default: a random batch of images)")
    try:
        raise SystemExit(0 if run(parser.parse_args().file) else 1)
    except (EOFError, JvmError, OSError, TypeError, ValueError) as error:
        raise SystemExit(f"quickstart: {error}") from None

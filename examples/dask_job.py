"""Map a Java method over the blocks of a Dask array, on two workers that each start their own JVM."""

import tempfile
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

from pybridge import compile_java, java_function

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as classes,
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster),
    ):
        compile_java(Path(__file__).parent / "java/Rows.java", classes)
        norms = java_function("Rows.norms", classpath=classes, accepts=[(None, 256)], returns=[None])

        matrix = da.random.default_rng(0).random((40_000, 256), chunks=(2_500, 256))
        result = matrix.map_blocks(norms, drop_axis=1, meta=np.empty(0)).compute()

        np.testing.assert_allclose(result, da.linalg.norm(matrix, axis=1).compute(), rtol=1e-12)
        print(f"{len(result)} norms from {matrix.npartitions} blocks equal Dask's own")

"""The NumPy stage of `java/Smooth.java`."""

import numpy as np
from numpy.typing import NDArray


def moving_average(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    """Average each three neighbours."""
    return np.convolve(samples, np.ones(3), "valid") / 3

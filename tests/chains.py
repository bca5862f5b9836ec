"""Random chains of ops, with the result that NumPy gives step by step."""

import numpy as np
from hypothesis import strategies as st

from pybridge import Chain, Reshape, Transpose
from pybridge.testing import LAYOUTS, in_layout


@st.composite
def chains(draw):
    primes = draw(st.lists(st.sampled_from([2, 2, 3, 3, 5, 2, 3, 5, 7, 0]), max_size=5))

    def some_shape():
        dims = [1] * draw(st.integers(1 if primes else 0, 4))
        for prime in primes:
            dims[draw(st.integers(0, len(dims) - 1))] *= prime
        return dims

    x = expected = in_layout(
        np.arange(np.prod(primes, dtype=int)).reshape(some_shape()), draw(st.sampled_from(LAYOUTS))
    )
    ops = []
    for _ in range(draw(st.integers(0, 5))):
        if draw(st.booleans()):
            ops.append(Reshape(some_shape(), allowzero=True))
            expected = expected.reshape(ops[-1].shape)
        else:
            ops.append(Transpose(draw(st.permutations(range(expected.ndim)))))
            expected = expected.transpose(ops[-1].perm)
    return x, Chain(*ops), expected

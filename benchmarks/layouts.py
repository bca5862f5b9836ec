"""The memory layouts that the reshape benchmark copies: common ones at fresh sizes, and random ones."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pybridge.backend import Array

MIB = 1 << 20


@dataclass(frozen=True)
class Layout:
    """A C-order array of `shape`, sliced by `steps` and transposed by `perm`."""

    name: str
    shape: tuple[int, ...]
    dtype: str
    perm: tuple[int, ...] | None = None
    steps: tuple[int, ...] = ()

    def build(self, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return the array, filled with random finite values, and its view."""
        base = rng.integers(0, 120, self.shape, np.uint8).astype(self.dtype)
        view = base[tuple(slice(None, None, step) for step in self.steps)]
        return base, view if self.perm is None else view.transpose(self.perm)

    def __str__(self) -> str:
        how = [f"perm {''.join(map(str, self.perm))}"] if self.perm else []
        how += [f"steps {','.join(map(str, self.steps))}"] if self.steps else []
        return f"{self.name} {'x'.join(map(str, self.shape))} {self.dtype} {' '.join(how)}"


def layouts(draw: random.Random, drawn: int = 6) -> Iterator[Layout]:
    """Yield 20 layouts that users meet, then `drawn` random ones; all of 4 to 256 MiB."""

    def near(size: int) -> int:
        return round(size * draw.uniform(0.9, 1.1))

    yield Layout("matrix", (4096, 4096), "f4", (1, 0))
    yield Layout("matrix", (2048, 2048), "f8", (1, 0))
    yield Layout("matrix", (8192, 8192), "f4", (1, 0))
    yield Layout("matrix", (4096, 2048), "u1", (1, 0))
    yield Layout("matrix", (near(3000) | 1, near(5000) | 1), "f4", (1, 0))
    yield Layout("matrix", (near(1200) | 1, near(1100) | 1), "f4", (1, 0))
    yield Layout("matrix", (near(6000) | 1, near(5000) | 1), "i2", (1, 0))
    yield Layout("channels last", (near(64), 3, 224, 224), "f4", (0, 2, 3, 1))
    yield Layout("channels last", (near(64), 3, 224, 224), "u1", (0, 2, 3, 1))
    yield Layout("channels last", (near(32), 64, 56, 56), "f4", (0, 2, 3, 1))
    yield Layout("channels first", (near(64), 224, 224, 3), "f4", (0, 3, 1, 2))
    yield Layout("channels first", (near(16), 720, 1280, 3), "u1", (0, 3, 1, 2))
    yield Layout("channels first", (near(32), 56, 56, 256), "f2", (0, 3, 1, 2))
    yield Layout("attention heads", (near(32), 512, 12, 64), "f4", (0, 2, 1, 3))
    yield Layout("attention keys", (near(16), 1024, 16, 64), "f2", (0, 2, 3, 1))
    yield Layout("image patches", (near(64), 3, 14, 16, 14, 16), "f4", (0, 2, 4, 3, 5, 1))
    yield Layout("image patches", (near(128), 28, 8, 28, 8, 3), "u1", (0, 1, 3, 2, 4, 5))
    yield Layout("volume", (256, 256, 256), "f4", (2, 1, 0))
    yield Layout("stepped", (near(4000), near(6000)), "f4", steps=(2, 2))
    yield Layout("reversed", (near(16), 720, 1280, 3), "u1", steps=(1, 1, 1, -1))
    for _ in range(drawn):
        yield _random_layout(draw)


def _random_layout(draw: random.Random) -> Layout:
    rank, dtype = draw.randint(2, 5), draw.choice(["u1", "i2", "f4", "f8"])
    elements = 2 ** draw.uniform(2.5, 7.5) * MIB / np.dtype(dtype).itemsize
    weights = [draw.uniform(0.15, 1) for _ in range(rank)]
    shape = [max(round(elements ** (weight / sum(weights))), 2) for weight in weights]
    longest = shape.index(max(shape))
    shape[longest] = math.ceil(elements * shape[longest] / math.prod(shape))
    perm = list(range(rank))
    while perm == sorted(perm):
        draw.shuffle(perm)
    steps = tuple(draw.choice([1, -1, 2]) for _ in shape) if draw.random() < 1 / 3 else ()
    shape = [size * abs(step) for size, step in zip(shape, steps or [1] * rank, strict=True)]
    return Layout("random", tuple(shape), dtype, tuple(perm), steps)

"""How bytes move: NumPy and threads, with no knowledge of ops or Java."""

from pybridge.backend.arrays import Array, as_array, check_copy, is_array_like, is_from_jpype, root_of
from pybridge.backend.copying import contiguous, copy_into
from pybridge.backend.memory import FRESH_BYTES, allocate, zero_bytes
from pybridge.backend.moves import Move, fuse, run
from pybridge.backend.selection import select
from pybridge.backend.threads import get_num_threads, set_num_threads, threads_for

__all__ = [
    "FRESH_BYTES",
    "Array",
    "Move",
    "allocate",
    "as_array",
    "check_copy",
    "contiguous",
    "copy_into",
    "fuse",
    "get_num_threads",
    "is_array_like",
    "is_from_jpype",
    "root_of",
    "run",
    "select",
    "set_num_threads",
    "threads_for",
    "zero_bytes",
]

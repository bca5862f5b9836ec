"""Assertions and Hypothesis strategies for tests that cross the bridge."""

import importlib
from typing import TYPE_CHECKING, Any

from pybridge.testing.assertions import assert_round_trip, assert_shape

if TYPE_CHECKING:
    from pybridge.testing.strategies import LAYOUTS, arrays, in_layout, shapes
else:

    def __getattr__(name: str) -> Any:
        """Import Hypothesis only for those who use it: pytest loads this package for everyone."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("pybridge.testing.strategies"), name)


__all__ = ["LAYOUTS", "arrays", "assert_round_trip", "assert_shape", "in_layout", "shapes"]

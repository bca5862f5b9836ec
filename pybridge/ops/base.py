"""What all ops share: value semantics, error context, and running on an array."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, ClassVar, NoReturn

from pybridge import backend
from pybridge.backend import Array, Move
from pybridge.errors import ShapeError
from pybridge.shape import Dims, Shape, ShapeLike, check_dims, from_dims, show


class Op(ABC):
    """An immutable description of a change of shape, equal and hashed by its attributes."""

    _keywords: ClassVar[dict[str, object]] = {}
    """The constructor's keyword-only attributes, with their defaults."""

    name: str | None
    _key: tuple[Hashable, ...]

    def __init__(self, name: str | None, **attributes: Hashable) -> None:
        vars(self).update(attributes, name=name, _key=(type(self).__name__, *attributes.values()))

    def __call__(self, x: Any, copy: bool | None = True, *, out: Array | None = None) -> Array:
        """Apply the op. `copy` and `out` mean what they do in `reshape`."""
        array = backend.as_array(x, type(self).__name__)
        moves, dims = lower(self, array.shape)
        return backend.run(array, moves, dims, copy, out)

    def infer_shape(self, shape: ShapeLike) -> Shape:
        """Return what is certain of the result for an input of this shape, which may be partial."""
        return from_dims(self._checked((shape if type(shape) is Shape else Shape.of(shape))._dims))

    def attributes(self) -> tuple[Hashable, ...]:
        """Return the key of the op: its kind, then its attributes."""
        return self._key

    def workload(self, shape: ShapeLike) -> tuple[Hashable, ...]:
        """Return the key of the op's work on one input: its kind, the input's dimensions, then its attributes."""
        dims = Shape.of(shape)._dims
        self._checked(dims)
        kind, *attributes = self.attributes()
        return (kind, dims, *attributes)

    @abstractmethod
    def _infer(self, dims: Dims | None) -> Dims | None:
        """Return the result's dimensions, or raise a ShapeError that gives just the reason."""

    def _checked(self, dims: Dims | None) -> Dims | None:
        try:
            result = self._infer(dims)
            return None if result is None else check_dims(result, "the result is too large")
        except ShapeError as error:
            raise ShapeError(f"{self} cannot take shape {show(dims)}: {error}") from None

    def _moves(self, dims: Dims) -> tuple[Move, ...]:
        """Return the transposes that the op makes; all else keeps the elements in C order."""
        return ()

    def _arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        positional = self._key[1 : len(self._key) - len(self._keywords)]
        defaults = {**self._keywords, "name": None}
        return positional, {key: vars(self)[key] for key in defaults if vars(self)[key] != defaults[key]}

    def __repr__(self) -> str:
        positional, keywords = self._arguments()
        words = [repr(list(value) if type(value) is tuple else value) for value in positional if value is not None]
        words += [f"{key}={value!r}" for key, value in keywords.items()]
        return f"{type(self).__name__}({', '.join(words)})"

    def __reduce__(self) -> tuple[Any, ...]:
        positional, keywords = self._arguments()
        return functools.partial(type(self), **keywords), positional

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Op) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("an op is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("an op is immutable")


@functools.lru_cache(maxsize=1024)
def lower(op: Op, dims: Dims) -> tuple[tuple[Move, ...], Dims]:
    """Turn an op on known dimensions into the backend's terms: the fewest transposes, and the final shape."""
    result = op._checked(dims)
    assert result is not None
    return backend.fuse(op._moves(dims)), result

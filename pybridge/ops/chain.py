"""Several ops as one."""

from __future__ import annotations

from typing import Any

from pybridge.backend import Move
from pybridge.errors import ShapeError
from pybridge.ops.axes import Transpose
from pybridge.ops.base import Op, lower
from pybridge.ops.reshaping import Reshape
from pybridge.shape import Dims, Shape, ShapeLike, from_dims


class Chain(Op):
    """Apply ops in order, in as few passes over the data as the strides allow."""

    ops: tuple[Op, ...]

    def __init__(self, *ops: Op, name: str | None = None) -> None:
        flat: list[Op] = []
        for op in ops:
            if not isinstance(op, Op):
                raise TypeError(f"Chain: each argument must be an op, got {type(op).__name__}")
            flat += op.ops if isinstance(op, Chain) else [op]
        super().__init__(name, ops=tuple(flat))

    def attributes(self) -> tuple[Any, ...]:
        """Return the key of the chain: its kind, then the key of each op."""
        return ("Chain", *(op.attributes() for op in self.ops))

    def optimize(self, shape: ShapeLike) -> Chain:
        """Return the chain that really runs for a known input shape.

        >>> Chain(Reshape([6, 1, 4]), Transpose([1, 0, 2]), Reshape([-1])).optimize([2, 3, 4])
        Chain(Reshape([24]))
        """
        shape = Shape.of(shape)
        dims = shape._dims
        if dims is None or -1 in dims:
            raise ShapeError(f"Chain.optimize: the shape must be fully known, got {shape}")
        moves, result = lower(self, dims)
        ops: list[Op] = []
        for move in moves:
            if move.dims != dims:
                ops.append(Reshape(from_dims(move.dims)))
            ops.append(Transpose(move.perm))
            dims = move.result
        if result != dims:
            ops.append(Reshape(from_dims(result)))
        return Chain(*ops, name=self.name)

    def _infer(self, dims: Dims | None) -> Dims | None:
        for op in self.ops:
            dims = op._checked(dims)
        return dims

    def _moves(self, dims: Dims) -> tuple[Move, ...]:
        moves: list[Move] = []
        for op in self.ops:
            moves += op._moves(dims)
            dims = lower(op, dims)[1]
        return tuple(moves)

    def _arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return self.ops, super()._arguments()[1]

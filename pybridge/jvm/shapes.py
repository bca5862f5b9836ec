"""Shapes as `org.pybridge.Shape` and `Shape[]`."""

import gc
from functools import partial
from typing import Any

import numpy as np

from pybridge.errors import ShapeError
from pybridge.jvm import arrays, forms
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.mailbox import RANK, WORDS, give_back, take
from pybridge.jvm.process import java_class
from pybridge.shape import MAX_RANK, Shape, from_dims

_UNKNOWN_RANK = WORDS[1].pack(-1)
_packers = [partial(WORDS[rank + 1].pack, rank) for rank in range(MAX_RANK + 1)]


def send(shape: Shape) -> Any:
    """Return a shape as `org.pybridge.Shape`."""
    box, dims = take(), shape._dims
    if dims is None:
        box.words[RANK] = -1
    else:
        box.put_dims[len(dims)](*dims)
    result = box.make_shape()
    give_back(box)
    return result


def shape_fit(value: Any, fit: Fit) -> int | None:
    """Return `fit` for a Shape. A tuple or list of integers, such as `x.shape`, fits too, but worse."""
    if type(value) is Shape:
        return fit
    listed = isinstance(value, list | tuple) and all(
        size is None or isinstance(size, int | np.integer) for size in value
    )
    return Fit.LOOSE + (fit != Fit.OWN) if listed else None


class _ShapeForm(Form):
    name = "org.pybridge.Shape"

    def fit(self, value: Any) -> int | None:
        return shape_fit(value, Fit.OWN)

    def write(self, value: Any, copy: bool | None = None) -> Any:
        return send(Shape.of(value))

    def read(self, obj: Any, copy: bool | None = None) -> Shape:
        box = take()
        box.describe_shape(obj)
        rank = box.words[RANK]
        dims = None if rank < 0 else box.get_dims[rank]()
        give_back(box)
        return from_dims(dims)


class _ShapesForm(Form):
    """Many shapes cross as one `long[]`: each rank, then its dimensions."""

    name = "org.pybridge.Shape[]"

    def fit(self, value: Any) -> int | None:
        return arrays.list_fit(SHAPE, value)

    def write(self, value: Any, copy: bool | None = None) -> Any:
        shapes, row = arrays.require_list(value, self.name), bytearray()
        for shape in shapes:
            dims = (shape if type(shape) is Shape else Shape.of(shape))._dims
            row += _UNKNOWN_RANK if dims is None else _packers[len(dims)](*dims)
        packed = arrays.form_named("long[]").write(np.frombuffer(row, np.int64))
        return java_class("org.pybridge.Mailbox").makeShapes(packed, len(shapes))

    def read(self, obj: Any, copy: bool | None = None) -> list[Shape]:
        try:
            packed = java_class("org.pybridge.Mailbox").describeShapes(arrays.unsliced(obj))
        except java_class("java.lang.IllegalArgumentException") as error:
            raise ShapeError(f"from_java: in this Shape[], {error.getMessage()}") from None
        row = arrays.form_named("long[]").read_whole(packed).data
        # Python's collector would pass over the new shapes again and again, and they hold no cycle.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return _unpack(row)
        finally:
            if collecting:
                gc.enable()


def _unpack(row: memoryview) -> list[Shape]:
    shapes, at, end = [], 0, len(row)
    while at < end:
        rank = row[at]
        at += 1
        if rank < 0:
            shapes.append(Shape.unknown())
        else:
            shapes.append(from_dims(WORDS[rank].unpack_from(row, 8 * at)))
            at += rank
    return shapes


SHAPE, SHAPES = _ShapeForm(), _ShapesForm()
forms.register(SHAPE)
forms.register(SHAPES)

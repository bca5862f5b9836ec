"""The rows of the table, at sizes drawn afresh for each run, with their targets."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks import inputs
from benchmarks.harness import Task
from benchmarks.layouts import MIB, layouts

KIB = 1 << 10


@dataclass(frozen=True)
class Case:
    """A row. `ratios` are the speed-ups due over named peers."""

    group: str
    title: str
    task: Task
    ratios: dict[str, float] = field(default_factory=dict)
    most_seconds: float | None = None
    most_extra_seconds: float | None = None
    """The most time over converting by hand."""

    only: tuple[str, ...] = ()
    """The peers that take part, if not all that can."""


def cases(draw: random.Random) -> Iterator[Case]:
    """Yield every row."""
    yield from _shapes(draw)
    yield from _crossings(draw)
    yield from _calls(draw)
    yield from _reshapes(draw)
    for layout in layouts(draw):
        yield Case("layouts", str(layout), Task("layout", inputs.laid_out, (layout,)), {"NumPy": 1})
    yield from _java(draw)
    yield from _streams(draw)


def _count(draw: random.Random, size: int) -> int:
    """Return about as many float32s as fill so many bytes."""
    return round(size / 4 * draw.uniform(1, 1.04))


def _size(size: int) -> str:
    return f"{size // MIB} MiB" if size >= MIB else f"{size // KIB} KiB"


def _shapes(draw: random.Random) -> Iterator[Case]:
    seed = draw.getrandbits(32)
    task = Task("shape_trip", inputs.dims, (seed, 200), 200)
    yield Case("shapes", "One shape there and back", task, {"JPype": 2, "jpy": 1})
    task = Task("shapes_trip", inputs.dims, (seed, 10_000))
    yield Case("shapes", "10,000 shapes there and back", task, {"JPype": 6, "jpy": 3})
    task = Task("shapes_trip", inputs.dims, (seed, 100_000))
    yield Case("shapes", "100,000 shapes there and back", task, only=("jpy",))
    for name, title in [("make", "Shape.make"), ("equal", "=="), ("hash", "hash"), ("size", "size(i)")]:
        yield Case("shapes", f"`{title}`", Task(f"shape_{name}", inputs.dims, (seed, 2000), 2000), most_seconds=1e-6)
    yield Case("shapes", "`infer_shape`", Task("infer", inputs.flattened_dims, (seed, 2000), 2000), {"ONNX": 5})


def _crossings(draw: random.Random) -> Iterator[Case]:
    def flat(name: str, title: str, size: int, ratios: dict[str, float], only: tuple[str, ...] = ()) -> Case:
        task = Task(name, inputs.flat_floats, (_count(draw, size),))
        return Case("crossings", f"{title}, {_size(size)}", task, ratios, only=only)

    for size, over_jpy in [(KIB, {}), (600 * KIB, {"jpy": 5.0}), (64 * MIB, {"jpy": 1000.0})]:
        yield flat("tensor_trip", "Tensor there and back", size, {"JPype": 1, **over_jpy})
    yield flat("tensor_trip", "Tensor there and back", 1024 * MIB, {"JPype": 1}, ("JPype",))
    task = Task("tensor_trip", inputs.floats, ((1, draw.randint(220, 228), 224, 3),))
    yield Case("crossings", "Tensor of rank 4 there and back, 600 KiB", task, {"JPype": 1})
    for size in (KIB, MIB, 256 * MIB):
        side = round(_count(draw, size) ** 0.5)
        task = Task("tensor_trip", inputs.floats, ((side, side), True))
        yield Case("crossings", f"Transposed tensor there and back, {_size(size)}", task)
    for size in (KIB, 256 * MIB):
        yield flat("buffer_trip", "`FloatBuffer` there and back", size, {})
    for size in (KIB, 16 * KIB, MIB, 64 * MIB, 640 * MIB):
        ratios: dict[str, float] = {"JPype": 1} if size > KIB else {}
        ratios |= {"JArray.of": 4, "jpy": 2} if size == 64 * MIB else {}
        yield flat("flat_trip", "`float[]` there and back", size, ratios, ("jpy", "copy") if size > 64 * MIB else ())
    for size in (16 * KIB, MIB, 64 * MIB):
        yield flat("flat_to", "To `float[]`", size, {"JPype": 1})
        yield flat("flat_from", "From `float[]`", size, {"JPype": 1})
    for size in (KIB, MIB, 64 * MIB):
        side = round(_count(draw, size) ** (1 / 3))
        ratios = {"JArray.of": 2} if size == 64 * MIB else {}
        task = Task("nested_trip", inputs.floats, ((side, side, side),))
        yield Case("crossings", f"`float[][][]` there and back, {_size(size)}", task, ratios)


def _calls(draw: random.Random) -> Iterator[Case]:
    for kind, text, large in [("tensor", "Tensor", 256 * MIB), ("flat", "float[]", 64 * MIB)]:
        for size in (KIB, MIB, large):
            arguments = (_count(draw, size),)
            task = Task(f"{kind}_call", inputs.flat_floats, arguments)
            yield Case("calls", f"`java_function`, `{text}`, {_size(size)}", task, most_extra_seconds=3e-6)
            task = Task(f"{kind}_callback", inputs.flat_floats, arguments, inputs.CALLBACKS if kind == "tensor" else 1)
            yield Case("calls", f"Callback, `{text}`, {_size(size)}", task, {"by hand": 0.5})
    for name, make, text in [
        ("flat_update", inputs.reversed_floats, "changed in place"),
        ("flat_call_threaded", inputs.flat_floats, "beside another thread"),
    ]:
        for size in (KIB, MIB, 64 * MIB):
            task = Task(name, make, (_count(draw, size),))
            yield Case("calls", f"`java_function`, `float[]` {text}, {_size(size)}", task, most_extra_seconds=3e-6)


def _reshapes(draw: random.Random) -> Iterator[Case]:
    task = Task("plain_reshape", inputs.reshaped, (tuple(draw.sample([2, 3, 4], 3)),))
    yield Case("reshapes", "`reshape`, 24 elements", task, {"NumPy": 0.5})
    task = Task("small_reshape", inputs.small_arrays, (draw.getrandbits(32), 2000), 2000)
    yield Case("reshapes", "`reshape`, 24 elements, a new shape each call", task, {"NumPy": 0.5})
    for size in (KIB, MIB, 25 * MIB, 250 * MIB):
        side = round(_count(draw, size) ** (1 / 3))
        shape = (side, side, side)
        yield Case("reshapes", f"`Flatten`, contiguous, {_size(size)}", Task("op_call", inputs.reshaped, (shape,)))
        yield Case("reshapes", f"`Chain` of three, {_size(size)}", Task("chain", inputs.chained, (shape,)))
        yield Case("reshapes", f"`lazy`, 20 rows of {_size(size)}", Task("lazy_rows", inputs.chained, (shape, 20)))


def _java(draw: random.Random) -> Iterator[Case]:
    for size in (KIB, MIB, 256 * MIB):
        arguments = (_count(draw, size),)
        yield Case("java", f"Sum by `floats()`, {_size(size)}", Task("java_view", inputs.total, arguments))
        yield Case("java", f"Sum by `getDouble`, {_size(size)}", Task("java_elements", inputs.total, arguments))
        yield Case("java", f"`Tensor.of`, {_size(size)}", Task("java_of", inputs.last, arguments))
    yield Case("java", "`Shape.make` and `size`", Task("java_shapes", inputs.given, (10**5, 4 * 10**5), 10**5))


def _streams(draw: random.Random) -> Iterator[Case]:
    rows = [(way, way, size) for way in ("to", "from") for size in (1, 8, 32, 128)]
    # Last, since the heap stays large.
    for name, title, size in [*rows, ("to_large_heap", "to a 2 GiB heap in", 32)]:
        task = Task(f"stream_{name}", inputs.given, (_count(draw, size * MIB), 1))
        same_loop = "zeros" if name == "from" else "NumPy"
        yield Case("streams", f"10 GB in fresh {size} MiB arrays, {title} Java", task, {same_loop: 1 / 3})

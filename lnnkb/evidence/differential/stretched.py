"""A few layers on a tensor of a chosen size: camera frames, thousands of time steps, thousands of channels."""

import math
from collections.abc import Callable

from lnnkb.evidence.differential.chains import STEPS
from lnnkb.evidence.differential.layers import any_size, any_window
from lnnkb.evidence.differential.sketch import Sketch, dims
from lnnkb.graph.model import Tensor

LARGE_BYTES = 200_000
_LONGEST_AXIS = 65536
_SHARE_WITH_BATCH = 0.2
_MOST_PRODUCTS = 60_000_000
"""For one layer. The simulator needs about a second for these."""


def _shape(sketch: Sketch, size: int, rank: int) -> list[int]:
    """Of at least `size` values. One axis, any of them, takes up what the others leave."""
    if rank == 3 and sketch.sometimes(0.5):
        channels, ratio = any_size(sketch, 1, 128), sketch.pick([1, 1, 4 / 3, 16 / 9, 1 / 4, 4])
        height = math.ceil(math.sqrt(size / channels / ratio))
        step = sketch.pick([1, 8, 16, 32])
        return [channels, *(math.ceil(side / step) * step for side in (height, height * ratio))]
    least = math.ceil((size / _LONGEST_AXIS) ** (1 / (rank - 1)))
    shape = [any_size(sketch, least, max(least, round(size ** (1 / rank)))) for _ in range(rank - 1)]
    shape.insert(sketch.chance.randrange(rank), math.ceil(size / math.prod(shape)))
    return shape


def _outputs(sketch: Sketch, products_each: float, most: int) -> int:
    return any_size(sketch, 1, max(1, min(most, int(_MOST_PRODUCTS / products_each))))


def _convolve(sketch: Sketch, x: Tensor) -> Tensor:
    rank, channels = len(dims(x)) - 2, dims(x)[1]
    window = any_window(sketch, rank, min(sketch.pick([3, 3, 5]), *dims(x)[2:]))
    taps = math.prod(window["kernel_shape"])
    outputs = _outputs(sketch, math.prod(dims(x)) * taps / math.prod(window["strides"]), 4096)
    group, outputs = sketch.groups(channels, outputs, 0.35 if rank == 2 else 0.05)
    window["dilations"] = [sketch.pick([1] * 9 + [2]) if rank == 2 else 1] * rank
    return sketch.weighted(f"Conv{rank}dInt", x, outputs * channels // group * taps, M=outputs, group=group, **window)


def _pool(sketch: Sketch, x: Tensor) -> Tensor:
    if sketch.sometimes(0.25):
        return sketch.pool(x, whole=True)
    window = any_window(sketch, 2, min(sketch.pick([2, 3, 5]), *dims(x)[2:]))
    return sketch.add(sketch.pick(["MaxPool", "MaxPool", "AvgPool2dInt"]), x=x, **window)


def _spread(sketch: Sketch, x: Tensor) -> Tensor:
    return sketch.deconv(x, _outputs(sketch, 16 * math.prod(dims(x)), 64))


def _project(sketch: Sketch, x: Tensor) -> Tensor:
    return sketch.linear(x, _outputs(sketch, math.prod(dims(x)), 4096))


def _multiply(sketch: Sketch, x: Tensor) -> Tensor:
    *batch, _, inner = dims(x)
    right = sketch.builder.activation("int8", [*batch, inner, _outputs(sketch, math.prod(dims(x)), 512)], 32.0)
    return sketch.add("BmmInt", x=x, b=right, scale_o=2.0 ** (2 - inner.bit_length() // 2))


def _recur(sketch: Sketch, x: Tensor) -> Tensor:
    hidden = max(4, _outputs(sketch, 4 * math.prod(dims(x)), 128))
    scale = 2 ** (6 + dims(x)[-1].bit_length() // 2 + 2)
    return sketch.add(sketch.pick(["GRUInt", "LSTMInt"]), x=x, hidden_size=hidden, has_hidden=0, scale_iw=scale)


def _between(sketch: Sketch, x: Tensor) -> Tensor:
    return sketch.pick(STEPS)(sketch, x)


_Step = Callable[[Sketch, Tensor], Tensor]
_BY_RANK: dict[int, tuple[_Step, ...]] = {
    4: (*[_convolve] * 5, _pool, _pool, _spread, *[_between] * 4),
    3: (_convolve, _convolve, _project, _project, _multiply, _recur, *[_between] * 4),
    2: (_project, _between, _between),
}


def _layers_on(sketch: Sketch, size: int) -> None:
    batched = sketch.sometimes(_SHARE_WITH_BATCH)
    rank = sketch.pick([2, 3, 3, 3, 4] if batched else [2, 3, 3])
    x = sketch.builder.activation("int8", [1] * (not batched) + _shape(sketch, size, rank), sketch.scale())
    for _ in range(sketch.pick([1, 1, 1, 2, 2, 3])):
        x = sketch.pick(_BY_RANK.get(len(dims(x)), (_between,)))(sketch, x)
        x = sketch.add("Relu", x=x) if sketch.sometimes(0.15) else x
    if all(node.op_type == "Quant" for node in sketch.builder.nodes):
        sketch.add("Relu", x=x)


def long_axis(sketch: Sketch, time: str | None) -> None:
    _layers_on(sketch, any_size(sketch, LARGE_BYTES // 100, LARGE_BYTES))


def large_tensor(sketch: Sketch, time: str | None) -> None:
    """Up to all of PSRAM. The lower of two draws is taken, as the largest are slow and mostly do not fit."""
    most = sketch.builder.target.platform.psram_bytes
    _layers_on(sketch, min(any_size(sketch, LARGE_BYTES + 1, most) for _ in range(2)))

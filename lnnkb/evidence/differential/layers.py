"""Single layers over their whole range of sizes. Kernels go wrong at odd sizes that whole networks seldom have."""

import math
from collections.abc import Callable
from typing import Any

from lnnkb.evidence.differential.sketch import Sketch, dims
from lnnkb.graph.model import Tensor

_MOST_MAP_BYTES = 200_000


def any_size(sketch: Sketch, least: int, most: int) -> int:
    """Every order of magnitude is as likely as another."""
    return int(math.exp(sketch.chance.uniform(math.log(least), math.log(most + 1))))


def _map(sketch: Sketch, time: str | None, rank: int = 2) -> Tensor:
    sides = [any_size(sketch, 4, 200) for _ in range(rank)]
    channels = any_size(sketch, 1, min(300, _MOST_MAP_BYTES // math.prod(sides)))
    return sketch.start(sketch.pick([1] * 19 + [2]), channels, time or sides[0], *sides[1:])


def any_window(sketch: Sketch, rank: int, largest: int, steps: tuple[int, ...] = (1, 1, 2, 2, 4)) -> dict[str, Any]:
    kernel = [sketch.chance.randint(1, largest) for _ in range(rank)]
    kernel = kernel[:1] * rank if sketch.sometimes(0.5) else kernel
    pads = [[0] * 2 * rank, [side // 2 for side in kernel * 2], [sketch.chance.randint(0, side) for side in kernel * 2]]
    strides = [sketch.pick([step for step in steps if step <= side]) for side in kernel]
    return {"kernel_shape": kernel, "strides": strides, "pads": sketch.pick(pads)}


def _end(sketch: Sketch, y: Tensor) -> None:
    if sketch.sometimes(0.3):
        sketch.add("Relu", x=y)


def convolution(sketch: Sketch, time: str | None) -> None:
    rank = sketch.pick([1, 2, 2, 2])
    x = _map(sketch, time, rank)
    dilations = [sketch.pick([1] * 6 + [2, 4]) if rank == 2 else 1 for _ in range(rank)]
    window = any_window(sketch, rank, 5 if rank == 2 and max(dilations) == 1 else sketch.pick([5, 12]))
    group, outputs = sketch.groups(dims(x)[1], any_size(sketch, 1, 64), 0.35 if rank == 2 else 0.05)
    weights = outputs * dims(x)[1] // group * math.prod(window["kernel_shape"])
    _end(sketch, sketch.weighted(f"Conv{rank}dInt", x, weights, M=outputs, group=group, dilations=dilations, **window))


def transposed_convolution(sketch: Sketch, time: str | None) -> None:
    x = sketch.start(1, any_size(sketch, 1, 128), time or any_size(sketch, 2, 64), any_size(sketch, 2, 64))
    window, outputs = any_window(sketch, 2, sketch.pick([4, 5, 12])), any_size(sketch, 1, 32)
    extra = [sketch.chance.randrange(stride) * sketch.sometimes(0.5) for stride in window["strides"]]
    weights = outputs * dims(x)[1] * math.prod(window["kernel_shape"])
    _end(sketch, sketch.weighted("ConvTranspose2dInt", x, weights, M=outputs, output_padding=extra, **window))


def pool(sketch: Sketch, time: str | None) -> None:
    if sketch.sometimes(0.3) and not time:
        sides = [sketch.pick([any_size(sketch, 1, 30), 2 ** sketch.chance.randint(0, 5)]) for _ in range(2)]
        x = sketch.start(1, any_size(sketch, 1, 512), *sides)
        window = {"kernel_shape": sides, "strides": sketch.pick([sides, [1, 1]])}
    else:
        x, window = _map(sketch, time), any_window(sketch, 2, sketch.pick([3, 5, 5, 12]), (1, 1, 2, 2, 2, 3, 4))
    if sketch.sometimes(0.5):
        _end(sketch, sketch.add("MaxPool", x=x, **window))
    else:
        _end(sketch, sketch.add("AvgPool2dInt", x=x, **window, scale_o=sketch.pick([x.scale, x.scale, sketch.scale()])))


def product(sketch: Sketch, time: str | None) -> None:
    batch = sketch.pick([(), (), (1,), (3,)])
    rows, inner = time or sketch.pick([1, any_size(sketch, 1, 300)]), any_size(sketch, 1, 1500)
    x, columns = sketch.start(*batch, rows, inner), any_size(sketch, 1, 400)
    if sketch.sometimes(0.6):
        _end(sketch, sketch.linear(x, columns))
    else:
        right = sketch.start(*batch, inner, columns)
        _end(sketch, sketch.add("BmmInt", x=x, b=right, scale_o=2.0 ** (2 - inner.bit_length() // 2)))


LAYERS: tuple[Callable[[Sketch, str | None], None], ...] = (
    *(convolution, convolution, convolution, convolution, transposed_convolution, pool, pool, pool, product, product),
)

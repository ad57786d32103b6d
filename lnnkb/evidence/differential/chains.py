"""Short chains of the operators between the layers, at odd ranks and sizes.

Their kernels share a workspace and some write past it, so what goes wrong depends on the company they keep.
"""

import math
from collections.abc import Callable

from lnnkb.evidence.differential.sketch import Sketch, dims
from lnnkb.graph.model import Tensor

_SIZES = (1, 2, 3, 4, 5, 7, 8, 12, 16, 33)
_MOST_FEATURES = 1024


def _axis(sketch: Sketch, x: Tensor) -> int:
    return sketch.chance.randrange(-len(dims(x)), len(dims(x)))


def _mostly_last(sketch: Sketch, x: Tensor) -> int:
    return sketch.pick([-1, -1, len(dims(x)) - 1, _axis(sketch, x)])


def _partner(sketch: Sketch, x: Tensor, shape: list[int]) -> Tensor:
    """Another input, with the dtype of `x` and a scale near its own."""
    return sketch.builder.activation(str(x.dtype), shape, (x.scale or 32.0) * sketch.pick([0.5, 1, 1, 2]))


def _add(sketch: Sketch, x: Tensor) -> Tensor:
    if sketch.sometimes(0.15):
        return sketch.add("iqAdd", x=x, b=f"const {x.dtype}{list(dims(x))}", scale_y=x.scale)
    other = _partner(sketch, x, list(dims(x)))
    return sketch.add("iqAdd", x=x, b=other, scale_o=min(x.scale or 1, other.scale or 1) / sketch.pick([1, 1, 2]))


def _multiply(sketch: Sketch, x: Tensor) -> Tensor:
    shape = list(dims(x))
    gated = len(shape) == 4 and sketch.sometimes(0.6)
    return sketch.add("iqMul", x=x, b=_partner(sketch, x, [*shape[:2], 1, 1] if gated else shape))


def _activate(sketch: Sketch, x: Tensor) -> Tensor:
    return sketch.add(
        sketch.pick(["Relu", "Requant", "iqSigmoid", *sketch.offered("QGelu", "QSwish")], ["iqTanh"]), x=x
    )


def _normalise(sketch: Sketch, x: Tensor) -> Tensor:
    per_channel = sketch.offered(*{3: ["BatchNorm1dInt"], 4: ["BatchNorm2dInt"]}.get(len(dims(x)), []))
    op = sketch.pick(["SoftmaxInt", "SoftmaxInt", "LogSoftmaxInt", "LayerNormInt", "GluInt", *per_channel])
    axis = _mostly_last(sketch, x)
    if op == "LayerNormInt":
        return sketch.layer_norm(x)
    if op == "GluInt":
        return x if dims(x)[axis] % 2 else sketch.glu(x, axis)
    return sketch.add(op, x=x) if op in per_channel else sketch.add(op, x=x, axis=axis)


def _recur(sketch: Sketch, x: Tensor) -> Tensor:
    """One step, which is the one form of any width that the packer and the runtime agree on."""
    features = math.prod(dims(x))
    if features > _MOST_FEATURES:
        return x
    settings = {"batch_first": 0, "hidden_size": sketch.pick([4, 8, 32]), "scale_iw": 2 ** (5 + features.bit_length())}
    return sketch.add("LSTMInt", x=sketch.reshape(x, 1, 1, features), **settings)


def _join(sketch: Sketch, x: Tensor) -> Tensor:
    axis, shape = _axis(sketch, x), list(dims(x))
    shape[axis] = sketch.pick([shape[axis], sketch.chance.randint(1, 6)])
    return sketch.join([x, _partner(sketch, x, shape)], axis)


def _permute(sketch: Sketch, x: Tensor) -> Tensor:
    rank, fixed = len(dims(x)), sketch.pick([0, 1])
    return sketch.transpose(x, *range(fixed), *sketch.chance.sample(range(fixed, rank), rank - fixed))


def _select(sketch: Sketch, x: Tensor) -> Tensor:
    length = dims(x)[axis := _axis(sketch, x)]
    if length < 2:
        return x
    cut = sketch.chance.randrange(1, length)
    match sketch.pick(["Slice", "Split", "Gather"]):
        case "Slice":
            return sketch.cut(x, axis, cut, sketch.chance.randint(cut + 1, length))
        case "Split":
            return sketch.add("Split", x=x, axis=axis, split=[cut, length - cut], dims=sketch.pick([2, 2, None]))
    return sketch.add("Gather", x=x, axis=axis, indices=f"int64 = {[cut, sketch.pick([0, -1], [-2])]}")


def _grow(sketch: Sketch, x: Tensor) -> Tensor:
    shape = dims(x)
    if len(shape) == 4 and sketch.sometimes(0.4):
        return sketch.pad(x, *(sketch.chance.randint(0, 2) for _ in range(4)))
    if sketch.sometimes(0.5):
        return sketch.add("Tile", x=x, repeats=f"int64 = {[sketch.pick([1, 1, 2]) for _ in shape]}")
    return sketch.add("Expand", x=x, shape=f"int64 = {[sketch.pick([1, 3]) if size == 1 else 1 for size in shape]}")


def _regroup(sketch: Sketch, x: Tensor) -> Tensor:
    shape = dims(x)
    if len(shape) > 2 and shape[0] == 1:
        return sketch.add("Squeeze", x=x, axes=[0])
    return sketch.add("Flatten", x=x) if len(shape) > 3 else sketch.add("Unsqueeze", x=x, axes=[sketch.pick([0], [-1])])


STEPS: tuple[Callable[[Sketch, Tensor], Tensor], ...] = (
    *(_add, _multiply, _activate, _normalise, _normalise, _recur, _join, _permute, _select, _grow, _regroup),
)


def chain(sketch: Sketch, time: str | None) -> None:
    """The input is static even where the options name a dynamic size; networks cover those."""
    shape = [sketch.pick([1, 1, 1, 2, 3]), *(sketch.pick(_SIZES) for _ in range(sketch.pick([1, 2, 2, 3, 3])))]
    least = sketch.pick([0] * 9 + [9_000, 60_000])
    while math.prod(shape) < least:
        shape[sketch.chance.randrange(1, len(shape))] *= 2
    results = [sketch.builder.activation(sketch.pick(["int8"] * 9 + ["int16"]), shape, sketch.scale())]
    for _ in range(sketch.chance.randint(1, 5)):
        results.append(sketch.pick(STEPS)(sketch, results[-1] if sketch.sometimes(0.8) else sketch.pick(results)))
    if not any(node.op_type != "Quant" for node in sketch.builder.nodes):
        sketch.add("Relu", x=results[0])

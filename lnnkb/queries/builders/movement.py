"""Reshaping, joining and cutting."""

from math import prod

from lnnkb.graph.model import Tensor
from lnnkb.queries.builders.application import Application, Result, builder

_MOST_PARTS = 256
_TO_THE_END = 2**63 - 1


def _reshaped(layer: Application, shape: tuple[int, ...]) -> Tensor:
    result = layer.add("Reshape", layer.x, layer.stored(shape))
    if result.size != layer.x.size:
        layer.refuse(f"the shape {shape} does not hold the input's {layer.x.size} elements")
    return result


@builder
def reshape(layer: Application) -> Tensor:
    return _reshaped(layer, layer.sizes("shape", least=-1))


@builder
def flatten(layer: Application) -> Tensor:
    dims = layer.dims
    start, end = (layer.axis(name) % len(dims) for name in ("start_dim", "end_dim"))
    if (start, end) in ((1, len(dims) - 1), (0, len(dims) - 2)):
        return layer.add("Flatten", layer.x, axis=start or end + 1)
    return _reshaped(layer, (*dims[:start], prod(dims[start : end + 1]), *dims[end + 1 :]))


@builder
def unflatten(layer: Application) -> Tensor:
    dims, axis = layer.dims, layer.axis("dim") % len(layer.dims)
    return _reshaped(layer, (*dims[:axis], *layer.sizes("unflattened_size", least=-1), *dims[axis + 1 :]))


@builder
def transpose(layer: Application) -> Tensor:
    order, first, second = list(range(len(layer.dims))), layer.axis("dim0"), layer.axis("dim1")
    order[first], order[second] = order[second], order[first]
    return layer.add("Transpose", layer.x, perm=tuple(order))


@builder
def permute(layer: Application) -> Tensor:
    rank = len(layer.dims)
    order = tuple(axis + rank * (axis < 0) for axis in layer.sizes("dims", least=-rank))
    if sorted(order) != list(range(rank)):
        layer.refuse(f"dims must name each of the input's {rank} dimensions once")
    return layer.add("Transpose", layer.x, perm=order)


@builder
def squeeze(layer: Application) -> Tensor:
    if layer.arguments["dim"] is None:
        return layer.add("Squeeze", layer.x)
    axis = layer.axis("dim")
    return layer.add("Squeeze", layer.x, axes=(axis,)) if layer.dims[axis] == 1 else layer.x


@builder
def unsqueeze(layer: Application) -> Tensor:
    return layer.add("Unsqueeze", layer.x, axes=(layer.axis("dim", added=1),))


def _parts(layer: Application, added: int) -> tuple[list[Tensor], int]:
    if not (isinstance(layer.operand, tuple) and layer.operand):
        layer.refuse("its first argument must be a list of tensors, such as [x, y]")
    parts = [layer.tensor(part, "each part") for part in layer.operand]
    rank = len(parts[0].dims or ()) + added
    axis = layer.whole("dim", -rank, rank - 1)
    others = {tuple(size for n, size in enumerate(part.dims or ()) if added or n != axis % rank) for part in parts}
    if len(others) > 1:
        layer.refuse("the shapes must agree on every other dimension")
    return parts, axis


@builder
def concatenation(layer: Application) -> Tensor:
    parts, axis = _parts(layer, 0)
    return layer.add("Concat", *parts, axis=axis)


@builder
def stack(layer: Application) -> Tensor:
    parts, axis = _parts(layer, 1)
    return layer.add("Concat", *(layer.add("Unsqueeze", part, axes=(axis,)) for part in parts), axis=axis)


@builder
def chunk(layer: Application) -> Result:
    axis = layer.axis("dim")
    step = -(-layer.dims[axis] // layer.whole("chunks", most=_MOST_PARTS))
    count = -(-layer.dims[axis] // step)
    return layer.add_several("Split", [layer.x], {"axis": axis, "num_outputs": count}, count)


@builder
def split(layer: Application) -> Result:
    axis, sizes = layer.axis("dim"), layer.sizes("split_size_or_sections")
    total = layer.dims[axis]
    if isinstance(layer.arguments["split_size_or_sections"], int):
        sizes = tuple(min(sizes[0], total - start) for start in range(0, total, sizes[0])[: _MOST_PARTS + 1])
    if sum(sizes) != total or len(sizes) > _MOST_PARTS:
        layer.refuse(f"at most {_MOST_PARTS} parts must add up to {total}")
    return layer.add_several("Split", [layer.x], {"axis": axis, "split": sizes}, len(sizes))


@builder
def index(layer: Application) -> Tensor:
    """One node for each axis that is cut, as the exporter writes them."""
    given = layer.arguments["index"]
    items, x, axis = given if isinstance(given, tuple) else (given,), layer.x, 0
    for item in items:
        if item is ...:
            axis += len(layer.dims) - sum(other is not None and other is not ... for other in items)
        elif item is None:
            x, axis = layer.add("Unsqueeze", x, axes=(axis,)), axis + 1
        elif isinstance(item, int) and axis < len(dims := x.dims or ()) and -dims[axis] <= item < dims[axis]:
            x = layer.add("Gather", x, layer.stored(item), axis=axis)
        elif isinstance(item, slice):
            bounds = (item.start or 0, _TO_THE_END if item.stop is None else item.stop, axis, item.step or 1)
            x = x if item == slice(None) else layer.add("Slice", x, *(layer.stored((bound,)) for bound in bounds))
            axis += 1
        else:
            layer.refuse("each index must be a slice, or a whole number within its dimension")
    return x


@builder
def repeat(layer: Application) -> Tensor:
    return layer.add("Tile", layer.x, layer.stored(layer.sizes("sizes", len(layer.dims))))


@builder
def expand(layer: Application) -> Tensor:
    return layer.add("Expand", layer.x, layer.stored([max(size, 1) for size in layer.sizes("sizes", least=-1)]))

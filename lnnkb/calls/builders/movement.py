"""Reshaping, joining and cutting."""

from math import prod

from lnnkb.calls.call import LARGEST_SIZE, Call, Result, builder
from lnnkb.calls.geometry import axis_order
from lnnkb.graph.model import Tensor

_MOST_PARTS = 256
_TO_THE_END = 2**63 - 1


def _reshaped(call: Call, shape: tuple[int, ...]) -> Tensor:
    result = call.add("Reshape", call.x, call.constant(shape))
    if result.size != call.x.size:
        call.refuse(f"the shape {shape} does not hold the input's {call.x.size} elements")
    return result


@builder
def reshape(call: Call) -> Tensor:
    return _reshaped(call, call.sizes("shape", least=-1))


@builder
def flatten(call: Call) -> Tensor:
    dims = call.dims
    start, end = (call.axis(name) % len(dims) for name in ("start_dim", "end_dim"))
    if (call.arguments["start_dim"], end) in ((1, len(dims) - 1), (0, len(dims) - 2)):
        return call.add("Flatten", call.x, axis=start or end + 1)
    return _reshaped(call, (*dims[:start], prod(dims[start : end + 1]), *dims[end + 1 :]))


@builder
def unflatten(call: Call) -> Tensor:
    dims, axis = call.dims, call.axis("dim") % len(call.dims)
    return _reshaped(call, (*dims[:axis], *call.sizes("unflattened_size", least=-1), *dims[axis + 1 :]))


@builder
def transpose(call: Call) -> Tensor:
    for name in call.arguments:
        call.sizes(name, least=-len(call.dims))
    order = axis_order(call.arguments, len(call.dims))
    if sorted(order) != list(range(len(call.dims))):
        call.refuse(f"the arguments must name dimensions of the input, which has {len(call.dims)}, and none twice")
    return call.add("Transpose", call.x, perm=tuple(order))


@builder
def squeeze(call: Call) -> Tensor:
    if call.arguments["dim"] is None:
        return call.add("Squeeze", call.x)
    # Linger writes the node even where the axis is longer than 1, and PyTorch does nothing.
    axis = call.axis("dim")
    return call.write("Squeeze", [call.x], {"axes": (axis,)}, [None if call.dims[axis] == 1 else call.dims])[0]


@builder
def unsqueeze(call: Call) -> Tensor:
    return call.add("Unsqueeze", call.x, axes=(call.axis("dim", added=1),))


def _parts(call: Call, added: int) -> tuple[list[Tensor], int]:
    if not (isinstance(call.operand, tuple) and call.operand):
        call.refuse("its first argument must be a list of tensors, such as [x, y]")
    parts = [call.tensor(part, "each part") for part in call.operand]
    rank = len(parts[0].dims or ()) + added
    axis = call.whole("dim", -rank, rank - 1)
    others = {tuple(size for n, size in enumerate(part.dims or ()) if added or n != axis % rank) for part in parts}
    if len(others) > 1 and not call.seen:
        call.refuse("the shapes must agree on every other dimension")
    return parts, axis


@builder
def concatenation(call: Call) -> Tensor:
    parts, axis = _parts(call, 0)
    return call.add("Concat", *parts, axis=axis)


@builder
def stack(call: Call) -> Tensor:
    parts, axis = _parts(call, 1)
    call.marks.add("stack")
    return call.add("Concat", *(call.add("Unsqueeze", part, axes=(axis,)) for part in parts), axis=axis)


@builder
def chunk(call: Call) -> Result:
    axis = call.axis("dim") % len(call.dims)
    size = call.dims[axis]
    step = -(-size // call.whole("chunks", most=LARGEST_SIZE if call.seen else _MOST_PARTS))
    call.marks.add("chunk")
    return tuple(_sliced(call, call.x, axis, start, min(start + step, size)) for start in range(0, size, step))


@builder
def split(call: Call) -> Result:
    axis, sizes = call.axis("dim") % len(call.dims), call.sizes("split_size_or_sections")
    total = call.dims[axis]
    if isinstance(call.arguments["split_size_or_sections"], int):
        sizes = tuple(min(sizes[0], total - start) for start in range(0, total, sizes[0])[: _MOST_PARTS + 1])
    if sum(sizes) != total or len(sizes) > _MOST_PARTS:
        call.refuse(f"at most {_MOST_PARTS} parts must add up to {total}")
    return call.add_several("Split", [call.x], {"axis": axis, "split": sizes}, len(sizes))


@builder
def unbind(call: Call) -> Result:
    axis, dims = call.axis("dim") % len(call.dims), call.dims
    count = dims[axis] if call.seen else min(dims[axis], _MOST_PARTS)
    parts = call.add_several("Split", [call.x], {"axis": axis, "split": (1,) * count}, count)
    return tuple(call.add("Squeeze", part, axes=(axis,)) for part in parts)


def _sliced(call: Call, x: Tensor, axis: int, start: int, stop: int, step: int = 1) -> Tensor:
    return call.add("Slice", x, *(call.constant((bound,)) for bound in (start, stop, axis, step)))


@builder
def index(call: Call) -> Tensor:
    """One node for each axis that is cut, as the exporter writes them."""
    given = call.arguments["index"]
    items, x, axis = given if isinstance(given, tuple) else (given,), call.x, 0
    tensors = [item for item in items if isinstance(item, Tensor)]
    if tensors[1:] or any(tensor.dtype not in ("int32", "int64") for tensor in tensors):
        return call.write("GatherND", [x, tensors[0]], {}, [None])[0]
    call.marks |= {"unfollowed"} if tensors else set()
    for item in items:
        if item is ...:
            axis += len(call.dims) - sum(other is not None and other is not ... for other in items)
        elif item is None:
            x, axis = call.add("Unsqueeze", x, axes=(axis,)), axis + 1
        elif isinstance(item, Tensor):
            x, axis = call.add("Gather", x, item, axis=axis), axis + len(item.dims or ())
        elif isinstance(item, int) and axis < len(dims := x.dims or ()) and -dims[axis] <= item < dims[axis]:
            x = call.add("Gather", x, call.constant(item), axis=axis)
        elif isinstance(item, slice) and all(isinstance(at, int | None) for at in (item.start, item.stop, item.step)):
            bounds = (item.start or 0, _TO_THE_END if item.stop is None else item.stop, item.step or 1)
            x, axis = x if bounds == (0, _TO_THE_END, 1) else _sliced(call, x, axis, *bounds), axis + 1
        else:
            call.refuse("each index must be a slice, or a whole number within its dimension")
    return x


@builder
def assignment(call: Call) -> Tensor:
    values = [value for value in call.arguments.values() if isinstance(value, Tensor)]
    return call.write("ScatterND", [call.x, *values[-1:]], {}, [call.dims])[0]


@builder
def cast(call: Call) -> Tensor:
    """One to the type that the tensor has leaves no node, and a reshape to the same shape costs nothing either."""
    if call.seen and call.seen[0].dtype != call.x.dtype:
        return call.write("Cast", [call.x], {}, [None])[0]
    call.marks.add("idle-cast")
    return _reshaped(call, call.dims)


@builder
def select(call: Call) -> Tensor:
    given = call.arguments["index"]
    indices = given if isinstance(given, Tensor) else call.constant(call.whole("index", -LARGEST_SIZE))
    return call.add("Gather", call.x, indices, axis=call.axis("dim") % len(call.dims))


@builder
def narrow(call: Call) -> Tensor:
    axis = call.axis("dim") % len(call.dims)
    start = call.whole("start", -LARGEST_SIZE) % call.dims[axis]
    return _sliced(call, call.x, axis, start, start + call.whole("length"))


@builder
def flip(call: Call) -> Tensor:
    x = call.x
    for axis in call.sizes("dims", least=-len(call.dims)):
        x = _sliced(call, x, axis % len(call.dims), -1, -_TO_THE_END, -1)
    return x


@builder
def repeat(call: Call) -> Tensor:
    counts = call.sizes("sizes")
    return call.add("Tile", call.x, call.constant((1,) * (len(call.dims) - len(counts)) + counts))


@builder
def expand(call: Call) -> Tensor:
    return call.add("Expand", call.x, call.constant([max(size, 1) for size in call.sizes("sizes", least=-1)]))

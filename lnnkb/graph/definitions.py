"""What an operator's definition demands of a node, by the name of its shape function. No exporter breaks these."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from lnnkb.graph.shapes import NoShape, Operands

_Check = Callable[[Operands], Iterator[str]]


def definition_faults(function: str, operands: Operands) -> tuple[str, ...]:
    """Each as a clause. What is not known of the operands is no fault."""
    faults: list[str] = []
    for check in _CHECKS.get(function, ()):
        with suppress(NoShape, LookupError, TypeError):
            faults += check(operands)
    return tuple(faults)


def _lists(first: int, *, may_be_empty: bool = False) -> _Check:
    """From this input on, each is a list of numbers."""

    def check(op: Operands) -> Iterator[str]:
        for index, tensor in enumerate(op.inputs[first:], first):
            shape = tensor.shape if tensor else None
            if shape is not None and (len(shape) != 1 or (shape == (0,) and not may_be_empty)):
                yield f"input {index} has the shape {list(shape)} and is no list"

    return check


def _window(op: Operands) -> Iterator[str]:
    """The packer spreads a single value over all axes, and a pair of pads over both ends."""
    count = max(len(op.dims()) - 2, 2)
    for name, least in (("kernel_shape", 1), ("strides", 1), ("dilations", 1), ("pads", 0), ("output_padding", 0)):
        values = op.attributes.get(name) or ()
        if len(values) not in ((0, 1, 2, 2 * count) if name == "pads" else range(count + 1)):
            yield f"{name} has {len(values)} values for {len(op.dims()) - 2} axes"
        elif min(values, default=least) < least:
            yield f"{name} has the value {min(values)}"


def _pad_list(op: Operands) -> Iterator[str]:
    return _lists(1)(Operands(op.inputs[:2], op.attributes, op.output_count))


def _joinable(op: Operands) -> Iterator[str]:
    shapes = [op.dims(index) for index in range(len(op.inputs))]
    axis, rank = op.attributes.get("dim", op.attributes.get("axis")), len(shapes[0])
    if axis is None or not -rank <= axis < rank:
        yield f"axis is {axis} for inputs of rank {rank}"
    elif len({(len(shape), shape[: axis % rank], shape[axis % rank + 1 :]) for shape in shapes}) > 1:
        yield f"the shapes {', '.join(str(list(shape)) for shape in shapes[:4])} do not join on axis {axis}"


def _indices(op: Operands) -> Iterator[str]:
    """The packer looks up only what it folds; the runtime's own rules cover the rest."""
    size = op.dims()[op.axis(0, len(op.dims()))]
    if all(tensor and tensor.constant for tensor in op.inputs):
        yield from [f"index {at} lies outside an axis of {size}" for at in op.values(1) if not -size <= at < size][:1]


def _distinct_axes(op: Operands, rank: int) -> Iterator[str]:
    axes = op.setting("axes", 1) or ()
    if len({axis + rank * (axis < 0) for axis in axes}) < len(axes):
        yield f"axes {list(axes)} names an axis twice"


def _parts(op: Operands) -> Iterator[str]:
    parts = len(op.setting("split", 1) or ()) or op.attributes.get("dims")
    if parts and parts < op.output_count:
        yield f"it has {op.output_count} outputs for {parts} parts"


def _matrices(op: Operands) -> Iterator[str]:
    """Linger puts a state between the input and the weights, so they are found from the end."""
    for tensor in [tensor for tensor in op.inputs if tensor and tensor.constant and tensor.dtype == "int8"][-2:]:
        if tensor.shape is not None and len(tensor.shape) != 2:
            yield f"the weights {tensor.name} have rank {len(tensor.shape)}"


_CHECKS: dict[str, tuple[_Check, ...]] = {
    **dict.fromkeys(("conv", "conv_transpose", "pool"), (_window,)),
    **dict.fromkeys(("expand", "tile", "slice"), (_lists(1),)),
    **dict.fromkeys(("reshape", "resize"), (_lists(1, may_be_empty=True),)),
    "pad": (_pad_list,),
    "concat": (_joinable,),
    "gather": (_indices,),
    "squeeze": (lambda op: _distinct_axes(op, len(op.dims())),),
    "unsqueeze": (lambda op: _distinct_axes(op, len(op.dims()) + len(op.setting("axes", 1) or ())),),
    "split": (_parts,),
    "recurrent": (_matrices,),
}

"""Giving the graph's inputs the sizes that the user stated. None is ever assumed."""

from collections.abc import Mapping, Sequence

from lnnkb.engine.options import PackerOptions
from lnnkb.errors import UsageError
from lnnkb.graph.constants import check_dims
from lnnkb.graph.model import Dynamic, Graph


def bind_dimensions(graph: Graph, input_shapes: Mapping[str, Sequence[int]], options: PackerOptions) -> list[str]:
    """Gives notes on what the packer would make of the same request."""
    inputs = {tensor.name: tensor for tensor in graph.inputs}
    notes = []
    for tensor in graph.inputs:
        dims = list(tensor.shape or ())
        for axis, name in enumerate(tensor.dim_names):
            if name and name in options.dynamic_shape:
                low, high, factor = options.dynamic_shape[name]
                stretch = 97 + list(options.dynamic_shape).index(name)  # so that two variables never cancel
                far = 120 * high * stretch + 1  # no usual stride divides it, so t // 2 * 2 is not taken for t
                dims[axis] = high if low == high else Dynamic(high, far, max(low, 1), high - factor)
                tensor.shape = tensor.true_shape = tuple(dims)
    for name, shape in input_shapes.items():
        if name not in inputs:
            raise UsageError(f"--input-shape: the model has no input {name!r}; its inputs are {', '.join(inputs)}")
        tensor = inputs[name]
        if tensor.shape is not None and len(shape) != len(tensor.shape):
            raise UsageError(f"--input-shape: input {name!r} has rank {len(tensor.shape)}, not {len(shape)}")
        check_dims(name, tuple(shape))
        if tensor.shape != tuple(shape):
            named = {dim: size for dim, size in zip(tensor.dim_names, shape, strict=False) if dim}
            # -c helps only if it reaches every size that changes, with one value for each name.
            reached = tuple(
                named.get(dim or "", size) for dim, size in zip(tensor.dim_names, tensor.shape or (), strict=False)
            )
            ranges = ",".join(f"{dim}={size}:{size}:1" for dim, size in named.items())
            remedy = f"pass it -c {ranges}" if reached == tuple(shape) else "export the model at this size"
            notes.append(f"Judged with {name} as {list(shape)}. tpacker has no --input-shape: {remedy}.")
            tensor.shape = tensor.true_shape = tuple(shape)
    names = {name for tensor in graph.inputs for name in tensor.dim_names}
    notes += [f"-c {name}: no input has this dimension." for name in options.dynamic_shape if name not in names]
    if any(isinstance(dim, Dynamic) for tensor in graph.inputs for dim in tensor.shape or ()):
        notes.append("Dynamic dimensions are judged at their declared maximum.")
    return notes


def open_dimensions(graph: Graph) -> tuple[str, ...]:
    """The names of the input dimensions that have no value."""
    found: list[str] = []
    for tensor in graph.inputs:
        if tensor.shape is None:
            found.append(f"all of {tensor.name}")
        for axis, dim in enumerate(tensor.shape or ()):
            if dim is None:
                name = tensor.dim_names[axis] if axis < len(tensor.dim_names) else None
                found.append(name or f"axis {axis} of {tensor.name}")
    return tuple(dict.fromkeys(found))

"""Small exact graphs that repairs are put together from."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnkb.graph.model import Dynamic, Tensor
from lnnkb.reference.values import Array
from lnnkb.repair.site import Site, require

INT8 = np.iinfo(np.int8)
EIGHT_BITS = {"data_bits": 8, "parameter_bits": 8, "o_bits": 8}


def scale_of(tensor: Tensor) -> float:
    require(tensor.scale and tensor.dtype == "int8", f"{tensor.name} is not an 8-bit quantized tensor")
    return float(tensor.scale or 0)


def reshape(site: Site, x: Tensor, dims: Sequence[int]) -> Tensor:
    """A size that varies at run time is copied from the input where it keeps its place, or else left to be inferred."""
    old = site.dims(x)
    if tuple(dims) == old:
        return x
    kept = [isinstance(size, Dynamic) and size == dims[axis] for axis, size in enumerate(old[: len(dims)])]
    sizes = [size if type(size) is int else 0 if any(kept[axis : axis + 1]) else -1 for axis, size in enumerate(dims)]
    require(sizes.count(-1) <= 1, f"several sizes of {x.name} vary at run time")
    y = site.add("Reshape", [x, site.constant(sizes, "int64")])
    y.shape = y.true_shape = tuple(dims)
    return y


def take(site: Site, x: Tensor, axis: int, positions: Sequence[int] | Array) -> Tensor:
    """These positions of one axis: a Slice if they are consecutive and the axis is not the first, else a Gather."""
    chosen, size = [int(position) for position in positions], site.dims(x)[axis]
    if chosen == list(range(size)):
        return x
    require(not isinstance(size, Dynamic), f"axis {axis} of {x.name} varies at run time")
    if axis and site.constants.get("slices", True) and chosen == list(range(chosen[0], chosen[-1] + 1)):
        return site.add("Slice", [x, *(site.constant([it], "int64") for it in (chosen[0], chosen[-1] + 1, axis, 1))])
    return site.add("Gather", [x, site.constant(chosen, "int32")], axis=axis)


def join(site: Site, parts: Sequence[Tensor], axis: int) -> Tensor:
    """Concatenate tensors of one scale; constants are taken to be in its steps."""
    if len(parts) == 1:
        return parts[0]
    scale = scale_of(next(part for part in parts if not part.constant))
    scales = {f"scale_x_{index}": scale for index in range(len(parts))}
    return site.add("iqCat", parts, axis=axis, dim=axis, scale_o=scale, **scales)


def pad(site: Site, x: Tensor, axis: int, before: int, after: int, steps: int = 0) -> Tensor:
    """Pad one axis by joining constants to it. A negative amount crops."""
    x = take(site, x, axis, range(max(-before, 0), site.dims(x)[axis] - max(-after, 0)))

    def border(amount: int) -> list[Tensor]:
        if amount <= 0:
            return []
        dims = site.fixed_dims(x)
        return [site.constant(np.full((*dims[:axis], amount, *dims[axis + 1 :]), steps, np.int8))]

    return join(site, [*border(before), x, *border(after)], axis)


def rescale(site: Site, x: Tensor, scale: float) -> Tensor:
    """The same real values in steps of another size, rounded and saturated."""
    if scale_of(x) == scale:
        return x
    require(scale / scale_of(x) <= INT8.max, "the scales are too far apart")
    return site.add("Requant", [x], data_bits=8, o_bits=8, scale_x=scale_of(x), scale_o=float(scale))


def relabel(site: Site, x: Tensor, scale: float) -> Tensor:
    """The same integers, read at another scale."""
    if scale_of(x) == scale:
        return x
    scales = {"scale_x": scale_of(x), "scale_y": scale / scale_of(x), "scale_o": float(scale)}
    return site.add("iqMul", [x, site.constant(1, "int8")], **scales)


def convolve(site: Site, x: Tensor, weights: Array, bias: Array | None = None, **attributes: Any) -> Tensor:
    """An 8-bit Conv2dInt. By default a weight of 1 copies its input."""
    scale = scale_of(x)
    defaults = {"strides": (1, 1), "pads": (0, 0, 0, 0), "dilations": (1, 1), "scale_w": 1.0, "scale_o": scale}
    shape = {"kernel_shape": weights.shape[2:], "group": site.dims(x)[1] // weights.shape[1], "scale_x": scale}
    stored = site.constant(weights, "int8"), site.constant(np.zeros(len(weights)) if bias is None else bias, "int32")
    return site.add("Conv2dInt", [x, *stored], **{**EIGHT_BITS, **defaults, **attributes, **shape})


def linear(site: Site, x: Tensor, weights: Array, bias: Array | None = None, **attributes: Any) -> Tensor:
    stored = site.constant(weights, "int8"), site.constant(np.zeros(len(weights)) if bias is None else bias, "int32")
    return site.add("LinearInt", [x, *stored], **{**EIGHT_BITS, "scale_x": scale_of(x), **attributes})


def own_copies(site: Site, first: int = 1) -> list[Tensor]:
    """The node's parameters, stored anew: the runtime expects each bias right behind its weights."""
    return [site.constant(site.array(tensor)) for tensor in site.node.inputs[first:] if tensor]


def look_up_sums(site: Site, rows: Tensor, table: Tensor, scale: float) -> Tensor:
    """Each row's sum, looked up in a table that starts at the lowest sum: Gather takes 32-bit indices from zero."""
    length = site.dims(rows)[1]
    widened = {"scale_w": 1.0, "scale_o": scale_of(rows), "o_bits": 32}
    indices = linear(site, rows, np.ones((1, length)), np.array([-INT8.min * length]), **widened)
    return site.add("Gather", [table, indices], axis=0, scale_o=float(scale))

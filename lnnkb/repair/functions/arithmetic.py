"""Repairs of sums, products and bounds."""

from math import prod

import numpy as np

from lnnkb.graph.model import Tensor
from lnnkb.reference.values import Value, quantize
from lnnkb.repair import blocks
from lnnkb.repair.blocks import INT8, scale_of
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import deliver, integers, result_scale
from lnnkb.repair.site import Site, require


def _operands(site: Site) -> tuple[Tensor, Tensor]:
    require(len(site.node.inputs) == 2, "it does not have two operands")
    x, b = integers(site, site.x), integers(site, site.input(1))
    declared = site.attribute("scale_x", scale_of(x)), site.attribute("scale_y", scale_of(b))
    require(declared == (scale_of(x), scale_of(b)), "an operand does not have its declared scale")
    require(site.attribute("o_bits", 8) == 8, "its result is not 8 bits wide")
    return x, b


def _output_scale(site: Site, fallback: float) -> float:
    return float(site.node.attributes.get("scale_o") or result_scale(site, site.y, fallback))


def _broadcast(site: Site, x: Tensor, dims: tuple[int, ...]) -> Tensor:
    if x.constant:
        return site.constant(np.broadcast_to(site.array(x), dims))
    x = blocks.reshape(site, x, (1,) * (len(dims) - len(site.dims(x))) + site.dims(x))
    for axis in reversed(range(len(dims))):
        if site.dims(x)[axis] != dims[axis]:
            x = blocks.take(site, x, axis, [0] * site.fixed_dims(site.y)[axis])
    return x


@edit
def expand_operands(site: Site) -> None:
    dims = site.dims(site.y)
    require(any(it.dims != dims for it in site.node.reads()), "the operands have one shape")
    require(all(it.dtype == "int8" for it in site.node.reads()), "an operand is not an 8-bit tensor")
    site.node.inputs = [
        tensor if tensor.dims == dims else _broadcast(site, tensor, dims) for tensor in site.node.reads()
    ]


@edit
def swap_operands(site: Site) -> None:
    require(site.dims(site.y) == site.input(1).dims and not site.input(1).constant, "the second operand is no map")
    site.node.attributes |= {"scale_x": site.attribute("scale_y"), "scale_y": site.attribute("scale_x")}
    site.node.inputs.reverse()


@edit
def quantize_operands(site: Site) -> None:
    real = [index for index in range(2) if site.input(index).dtype == "float32" and site.dims(site.input(index))]
    require(real, "no operand is a tensor of real numbers")
    for index in real:
        operand, scale = site.input(index), site.attribute(("scale_x", "scale_y")[index])
        if operand.constant:
            site.node.inputs[index] = site.constant(quantize(site.array(operand), scale, 8).data)
        else:
            site.node.inputs[index] = site.add("Quant", [operand], data_bits=8, scale_x=scale)


@edit
def quantize_sum(site: Site) -> None:
    """iqAdd rounds each operand, and a float Add only their sum. That is the same if at most one needs rounding."""
    x, b = _operands(site)
    coarsest = min(scale_of(x), scale_of(b))
    scale = _output_scale(site, coarsest / 2)
    require(scale == coarsest or (site.approximate and scale < coarsest), "iqAdd would round otherwise")
    deliver(site, site.y, site.add("iqAdd", [x, b], scale_x=scale_of(x), scale_y=scale_of(b), scale_o=scale))


@edit
def sum_by_convolution(site: Site) -> None:
    """Join the operands as channels of one map, and add them with weights that make up for their scales."""
    x, b = _operands(site)
    dims, scale = site.fixed_dims(site.y), _output_scale(site, min(scale_of(x), scale_of(b)) / 2)
    if "scale_o" in site.node.attributes:
        x, b = (blocks.rescale(site, it, min(scale_of(it), scale)) for it in (x, b))
    joined = max(scale_of(x), scale_of(b))
    exact = max(joined, scale)
    factors = exact / scale_of(x), exact / scale_of(b) * site.constants["signs"][site.operator()]
    require(max(map(abs, factors)) <= INT8.max, "the scales are too far apart")
    channels = _largest_divisor(prod(dims), site.constants["channels"])
    width = _largest_divisor(prod(dims) // channels, site.constants["width"])
    shape = (1, channels, prod(dims) // channels // width, width)
    maps = [blocks.reshape(site, _broadcast(site, blocks.relabel(site, it, joined), dims), shape) for it in (x, b)]
    weights = np.hstack([factor * np.eye(channels) for factor in factors])[..., None, None]
    total = blocks.convolve(site, blocks.join(site, maps, 1), weights, scale_w=exact / joined, scale_o=scale)
    deliver(site, site.y, blocks.reshape(site, total, dims))


def _largest_divisor(number: int, most: int) -> int:
    return max(divisor for divisor in range(1, most + 1) if number % divisor == 0)


@edit
def quantize_product(site: Site) -> None:
    x, b = sorted(_operands(site), key=lambda it: -prod(site.dims(it)))
    scale = _output_scale(site, scale_of(x) * scale_of(b) / -INT8.min)
    deliver(site, site.y, site.add("iqMul", [x, b], scale_x=scale_of(x), scale_y=scale_of(b), scale_o=scale))


@edit
def shift_afterwards(site: Site) -> None:
    """Give the result at the scale of the products, where nothing is rounded, and shift it left in a Requant."""
    second = site.attribute("scale_w" if "scale_w" in site.node.attributes else "scale_y")
    natural, scale = site.attribute("scale_x") * second, site.attribute("scale_o")
    require(natural < scale, "it does not shift left")
    y = site.add(site.node.op_type, site.node.inputs, **{**site.node.attributes, "scale_o": natural})
    site.replace(site.y, blocks.rescale(site, y, scale))


@edit
def to_matrix_product(site: Site) -> None:
    dims, right = site.dims(site.y), site.input(1)
    if right.constant and len(site.dims(right)) == 2 and right.dtype == "int8":
        x = integers(site, site.x)
        rows = blocks.reshape(site, x, (prod(site.dims(x)[:-1]), site.dims(x)[-1]))
        scales = {"scale_w": site.attribute("scale_y"), "scale_o": site.attribute("scale_o")}
        y = blocks.linear(site, rows, site.array(right).T, **scales)
    else:
        x, b = _operands(site)
        require(len(site.dims(x)) > 1 and site.dims(x)[:-2] == site.dims(b)[:-2], "its operands broadcast")
        stacks = [blocks.reshape(site, it, (prod(dims[:-2]), *site.dims(it)[-2:])) for it in (x, b)]
        scale = _output_scale(site, scale_of(x) * scale_of(b) / -INT8.min)
        y = site.add("BmmInt", stacks, data_bits=8, o_bits=8, scale_x=x.scale, scale_y=b.scale, scale_o=scale)
    deliver(site, site.y, blocks.reshape(site, y, dims))


@edit
def linear_on_rows(site: Site) -> None:
    dims = site.dims(site.x)
    require(len(dims) != 2, "its input is a matrix")
    (y,) = site.repeat(site.node, blocks.reshape(site, site.x, (prod(dims[:-1]), dims[-1])))
    site.replace(site.y, blocks.reshape(site, y, site.dims(site.y)))


@edit
def linear_as_convolution(site: Site) -> None:
    """A 1x1 convolution, with the features as channels and the rows as pixels."""
    dims, weights = site.dims(site.x), site.array(site.input(1))
    rows, attributes = prod(dims[:-1]), site.node.attributes
    width = rows if site.x.dynamic else _largest_divisor(rows, site.constants["width"])
    x = site.add("Transpose", [blocks.reshape(site, site.x, (1, rows, dims[-1]))], perm=(0, 2, 1))
    x = blocks.reshape(site, x, (1, dims[-1], rows // width, width))
    bias = site.array(site.input(2)) if site.optional(2) else None
    y = blocks.reshape(
        site, blocks.convolve(site, x, weights[..., None, None], bias, **attributes), (1, len(weights), rows)
    )
    site.replace(site.y, blocks.reshape(site, site.add("Transpose", [y], perm=(0, 2, 1)), site.dims(site.y)))


@edit
def batch_norm_on_a_map(site: Site) -> None:
    dims = site.dims(site.x)
    x = blocks.reshape(site, site.x, (*dims[:2], 1, prod(dims[2:])))
    y = site.add("BatchNorm2dInt", [x, *site.node.inputs[1:]], **site.node.attributes)
    site.replace(site.y, blocks.reshape(site, y, dims))


@edit
def batch_norm_as_convolution(site: Site) -> None:
    """A depthwise 1x1 convolution has the same arithmetic."""
    weights, bias = (site.array(site.input(index)).ravel() for index in (1, 2))
    require(weights.dtype == np.int8, "its weights have more than 8 bits")
    site.replace(site.y, blocks.convolve(site, site.x, weights.reshape(-1, 1, 1, 1), bias, **site.node.attributes))


@edit
def clip_by_saturation(site: Site) -> None:
    """A bound beyond the range needs nothing, and one of zero a Relu. For another, add until it saturates, and back."""
    x = integers(site, site.x)
    ends = Value(np.array([INT8.min, INT8.max], np.int8), scale_of(x))
    bounds = site.settings()
    low, high = map(int, site.compute(site.node, [ends, *bounds])[0].data)
    reals = [it.data for it in bounds if it] + [np.asarray(site.attribute(name, 0.0)) for name in ("min", "max")]
    inside = [steps for it in reals if it.dtype.kind == "f" and abs(steps := it.item() * scale_of(x)) <= -INT8.min]
    require(all(steps == round(steps) for steps in inside), "a bound lies between two steps")
    if low == 0 and not (x.producer and site.operator(x.producer) == "Relu"):
        x = site.add("Relu", [x])
    shifts = [INT8.max - high, INT8.min - low if low else 0]
    for shift in filter(None, shifts):
        require(len(site.dims(x)) == 4 and site.constants["may_add_layers"], "a bound lies within the range of int8")
        ones = np.ones((site.dims(x)[1], 1, 1, 1))
        for bias in (shift, -shift):
            x = blocks.convolve(site, x, ones, np.full(len(ones), bias))
    deliver(site, site.y, x)


@edit
def gate_by_product(site: Site) -> None:
    x, dims = integers(site, site.x), site.dims(site.x)
    axis = site.attribute("dim" if "dim" in site.node.attributes else "axis") % len(dims)
    value, gate = (blocks.take(site, x, axis, half) for half in np.split(np.arange(dims[axis]), 2))
    gate = site.add("iqSigmoid", [gate], data_bits=8, o_bits=8, scale_x=scale_of(x), scale_o=float(-INT8.min))
    scales = {"scale_x": scale_of(x), "scale_y": scale_of(gate), "scale_o": site.attribute("scale_o")}
    site.replace(site.y, site.add("iqMul", [value, gate], **scales))


@edit
def quantize_softmax(site: Site) -> None:
    x, rank = integers(site, site.x), len(site.dims(site.x))
    per_axis = (site.graph.opset or 0) >= site.constants["per_axis_from_opset"]
    axis = site.node.attributes.get("axis", -1 if per_axis else 1) % rank - rank
    require(per_axis or axis == -1, "it spans several axes")
    scales = {"scale_x": scale_of(x), "scale_o": _output_scale(site, float(-INT8.min))}
    deliver(site, site.y, site.add("SoftmaxInt", [x], axis=axis, dim=axis, data_bits=8, o_bits=8, **scales))


@edit
def rescale_before_adding(site: Site) -> None:
    """iqAdd rounds each operand to the output's scale, as a Requant does."""
    scale = site.attribute("scale_o")
    operands = _operands(site)
    require(all(scale <= scale_of(operand) for operand in operands), "an operand would saturate")
    rescaled = [blocks.rescale(site, operand, scale) for operand in operands]
    site.replace(site.y, site.repeat(site.node, *rescaled, scale_x=scale, scale_y=scale)[0])

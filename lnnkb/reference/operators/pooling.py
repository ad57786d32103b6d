"""Maxima and averages, over windows or along an axis."""

from __future__ import annotations

from functools import reduce
from math import prod

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, rescale
from lnnkb.reference.windows import Window, per_axis


def _window(call: Call) -> Window:
    call.attribute("kernel_shape")
    return Window.of(call, per_axis(call, "kernel_shape", 1, call[0].data.ndim - 2))


def _fold(call: Call, combine: np.ufunc, x: Array, fill: float) -> Array:
    views = _window(call).views(x, fill, bool(call.attribute("ceil_mode", 0)))
    return reduce(combine, (view for _, view in views))


@operator("MaxPool", moves=True)
def max_pool(call: Call) -> Value:
    x = call[0].data
    return call[0].holding(_fold(call, np.maximum, x, -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min))


def _division_tolerance(call: Call) -> int:
    """The chips divide by multiplying with a rounded reciprocal, which can tip an exact half either way."""
    area = prod(_window(call).kernel)
    return int(area & (area - 1) != 0 and (area % 2 == 0 or call.scale("scale_o") < call.scale("scale_x")))


@operator("AvgPool2dInt", "QAvgPool2d", tolerance=_division_tolerance)
def average_pool(call: Call) -> Value:
    """Padding counts towards the divisor unless the node says otherwise: that is PyTorch's default, not ONNX's."""
    x, scale = call.steps(0, "scale_x")
    divisor: Array | int = call.attribute("divisor_override", -1)
    if divisor <= 0:
        counts_padding = call.attribute("count_include_pad", 1)
        divisor = prod(_window(call).kernel) if counts_padding else _fold(call, np.add, np.ones_like(x), 0).clip(1)
    mean = _fold(call, np.add, x, 0) / divisor
    if _rounds_before_rescaling(call) and np.any(divisor & (divisor - 1)):
        mean = rescale(mean, 1.0)
    return call.output(mean, scale)


def _rounds_before_rescaling(call: Call) -> bool:
    """The Linger releases that export `divisor_override` train with the quotient rounded to the input's scale."""
    return "divisor_override" in call.node.attributes


def _largest(call: Call, values: Array, indices: Array) -> Value:
    """The `max_num` largest values, first among equals first, stacked on their indices along axis 0."""
    axis = call.attribute("axis")
    order = np.argsort(-values.astype(np.int64), axis, kind="stable").take(range(call.attribute("max_num")), axis)
    return Value(np.concatenate([np.take_along_axis(part, order, axis) for part in (values, indices)]).astype(np.int32))


@operator("topN")
def top_of_piece(call: Call) -> Value:
    """Its second input is the index at which this piece of a split layer starts."""
    x = call[0].data
    return _largest(call, x, np.indices(x.shape)[call.attribute("axis")] + int(call[1].data.flat[0]))


@operator("topN2")
def top_of_pieces(call: Call) -> Value:
    """Chooses among the joined results of several topN."""
    values, indices = np.split(call[0].data, 2)
    return _largest(call, values, indices)

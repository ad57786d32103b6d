"""Maxima and averages, over windows or along an axis."""

from __future__ import annotations

from functools import reduce
from math import prod

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.trainer import halves_go_towards_zero
from lnnkb.reference.values import Array, Value, rescale
from lnnkb.reference.windows import Window, per_axis

_HALF = "a mean is an exact half, which a rounded reciprocal can tip either way"
_SLACK = 1e-9
"""Far below one part in any area, so it moves exact halves and nothing else."""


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


def _rounded_mean(total: Array, area: int, *, unmeasured_towards_zero: bool) -> Array:
    mean = total / area
    if area & (area - 1) == 0:
        return rescale(mean, 1.0)
    measured = halves_go_towards_zero(area)
    towards_zero = unmeasured_towards_zero if measured is None else measured
    return rescale(mean + np.sign(mean) * (-_SLACK if towards_zero else _SLACK), 1.0)


def trained_mean(call: Call, total: Array, area: Array | int, scale: float) -> Value:
    """The mean as Linger 3.0.9 trains it: rounded at the input's scale first, unless one shift divides it."""
    if isinstance(area, int) and area & (area - 1) == 0:
        return call.output(total, scale * area)
    areas, (outward, inward) = np.broadcast_to(area, total.shape), np.zeros((2, *total.shape), np.int64)
    for size in np.unique(area).tolist():
        where = areas == size
        outward[where] = _rounded_mean(total[where], size, unmeasured_towards_zero=False)
        inward[where] = _rounded_mean(total[where], size, unmeasured_towards_zero=True)
    other = call.output(inward, scale)
    return call.output(outward, scale).between(other, other, _HALF)


@operator("AvgPool2dInt", "QAvgPool2d")
def average_pool(call: Call) -> Value:
    """Padding counts towards the divisor unless the node says otherwise: that is PyTorch's default, not ONNX's."""
    x, scale = call.steps(0, "scale_x")
    total, area = _fold(call, np.add, x, 0), prod(_window(call).kernel)
    divisor: Array | int = call.attribute("divisor_override", -1)
    if divisor <= 0:
        counts_padding = call.attribute("count_include_pad", 1)
        divisor = area if counts_padding else _fold(call, np.add, np.ones_like(x), 0).clip(1)
    # The Linger releases that export `divisor_override` are those that train as the chips divide.
    if "divisor_override" in call.node.attributes:
        return trained_mean(call, total, divisor, scale)
    mean = total / divisor
    slack = _SLACK * ((divisor & (divisor - 1)) != 0)
    return call.output(mean, scale).between(call.output(mean - slack, scale), call.output(mean + slack, scale), _HALF)


@operator("QGlobalAveragePool2d")
def global_average(call: Call) -> Value:
    x, scale = call.steps(0, "scale_x")
    return trained_mean(call, x.sum((-2, -1), keepdims=True), prod(x.shape[-2:]), scale)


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

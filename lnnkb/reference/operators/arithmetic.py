"""Quantized element-wise arithmetic and reductions. Operands broadcast as in numpy."""

from __future__ import annotations

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, rescale


def _at_output_scale(call: Call, index: int, scale_name: str) -> Array:
    steps, scale = call.steps(index, scale_name)
    return rescale(steps, call.scale("scale_o") / scale, call.rounding)


# A sum is defined on operands that were each rounded to the output scale; only the result saturates.
@operator("iqAdd", "QAdd")
def add(call: Call) -> Value:
    total = _at_output_scale(call, 0, "scale_x") + _at_output_scale(call, 1, "scale_y")
    return call.output(total, call.scale("scale_o"))


@operator("iqSub")
def subtract(call: Call) -> Value:
    difference = _at_output_scale(call, 0, "scale_x") - _at_output_scale(call, 1, "scale_y")
    return call.output(difference, call.scale("scale_o"))


@operator("iqMul", "QMul")
def multiply(call: Call) -> Value:
    (x, scale_x), (y, scale_y) = call.steps(0, "scale_x"), call.steps(1, "scale_y")
    return call.output(x * y, scale_x * scale_y)


@operator("iqDiv")
def divide(call: Call) -> Value:
    quotient = call.real(0, "scale_x") / call.real(1, "scale_y")
    return call.output(quotient).within(1, "an integer divider truncates where the definition rounds")


@operator("QMatmul")
def matmul(call: Call) -> Value:
    (x, scale_x), (y, scale_y) = call.steps(0, "scale_x"), call.steps(1, "scale_y")
    return call.output(x @ y, scale_x * scale_y)


def _reduced_axis(call: Call) -> int:
    return int(np.ravel(call.attribute("dims", call.attribute("axis", -1)))[0])


@operator("iqSum")
def total(call: Call) -> Value:
    x, scale = call.steps(0, "scale_x")
    return call.output(x.sum(_reduced_axis(call), keepdims=True), scale)


@operator("iqVar")
def variance(call: Call) -> Value:
    """The unbiased variance, as torch.var gives it."""
    x, axis = call.real(), _reduced_axis(call)
    result = call.output(x.var(axis, ddof=int(x.shape[axis] > 1), keepdims=True))
    return result.within(1, "the variance may be formed in single precision")

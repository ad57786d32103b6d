"""Activation functions.

The smooth ones are defined as the exact function, rounded once. Fixed-point hardware interpolates them from a table.
"""

from __future__ import annotations

from math import ceil, erf, sqrt

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, rescale


def table_tolerance(call: Call) -> int:
    """Two steps, or more where steps are finer than a table's error.

    That is 1/256 of a real unit. An 8-bit result at so fine a scale holds only small values, which err by 1/2048.
    """
    return max(2, ceil(call.scale("scale_o") / (2048 if call.attribute("o_bits", 8) <= 8 else 256)))


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 * (1 + np.tanh(x / 2)))


def log_softmax(x: Array, axis: int) -> Array:
    shifted = x - x.max(axis, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis, keepdims=True)))


@operator("Relu", moves=True)
def relu(call: Call) -> Value:
    return call[0].holding(np.maximum(call[0].data, 0))


@operator("Clip")
def clip(call: Call) -> Value:
    """Float bounds are real numbers, and integer bounds are steps."""
    x = call[0]
    data = x.data
    for index, name, bound_by in ((1, "min", np.maximum), (2, "max", np.minimum)):
        given = call.optional(index)
        if (bound := given.data if given else call.attribute(name, None)) is not None:
            bound = np.asarray(bound)
            data = bound_by(data, rescale(bound, x.scale) if x.scale and bound.dtype.kind == "f" else bound)
    return x.holding(data)


@operator("iqSigmoid", "QSigmoid", tolerance=table_tolerance)
def quantized_sigmoid(call: Call) -> Value:
    return _eight_bits_unless_stated(call, sigmoid(call.real()))


@operator("iqTanh", "QTanh", tolerance=table_tolerance)
def quantized_tanh(call: Call) -> Value:
    return _eight_bits_unless_stated(call, np.tanh(call.real()))


@operator("SoftmaxInt", "QSoftmax", tolerance=table_tolerance)
def quantized_softmax(call: Call) -> Value:
    return _eight_bits_unless_stated(call, np.exp(log_softmax(call.real(), call.attribute("axis", -1))))


@operator("LogSoftmaxInt", tolerance=table_tolerance)
def quantized_log_softmax(call: Call) -> Value:
    return _eight_bits_unless_stated(call, log_softmax(call.real(), call.attribute("axis", -1)))


@operator("GluInt", "QGLU", tolerance=table_tolerance)
def glu(call: Call) -> Value:
    value, gate = np.split(call.real(), 2, call.attribute("dim", -1))
    return call.output(value * sigmoid(gate))


@operator("QSwish", tolerance=table_tolerance)
def swish(call: Call) -> Value:
    return call.output(call.real() * sigmoid(call.real()))


@operator("QGelu", tolerance=table_tolerance)
def gelu(call: Call) -> Value:
    x = call.real()
    return call.output(x * (1 + np.vectorize(erf)(x / sqrt(2))) / 2)


def _eight_bits_unless_stated(call: Call, real: Array) -> Value:
    return call.output(real, bits=call.attribute("o_bits", 8))


@operator("Sigmoid")
def float_sigmoid(call: Call) -> Value:
    return Value(sigmoid(call[0].real))


@operator("Tanh")
def float_tanh(call: Call) -> Value:
    return Value(np.tanh(call[0].real))


@operator("LogSoftmax")
def float_log_softmax(call: Call) -> Value:
    x = call[0].real
    if (call.opset or 13) >= 13:
        return Value(log_softmax(x, call.attribute("axis", -1)))
    # Before opset 13, all axes from `axis` on are normalised together.
    rows = x.reshape(*x.shape[: call.attribute("axis", 1)], -1)
    return Value(log_softmax(rows, -1).reshape(x.shape))


@operator("Softmax")
def float_softmax(call: Call) -> Value:
    logarithm = float_log_softmax(call)
    return Value(np.exp(logarithm.data))

"""Activation functions. The smooth ones follow the trainer's curves, and else the true function within a tolerance."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, erf, sqrt

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.trainer import Curve
from lnnkb.reference.values import Array, Value, rescale, single_precision

GATE_SCALE = 32768.0
"""Of a probability, and of a gate that multiplies another tensor."""
OVERFLOW = "an input beyond -16 to 16 overflows in Linger, with a result that depends on the processor"
_LARGEST_LOGIT = 64
_LOGIT_SCALE = 2.0**25
# A sum of exponentials saturates here, so a long and flat row adds up to more than 1.
_LARGEST_SUM = 256
_SOFTMAX_ERROR_FLOOR = 0.02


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
    given = (call.optional(1), call.optional(2))
    low, high = (
        bound.data if bound else call.attribute(name, None) for bound, name in zip(given, ("min", "max"), strict=True)
    )
    data = x.data
    for bound, bound_by in ((low, np.maximum), (high, np.minimum)):
        if bound is not None:
            steps = np.asarray(bound)
            data = bound_by(data, steps.astype(np.float64) * x.scale if x.scale and steps.dtype.kind == "f" else steps)
    # Linger clamps in floats, so a bound between two steps survives until the next layer quantizes it.
    return Value(data / x.scale) if x.scale and (data % 1).any() else x.holding(data)


def _gelu(x: Array) -> Array:
    return np.asarray(x * (1 + np.vectorize(erf)(x / sqrt(2))) / 2)


def _curve(call: Call, function: str) -> Curve | None:
    return call.trainer.curves.get(function) if call.trainer else None


def _unmeasured(call: Call, real: Array, bits: int) -> Value:
    """A table errs by 1/256 of a real unit; an 8-bit result that fine holds only small values, which err by 1/2048."""
    steps = max(2, ceil(call.scale("scale_o") / (2048 if bits <= 8 else 256)))
    return call.output(real, bits=bits).within(steps, f"Linger's {call.node.op_type} is not measured for this platform")


def _unless_overflowing(result: Value, overflows: Array) -> Value:
    return result.within(overflows * int(np.iinfo(result.data.dtype).max), OVERFLOW)


def _along_curve(call: Call, function: str, true: Callable[[Array], Array], bits: int, *, single: bool) -> Value:
    """`single`: the trainer holds the curve's result in single precision before it rounds it."""
    if (curve := _curve(call, function)) is None:
        return _unmeasured(call, true(call.real()), bits)
    steps, scale = call.steps(0, "scale_x")
    x = rescale(steps, curve.input_scale / scale)
    y = curve(x)
    result = call.output(y.astype(np.float32) if single else y, curve.output_scale, bits)
    return _unless_overflowing(result, curve.undefined_at(x))


@operator("iqSigmoid", "QSigmoid")
def quantized_sigmoid(call: Call) -> Value:
    return _along_curve(call, "sigmoid", sigmoid, call.attribute("o_bits", 8), single=False)


@operator("iqTanh", "QTanh")
def quantized_tanh(call: Call) -> Value:
    return _along_curve(call, "tanh", np.tanh, call.attribute("o_bits", 8), single=False)


@operator("QSwish")
def swish(call: Call) -> Value:
    return _along_curve(call, "swish", lambda x: x * sigmoid(x), call.output_bits, single=True)


@operator("QGelu")
def gelu(call: Call) -> Value:
    return _along_curve(call, "gelu", _gelu, call.output_bits, single=True)


@operator("GluInt", "QGLU")
def glu(call: Call) -> Value:
    steps, scale = call.steps(0, "scale_x")
    value, gate = np.split(steps, 2, call.attribute("dim", -1))
    if (curve := _curve(call, "sigmoid")) is None:
        return _unmeasured(call, value / scale * sigmoid(gate / scale), call.output_bits)
    x = rescale(gate, curve.input_scale / scale)
    product = value * rescale(curve(x), GATE_SCALE / curve.output_scale)
    return _unless_overflowing(call.output(product.astype(np.float32), scale * GATE_SCALE), curve.undefined_at(x))


@operator("SoftmaxInt", "QSoftmax")
def quantized_softmax(call: Call) -> Value:
    axis, bits = call.attribute("axis", -1), call.attribute("o_bits", 8)
    x = np.clip(call.real(), -_LARGEST_LOGIT, _LARGEST_LOGIT - 1 / _LOGIT_SCALE)
    powers = np.exp(x - x.max(axis, keepdims=True))
    shares = powers / np.minimum(powers.sum(axis, keepdims=True), _LARGEST_SUM)
    if call.trainer is None:
        return _unmeasured(call, shares, bits)
    error = _SOFTMAX_ERROR_FLOOR / GATE_SCALE + call.trainer.softmax_error * shares
    low, likely, high = (
        call.output(rescale(bound, GATE_SCALE), GATE_SCALE, bits) for bound in (shares - error, shares, shares + error)
    )
    return likely.between(low, high, "a softmax result lies too near a rounding boundary to tell its side")


@operator("LogSoftmaxInt")
def quantized_log_softmax(call: Call) -> Value:
    return _unmeasured(call, log_softmax(call.real(), call.attribute("axis", -1)), call.attribute("o_bits", 8))


@operator("Sigmoid")
def float_sigmoid(call: Call) -> Value:
    return single_precision(sigmoid(call[0].real))


@operator("Tanh")
def float_tanh(call: Call) -> Value:
    return single_precision(np.tanh(call[0].real))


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

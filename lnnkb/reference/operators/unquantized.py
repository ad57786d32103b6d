"""Float operators that Linger leaves in an export, and that repairs rewrite."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import erf

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, single_precision


def _elu(x: Array, alpha: float) -> Array:
    return np.where(x > 0, x, alpha * np.expm1(x))


def _hard_sigmoid(call: Call, x: Array) -> Array:
    slope = call.attribute("alpha", 0.2)
    # PyTorch divides by 6, which the export can only round.
    rising = x / 6 if np.float32(slope) == np.float32(1 / 6) else slope * x
    return np.asarray(np.clip(rising + call.attribute("beta", 0.5), 0, 1))


_ELEMENTWISE: dict[str, Callable[[Call, Array], Array]] = {
    "Abs": lambda _, x: np.abs(x),
    "Celu": lambda call, x: call.attribute("alpha", 1.0) * _elu(x / call.attribute("alpha", 1.0), 1.0),
    "Elu": lambda call, x: _elu(x, call.attribute("alpha", 1.0)),
    "Erf": lambda _, x: np.asarray(np.vectorize(erf)(x)),
    "Exp": lambda _, x: np.exp(x),
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": lambda _, x: x * np.clip(x + 3, 0, 6) / 6,
    "LeakyRelu": lambda call, x: np.where(x > 0, x, call.attribute("alpha", 0.01) * x),
    "Log": lambda _, x: np.log(x),
    "PRelu": lambda call, x: np.where(x > 0, x, call[1].real * x),
    "Selu": lambda call, x: call.attribute("gamma", 1.05070102) * _elu(x, call.attribute("alpha", 1.67326319)),
    "Softplus": lambda _, x: np.logaddexp(x, 0),
    "Softsign": lambda _, x: x / (1 + np.abs(x)),
}


def _apply(function: Callable[[Call, Array], Array], call: Call) -> Value:
    return single_precision(function(call, call[0].real))


for _name, _function in _ELEMENTWISE.items():
    operator(_name)(partial(_apply, _function))


@operator("Dropout")
def dropout(call: Call) -> Value:
    if (training := call.optional(2)) and training.data.any():
        raise call.undefined("it is in training mode")
    return call[0]


@operator("GlobalMaxPool")
def global_maximum(call: Call) -> Value:
    x = call[0]
    return x.holding(x.data.max(tuple(range(2, x.data.ndim)), keepdims=True))


@operator("ReduceMax")
def reduce_maximum(call: Call) -> Value:
    axes = call.integers("axes", 1, None) or None
    return call[0].holding(call[0].data.max(axes, keepdims=bool(call.attribute("keepdims", 1))))


@operator("ReduceSum")
def reduce_sum(call: Call) -> Value:
    x, axes = call[0], call.integers("axes", 1, None) or None
    return Value(np.asarray((x.real if x.scale else x.data).sum(axes, keepdims=bool(call.attribute("keepdims", 1)))))


@operator("DepthToSpace")
def depth_to_space(call: Call) -> Value:
    (batch, _, height, width), side = call[0].data.shape, call.attribute("blocksize")
    if call.attribute("mode", "DCR") == "DCR":
        blocks = call[0].data.reshape(batch, side, side, -1, height, width).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = call[0].data.reshape(batch, -1, side, side, height, width).transpose(0, 1, 4, 2, 5, 3)
    return call[0].holding(blocks.reshape(batch, -1, height * side, width * side))


@operator("SpaceToDepth")
def space_to_depth(call: Call) -> Value:
    (batch, channels, height, width), side = call[0].data.shape, call.attribute("blocksize")
    blocks = call[0].data.reshape(batch, channels, height // side, side, width // side, side)
    return call[0].holding(blocks.transpose(0, 3, 5, 1, 2, 4).reshape(batch, -1, height // side, width // side))

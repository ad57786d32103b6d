"""Normalisation layers."""

from __future__ import annotations

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, rescale

_EPSILON = 1e-5
_TRAINED_SCALE = 32768.0
"""Of the normalised value in Linger 3."""
_STORED_SCALE = 1024.0
"""Of the normalised value, and so of the bias, under Thinker's own name for the operator."""
# The reciprocal square root is tabulated for the leading 9 or 10 bits of its argument, rounded down to 15 bits.
_ROOT_BITS = 10
_ROOT_SHIFT = 4


def _normalised(rows: Array, scale: float, normal_scale: float) -> Array:
    """Each row without its mean and over its deviation, at `normal_scale`."""
    count = rows.shape[1]
    total = rows.sum(1, keepdims=True)
    epsilon = int(_EPSILON * (count * scale) ** 2 + 0.5)
    spread = np.maximum(count * (rows * rows).sum(1, keepdims=True) - total * total + epsilon, 1)
    halvings = (np.frexp(spread)[1] - _ROOT_BITS + 1) // 2
    leading = np.floor(np.ldexp(spread.astype(np.float64), -2 * halvings))
    root = np.minimum(np.floor(_TRAINED_SCALE * 2**_ROOT_SHIFT / np.sqrt(leading)), _TRAINED_SCALE - 1)
    normal = np.ldexp((count * rows - total) * root, -halvings - _ROOT_SHIFT)
    return rescale(normal, normal_scale / _TRAINED_SCALE)


@operator("LayerNormInt", "QLayerNorm", "QLayerNorm2d")
def layer_norm(call: Call) -> Value:
    """Normalises over as many trailing elements as there are weights."""
    (x, scale_x), (weight, scale_w) = call.steps(0, "scale_x"), call.steps(1, "scale_w")
    own_name = call.node.op_type == "LayerNormInt"
    normal_scale = call.attribute("scale_y_normal", _STORED_SCALE if own_name else _TRAINED_SCALE)
    # Linger 3 exports that do not state the scale store the bias as they do for any other layer.
    bias_scale = call.attribute("scale_y_normal", _STORED_SCALE if own_name else scale_x)
    result = _normalised(x.reshape(-1, weight.size), scale_x, normal_scale) * weight.ravel()
    result += rescale(call.bias(2, scale_w * bias_scale).ravel(), normal_scale / bias_scale)
    return call.output(result.reshape(x.shape), normal_scale * scale_w)


@operator("BatchNorm1dInt", "QBatchNorm1d")
def batch_norm_1d(call: Call) -> Value:
    """The statistics are already folded into one weight and one bias per channel."""
    (x, scale_x), (weight, scale_w) = call.steps(0, "scale_x"), call.steps(1, "scale_w")
    per_channel = (-1, *(1,) * (x.ndim - 2))
    return call.output(
        x * weight.reshape(per_channel) + call.bias(2, scale_x * scale_w).reshape(per_channel), scale_x * scale_w
    )

"""Normalisation layers."""

from __future__ import annotations

from math import ceil

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Value

_EPSILON = 1e-5
# The scale of the normalised value, and so of the bias, under Thinker's own name for the operator.
_NORMAL_SCALE = 1024.0


def _reciprocal_root_tolerance(call: Call) -> int:
    """One step for rounding, and 1/256 of full scale for a tabulated reciprocal square root."""
    return 1 + ceil((1 << (call.output_bits - 1)) / 256)


@operator("LayerNormInt", "QLayerNorm", "QLayerNorm2d", tolerance=_reciprocal_root_tolerance)
def layer_norm(call: Call) -> Value:
    """Normalises over as many trailing elements as there are weights."""
    x, (weight, scale_w) = call.real(), call.steps(1, "scale_w")
    rows = x.reshape(-1, weight.size)
    normal = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + _EPSILON)
    result = normal * weight.ravel() / scale_w
    if bias := call.optional(2):
        # Linger 3 exports that do not state the scale store the bias as they do for any other layer.
        unstated = _NORMAL_SCALE if call.node.op_type == "LayerNormInt" else call.scale("scale_x")
        scale_bias = 1.0 if bias.is_float else scale_w * call.attribute("scale_y_normal", unstated)
        result = result + bias.real.ravel() / scale_bias
    return call.output(result.reshape(x.shape))


@operator("QBatchNorm1d")
def batch_norm_1d(call: Call) -> Value:
    """The statistics are already folded into one weight and one bias per channel."""
    (x, scale_x), (weight, scale_w) = call.steps(0, "scale_x"), call.steps(1, "scale_w")
    per_channel = (-1, *(1,) * (x.ndim - 2))
    return call.output(
        x * weight.reshape(per_channel) + call.bias(2, scale_x * scale_w).reshape(per_channel), scale_x * scale_w
    )

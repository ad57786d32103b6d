"""Averages and interpolation that Linger exports under names of their own, or leaves in floating point."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value

# Where output position i lies in the input, given both lengths and the scale.
_SOURCE: dict[str, Callable[[Array, int, int, float], Array]] = {
    "asymmetric": lambda i, old, new, scale: i / scale,
    "half_pixel": lambda i, old, new, scale: (i + 0.5) / scale - 0.5,
    "pytorch_half_pixel": lambda i, old, new, scale: ((i + 0.5) / scale - 0.5) * (new > 1),
    "align_corners": lambda i, old, new, scale: i * (old - 1) / max(new - 1, 1),
}
_NEAREST: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda source: np.ceil(source - 0.5),
    "round_prefer_ceil": lambda source: np.floor(source + 0.5),
}


def _window_means(call: Call, x: Array, count_padding: bool) -> Array:
    kernel = call.attribute("kernel_shape")
    rank, axes = len(kernel), tuple(range(-len(kernel), 0))
    strides, pads = call.attribute("strides", (1,) * rank), call.attribute("pads", (0,) * 2 * rank)
    if call.attribute("ceil_mode", 0):
        raise call.undefined("ceil_mode")

    def sums(data: Array) -> Array:
        padded = np.pad(data, [(0, 0)] * (data.ndim - rank) + list(zip(pads[:rank], pads[rank:], strict=True)))
        windows = sliding_window_view(padded, kernel, axes).sum(axes)
        strided = (..., *(slice(None, None, stride) for stride in strides))
        return np.asarray(windows[strided])

    return np.asarray(sums(x) / (prod(kernel) if count_padding else sums(np.ones_like(x))))


@operator("QAvgPool1d")
def quantized_average_pool(call: Call) -> Value:
    return call.output(_window_means(call, call.real(), call.attribute("count_include_pad", 1)))


@operator("AveragePool")
def average_pool(call: Call) -> Value:
    return Value(_window_means(call, call[0].real, call.attribute("count_include_pad", 0)))


@operator("GlobalAveragePool")
def global_average(call: Call) -> Value:
    x = call[0].real
    return Value(x.mean(tuple(range(2, x.ndim)), keepdims=True))


@operator("ReduceMean")
def reduce_mean(call: Call) -> Value:
    axes = call.integers("axes", 1, None) or None
    return Value(np.asarray(call[0].real.mean(axes, keepdims=bool(call.attribute("keepdims", 1)))))


@operator("Resize")
def resize(call: Call) -> Value:
    x, mode = call[0], call.attribute("mode", "nearest")
    locate = _SOURCE.get(call.attribute("coordinate_transformation_mode", "half_pixel"))
    if locate is None or mode not in ("nearest", "linear"):
        raise call.undefined("this mode of interpolation")
    if sizes := call.integers("sizes", 3, None):
        scales = np.divide(sizes, x.data.shape)
    else:
        scales = call[min(2, len(call.inputs) - 1)].data.astype(np.float64)
        sizes = np.floor(scales * x.data.shape).astype(int)
    data = x.data if mode == "nearest" else x.real
    for axis, (old, new, scale) in enumerate(zip(x.data.shape, sizes, scales, strict=True)):
        source = np.clip(locate(np.arange(new), old, new, scale), 0, old - 1)
        if mode == "nearest":
            data = data.take(_NEAREST[call.attribute("nearest_mode", "round_prefer_floor")](source).astype(int), axis)
        else:
            below, above = data.take(np.floor(source).astype(int), axis), data.take(np.ceil(source).astype(int), axis)
            data = below + (above - below) * (source % 1).reshape(-1, *(1,) * (data.ndim - axis - 1))
    return x.holding(data) if mode == "nearest" else Value(data)


@operator("QConvTranspose1d")
def conv_transpose_1d(call: Call) -> Value:
    """Each input position adds its weighted copy of the kernel to the output."""
    (x, scale_x), (weight, scale_w) = call.steps(0, "scale_x"), call.steps(1, "scale_w")
    (stride,), (dilation,) = call.attribute("strides", (1,)), call.attribute("dilations", (1,))
    (before, after), (extra,) = call.attribute("pads", (0, 0)), call.attribute("output_padding", (0,))
    groups, (batch, _, length), (_, per_group, taps) = call.attribute("group", 1), x.shape, weight.shape
    span = (length - 1) * stride + 1
    full = np.zeros((batch, groups * per_group, span + (taps - 1) * dilation + extra), np.int64)
    x, weight = x.reshape(batch, groups, -1, length), weight.reshape(groups, -1, per_group, taps)
    for tap in range(taps):
        product = np.einsum("ngil,gio->ngol", x, weight[..., tap]).reshape(batch, -1, length)
        full[..., tap * dilation : tap * dilation + span : stride] += product
    total = full[..., before : full.shape[-1] - after] + call.bias(2, scale_x * scale_w).reshape(-1, 1)
    return call.output(total, scale_x * scale_w)

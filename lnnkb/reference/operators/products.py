"""Sums of products: convolutions, matrix products and the per-channel affine map."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value
from lnnkb.reference.windows import Window, per_axis

_EXACT_IN_SINGLE, _EXACT_IN_FLOAT = 2**24, 2**53


def _matmul(left: Array, right: Array) -> Array:
    """An exact integer product; through BLAS wherever a float64 holds every partial sum."""
    is_float = "f" in (left.dtype.kind, right.dtype.kind)
    if is_float or prod(int(np.abs(side).max(initial=0)) for side in (left, right)) * left.shape[-1] >= _EXACT_IN_FLOAT:
        return np.asarray(left @ right)
    return np.asarray(left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64)


def _summing_type(x: Array, w: Array) -> np.dtype[Any]:
    """The fastest type that holds every partial sum of a convolution exactly."""
    if "f" in (x.dtype.kind, w.dtype.kind):
        return np.dtype(np.float64)
    largest = max(-int(x.min(initial=0)), int(x.max(initial=0)))
    bound = largest * int(np.abs(w).reshape(len(w), -1).sum(1).max(initial=0))
    return np.dtype(np.float32 if bound < _EXACT_IN_SINGLE else np.float64 if bound < _EXACT_IN_FLOAT else np.int64)


def _operands(call: Call) -> tuple[Array, Array, float]:
    (x, scale_x), (w, scale_w) = call.steps(0, "scale_x"), call.steps(1, "scale_w")
    # Some exports store weights beyond their declared width, which training had clamped.
    limit = 2 ** (call.attribute("parameter_bits", 32) - 1)
    return x, w.clip(-limit, limit - 1), scale_x * scale_w


def _per_channel(values: Array, rank: int) -> Array:
    return values.reshape(-1, *(1,) * (rank - 2))


def _at(weights: Array, tap: tuple[int, ...]) -> Array:
    index: tuple[slice | int, ...] = (slice(None), slice(None), *tap)
    return weights[index]


def _biased_map(call: Call, total: Array, scale: float) -> Value:
    return call.output(total + _per_channel(call.bias(2, scale), total.ndim), scale)


@operator("Conv2dInt", "QConv2d", "QConvBN2d", "Conv1dInt", "QConv1d", "QConvBN1d")
def convolution(call: Call) -> Value:
    x, w, scale = _operands(call)
    return _biased_map(call, convolve(call, x, w), scale)


def convolve(call: Call, x: Array, w: Array) -> Array:
    window, groups, batch = Window.of(call, w.shape[2:]), call.attribute("group", 1), len(x)
    if w.shape[1] * groups != x.shape[1]:
        raise call.undefined("its weights do not fit its input channels")
    exact = _summing_type(x, w)
    positions, kernels = window.positions(x.shape[2:]), w.astype(exact)
    total = np.zeros((batch, groups, len(w) // groups, prod(positions)), exact)
    for tap, view in window.views(x.astype(exact), 0):
        weights, pixels = _at(kernels, tap).reshape(groups, -1, w.shape[1]), view.reshape(batch, groups, w.shape[1], -1)
        total += weights * pixels if w.shape[1] == 1 else np.ascontiguousarray(weights) @ pixels
    return total.reshape(batch, len(w), *positions).astype(np.result_type(x, w))


@operator("ConvTranspose2dInt", "QConvTranspose2d", "QConvTransposeBN2d")
def transposed_convolution(call: Call) -> Value:
    x, w, scale = _operands(call)
    return _biased_map(call, convolve_transposed(call, x, w), scale)


def convolve_transposed(call: Call, x: Array, w: Array) -> Array:
    """Each input element adds a copy of the kernel to the output; the pads then crop it."""
    window, groups = Window.of(call, w.shape[2:]), call.attribute("group", 1)
    batch, _, *sizes = x.shape
    extra = per_axis(call, "output_padding", 0, len(sizes))
    full = [window.reach(axis, size) + extra[axis] for axis, size in enumerate(sizes)]
    total = np.zeros((batch, groups * w.shape[1], *full), x.dtype)
    grouped = x.reshape(batch, groups, len(w) // groups, -1)
    for tap, slices in window.taps(sizes):
        weights = _at(w, tap).reshape(groups, -1, w.shape[1]).swapaxes(1, 2)
        reached: tuple[Any, ...] = (..., *slices)
        total[reached] += _matmul(weights, grouped).reshape(*total.shape[:2], *sizes)
    kept: tuple[Any, ...] = (
        ...,
        *(slice(start, size - end) for start, end, size in zip(window.before, window.after, full, strict=True)),
    )
    return np.asarray(total[kept])


@operator("LinearInt", "QLinear")
def linear(call: Call) -> Value:
    x, w, scale = _operands(call)
    return call.output(_matmul(x, w.T) + call.bias(2, scale), scale)


@operator("BmmInt", "QBmm")
def matrix_product(call: Call) -> Value:
    (x, scale_x), (y, scale_y) = call.steps(0, "scale_x"), call.steps(1, "scale_y")
    return call.output(_matmul(x, y), scale_x * scale_y)


@operator("BatchNorm2dInt", "QBatchNorm2d")
def batch_norm(call: Call) -> Value:
    """Linger has already folded the statistics into one weight and one bias per channel."""
    x, w, scale = _operands(call)
    return _biased_map(call, x * _per_channel(w, x.ndim), scale)

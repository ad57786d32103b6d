"""Arithmetic that Linger leaves in float, as sums and products or inside a neighbouring layer."""

from __future__ import annotations

import operator
from typing import Any

import torch

from lnnkb.torch.edits.building import layer_for
from lnnkb.torch.edits.norms import norm_as_affine, scaled
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.program import TracedCall, Value
from lnnkb.torch.rewriting import CallSite, Unfit, need, weights

_SWAPS = ("permute", "transpose")
_WIDEST_DIVISORS = 16
"""The largest ratio among computed divisors. Their reciprocals share one scale, which must leave each a few bits."""


def _is_constant(operand: Any) -> bool:
    return not isinstance(operand, Value) or operand.constant


def _affine(call: TracedCall) -> tuple[Value, int | None, torch.Tensor, torch.Tensor | None]:
    """The call as x * factor + offset: x, the one axis along which those vary, and the two."""
    if call.name == "batch_norm" and call.x.rank == 2:  # of features, where no convolution can stand ahead of it
        return call.x, 1, *norm_as_affine(call)
    need(call.name in ("add", "sub", "rsub", "mul", "div", "neg"))
    first: Any
    second: Any
    first, second = (call["input"], -1.0) if call.name == "neg" else (call["input"], call["other"])
    need(_is_constant(first) != _is_constant(second) and not call.kwargs)
    x, other = (second, first) if _is_constant(first) else (first, second)
    need(x.shape == call.y.shape and (call.name != "div" or x is first))
    numbers = (other.example if isinstance(other, Value) else torch.tensor(float(other))).to(x.example.dtype)
    axes = [x.rank - numbers.dim() + axis for axis, size in enumerate(numbers.shape) if size > 1]
    need(len(axes) <= 1)
    numbers, axis = numbers.flatten(), axes[0] if axes else None
    if call.name in ("mul", "neg", "div"):
        return x, axis, 1 / numbers if call.name == "div" else numbers, None
    subtracts_x = call.name == "rsub" or (call.name == "sub" and x is second)
    ones = torch.ones_like(numbers)
    return x, axis, -ones if subtracts_x else ones, -numbers if call.name == "sub" and x is first else numbers


def _channel_axis(layer: TracedCall) -> int | None:
    if layer.name == "linear" or (layer.name == "layer_norm" and len(layer["normalized_shape"]) == 1):
        return layer.y.rank - 1
    return 1 if layer.name.startswith("conv") or layer.name == "batch_norm" else None


def _need_one_way_of_training(layer: TracedCall, *folded: torch.Tensor | None) -> None:
    """A layer norm whose weights are all ones is only a place for what is folded."""
    weight = weights(layer["weight"])
    frozen = weight is not None and not weight.requires_grad and not bool((weight == 1).all())
    need(not (frozen and any(part is not None and part.requires_grad for part in folded)), "that layer is frozen")


def _passes(call: TracedCall) -> bool:
    return call.name in (*_SWAPS, "contiguous") or call.function is torch.nn.functional.dropout


def _again(site: CallSite, calls: list[TracedCall]) -> list[Any]:
    """What these calls do, to be done once more."""
    steps: list[Any] = []
    for call in calls:
        if call.name in _SWAPS:
            steps.append(operator.methodcaller("permute", *call.order))
        elif call.name == "dropout":
            steps.append(site.layer(torch.nn.Dropout(call["p"]), at=call))
    return steps


def _in_turn(steps: list[Any]) -> Any:
    def run(x: torch.Tensor) -> torch.Tensor:
        for step in steps:
            x = step(x)
        return x

    return run


@adaptation
def fold_into_layer_before(site: CallSite) -> None:
    x, axis, factor, offset = _affine(site.call)
    calls = [site.call]
    while (layer := x.producer) and site.sole_reader(x) is calls[0] and _passes(layer):
        axis = layer.order[axis] if axis is not None and layer.name in _SWAPS else axis
        x, calls = layer.x, [layer, *calls]
    if not (layer and site.sole_reader(x) is calls[0] and (own := _channel_axis(layer)) is not None):
        raise Unfit
    need(axis in (None, own))
    _need_one_way_of_training(layer, factor, offset)
    count = x.shape[own]
    folded = scaled(layer, factor.expand(count), None if offset is None else offset.expand(count))
    site.replace(_in_turn([site.layer(folded, at=layer), *_again(site, calls[:-1])]), layer.x, calls=[layer, *calls])


@adaptation
def fold_into_layer_behind(site: CallSite) -> None:
    x, axis, factor, offset = _affine(site.call)
    calls = [site.call]
    while (layer := site.sole_reader(calls[-1].y)) and _passes(layer):
        axis = layer.order.index(axis) if axis is not None and layer.name in _SWAPS else axis
        calls.append(layer)
    if not (layer and layer.name in ("linear", "conv1d", "conv2d") and layer.x is calls[-1].y):
        raise Unfit
    need(axis in (None, _channel_axis(layer)))
    _need_one_way_of_training(layer, factor, offset)
    is_linear = layer.name == "linear"
    need(offset is None or is_linear or not any(layer.window.after), "the layer behind it pads")
    weight, bias, groups = layer["weight"].example, weights(layer["bias"]), 1 if is_linear else layer["groups"]

    def by_input(numbers: torch.Tensor) -> torch.Tensor:
        rows = numbers.expand(weight.shape[1] * groups).reshape(groups, -1).repeat_interleave(len(weight) // groups, 0)
        return rows.reshape(*rows.shape, *[1] * (weight.dim() - 2))

    if offset is not None:
        bias = (weight * by_input(offset)).flatten(1).sum(1) + (0 if bias is None else bias)
    folded = site.layer(layer_for(layer, weight=weight * by_input(factor), bias=bias), at=layer)
    site.replace(_in_turn([*_again(site, calls[1:]), folded]), x, calls=[*calls, layer])


@adaptation
def sums_and_products(site: CallSite) -> None:
    call = site.call
    need(call.name in ("sub", "rsub", "div", "neg", "square", "pow"))
    if call.name == "neg":
        site.replace(lambda x: x * -1.0, call.x)
    elif call.name in ("square", "pow"):
        need(call.name == "square" or call["other"] == 2)
        site.replace(lambda x: x * x, call.x)
    elif call.name == "div":
        need(not call["rounding_mode"], "it rounds the quotient")
        if not _is_constant(call["other"]):
            sizes = call["other"].example.abs()
            need(sizes.max() < _WIDEST_DIVISORS * sizes.min(), "its divisor comes too near to zero for 8 bits")
        site.replace(
            lambda x, other: x * (1.0 / other if _is_constant(call["other"]) else other**-1),
            call["input"],
            call["other"],
        )
    else:
        first, second = (call["input"], call["other"])[:: 1 if call.name == "sub" else -1]
        factor = -float(call["alpha"])
        site.replace(lambda x, other: other * factor + x if _is_constant(first) else x + other * factor, first, second)


@adaptation
def larger_operand_first(site: CallSite) -> None:
    call = site.call
    need(call.name in ("add", "mul") and not call.kwargs and len(call.operands) == 2)
    small, large = call.operands
    need(small.shape != large.shape == call.y.shape)
    site.replace(getattr(operator, call.name), large, small)


@adaptation
def drop_neutral(site: CallSite) -> None:
    """A sum with zeros or a product with ones that no parameter holds, as where branches are added up in a loop."""
    call = site.call
    need(call.name in ("add", "mul") and not call.kwargs)
    for x, other in ((call["input"], call["other"]), (call["other"], call["input"])):
        if _is_fixed_at(other, int(call.name == "mul")) and not _is_constant(x) and x.shape == call.y.shape:
            site.replace(lambda x: x, x)
            return
    raise Unfit


def _is_fixed_at(operand: Value | float, number: float) -> bool:
    """Whether all of it is that number, whatever the input and the training."""
    if not isinstance(operand, Value):
        return operand == number
    return operand.constant and not operand.example.requires_grad and bool((operand.example == number).all())

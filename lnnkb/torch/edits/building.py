"""Plain PyTorch layers, and spellings that Linger follows, for the replacements to be made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from lnnkb.calls.geometry import per_axis
from lnnkb.torch.program import TracedCall
from lnnkb.torch.rewriting import carry, need, weights


def _layer_class(name: str) -> Callable[..., nn.Module]:
    found: Callable[..., nn.Module] = getattr(nn, name)
    return found


def linear(weight: torch.Tensor, bias: torch.Tensor | None = None) -> nn.Linear:
    return carry(nn.Linear(weight.shape[1], weight.shape[0], bias is not None), weight=weight, bias=bias)


def convolution(weight: torch.Tensor, bias: torch.Tensor | None, groups: int, **geometry: Any) -> nn.Module:
    kind = _layer_class(f"Conv{weight.dim() - 2}d")
    sizes = (weight.shape[1] * groups, weight.shape[0], tuple(weight.shape[2:]))
    return carry(kind(*sizes, groups=int(groups), bias=bias is not None, **geometry), weight=weight, bias=bias)


def layer_for(call: TracedCall, **changes: Any) -> nn.Module:
    """PyTorch's own module for this call. `changes` replace its weights or its constructor's arguments."""

    def stored(name: str) -> Any:
        return changes.pop(name) if name in changes else weights(call[name])

    name = call.name
    if name == "linear":
        weight = stored("weight")
        need(weight.dim() == 2, "its weights are no matrix")
        return linear(weight, stored("bias"))
    if name.startswith("conv"):
        weight, bias, window = stored("weight"), stored("bias"), call.window
        padding = call["padding"] if window.before != window.after else window.before
        geometry = {"stride": window.strides, "padding": padding, "dilation": window.dilations, **changes}
        if "transpose" not in name:
            return convolution(weight, bias, call["groups"], **geometry)
        kind, groups = _layer_class(f"ConvTranspose{name[-2:]}"), int(call["groups"])
        geometry |= {"output_padding": window.output_padding, "groups": groups, "bias": bias is not None}
        return carry(
            kind(weight.shape[0], weight.shape[1] * groups, window.kernel, **geometry), weight=weight, bias=bias
        )
    if name == "batch_norm":
        need(call["running_mean"], "it keeps no statistics")
        need(call.x.rank <= 4, "its input has more than four axes")
        kind = nn.BatchNorm2d if call.x.rank == 4 else nn.BatchNorm1d
        tensors = {key: stored(key) for key in ("weight", "bias", "running_mean", "running_var")}
        momentum = getattr(call.scope.module, "momentum", call["momentum"])
        return carry(kind(call.x.shape[1], changes.get("eps", call["eps"]), momentum), **tensors)
    if name == "layer_norm":
        norm = nn.LayerNorm(list(per_axis(call["normalized_shape"], 1)), call["eps"])
        return carry(norm, weight=stored("weight"), bias=stored("bias"))
    if name == "embedding":
        rows, width = call["weight"].shape
        return carry(nn.Embedding(rows, width, padding_idx=call["padding_idx"]), weight=stored("weight"))
    need(name[:-2] in ("max_pool", "avg_pool"))
    window = call.window
    options = {"kernel_size": window.kernel, "stride": window.strides, "padding": window.before}
    options |= (
        {"dilation": window.dilations} if name.startswith("max") else {"count_include_pad": call["count_include_pad"]}
    )
    options |= {"divisor_override": call["divisor_override"]} if name == "avg_pool2d" else {}
    kind = _layer_class(f"{name[:3].capitalize()}Pool{name[-2:]}")
    return kind(**{**options, "ceil_mode": call["ceil_mode"], **changes})


def cut(x: torch.Tensor, axis: int, start: int | None, stop: int | None, step: int | None = None) -> torch.Tensor:
    return x[(slice(None),) * (axis % x.dim()) + (slice(start, stop, step),)]


def join(parts: Sequence[torch.Tensor], axis: int) -> torch.Tensor:
    """Two at a time, as a balanced tree, which copies the least."""
    if len(parts) == 1:
        return parts[0]
    half = (len(parts) + 1) // 2
    return torch.cat([join(parts[:half], axis), join(parts[half:], axis)], axis)


def pad(x: torch.Tensor, before: Sequence[int], after: Sequence[int], mode: str = "constant") -> torch.Tensor:
    """Pads the last axes."""
    amounts = [amount for pair in zip(before[::-1], after[::-1], strict=True) for amount in pair]
    return functional.pad(x, amounts, mode) if any(amounts) else x


def arrange(x: torch.Tensor, order: Sequence[int]) -> torch.Tensor:
    return x if list(order) == sorted(order) else x.permute(*order)


def inverse(order: Sequence[int]) -> list[int]:
    return [list(order).index(axis) for axis in range(len(order))]


def product(sizes: Sequence[int]) -> int:
    """Unlike math.prod, it keeps the formula of a size."""
    count = 1
    for size in sizes:
        count = count * size
    return count

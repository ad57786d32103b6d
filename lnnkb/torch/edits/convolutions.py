"""Convolutions whose padding, kernel or stride Linger refuses, as others that add up the same products."""

from __future__ import annotations

from itertools import product
from math import ceil, prod

import torch
from torch.nn import functional

from lnnkb.calls.geometry import Geometry, per_axis
from lnnkb.torch.edits.building import convolution, cut, layer_for, pad
from lnnkb.torch.edits.building import product as size_of
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.program import TracedCall
from lnnkb.torch.rewriting import CallSite, need, weights


def _plain(site: CallSite) -> tuple[TracedCall, Geometry, torch.Tensor]:
    call = site.call
    need(call.name in ("conv1d", "conv2d"))
    need(call["weight"].constant, "its weights are computed from the input")
    return call, call.window, call["weight"].example


@adaptation
def padding_in_numbers(site: CallSite) -> None:
    call, window, _ = _plain(site)
    need(window.before == window.after)
    site.replace(site.layer(layer_for(call)), call.x)


@adaptation
def pad_apart(site: CallSite) -> None:
    """A padding mode is an F.pad inside the layer already, which only has to come out of it."""
    call, window, _ = _plain(site)
    layer = site.layer(layer_for(call, padding=0))
    site.replace(lambda x: layer(pad(x, window.before, window.after)), call.x)


@adaptation
def halve_kernel(site: CallSite) -> None:
    """Two layers, each with half of the taps along the longest side, on inputs that are shifted against each other."""
    call, window, weight = _plain(site)
    side = max(window.kernel)
    axis, half = window.kernel.index(side), (side + 1) // 2
    gap = window.dilations[axis]
    first = site.layer(layer_for(call, weight=weight.narrow(axis + 2, 0, half), padding=0))
    second = site.layer(
        layer_for(call, weight=weight.narrow(axis + 2, half, side - half), bias=None, padding=0), "rest"
    )

    def both(x: torch.Tensor) -> torch.Tensor:
        x = pad(x, window.before, window.after)
        early, late = cut(x, axis + 2, 0, (half - side) * gap), cut(x, axis + 2, half * gap, None)
        return first(early) + second(late)  # type: ignore[no-any-return]

    site.replace(both, call.x)


@adaptation
def stride_in_steps(site: CallSite) -> None:
    """A layer with fixed weights of 0 and 1 gathers each block of pixels into channels."""
    call, window, weight = _plain(site)
    allowed = site.constants["strides"]
    blocks = [
        max(step for step in allowed if stride % step == 0) if stride not in allowed else 1 for stride in window.strides
    ]
    need(max(blocks) > 1 and max(window.dilations) == 1)
    channels, taps = call.x.shape[1], prod(blocks)
    picks = torch.eye(taps, dtype=weight.dtype).reshape(taps, 1, *blocks).repeat(channels, 1, *[1] * len(blocks))
    dense = torch.zeros(channels * taps, channels, *blocks, dtype=weight.dtype)
    dense[torch.arange(len(dense)), torch.arange(len(dense)) // taps] = picks[:, 0]
    gather = site.layer(convolution(dense, None, 1, stride=blocks), "gather").requires_grad_(False)
    kernel = [ceil(side / block) for side, block in zip(window.kernel, blocks, strict=True)]
    spare = [count * block - side for count, block, side in zip(kernel, blocks, window.kernel, strict=True)]
    filled = functional.pad(weight, [amount for more in reversed(spare) for amount in (0, more)])
    phases = [
        filled[tuple(map(slice, (0, 0, *phase), filled.shape, (1, 1, *blocks)))]
        for phase in product(*map(range, blocks))
    ]
    strides = [stride // block for stride, block in zip(window.strides, blocks, strict=True)]
    rest = site.layer(layer_for(call, weight=torch.stack(phases, 2).flatten(1, 2), stride=strides, padding=0))
    after = [amount + more for amount, more in zip(window.after, spare, strict=True)]
    site.replace(lambda x: rest(gather(pad(x, window.before, after))), call.x)


@adaptation
def stride_by_slicing(site: CallSite) -> None:
    """For pools too."""
    call = site.call
    need(call.name[:-2] in ("conv", "max_pool", "avg_pool"))
    need(call.name.startswith("conv") or not call["ceil_mode"], "it has ceil_mode")
    window, allowed = call.window, site.constants["strides"]
    own = [max(step for step in allowed if stride % step == 0) for stride in window.strides]
    need(tuple(own) != window.strides)
    layer = site.layer(layer_for(call, stride=tuple(own)))

    def thinned(x: torch.Tensor) -> torch.Tensor:
        x = layer(x)
        for axis, (stride, taken) in enumerate(zip(window.strides, own, strict=True)):
            x = cut(x, axis + 2, None, None, stride // taken) if stride != taken else x
        return x

    site.replace(thinned, call.x)


@adaptation
def convolve_each_phase(site: CallSite) -> None:
    """Output `n * stride + phase` of a transposed layer reads the taps `phase + k * stride` at the inputs `n - k`."""
    call = site.call
    need(call.name in ("conv_transpose1d", "conv_transpose2d"))
    need(call["weight"].constant, "its weights are computed from the input")
    window, groups, bias = call.window, int(call["groups"]), weights(call["bias"])
    need(
        all(1 in pair for pair in zip(window.strides, window.dilations, strict=True)), "it has a stride and a dilation"
    )
    weight = torch.unflatten(call["weight"].example, 0, (groups, -1)).transpose(1, 2).flatten(0, 1)
    padding, margins = [], []
    for axis, (stride, gap) in enumerate(zip(window.strides, window.dilations, strict=True)):
        side, front = window.kernel[axis], window.before[axis]
        # An output padding beyond the layer's own padding reads taps that do not exist.
        taps = ceil((side + ceil(max(window.output_padding[axis] - front, 0) / gap)) / stride)
        back = (taps * stride - side) * gap + front - window.output_padding[axis]
        unread = min(front // stride, back // stride, (taps - 1) * gap)
        padding.append((taps - 1) * gap - unread)
        margins.append((front - unread * stride, back - unread * stride))
        filled = functional.pad(weight.movedim(axis + 2, -1), (0, taps * stride - side))
        weight = torch.unflatten(filled, -1, (taps, stride)).flip(-2).movedim(-1, 1).flatten(0, 1).movedim(-1, axis + 2)
    bias = None if bias is None else bias.repeat_interleave(prod(window.strides))
    layer = site.layer(convolution(weight, bias, groups, padding=padding, dilation=window.dilations))

    def interleaved(x: torch.Tensor) -> torch.Tensor:
        x = layer(x)
        for axis in reversed(range(len(margins))):
            x, (front, back) = _interleave(x, axis + 2, window.strides[axis]), margins[axis]
            x = cut(x, axis + 2, front, -back or None) if front or back else x
        return x

    site.replace(interleaved, call.x)


def _interleave(x: torch.Tensor, axis: int, count: int) -> torch.Tensor:
    """Each run of `count` channels becomes one, with `count` times the positions along the axis."""
    if count == 1:
        return x
    sizes = list(x.shape)
    behind = [size_of(sizes[axis + 1 :])] if axis + 1 < len(sizes) else []
    x = x.reshape(-1, count, size_of(sizes[2 : axis + 1]), *behind).transpose(1, 2)
    sizes[1], sizes[axis] = int(sizes[1]) // count, sizes[axis] * count
    return x.reshape(sizes)


@adaptation
def split_inputs(site: CallSite) -> None:
    """Two layers, each on half of the input channels. Their sum is the whole layer's result."""
    call = site.call
    need(call.name.startswith("conv") and call["groups"] == 1 and call.x.shape[1] > 1)
    need(call["weight"].constant, "its weights are computed from the input")
    joint = call.x.producer
    is_near = joint and joint.scope.region is call.scope.region
    parts = joint.operands if joint and is_near and joint.name == "cat" and joint["dim"] % call.x.rank == 1 else []
    is_pair = len(parts) == 2 and all(part.example.numel() and not part.constant for part in parts)
    half = parts[0].shape[1] if is_pair else (call.x.shape[1] + 1) // 2
    weights = call["weight"].example.split([half, call.x.shape[1] - half], 0 if "transpose" in call.name else 1)
    first = site.layer(layer_for(call, weight=weights[0]))
    second = site.layer(layer_for(call, weight=weights[1], bias=None), "rest")
    if is_pair:  # then the two need not be joined at all
        site.replace(lambda one, other: first(one) + second(other), *parts)
    else:
        site.replace(lambda x: first(cut(x, 1, 0, half)) + second(cut(x, 1, half, None)), call.x)


@adaptation
def unfold_by_convolution(site: CallSite) -> None:
    """Each tap of each channel gets an output channel, whose one weight is 1."""
    call = site.call
    need(call.name == "unfold" and not call.is_method and call.x.rank == 4)
    kernel = per_axis(call["kernel_size"], 2)
    count = call.x.shape[1] * prod(kernel)
    geometry = {name: per_axis(call[name], 2) for name in ("stride", "padding", "dilation")}
    layer = site.layer(convolution(torch.eye(count).reshape(count, -1, *kernel), None, 1, **geometry))
    site.replace(lambda x: layer(x).flatten(2), call.x)

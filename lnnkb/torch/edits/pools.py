"""Means and pools as the modules that Linger quantizes."""

from __future__ import annotations

from math import gcd, prod

import torch
from torch import nn

from lnnkb.calls.geometry import reduced_axes
from lnnkb.torch.edits.building import arrange, convolution, inverse, linear, product
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.rewriting import CallSite, need


@adaptation
def mean_by_pool(site: CallSite) -> None:
    call = site.call
    if call.name in ("mean", "sum"):
        axes, keeps = reduced_axes(call["dim"], call.x.rank), call["keepdim"]
    else:
        need(call.name.startswith("adaptive_avg") and not (call.layer and call.y.shape[2:] == (1, 1)))
        axes, keeps = [axis for axis in range(2, call.x.rank) if call.y.shape[axis] == 1], True
        need(axes and all(call.y.shape[axis] in (1, call.x.shape[axis]) for axis in range(call.x.rank)))
    if call.x.rank == 4 and {2, 3} < set(axes) and call.x.shape[2:] != (1, 1):
        # One window over all of it would be too large, so each channel comes first.
        reduce = getattr(torch, call.name)
        site.replace(lambda x: reduce(reduce(x, (2, 3), True), axes, keeps), call.x)
        return
    others = [axis for axis in range(call.x.rank) if axis not in axes]
    pool = site.layer(nn.AdaptiveAvgPool2d(1))

    def pooled(x: torch.Tensor) -> torch.Tensor:
        sizes = list(x.shape)
        if x.dim() == 4 and axes == [2, 3]:
            y = pool(x) if keeps else pool(x).flatten(1)
        else:
            batch = sizes[0] if others[:1] == [0] else 1
            channels = product([sizes[axis] for axis in others if axis])
            y = pool(arrange(x, [*others, *axes]).reshape(batch, channels, 1, product([sizes[axis] for axis in axes])))
            y = y.reshape([1 if axis in axes else size for axis, size in enumerate(sizes) if keeps or axis in others])
        return y * product([sizes[axis] for axis in axes]) if call.name == "sum" else y  # type: ignore[no-any-return]

    site.replace(pooled, call.x)


@adaptation
def spread_by_means(site: CallSite) -> None:
    """A later round takes the two means with pools, and `lnnkb fix` looks the root up in a table."""
    call = site.call
    need(call.name in ("var", "std") and not isinstance(call["dim"], bool))
    axes = reduced_axes(call["dim"], call.x.rank)
    count = prod(call.x.shape[axis] for axis in axes)
    taken = count - (int(call["unbiased"]) if call["correction"] is None else call["correction"])
    need(taken > 0, "it has too few values")

    def spread(x: torch.Tensor) -> torch.Tensor:
        centred = x + x.mean(axes, True) * -1.0
        y = (centred * centred).mean(axes, call["keepdim"])
        y = y if taken == count else y * (count / taken)
        return torch.sqrt(y) if call.name == "std" else y

    site.replace(spread, call.x)


@adaptation
def pool_without_depth(site: CallSite) -> None:
    """On a map, a 3-D pool takes the channels for its depth. With a depth of 1 it only picks some of them."""
    call = site.call
    need(call.name in ("max_pool3d", "avg_pool3d") and call.x.rank == 4)
    window = call.window
    need(window.kernel[0] == 1, "it pools over channels")
    sides = window.kernel[1:], window.strides[1:], window.before[1:]
    pool: nn.Module = (
        nn.MaxPool2d(*sides, window.dilations[1:], ceil_mode=call["ceil_mode"])
        if call.name == "max_pool3d"
        else nn.AvgPool2d(*sides, call["ceil_mode"], call["count_include_pad"], call["divisor_override"])  # type: ignore[arg-type]
    )
    steps = [site.layer(pool)]
    if (step := window.strides[0]) > 1:
        steps.insert(0, site.layer(convolution(torch.eye(call.x.shape[1])[::step, :, None, None], None, 1), "pick"))
    site.replace(lambda x: steps[-1](steps[0](x) if steps[1:] else x), call.x)


@adaptation
def pool_on_a_map(site: CallSite) -> None:
    call = site.call
    need(call.name in ("avg_pool1d", "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_max_pool2d"))
    kind, options = nn.MaxPool2d if "max" in call.name else nn.AvgPool2d, {}
    if call.name.startswith("adaptive"):
        sizes = list(zip(call.x.shape[2:], call.y.shape[2:], strict=True))
        need(not any(old % new for old, new in sizes))
        kernel = strides = tuple(old // new for old, new in sizes)
        padding = (0,) * len(kernel)
        if set(kernel) == {1}:
            site.replace(lambda x: x, call.x)
            return
    else:
        window = call.window
        kernel, strides, padding = window.kernel, window.strides, window.before
        options = {"ceil_mode": call["ceil_mode"], "count_include_pad": call["count_include_pad"]}
    if call.x.rank == 4:
        site.replace(site.layer(kind(kernel, strides, padding)), call.x)  # type: ignore[arg-type]
        return
    pool = site.layer(kind((1, *kernel), (1, *strides), (0, *padding), **options))  # type: ignore[arg-type]
    site.replace(lambda x: pool(x.unsqueeze(2)).flatten(2), call.x)


@adaptation
def pool_in_steps(site: CallSite) -> None:
    """The mean of the means of the blocks that the windows are made of. The second pool has a smaller map."""
    call = site.call
    need(call.name == "avg_pool2d" and call.x.rank == 4 and not call["ceil_mode"] and not call["divisor_override"])
    window, allowed = call.window, site.constants["strides"]
    area = prod(window.kernel)
    is_too_wide = area & (area - 1) and max(window.kernel) > site.constants["widest_kernel"]
    need(is_too_wide or not set(window.strides) <= set(allowed))
    need(not any(window.before))
    sides = list(zip(window.kernel, window.strides, strict=True))
    blocks = tuple(max(step for step in allowed if gcd(*side) % step == 0) for side in sides)
    need(max(blocks) > 1 and blocks != window.kernel)
    kernel, strides = zip(*((k // block, s // block) for (k, s), block in zip(sides, blocks, strict=True)), strict=True)
    first, rest = site.layer(nn.AvgPool2d(blocks)), site.layer(nn.AvgPool2d(kernel, strides), "rest")
    site.replace(lambda x: rest(first(x)), call.x)


@adaptation
def pool_by_convolution(site: CallSite) -> None:
    call = site.call
    need(call.name == "avg_pool2d" and call.x.rank == 4)
    window, channels = call.window, call.x.shape[1]
    area = prod(window.kernel)
    need(area & (area - 1))  # `lnnkb fix` does the others, and without loss
    need(not call["ceil_mode"] and (call["count_include_pad"] or not any(window.before)), "its divisor varies")
    weight = torch.full((channels, 1, *window.kernel), 1 / (call["divisor_override"] or area))
    layer = convolution(weight, None, channels, stride=window.strides, padding=window.before)
    site.replace(site.layer(layer).requires_grad_(False), call.x)


@adaptation
def resample_by_matrix(site: CallSite) -> None:
    """Averaging and interpolation are linear and work axis by axis, so a fixed linear layer does each axis."""
    call = site.call
    need(call.name in ("interpolate", "adaptive_avg_pool1d", "adaptive_avg_pool2d", "avg_pool1d", "avg_pool2d"))
    need(call.function and call.x.rank in (3, 4) and not (call.name == "interpolate" and "nearest" in call["mode"]))
    sizes, layers = call.x.shape[2:], {}
    for axis, size in enumerate(sizes):
        # What the call makes of each single row, or column, of ones.
        stripes = torch.eye(size, dtype=call.x.example.dtype).reshape(
            size, 1, *(size if at == axis else 1 for at in range(len(sizes)))
        )
        answer = call.function(stripes.expand(size, 1, *sizes), *call.args[1:], **call.kwargs)  # type: ignore[misc]
        matrix = answer.movedim(axis + 2, 1).flatten(2).amax(2).T
        if matrix.shape[0] != size or not torch.equal(matrix, torch.eye(size, dtype=matrix.dtype)):
            layers[axis + 2] = site.layer(linear(matrix), f"axis{axis + 2}").requires_grad_(False)

    def resampled(x: torch.Tensor) -> torch.Tensor:
        for axis, layer in layers.items():
            order = [*(other for other in range(x.dim()) if other != axis), axis]
            x = arrange(layer(arrange(x, order)), inverse(order))
        return x

    site.replace(resampled, call.x)


@adaptation
def nearest_resizing(site: CallSite) -> None:
    call = site.call
    need(call.name == "interpolate" and call["mode"] != "nearest")
    site.replace(lambda x: torch.nn.functional.interpolate(x, call["size"], call["scale_factor"]), call.x)

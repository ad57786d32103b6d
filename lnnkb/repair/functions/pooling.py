"""Repairs of maxima and averages."""

from itertools import zip_longest
from math import ceil, prod
from typing import Any

import numpy as np

from lnnkb.graph.model import Tensor
from lnnkb.records.expression.functions import is_power_of_two
from lnnkb.reference.operators.pooling import trained_mean
from lnnkb.reference.values import Value, quantize
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import deliver, integers, result_scale
from lnnkb.repair.limits import allowed_values
from lnnkb.repair.site import Site, require


def _as_map(site: Site, x: Tensor) -> tuple[Tensor, dict[str, Any]]:
    """The input as a rank-4 map, and the 2-D window that the node takes over it."""
    dims = site.dims(x)
    if "kernel_shape" in site.node.attributes:
        require(len(dims) in (3, 4) and "auto_pad" not in site.node.attributes, "it is not a 1-D or 2-D pool")
        rank, get = len(dims) - 2, site.node.attributes.get
        lead, pads = (1,) * (2 - rank), get("pads", (0,) * 2 * rank)
        window = {name: (*lead, *get(name, (1,) * rank)) for name in ("kernel_shape", "strides", "dilations")}
        window["pads"] = pads if rank == 2 else (0, pads[0], 0, pads[1])
        return blocks.reshape(site, x, (*dims[:2], *lead, *dims[2:])), window
    axes = _reduced_axes(site, len(dims))
    dims = site.fixed_dims(x)
    if axes[-1] < len(dims) - 1:
        outer, length, inner = prod(dims[: axes[0]]), prod(dims[axes[0] : axes[-1] + 1]), prod(dims[axes[-1] + 1 :])
        swapped = site.add("Transpose", [blocks.reshape(site, x, (outer, length, inner))], perm=(0, 2, 1))
        x, dims, axes = swapped, (outer, inner, length), [2]
    kernel = (prod(dims[axes[0] : -1]), dims[-1])
    window = {"kernel_shape": kernel, "strides": (1, 1), "dilations": (1, 1), "pads": (0, 0, 0, 0)}
    return blocks.reshape(site, x, (1, prod(dims[: axes[0]]), *kernel)), window


def _reduced_axes(site: Site, rank: int) -> list[int]:
    if site.operator() in site.constants.get("reductions", ()):
        given = site.array(site.input(1)) if site.optional(1) else site.attribute("axes", range(rank))
        axes = sorted(int(axis) % rank for axis in given)
    else:
        axes = list(range(2, rank))
    require(axes and axes[-1] - axes[0] == len(axes) - 1, "its axes are not neighbours")
    return axes


def _average_scale(site: Site, x: Tensor) -> float:
    if "scale_o" in site.node.attributes:
        require(site.attribute("o_bits", 8) == 8 and x.scale == site.attribute("scale_x"), "it is not an 8-bit pool")
        return float(site.attribute("scale_o"))
    return result_scale(site, site.y, blocks.scale_of(x))


def _averaged_map(site: Site) -> tuple[Tensor, dict[str, Any], float]:
    x, window = _as_map(site, integers(site, site.x))
    require(max(window.pop("dilations")) == 1, "it is dilated")
    counts_padding = site.attribute("count_include_pad", int("scale_o" in site.node.attributes))
    require(counts_padding or not any(window["pads"]), "its divisor leaves the padding out")
    require(site.attribute("divisor_override", -1) <= 0, "it has a divisor of its own")
    return x, window, _average_scale(site, x)


def _deliver_pooled(site: Site, y: Tensor) -> None:
    require(y.size == site.y.size, "ceil_mode adds a window")
    deliver(site, site.y, blocks.reshape(site, y, site.dims(site.y)))


@edit
def to_average_pool(site: Site) -> None:
    x, window, scale = _averaged_map(site)
    area = prod(window["kernel_shape"])
    settings = {"scale_x": blocks.scale_of(x), "scale_o": scale, "ceil_mode": 0, "data_bits": 8, "o_bits": 8}
    if _trains_as_chip(site):
        settings["divisor_override"] = -1
    else:
        require(area % 2 or is_power_of_two(area), "the chip would round its exact halves otherwise than training did")
    _deliver_pooled(site, site.add("AvgPool2dInt", [x], **window, **settings))


@edit
def average_by_weights(site: Site) -> None:
    """A sum with equal weights, whose scale does the division. That is exact where the divisor is a power of two."""
    x, window, scale = _averaged_map(site)
    (batch, channels, *sizes), kernel = site.dims(x), window.pop("kernel_shape")
    divisor = 1 if site.operator() in site.constants.get("sums", ()) else prod(kernel)
    require(is_power_of_two(divisor) or site.approximate, "its window is not a power of two")
    scale_w = float(divisor if is_power_of_two(divisor) else 1 << (blocks.INT8.max * divisor).bit_length() - 1)
    weight = round(scale_w / divisor)
    while blocks.scale_of(x) * scale_w < scale and weight <= blocks.INT8.max // 2:
        weight, scale_w = 2 * weight, 2 * scale_w  # the kernels shift right only
    if tuple(sizes) == kernel and not any(window["pads"]):
        rows = blocks.reshape(site, x, (batch * channels, prod(site.fixed_dims(x)[2:])))
        y = blocks.linear(site, rows, np.full((1, prod(kernel)), weight), scale_w=scale_w, scale_o=scale)
    else:
        y = blocks.convolve(site, x, np.full((channels, 1, *kernel), weight), **window, scale_w=scale_w, scale_o=scale)
    _deliver_pooled(site, y)


@edit
def average_by_table(site: Site) -> None:
    """Sum a whole map exactly, and look the rounded mean of that sum up."""
    x, window, scale = _averaged_map(site)
    (batch, channels, *sizes), area = site.fixed_dims(x), prod(window["kernel_shape"])
    require(tuple(sizes) == window["kernel_shape"] and not any(window["pads"]), "its window is not the whole map")
    require(area <= site.constants["largest_map"], "the table would be too large")
    sums = np.arange(blocks.INT8.min * area, blocks.INT8.max * area + 1)
    if _trains_as_chip(site):
        means = trained_mean(site.call(site.node, [Value(sums.astype(np.int8))]), sums, area, blocks.scale_of(x))
        site.require_certain(means)
    else:
        means = quantize(sums / area / blocks.scale_of(x), scale, 8)
    rows = blocks.reshape(site, x, (batch * channels, area))
    _deliver_pooled(site, blocks.look_up_sums(site, rows, site.constant(means.data), scale))


def _trains_as_chip(site: Site) -> bool:
    """Linger 3.0.9's own pools, whose mean is rounded at the input's scale unless one shift divides it."""
    return "divisor_override" in site.node.attributes or site.operator() in site.constants.get("trained_as_chip", ())


@edit
def pad_for_ceil_mode(site: Site) -> None:
    require(max(site.attribute("dilations")) == 1 and site.attribute("ceil_mode"), "it has no ceil_mode, or is dilated")
    sizes, outputs, pads = site.fixed_dims(site.x)[2:], site.dims(site.y)[2:], site.attribute("pads")
    windows = zip(outputs, site.attribute("strides"), site.attribute("kernel_shape"), sizes, pads, strict=False)
    after = [max((count - 1) * stride + side - size - before, 0) for count, stride, side, size, before in windows]
    site.node.attributes |= {"pads": (*pads[: len(sizes)], *after), "ceil_mode": 0}


@edit
def stack_max_pools(site: Site) -> None:
    """The largest of the largest: small pools, one after another, then the positions that the stride keeps."""
    x, window = _as_map(site, integers(site, site.x))
    is_windowed = "kernel_shape" in site.node.attributes
    outputs = (1, *site.fixed_dims(site.y)[2:])[-2:] if is_windowed else (1, 1)
    # The new pools state no platform, so the default platform's limit holds too. They step as convolutions do.
    largest = allowed_values(site.target.fallback, "MaxPool", "kernel_shape")[-1]
    steps = allowed_values(site.target, "Conv2dInt", "strides")
    plans = []
    for axis, count in enumerate(outputs):
        side, gap, before = (window[name][axis] for name in ("kernel_shape", "dilations", "pads"))
        stride = window["strides"][axis] if count > 1 else side
        missing = (count - 1) * stride + (side - 1) * gap + 1 - before - site.dims(x)[axis + 2]
        x = blocks.pad(site, x, axis + 2, before, max(missing, 0), blocks.INT8.min)
        if gap > 1:  # lay the windows out side by side
            x = blocks.take(site, x, axis + 2, np.add.outer(np.arange(count) * stride, np.arange(side) * gap).ravel())
            stride = side
        plans.append(_cascade(side, stride, largest, steps, is_alone=count == 1))
    for down, across in zip_longest(*(stages for stages, _ in plans), fillvalue=(1, 1)):
        kernel, strides = zip(down, across, strict=True)
        x = site.add("MaxPool", [x], kernel_shape=kernel, strides=strides, pads=(0, 0, 0, 0), ceil_mode=0)
    for axis, (_, stride) in enumerate(plans):
        x = blocks.take(site, x, axis + 2, range(0, outputs[axis] * stride, stride))
    _deliver_pooled(site, x)


def _cascade(
    side: int, stride: int, largest: int, strides: list[int], *, is_alone: bool
) -> tuple[list[tuple[int, int]], int]:
    """The kernel and stride of each pool, and the stride that is left over."""
    stages: list[tuple[int, int]] = []
    while side > 1:
        if side <= largest and stride <= side and stride in strides:
            return [*stages, (side, stride)], 1
        if is_alone and stride % 2 and side > 2 * largest:
            stride *= 2  # a single window has no stride to keep, so each pool can halve it
        step = max(it for it in strides if stride % it == 0 and it <= side)
        kernel = max(it for it in range(step, min(largest, side) + 1) if (side - it) % step == 0 or it == step)
        if (side - kernel) % step:
            step, kernel = 1, (side - kernel) % step + 1
        stages.append((kernel, step))
        side, stride = (side - kernel) // step + 1, stride // step
    return stages, stride


@edit
def rescale_after_average(site: Site) -> None:
    attributes = site.node.attributes
    require(
        _trains_as_chip(site) and not is_power_of_two(prod(site.attribute("kernel_shape"))),
        "the mean would be rounded twice",
    )
    require(site.attribute("scale_o") != site.attribute("scale_x"), "it keeps its scale")
    y = site.add(site.node.op_type, [site.x], **{**attributes, "scale_o": site.attribute("scale_x")})
    site.replace(site.y, blocks.rescale(site, y, site.attribute("scale_o")))


@edit
def average_more_channels(site: Site) -> None:
    """Channels of zeros enlarge the scratch buffer until its two parts no longer overlap."""
    _, channels, *sizes = site.fixed_dims(site.x)
    step = site.constants["channel_step"]
    wanted = ceil(max(channels, prod(sizes) / site.constants["pixels_per_channel"]) / step) * step
    require(channels < wanted, "it has channels enough")
    require(wanted * prod(sizes) <= site.constants["most_bytes"], "the map is too large")
    (y,) = site.repeat(site.node, blocks.pad(site, site.x, 1, 0, wanted - channels))
    site.replace(site.y, blocks.take(site, y, 1, range(channels)))


@edit
def end_swapped_run(site: Site) -> None:
    """The packer swaps a pool only where it must, so one of a single pixel makes it transpose back."""
    maps = [tensor for tensor in site.node.reads() if not tensor.constant and len(site.dims(tensor)) == 4]
    require(maps and not any(x.producer and site.operator(x.producer) == "MaxPool" for x in maps), "it follows a pool")
    window = {"kernel_shape": (1, 1), "strides": (1, 1), "pads": (0, 0, 0, 0), "ceil_mode": 0}
    pooled = {x: site.add("MaxPool", [x], **window) for x in maps}
    site.node.inputs = [tensor and pooled.get(tensor, tensor) for tensor in site.node.inputs]

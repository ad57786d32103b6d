"""Repairs that write a convolution as others which add up the same products, and round them once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil
from typing import Any

import numpy as np

from lnnkb.graph.model import Dynamic, Tensor
from lnnkb.reference.values import Array
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.limits import allowed_values
from lnnkb.repair.site import Declined, Site, require

_SPATIAL = {"kernel_shape": 1, "strides": 1, "dilations": 1, "output_padding": 0}


def _largest_kernel(site: Site) -> int:
    return max(allowed_values(site.target, "Conv2dInt", "kernel_shape"))


def _strides(site: Site) -> list[int]:
    return allowed_values(site.target, "Conv2dInt", "strides")


def _weights(site: Site) -> Array:
    limit = 2 ** (site.attribute("parameter_bits", 8) - 1)
    weights = site.array(site.input(1))
    require(weights.dtype == np.int8 and weights.ndim == 4, "its weights are not 8-bit kernels")
    return weights.clip(-limit, limit - 1) if limit < blocks.INT8.max else weights


def _rebuilt(site: Site, x: Tensor, weights: Array, bias: Tensor | None = None, **changes: Any) -> Tensor:
    """The node's own arithmetic, as a Conv2dInt of another geometry."""
    require(weights.size <= site.constants.get("most_weights", weights.size), "it would take too many weights")
    kept = {name: value for name, value in site.node.attributes.items() if name != "output_padding"}
    shape = {"kernel_shape": weights.shape[2:], "group": site.dims(x)[1] // weights.shape[1], "dilations": (1, 1)}
    inputs = [x, site.constant(weights), *([bias] if bias else blocks.own_copies(site, 2))]
    op_type = site.node.op_type if site.operator() == "Conv2dInt" else "Conv2dInt"
    return site.add(op_type, inputs, **{**kept, **shape, **changes})


def _dense(weights: Array, groups: int) -> Array:
    rows, columns = len(weights) // groups, weights.shape[1]
    dense = np.zeros((len(weights), columns * groups, *weights.shape[2:]), weights.dtype)
    for group in range(groups):
        own = slice(group * rows, (group + 1) * rows)
        dense[own, group * columns : (group + 1) * columns] = weights[own]
    return dense


def _spread(weights: Array, dilations: tuple[int, ...]) -> Array:
    reach = [(side - 1) * step + 1 for side, step in zip(weights.shape[2:], dilations, strict=True)]
    spread = np.zeros((*weights.shape[:2], *reach), weights.dtype)
    spread[:, :, :: dilations[0], :: dilations[1]] = weights
    return spread


@edit
def lift_to_two_dimensions(site: Site) -> None:
    """Give a sequence a second axis of size 1, before its own or behind it."""
    dims, new = site.dims(site.x), site.constants["new_axis"]
    require(len(dims) == 3, "its input is not a sequence")
    attributes = dict(site.node.attributes)
    for name, neutral in _SPATIAL.items():
        if name in attributes:
            attributes[name] = (neutral, *attributes[name]) if new == 2 else (*attributes[name], neutral)
    before, after = site.attribute("pads", (0, 0)) if "pads" in attributes else (0, 0)
    attributes["pads"] = (0, before, 0, after) if new == 2 else (before, 0, after, 0)
    inputs = [blocks.reshape(site, site.x, (*dims[:new], 1, *dims[new:])), *site.node.inputs[1:]]
    if site.optional(1):
        inputs[1] = site.constant(np.expand_dims(site.array(site.input(1)), new))
    y = site.add(site.constants["operators"][site.operator()], inputs, **attributes)
    site.replace(site.y, blocks.reshape(site, y, [size for axis, size in enumerate(site.dims(y)) if axis != new]))


@edit
def pad_kernel(site: Site) -> None:
    """Write the zeros out: between dilated taps, and behind a kernel that is smaller than its stride."""
    weights = _spread(_weights(site), site.attribute("dilations"))
    pads, strides, sizes = list(site.attribute("pads")), site.attribute("strides"), site.dims(site.x)[2:]
    growth = [max(stride - side, 0) for stride, side in zip(strides, weights.shape[2:], strict=True)]
    for axis, size in enumerate(sizes):
        unread = (size + pads[axis] + pads[axis + 2] - weights.shape[axis + 2]) % strides[axis]
        pads[axis + 2] += growth[axis] if isinstance(size, Dynamic) else max(growth[axis] - unread, 0)
    weights = np.pad(weights, [(0, 0), (0, 0), *((0, more) for more in growth)])
    require(weights.shape != site.input(1).dims, "the kernel has nothing to fill in")
    require(max(weights.shape[2:]) <= _largest_kernel(site), "the kernel would be too large")
    site.replace(site.y, _rebuilt(site, site.x, weights, pads=tuple(pads)))


@edit
def dilate_idle_axis(site: Site) -> None:
    """Along an axis on which the kernel has one tap, a dilation changes nothing."""
    kernel, steps = site.attribute("kernel_shape"), allowed_values(site.target, "Conv2dInt", "dilations")
    require(1 in kernel and set(site.attribute("dilations")) == {1}, "it has no axis of one tap, or is dilated")
    require(len(steps) > 1, "the platform has no dilation")
    site.node.attributes["dilations"] = tuple(steps[1] if side == 1 else 1 for side in kernel)


@edit
def make_dense(site: Site) -> None:
    require(site.attribute("group") > 1, "it has one group")
    weights = _dense(_weights(site), site.attribute("group"))
    require(weights.size <= site.constants["most_weights"], "it would take too many weights")
    site.node.inputs[1] = site.constant(weights)
    site.node.attributes["group"] = 1


@edit
def slice_channels(site: Site) -> None:
    """Two layers on the two halves of the groups."""
    weights, groups, x = _weights(site), site.attribute("group"), site.x
    require(groups > 1, "it has one group")
    bias = site.array(site.input(2)) if site.optional(2) else None
    halves = []
    for first, last in ((0, groups // 2), (groups // 2, groups)):
        own = slice(first * len(weights) // groups, last * len(weights) // groups)
        part = blocks.take(site, x, 1, range(first * weights.shape[1], last * weights.shape[1]))
        own_bias = None if bias is None else site.constant(bias[own])
        halves.append(_rebuilt(site, part, weights[own], own_bias, dilations=site.attribute("dilations")))
    site.replace(site.y, blocks.join(site, halves, 1))


@edit
def pad_ahead(site: Site) -> None:
    x, pads = site.x, site.attribute("pads")
    require(any(pads) and site.dims(site.y), "it has no padding")
    count = len(pads) // 2
    for axis in reversed(range(count)):
        x = blocks.pad(site, x, axis + 2, pads[axis], pads[axis + count])
    site.node.inputs[0] = x
    site.node.attributes["pads"] = (0,) * len(pads)


@dataclass(frozen=True)
class _Stack:
    """One axis of two stacked convolutions. The first copies the pixels at `offsets` into channels."""

    offsets: tuple[int, ...]
    first_stride: int
    kernel: int
    stride: int

    @property
    def first_kernel(self) -> int:
        return max(self.offsets[-1] + 1, self.first_stride)

    def source(self, tap: int) -> tuple[int, int] | None:
        """Which copy, and which tap of the second kernel, see this tap of the original."""
        for copy, offset in enumerate(self.offsets):
            step, rest = divmod(tap - offset, self.first_stride)
            if not rest and 0 <= step < self.kernel:
                return copy, step
        return None

    def pads(self, size: int, before: int, outputs: int) -> tuple[int, int, int, int]:
        """Both ends of the first layer, then of the second, which pads only where the first would give zeros."""
        kernel, stride = self.first_kernel, self.first_stride
        late = ceil(max(before - kernel + 1, 0) / stride)
        early = before - late * stride
        needed = (outputs - 1) * self.stride + self.kernel - late
        made = min(needed, (size + early - 1) // stride + 1)
        return early, max((made - 1) * stride + kernel - size - early, 0), late, needed - made


def _stacks(taps: range, stride: int, largest: int, strides: list[int]) -> Iterator[_Stack]:
    for first, kernel in product(strides, range(1, largest + 1)):
        if stride % first == 0 and stride // first in strides and kernel >= stride // first:
            phases = sorted({tap % first for tap in taps})
            for shift in range(largest):
                offsets = sorted({*phases, *(phase + shift * first for phase in phases)})
                stack = _Stack(tuple(offsets), first, kernel, stride // first)
                if stack.first_kernel <= largest and all(map(stack.source, taps)):
                    yield stack


@edit
def stack_convolutions(site: Site) -> None:
    """A convolution with weights of 0 and 1 gathers shifted pixels into channels, for a smaller kernel to read."""
    weights, x = _dense(_weights(site), site.attribute("group")), site.x
    (_, channels, *sizes), outputs = site.fixed_dims(x), site.dims(site.y)[2:]
    steps, strides, pads = site.attribute("dilations"), site.attribute("strides"), site.attribute("pads")
    taps = [range(0, side * step, step) for side, step in zip(weights.shape[2:], steps, strict=True)]
    axes = []
    for axis in range(2):
        found = _stacks(taps[axis], strides[axis], _largest_kernel(site), _strides(site))
        best = min(found, key=lambda it: (len(it.offsets) / it.first_stride, len(it.offsets) * it.kernel), default=None)
        if best is None:
            raise Declined("two stacked kernels do not reach that far, or make that stride")
        axes.append(best)
    down, across = axes
    copies = np.zeros((channels, len(down.offsets), len(across.offsets), channels, *(it.first_kernel for it in axes)))
    for (row, top), (column, left) in product(enumerate(down.offsets), enumerate(across.offsets)):
        copies[:, row, column, :, top, left] = np.eye(channels)
    stacked = np.zeros((len(weights), *copies.shape[:3], down.kernel, across.kernel), np.int8)
    for (row, top), (column, left) in product(*map(enumerate, taps)):
        (copy_row, tap_row), (copy_column, tap_column) = down.source(top) or (0, 0), across.source(left) or (0, 0)
        stacked[:, :, copy_row, copy_column, tap_row, tap_column] = weights[:, :, row, column]
    require(copies.size <= site.constants["most_weights"], "it would take too many weights")
    ends = list(zip(*(it.pads(sizes[axis], pads[axis], outputs[axis]) for axis, it in enumerate(axes)), strict=True))
    first_strides = (down.first_stride, across.first_stride)
    x = blocks.convolve(site, x, copies.reshape(-1, *copies.shape[3:]), strides=first_strides, pads=ends[0] + ends[1])
    stacked = stacked.reshape(len(weights), -1, down.kernel, across.kernel)
    site.replace(site.y, _rebuilt(site, x, stacked, strides=(down.stride, across.stride), pads=ends[2] + ends[3]))


@edit
def unfold_convolution(site: Site) -> None:
    """On each axis that is out of bounds, cut shifted windows from the padded input and join them as channels."""
    weights, x = _dense(_weights(site), site.attribute("group")), site.x
    strides, pads, outputs = list(site.attribute("strides")), list(site.attribute("pads")), site.fixed_dims(site.y)
    largest = _largest_kernel(site)
    for axis, step in enumerate(site.attribute("dilations")):
        side, stride, at = weights.shape[axis + 2], strides[axis], axis + 2
        slides = stride in _strides(site) and stride <= side and (step == 1 or side == 1)
        if slides and side <= largest:
            continue
        windows = ceil(side / largest) if slides else side
        kernel = max(ceil(side / windows), stride) if slides else 1
        # A sliding kernel needs all the pixels of its window; one of size 1 only those at its stride.
        seen = np.arange((outputs[at] - 1) * stride + kernel) if slides else np.arange(outputs[at]) * stride
        starts = [window * kernel * step for window in range(windows)]
        x = blocks.pad(site, x, at, pads[axis], max(starts[-1] + int(seen[-1]) + 1 - pads[axis] - site.dims(x)[at], 0))
        x = blocks.join(site, [blocks.take(site, x, at, seen + start) for start in starts], 1)
        weights = np.pad(weights, [(0, windows * kernel - side if other == at else 0) for other in range(4)])
        weights = np.concatenate(np.split(weights, windows, at), 1)
        strides[axis], pads[axis], pads[at] = stride if slides else 1, 0, 0
    require(x is not site.x, "its kernel, stride and dilation are within bounds")
    site.replace(site.y, _rebuilt(site, x, weights, strides=tuple(strides), pads=tuple(pads)))


@edit
def spread_and_convolve(site: Site) -> None:
    """A transposed convolution is a plain one, with the kernel flipped, on the input with zeros between its pixels."""
    weights = _spread(_dense(_weights(site), site.attribute("group")), site.attribute("dilations"))
    x, outputs = site.x, site.fixed_dims(site.y)
    for axis in (1, 0):
        size, side = site.dims(x)[axis + 2], weights.shape[axis + 2]
        shifted = np.arange(outputs[axis + 2] + side - 1) + site.attribute("pads")[axis] - side + 1
        source, between = np.divmod(shifted, site.attribute("strides")[axis])
        source[(between != 0) | (source < 0) | (source >= size)] = size
        x = blocks.take(site, blocks.pad(site, x, axis + 2, 0, int(source.max() == size)), axis + 2, source)
    flipped = weights.swapaxes(0, 1)[:, :, ::-1, ::-1]
    site.replace(site.y, _rebuilt(site, x, flipped, strides=(1, 1), pads=(0, 0, 0, 0)))


@edit
def one_sample_at_a_time(site: Site) -> None:
    batch = site.dims(site.x)[0]
    require(1 < batch <= site.constants["most_samples"], "the batch is too large" if batch > 1 else "it has no batch")
    require(not any(state.consumers or state.is_output for state in site.node.outputs[1:]), "its last state is used")
    samples = [blocks.take(site, site.x, 0, [sample]) for sample in range(batch)]
    results = [site.repeat(site.node, x, *blocks.own_copies(site))[0] for x in samples]
    site.replace(site.y, blocks.join(site, results, 0))

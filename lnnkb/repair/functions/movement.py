"""Repairs of operators that only move data."""

from math import prod

import numpy as np

from lnnkb.graph.model import Tensor
from lnnkb.reference.values import Array, Value, quantize
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import deliver, integers, result_scale, wanted_scale
from lnnkb.repair.site import Site, require


def _data(site: Site) -> Tensor:
    return integers(site, site.x, wanted_scale(site, site.y))


@edit
def bypass(site: Site) -> None:
    require(not any(it.consumers or it.is_output for it in site.node.outputs[1:]), "its other outputs are in use")
    require(site.optional(2) is None or not site.array(site.input(2)).any(), "it is in training mode")
    site.replace(site.y, site.x)


@edit
def to_reshape(site: Site) -> None:
    require(site.operator() in site.constants["operators"], "it does more than change the shape")
    site.replace(site.y, blocks.reshape(site, site.x, site.dims(site.y)))


@edit
def stay_quantized(site: Site) -> None:
    """For a Quant or Dequant whose real values already exist as integers."""
    x = integers(site, site.x)
    if site.operator() == "Dequant":
        require(wanted_scale(site, site.y), "its result is not quantized again")
        deliver(site, site.y, x)
    else:
        require(site.attribute("data_bits") == 8, "it changes the width")
        site.replace(site.y, blocks.rescale(site, x, site.attribute("scale_x")))


@edit
def select_elements(site: Site) -> None:
    """Let the reference move the elements' positions, and fetch each result from where it turns out to come."""
    require(site.attribute("mode", "nearest") in site.constants["modes"], "it does not just select elements")
    x, dims = _data(site), site.dims(site.x)
    require(prod(dims) <= site.constants["most_elements"], "the tensor is too large")
    positions = Value(np.arange(prod(dims), dtype=np.int32).reshape(dims))
    sources = site.compute(site.node, [positions, *site.settings()])
    results = [_fetch(site, x, source.data) for source in sources]
    for output, result in zip(site.node.outputs, results, strict=True):
        deliver(site, output, result)


def _fetch(site: Site, x: Tensor, source: Array) -> Tensor:
    dims = site.dims(x)
    require(source.size, "a result is empty")
    if source.ndim == len(dims):
        lines = [np.moveaxis(source, axis, -1)[(0,) * (source.ndim - 1)] for axis in range(source.ndim)]
        per_axis = [np.unravel_index(line, dims)[axis] for axis, line in enumerate(lines)]
        offsets = [(kept * prod(dims[axis + 1 :])).astype(np.int32) for axis, kept in enumerate(per_axis)]
        if np.array_equal(sum(np.ix_(*offsets)), source):
            # What shrinks goes first; then the last axis, whose elements are copied one by one.
            for axis in sorted(range(len(dims)), key=lambda axis: (len(per_axis[axis]) > dims[axis], -axis)):
                x = blocks.take(site, x, axis, per_axis[axis])
            return x
    dims = site.fixed_dims(x)
    flat = source.ravel()
    outer = max(size for axis in range(len(dims) + 1) if _repeats(flat, size := prod(dims[:axis]), prod(dims)))
    flat = flat[: flat.size // outer]
    inner = max(size for axis in range(len(dims) + 1) if _in_runs(flat, size := prod(dims[axis:]), prod(dims) // outer))
    if flat.size == inner == prod(dims) // outer:
        return blocks.reshape(site, x, source.shape)
    rows = blocks.take(
        site, blocks.reshape(site, x, (outer, prod(dims) // outer // inner, inner)), 1, flat[::inner] // inner
    )
    return blocks.reshape(site, rows, source.shape)


def _repeats(flat: Array, count: int, total: int) -> bool:
    """Whether each of `count` equal parts of the input is rearranged in the same way."""
    if flat.size % count:
        return False
    parts = flat.reshape(count, -1)
    return np.array_equal(parts, parts[0] % (total // count) + np.arange(count)[:, None] * (total // count))


def _in_runs(flat: Array, length: int, total: int) -> bool:
    if flat.size % length or total % length:
        return False
    runs = flat.reshape(-1, length)
    return np.array_equal(runs, runs[:, :1] // length * length + np.arange(length))


def _constant_padding(site: Site) -> tuple[list[int], list[int], Array]:
    require(site.target.options.isstream is None, "with --isstream the padding stands for the stream's history")
    require(site.attribute("mode") == "constant", "it does not pad with a constant")
    rank = len(site.dims(site.x))
    pads = [int(it) for it in (site.array(site.input(1)) if site.optional(1) else site.attribute("pads"))]
    require(len(pads) == 2 * rank and site.optional(3) is None, "it names only some axes")
    fill = site.array(site.input(2)) if site.optional(2) else np.asarray(site.attribute("value", 0.0))
    return pads[:rank], pads[rank:], fill.ravel()[:1]


@edit
def pad_in_convolution(site: Site) -> None:
    before, after, fill = _constant_padding(site)
    require(min(before + after) >= 0 and not any((*before[:2], *after[:2], *fill)), "it is not zero padding of a map")
    deliver_to = [site.y]
    for tensor in deliver_to:
        require(not tensor.is_output, "it gives a graph output")
        deliver_to += [it.outputs[0] for it in tensor.consumers if site.operator(it) in ("Quant", "Dequant")]
    readers = {it for tensor in deliver_to for it in tensor.consumers if it.outputs[0] not in deliver_to}
    require(all(site.operator(it) in site.constants["operators"] for it in readers), "no convolution follows it")
    for reader in readers:
        own = reader.attributes["pads"]
        site.rewired = True
        reader.attributes["pads"] = tuple(map(sum, zip(own, before[2:] + after[2:], strict=True)))
    deliver(site, site.y, _data(site))


@edit
def pad_by_joining(site: Site) -> None:
    before, after, fill = _constant_padding(site)
    x = _data(site)
    if fill.dtype.kind == "f" and fill.any():
        x = blocks.rescale(site, x, result_scale(site, site.y, blocks.scale_of(x)))
        fill = quantize(fill, blocks.scale_of(x), 8).data
    for axis in reversed(range(len(before))):
        x = blocks.pad(site, x, axis, before[axis], after[axis], int(fill[0]))
    deliver(site, site.y, x)


@edit
def quantize_concatenation(site: Site) -> None:
    wanted = wanted_scale(site, site.y)
    parts = [integers(site, tensor, wanted) for tensor in site.node.reads()]
    scales = {blocks.scale_of(part) for part in parts}
    scale = wanted or (scales.pop() if len(scales) == 1 else result_scale(site, site.y, min(scales)))
    axis = site.attribute("axis") % len(site.dims(site.y))
    deliver(site, site.y, blocks.join(site, [blocks.rescale(site, part, scale) for part in parts], axis))


@edit
def rescale_before_joining(site: Site) -> None:
    axis = site.attribute("dim" if "dim" in site.node.attributes else "axis") % len(site.dims(site.y))
    parts = list(site.node.reads())
    declared = [site.attribute(f"scale_x_{index}") for index in range(len(parts))]
    require(declared == [part.scale for part in parts], "an input does not have its declared scale")
    scaled = [blocks.rescale(site, part, site.attribute("scale_o")) for part in parts]
    site.replace(site.y, blocks.join(site, scaled, axis))


@edit
def transpose_fewer_axes(site: Site) -> None:
    """Leave out the axes of size 1, and join those that stay together."""
    dims = site.dims(site.x)
    moved = [axis for axis in site.attribute("perm", tuple(reversed(range(len(dims))))) if dims[axis] > 1]
    runs: list[list[int]] = []
    for axis in moved:
        if runs and runs[-1][-1] < axis and prod(dims[runs[-1][-1] + 1 : axis]) == 1:
            runs[-1].append(axis)
        else:
            runs.append([axis])
    require(len(runs) < len(dims) or "perm" not in site.node.attributes, "it has no axes to join")
    x = blocks.reshape(site, site.x, [prod(dims[axis] for axis in run) for run in sorted(runs)])
    if len(runs) > 1:
        x = site.add("Transpose", [x], perm=tuple(sorted(runs).index(run) for run in runs))
    site.replace(site.y, blocks.reshape(site, x, site.dims(site.y)))


@edit
def work_on_last_axis(site: Site) -> None:
    dims, attributes = site.dims(site.x), site.node.attributes
    axis = site.attribute("dim" if "dim" in attributes else "axis") % len(dims)
    outer, inner = prod(dims[:axis]), prod(dims[axis + 1 :])
    require(inner > 1, "its axis is the last")
    x = site.add("Transpose", [blocks.reshape(site, site.x, (outer, dims[axis], inner))], perm=(0, 2, 1))
    y = site.add(site.node.op_type, [x], **{**attributes, "axis": -1, "dim": -1})
    site.replace(site.y, blocks.reshape(site, site.add("Transpose", [y], perm=(0, 2, 1)), site.dims(site.y)))

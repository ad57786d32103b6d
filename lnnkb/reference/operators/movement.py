"""Operators that rearrange, select or repeat elements, with ONNX's meaning."""

from __future__ import annotations

from math import prod

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Value, rescale

_PAD_MODES = {"constant": "constant", "reflect": "reflect", "edge": "edge", "replicate": "edge", "wrap": "wrap"}


@operator("Identity", moves=True)
def identity(call: Call) -> Value:
    return call[0]


@operator("Reshape", moves=True)
def reshape(call: Call) -> Value:
    x, shape = call[0], call.integers("shape", 1)
    if not call.attribute("allowzero", 0):
        shape = [size or x.data.shape[axis] for axis, size in enumerate(shape)]
    return x.holding(x.data.reshape(shape))


@operator("Flatten", moves=True)
def flatten(call: Call) -> Value:
    x = call[0]
    return x.holding(x.data.reshape(prod(x.data.shape[: call.attribute("axis", 1)]), -1))


@operator("Squeeze", moves=True)
def squeeze(call: Call) -> Value:
    return call[0].holding(call[0].data.squeeze(call.integers("axes", 1, None) or None))


@operator("Unsqueeze", moves=True)
def unsqueeze(call: Call) -> Value:
    return call[0].holding(np.expand_dims(call[0].data, call.integers("axes", 1)))


@operator("Transpose", moves=True)
def transpose(call: Call) -> Value:
    return call[0].holding(call[0].data.transpose(call.attribute("perm", None)))


@operator("Expand", moves=True)
def expand(call: Call) -> Value:
    x = call[0]
    return x.holding(np.broadcast_to(x.data, np.broadcast_shapes(x.data.shape, call.integers("shape", 1))))


@operator("Tile", moves=True)
def tile(call: Call) -> Value:
    return call[0].holding(np.tile(call[0].data, call.integers("repeats", 1)))


@operator("Slice", moves=True)
def take_range(call: Call) -> Value:
    x, starts, ends = call[0], call.integers("starts", 1), call.integers("ends", 2)
    axes, steps = call.integers("axes", 3, range(len(starts))), call.integers("steps", 4, (1,) * len(starts))
    ranges = [slice(None)] * x.data.ndim
    for axis, *bounds in zip(axes, starts, ends, steps, strict=True):
        ranges[axis] = slice(*bounds)
    return x.holding(x.data[tuple(ranges)])


@operator("Gather", moves=True)
def gather(call: Call) -> Value:
    x = call[0]
    rows = np.asarray(np.take(x.data, call[1].data.astype(np.int64), call.attribute("axis", 0)))
    # An embedding states the scale of its table.
    if x.scale is None and not x.is_float:
        return Value(rows, call.attribute("scale_w", call.attribute("scale_o", None)))
    return x.holding(rows)


@operator("Split", moves=True)
def split(call: Call) -> list[Value]:
    x, axis, sizes = call[0], call.attribute("axis", 0), call.integers("split", 1, None)
    if sizes is not None and sum(sizes) != x.data.shape[axis]:
        raise call.undefined(f"the parts {list(sizes)} do not add up to {x.data.shape[axis]}")
    parts = np.split(x.data, len(call.node.outputs) if sizes is None else np.cumsum(sizes)[:-1], axis)
    return [x.holding(part) for part in parts]


@operator("Concat")
def concat(call: Call) -> Value:
    parts, axis = [call[index] for index in range(len(call.inputs))], call.attribute("axis")
    if len({(part.scale, part.data.dtype) for part in parts}) == 1:
        return parts[0].holding(np.concatenate([part.data for part in parts], axis))
    if any(part.is_float for part in parts):
        return Value(np.concatenate([part.real for part in parts], axis))
    return Value(np.concatenate([part.data for part in parts], axis))


@operator("iqCat", "QCat")
def quantized_concat(call: Call) -> Value:
    indices = range(len(call.inputs))
    keeps_scale = all(call.scale(f"scale_x_{index}") == call.scale("scale_o") for index in indices)
    if keeps_scale and any(call[index].unrounded for index in indices):
        return Value(np.concatenate([call[index].real for index in indices], call.attribute("axis")), unrounded=True)
    parts = [call.output(*call.steps(index, f"scale_x_{index}")) for index in indices]
    return parts[0].holding(np.concatenate([part.data for part in parts], call.attribute("axis")))


@operator("Pad", "iqPad")
def pad(call: Call) -> Value:
    """All beginnings, then all ends. iqPad may name only the last axes; two numbers pad height and width evenly."""
    x, pads, mode = call[0], call.integers("pads", 1), call.attribute("mode", "constant")
    if mode not in _PAD_MODES:
        raise call.undefined(f"unknown mode {mode!r}")
    if call.node.op_type == "iqPad" and len(pads) == 2:
        pads = pads * 2
    count = len(pads) // 2
    widths = [(0, 0)] * x.data.ndim
    for axis, *width in zip(call.integers("axes", 3, range(-count, 0)), pads[:count], pads[count:], strict=True):
        widths[axis] = (width[0], width[1])
    # A negative amount crops.
    data = x.data[tuple(slice(max(0, -before), min(0, after) or None) for before, after in widths)]
    options = {}
    if mode == "constant":
        given = call.optional(2)
        fill = np.asarray(given.data.ravel()[0] if given else call.attribute("value", 0))
        options["constant_values"] = rescale(fill, x.scale) if x.scale and fill.dtype.kind == "f" else fill
    return x.holding(np.pad(data, np.maximum(widths, 0), _PAD_MODES[mode], **options))  # type: ignore[call-overload]


@operator("ShuffleChannel", moves=True)
def shuffle_channels(call: Call) -> Value:
    x = call[0]
    axis = call.attribute("axis", 1) % x.data.ndim
    grouped = x.data.reshape(*x.data.shape[:axis], call.attribute("groups"), -1, *x.data.shape[axis + 1 :])
    return x.holding(grouped.swapaxes(axis, axis + 1).reshape(x.data.shape))


@operator("ArgMax")
def argmax(call: Call) -> Value:
    x, axis, keep = call[0].data, call.attribute("axis", 0), bool(call.attribute("keepdims", 1))
    if call.attribute("select_last_index", 0):
        return Value(np.asarray(x.shape[axis] - 1 - np.flip(x, axis).argmax(axis, keepdims=keep)))
    return Value(np.asarray(x.argmax(axis, keepdims=keep)))

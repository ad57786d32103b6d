"""Calls that only rearrange, select or repeat elements."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from torch import nn

from lnnkb.graph.model import Tensor
from lnnkb.torch.lowering.builder import Builder, keywords, lowers
from lnnkb.torch.program import Call, Value, values_in
from lnnkb.torch.signatures import per_axis

_TO_THE_END = 2**63 - 1


@lowers("contiguous", "dropout", "dropout1d", "dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout")
def nothing(builder: Builder, call: Call) -> None:
    builder.gives(builder.tensor(call.x))


@lowers("clone", "detach", "data")
def copy(builder: Builder, call: Call) -> None:
    """It leaves no node; a reshape to the same shape costs nothing either."""
    builder.add("Reshape", [call.x, builder.constant(call.x.shape)], "unfollowed")


@lowers("view", "reshape", "view_as", "reshape_as", "flatten", "unflatten")
def reshape(builder: Builder, call: Call) -> None:
    x, marks = call.x, keywords(call)
    if call.name == "flatten" and call["start_dim"] == 1 and call["end_dim"] in (-1, x.rank - 1):
        builder.add("Flatten", [x], *marks, axis=1)
    else:
        marks += {"reshape_as": ("unfollowed",), "unflatten": ("unflatten",)}.get(call.name, ())
        builder.add("Reshape", [x, builder.constant(call.y.shape)], *marks)


@lowers("squeeze")
def squeeze(builder: Builder, call: Call) -> None:
    builder.add("Squeeze", [call.x], *keywords(call), axes=None if call["dim"] is None else per_axis(call["dim"], 1))


@lowers("unsqueeze")
def unsqueeze(builder: Builder, call: Call) -> None:
    builder.add("Unsqueeze", [call.x], axes=[call["dim"]])


@lowers("permute", "transpose", "t", "T", "mT", "movedim", "moveaxis")
def transpose(builder: Builder, call: Call) -> None:
    followed = call.name == "permute" or getattr(call.function, "__name__", "") == "transpose"
    builder.add("Transpose", [call.x], *(keywords(call) if followed else ["unfollowed"]), perm=order_of(call))


def order_of(call: Call) -> list[int]:
    rank = call.x.rank
    order = list(range(rank))
    if call.name == "permute":
        return [int(axis) % rank for axis in call["dims"]]
    if call.name in ("t", "T"):
        return order[::-1]
    if call.name.startswith("move"):
        moves = zip(per_axis(call["destination"], 1), per_axis(call["source"], 1), strict=True)
        placed = {destination % rank: source % rank for destination, source in moves}
        others = (axis for axis in order if axis not in placed.values())
        return [placed[axis] if axis in placed else next(others) for axis in order]
    one, other = (-1, -2) if call.name == "mT" else (call["dim0"], call["dim1"])
    order[one], order[other] = order[other], order[one]
    return order


def _slice(builder: Builder, x: Tensor, axis: int, cut: slice, *marks: str) -> Tensor:
    shape = list(x.dims or ())
    shape[axis] = len(range(shape[axis])[cut]) if (cut.step or 1) > 0 else shape[axis]
    bounds = (cut.start or 0, _TO_THE_END if cut.stop is None else cut.stop, axis, cut.step or 1)
    return builder.step("Slice", [x, *(builder.constant([bound]) for bound in bounds)], shape, *marks)


def _select(builder: Builder, x: Tensor, axis: int, index: Any, *marks: str) -> Tensor:
    indices = builder.tensor(index) if isinstance(index, Value) else builder.constant(index)
    dims = x.dims or ()
    return builder.step(
        "Gather", [x, indices], (*dims[:axis], *(indices.dims or ()), *dims[axis + 1 :]), *marks, axis=axis
    )


def _index_items(call: Call) -> Iterator[Any]:
    items = call["index"] if isinstance(call["index"], tuple) else (call["index"],)
    named = sum(item is not None and item is not Ellipsis for item in items)
    for item in items:
        yield from [slice(None)] * (call.x.rank - named) if item is Ellipsis else [item]


@lowers("getitem")
def index(builder: Builder, call: Call) -> None:
    items = list(_index_items(call))
    tensors = values_in(call["index"])
    fancy = sum(isinstance(item, Value | list) for item in items)
    if fancy > 1 or len(tensors) > fancy or any(not value.example.dtype.is_signed for value in tensors):
        builder.add("GatherND", [call.x, *tensors[:1]])
        return
    x, axis = builder.tensor(call.x), 0
    for item in items:
        rank = len(x.dims or ())
        if item is None:
            x = builder.step("Unsqueeze", [x], (*(x.dims or ())[:axis], 1, *(x.dims or ())[axis:]), axes=[axis])
            axis += 1
        elif isinstance(item, slice):
            whole = not item.start and item.stop is None and item.step in (None, 1)
            x = x if whole else _slice(builder, x, axis, item)
            axis += 1
        else:
            x = _select(builder, x, axis, item, *([] if isinstance(item, int) else ["unfollowed"]))
            axis += len(x.dims or ()) - rank + 1
    builder.gives(x)


@lowers("select", "index_select")
def select(builder: Builder, call: Call) -> None:
    marks = keywords(call) if call.name == "select" else ("unfollowed",)
    builder.gives(_select(builder, builder.tensor(call.x), call["dim"] % call.x.rank, call["index"], *marks))


@lowers("narrow")
def narrow(builder: Builder, call: Call) -> None:
    start = call["start"] % call.x.shape[call["dim"]]
    builder.gives(
        _slice(builder, builder.tensor(call.x), call["dim"] % call.x.rank, slice(start, start + call["length"]))
    )


@lowers("split", "chunk", "unbind")
def split(builder: Builder, call: Call) -> None:
    x, axis = builder.tensor(call.x), call["dim"] % call.x.rank
    sizes = [1 if call.name == "unbind" else part.shape[axis] for part in call.outputs]
    if call.name != "chunk":
        builder.add("Split", [x], *(["unfollowed"] if call.name == "unbind" else []), axis=axis, split=sizes)
        return
    marks = ("chunk", *([] if call.is_method else ["unfollowed"]))
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    builder.gives(
        *(_slice(builder, x, axis, slice(at, at + size), *marks) for at, size in zip(starts, sizes, strict=True))
    )


@lowers("flip")
def flip(builder: Builder, call: Call) -> None:
    x = builder.tensor(call.x)
    for axis in per_axis(call["dims"], 1):
        x = _slice(builder, x, axis % call.x.rank, slice(-1, -_TO_THE_END, -1))
    builder.gives(x)


@lowers("cat")
def concatenate(builder: Builder, call: Call) -> None:
    followed = getattr(call.function, "__name__", "") == "cat"
    builder.add("Concat", call.operands, *(keywords(call, "dim") if followed else ["stack"]), axis=call["dim"])


@lowers("stack", "roll")
def stack(builder: Builder, call: Call) -> None:
    builder.add("Concat", call.operands, "stack", axis=call["dim"] if call.name == "stack" else 0)


@lowers("expand", "expand_as", "broadcast_to", "repeat", "tile", "repeat_interleave")
def repeat(builder: Builder, call: Call) -> None:
    if call.name.startswith(("expand", "broadcast")):
        builder.add("Expand", [call.x, builder.constant(call.y.shape)])
        return
    sizes = (1,) * (call.y.rank - call.x.rank) + call.x.shape
    builder.add("Tile", [call.x, builder.constant([new // old for old, new in zip(sizes, call.y.shape, strict=False)])])


@lowers("pad")
def pad(builder: Builder, call: Call) -> None:
    if isinstance(call.layer, nn.modules.conv._ConvNd):
        builder.gives(builder.tensor(call.x))  # the convolution's construct stands for both
        return
    amounts = [*call["pad"], *[0] * (2 * call.x.rank - len(call["pad"]))]
    mode = {"replicate": "edge", "circular": "wrap"}.get(call["mode"], call["mode"] or "constant")
    operands: list[Tensor | Value] = [call.x, builder.constant([*amounts[-2::-2], *amounts[-1::-2]])]
    operands += [builder.tensor(call["value"] or 0.0)] if mode == "constant" else []
    builder.add("Pad", operands, *([] if call["mode"] else ["no-mode"]), mode=mode)


@lowers("interpolate")
def resize(builder: Builder, call: Call) -> None:
    mode = call["mode"].removeprefix("bi").removeprefix("tri").removesuffix("-exact")
    corners = "asymmetric" if mode == "nearest" else "align_corners" if call["align_corners"] else "half_pixel"
    scales = [new / old for old, new in zip(call.x.shape, call.y.shape, strict=True)]
    operands: list[Tensor | Value] = [call.x, builder.constant([], "float32"), builder.constant(scales, "float32")]
    builder.add("Resize", operands, mode=mode, coordinate_transformation_mode=corners, nearest_mode="floor")


@lowers("pixel_shuffle", "pixel_unshuffle")
def pixel_shuffle(builder: Builder, call: Call) -> None:
    op_type = "DepthToSpace" if call.name == "pixel_shuffle" else "SpaceToDepth"
    sides = sorted((call.x.shape[-1], call.y.shape[-1]))
    builder.add(op_type, [call.x], blocksize=sides[1] // sides[0], mode="CRD")

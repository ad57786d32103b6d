"""The same calls, written as Linger wants them."""

from __future__ import annotations

import copy
from collections import OrderedDict
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from lnnkb.calls.geometry import implicit_softmax_axis, per_axis
from lnnkb.torch.edits.building import cut, join, layer_for
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.layers import Entry
from lnnkb.torch.program import Value
from lnnkb.torch.rewriting import CallSite, need

_LAYERS = ("conv", "linear", "batch_norm", "layer_norm", "embedding", "max_pool", "avg_pool")
_MOVES = ("view", "reshape", "flatten", "squeeze", "unsqueeze", "permute", "transpose", "getitem", "contiguous")


@adaptation
def plain_layer(site: CallSite) -> None:
    call = site.call
    clips = call.name in ("hardtanh", "clamp") and list(call.arguments.values())[1:3] == [0, 6]
    if (clips or call.name == "relu6") and not isinstance(call.layer, nn.ReLU6):
        site.replace(site.layer(nn.ReLU6()), call.x)
    elif call.name == "glu" and call.layer is None:
        site.replace(site.layer(nn.GLU(call["dim"])), call.x)
    else:
        incomplete = call.name == "layer_norm" and None in (call["weight"], call["bias"])
        need(call.name.startswith(_LAYERS) and (call.layer is None or incomplete))
        site.replace(site.layer(layer_for(call)), call.x)


@adaptation
def own_layer(site: CallSite) -> None:
    """The new layer holds the same parameters, so training keeps them tied."""
    call = site.call
    is_global = isinstance(call.layer, nn.AdaptiveAvgPool2d)
    need(is_global or call.name.startswith(_LAYERS))
    site.replace(site.layer(nn.AdaptiveAvgPool2d(call["output_size"]) if is_global else layer_for(call)), call.x)
    if (before := call.x.producer) and call.name == "batch_norm" and before.layer and before.name.startswith("conv"):
        site.dissolve(before)  # its other calls must not get this batch norm


@adaptation
def out_of_place(site: CallSite) -> None:
    call = site.call
    if call.layer is not None:
        layer = copy.copy(call.layer)
        vars(layer).update(inplace=False, _forward_hooks=OrderedDict(), _forward_pre_hooks=OrderedDict())
        site.replace(site.layer(layer), call.x)
    else:
        function = getattr(torch.Tensor if call.is_method else functional, call.name, None) or getattr(
            torch, call.name, None
        )
        need(function and call.name not in ("setitem", "copy"))
        assert function
        keywords = {name: given for name, given in call.kwargs.items() if name != "inplace"}
        site.replace(lambda arguments, keywords: function(*arguments, **keywords), call.args, keywords)


@adaptation
def plain_call(site: CallSite) -> None:
    call, name = site.call, site.call.name
    if name in ("view", "reshape"):
        site.replace(lambda x: x.reshape(*call["shape"]), call.x)
    elif name in ("view_as", "reshape_as"):
        site.replace(lambda x, other: x.reshape(*other.shape), *call.operands)
    elif name == "flatten":
        site.replace(lambda x: x.flatten(call["start_dim"], call["end_dim"]), call.x)
    elif name == "unflatten":
        at = call["dim"] % call.x.rank
        site.replace(lambda x: x.reshape(*x.shape[:at], *call["unflattened_size"], *x.shape[at + 1 :]), call.x)
    elif name == "squeeze":
        site.replace(lambda x: x.squeeze(*per_axis(call["dim"], 1)), call.x)
    elif name in ("permute", "transpose", "t", "T", "mT", "movedim", "moveaxis"):
        site.replace(lambda x: x.permute(*call.order), call.x)
    elif name == "select":
        site.replace(lambda x: x.select(call["dim"], call["index"]), call.x)
    elif name == "softmax":
        axis = implicit_softmax_axis(call.x.rank) if call["dim"] is None else call["dim"]
        site.replace(lambda x: torch.softmax(x, axis), call.x)
    elif name == "pad":
        site.replace(lambda x: functional.pad(x, call["pad"], call["mode"] or "constant", call["value"]), call.x)
    elif name in ("to", "float", "type", "type_as", "cpu"):
        need(call.x.example.dtype == call.y.example.dtype)
        site.replace(lambda x: x, call.x)
    elif name == "contiguous":
        site.replace(lambda x: x.contiguous(), call.x)
    elif name == "add":
        site.replace(
            lambda x, other: x + (other if call["alpha"] == 1 else other * call["alpha"]), call["input"], call["other"]
        )
    else:
        need(name not in ("detach", "data"), "leaving it out would let gradients through")
        need(name == "clone")
        need(not any(reader and reader.in_place for reader in site.program.readers.get(call.y, ())), "it is written to")
        site.replace(lambda x: x, call.x)


@adaptation
def slices(site: CallSite) -> None:
    call = site.call
    need(call.name in ("split", "chunk", "unbind"))
    axis = call["dim"] % call.x.rank
    if call.name == "unbind":
        site.replace(lambda x: [x.select(axis, index) for index in range(len(call.outputs))], call.x)
        return
    sizes = [part.shape[axis] for part in call.outputs]
    bounds = [(sum(sizes[:index]), sum(sizes[: index + 1])) for index in range(len(sizes))]
    site.replace(lambda x: [cut(x, axis, start, stop) for start, stop in bounds], call.x)


@adaptation
def join_in_pairs(site: CallSite) -> None:
    call = site.call
    if call.name == "roll":
        need(call["dims"] is not None, "it rolls the flattened tensor")

        def rolled(x: torch.Tensor) -> torch.Tensor:
            for shift, axis in zip(per_axis(call["shifts"], 1), per_axis(call["dims"], 1), strict=True):
                x = join([cut(x, axis, -shift, None), cut(x, axis, 0, -shift)], axis) if shift else x
            return x

        site.replace(rolled, call.x)
        return
    need(call.name in ("cat", "stack"))
    need(call.function is not torch.cat or len(call.operands) != 2 or set(call.kwargs) - {"dim"})
    axis, lifts = call["dim"] % call.y.rank, call.name == "stack"
    parts = [part for part in call.operands if part.example.numel()]
    site.replace(lambda *parts: join([part.unsqueeze(axis) if lifts else part for part in parts], axis), *parts)


@adaptation
def assign_by_joining(site: CallSite) -> None:
    call = site.call
    need(call.name in ("setitem", "copy"))
    index, value = (call["index"], call["value"]) if call.name == "setitem" else ((), call["index"])
    items = list(index) if isinstance(index, tuple) else [index]
    at = next((at for at, item in enumerate(items) if item is ...), len(items))
    items[at : at + 1] = [slice(None)] * (call.x.rank - len(items) + (at < len(items)))
    plain = all(isinstance(item, int) or (isinstance(item, slice) and item.step in (None, 1)) for item in items)
    need(plain, "its index is more than numbers and plain slices")
    cuts = [item if isinstance(item, slice) else slice(item, item + 1 or None) for item in items]

    def assigned(x: torch.Tensor, new: Any, axis: int = 0) -> torch.Tensor:
        if axis == x.dim():
            if not isinstance(new, torch.Tensor):
                return torch.full(x.shape, float(new), device=x.device)
            if new.shape == x.shape:
                return new
            return new.reshape(x.shape) if int(new.numel()) == int(x.numel()) else new.expand_as(x)
        start, stop, _ = cuts[axis].indices(size := int(x.shape[axis]))
        if (start, stop) == (0, size):
            return assigned(x, new, axis + 1)
        before = [cut(x, axis, None, cuts[axis].start)] if start else []
        behind = [cut(x, axis, cuts[axis].stop, None)] if stop < size else []
        return join([*before, assigned(cut(x, axis, cuts[axis].start, cuts[axis].stop), new, axis + 1), *behind], axis)

    site.replace(assigned, call.x, value)


@adaptation
def leave_container(site: CallSite) -> None:
    """Generated code makes the calls of the module and of its hooks. A later round gives Linger a plain layer again."""
    need(site.call.module is not None)
    site.dissolve(site.call)


@adaptation
def quantize_on_entry(site: CallSite) -> None:
    """A max pool or a shared layer also needs this behind an activation that Linger leaves in float."""
    call = site.call
    sources = [source for value in call.operands if (source := _float_behind(value))]
    if source := next((source for source in sources if source.producer is None), None):
        site.prepend(source, Entry(), f"{source.name}_entry")
        return
    need(sources and call.layer and call.name.startswith(_LAYERS))
    layer, entry = site.layer(layer_for(call)), site.layer(Entry(), "entry")
    site.replace(lambda x: layer(entry(x)), call.x)


def _float_behind(value: Value) -> Value | None:
    """The tensor of which this is a rearrangement or a part; None if that has an entry already."""
    while (call := value.producer) and (call.name in (*_MOVES, "select", "pad", "relu") or "dropout" in call.name):
        if isinstance(call.module, Entry):
            return None
        value = call.x
    return value if not value.constant and value.example.is_floating_point() else None

"""The same calls, written as Linger wants them."""

from __future__ import annotations

import copy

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
def out_of_place(site: CallSite) -> None:
    call = site.call
    if call.layer is not None:
        layer = copy.copy(call.layer)
        vars(layer)["inplace"] = False
        site.replace(site.layer(layer), call.x)
    else:
        function = getattr(functional, call.name, None) or getattr(torch, call.name)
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
    elif name == "add":
        site.replace(
            lambda x, other: x + (other if call["alpha"] == 1 else other * call["alpha"]), call.x, call["other"]
        )
    else:
        need(name in ("clone", "detach", "data"))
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
def leave_container(site: CallSite) -> None:
    need(site.call.module is not None)
    site.dissolve(site.call)


@adaptation
def quantize_on_entry(site: CallSite) -> None:
    sources = [source for value in site.call.operands if (source := _input_behind(value))]
    need(sources)
    site.prepend(sources[0], Entry(), f"{sources[0].name}_entry")


def _input_behind(value: Value) -> Value | None:
    """The model's input of which this is a rearrangement or a part."""
    while (call := value.producer) and (call.name in (*_MOVES, "select", "pad", "relu") or "dropout" in call.name):
        if isinstance(call.module, Entry):
            return None
        value = call.x
    return value if call is None and not value.constant and value.example.is_floating_point() else None

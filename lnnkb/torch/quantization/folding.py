"""Moving each batch norm into the layer before it, which `linger.trace_layers` does less carefully."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.torch.quantization.interface import Interface, alike
from lnnkb.torch.quantization.weights import Refuted, Weighted, by_channel, on_trial, rescale, weighted_layers

_Norm = nn.BatchNorm1d | nn.BatchNorm2d


@torch.no_grad()
def fold_batch_norms(model: nn.Module, interface: Interface, inputs: list[Tensor] | None = None) -> None:
    """A fold stays only if the outputs do, which they do not where others read the layer too."""
    inputs = inputs or interface.disturbed()
    wanted = interface.call(model, inputs)
    places = [(owner, name, child) for owner in model.modules() for name, child in owner._modules.items()]
    trials = [list(_pairs(model, interface).items())]
    for pairs in filter(None, trials):
        norms = {norm for norm, _ in pairs}
        own = [(owner, name) for owner, name, child in places if child in norms]
        with on_trial(*(layer for _, layer in pairs), *(owner for owner, _ in own)):
            for norm, layer in pairs:
                _fold(norm, layer)
            for owner, name in own:
                setattr(owner, name, nn.Identity().eval())
            if not alike(wanted, interface.call(model, inputs)):
                trials += [pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]] if pairs[1:] else []
                raise Refuted


def _pairs(model: nn.Module, interface: Interface) -> dict[_Norm, Weighted]:
    made: dict[int, tuple[Weighted, Tensor]] = {}
    pairs: dict[_Norm, Weighted] = {}

    def look_back(norm: _Norm, given: tuple[Any, ...]) -> None:
        layer, y = made.get(id(given[0]), (None, None)) if given else (None, None)
        if layer and y is not None and len(by_channel(layer, y)) == norm.num_features:
            pairs[norm] = layer

    with ExitStack() as hooks:
        for layer in weighted_layers(model):
            hooks.enter_context(layer.register_forward_hook(lambda own, _, y: made.update({id(y): (own, y)})))
        for norm in model.modules():
            if type(norm) in (nn.BatchNorm1d, nn.BatchNorm2d) and norm.running_var is not None:
                hooks.enter_context(norm.register_forward_pre_hook(look_back))
        interface.call(model, interface.inputs)
    return pairs


def _fold(norm: _Norm, layer: Weighted) -> None:
    assert norm.running_var is not None and norm.running_mean is not None
    factor = (norm.running_var + norm.eps).rsqrt() * (norm.weight if norm.affine else 1)
    offset = (norm.bias if norm.affine else 0) - norm.running_mean * factor
    rescale(layer, outputs=factor)
    layer.bias = nn.Parameter(offset if layer.bias is None else layer.bias + offset, layer.weight.requires_grad)

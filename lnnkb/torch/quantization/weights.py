"""The weights of linear layers and convolutions, seen by their input and output channels."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

import torch
from torch import Tensor, nn

Weighted: TypeAlias = nn.Linear | nn.Conv1d | nn.Conv2d | nn.ConvTranspose1d | nn.ConvTranspose2d


def weighted_layers(model: nn.Module) -> list[Weighted]:
    """Those of PyTorch's own classes whose weights are stored, and not computed by a hook."""
    plain = (module for module in model.modules() if type(module).__module__.startswith("torch.nn."))
    return [layer for layer in plain if isinstance(layer, Weighted) and layer._parameters.get("weight") is not None]


def by_group(layer: Weighted, weight: Tensor | None = None) -> Tensor:
    """A view as [groups, outputs of a group, inputs of a group, taps]."""
    weight, groups = layer.weight.detach() if weight is None else weight, getattr(layer, "groups", 1)
    grouped = weight.reshape(groups, len(weight) // groups, weight.shape[1], -1)
    return grouped.transpose(1, 2) if getattr(layer, "transposed", False) else grouped


def by_channel(layer: Weighted, tensor: Tensor) -> Tensor:
    """An input or output of the layer as [channels, all else]."""
    axis = -1 if isinstance(layer, nn.Linear) else -1 - len(layer.kernel_size)
    return tensor.detach().movedim(axis, 0).reshape(tensor.shape[axis], -1)


def rescale(layer: Weighted, *, outputs: Tensor | None = None, inputs: Tensor | None = None) -> None:
    """Multiplies by a factor for each channel. The layer gets new parameters, so that tied ones stay as they are."""
    weight = layer.weight.detach().clone(memory_format=torch.contiguous_format)
    grouped = by_group(layer, weight)
    if inputs is not None:
        grouped *= inputs.reshape(len(grouped), 1, -1, 1)
    if outputs is not None:
        grouped *= outputs.reshape(len(grouped), -1, 1, 1)
        if layer.bias is not None:
            layer.bias = nn.Parameter(layer.bias.detach() * outputs, layer.bias.requires_grad)
    layer.weight = nn.Parameter(weight, layer.weight.requires_grad)


class Refuted(Exception):
    """A change that should have kept the model's outputs did not."""


@contextmanager
def on_trial(*modules: nn.Module) -> Iterator[None]:
    """If the block raises Refuted, these modules get their parameters and children back."""
    before = [(table, dict(table)) for module in modules for table in (module._parameters, module._modules)]
    try:
        yield
    except Refuted:
        for table, content in before:
            table.update(content)  # type: ignore[arg-type]


def untie(model: nn.Module) -> None:
    """Gives each layer parameters of its own, since they are rounded and corrected for that layer's inputs."""
    seen: set[int] = set()
    for layer in model.modules():
        for name, parameter in list(layer.named_parameters(recurse=False)):
            if id(parameter) in seen:
                setattr(layer, name, nn.Parameter(parameter.detach().clone(), parameter.requires_grad))
            seen.add(id(parameter))

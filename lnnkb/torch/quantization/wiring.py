"""Which quantizers feed which layers, and what the kernels then ask of their scales."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.torch.quantization import vendor
from lnnkb.torch.quantization.interface import Interface, tensors_in, with_tensors
from lnnkb.torch.quantization.twin import Twin, layer_of

_MOVES = re.compile(
    "View|Reshape|UnsafeView|Squeeze|Unsqueeze|Select|Slice|Split|Unbind|Transpose|TBackward|Permute|Clone|Expand|"
    "Alias|ConstantPad|Relu|MaxPool|UpsampleNearest"
)
"""Autograd's names of the functions that commute with quantization."""


class Wiring:
    def __init__(self, twin: Twin, interface: Interface) -> None:
        self.twin = twin
        self.operands: dict[str, list[list[str]]] = {}
        """By layer and call, the quantizers whose scales its operands have."""
        self.returned: set[str | None] = set()
        self._groups: dict[str, list[str]] = {}
        self._follow(interface)
        for path, calls in self.operands.items():
            layer, output = twin.layers[path], f"{path}.output_quantizer"
            if "AvgPool" in self.kind(path):  # most pooling kernels cannot rescale
                self.tie(output, *(call[0] for call in calls))
            elif getattr(layer, "bias", None) is not None:  # one bias serves all calls
                self.tie(*(call[0] for call in calls))
            if isinstance(layer, nn.RNNBase):
                self.tie(*(f"{path}.{name}" for name in layer._modules if name.startswith(("hidden_", "output_"))))

    def kind(self, layer: str) -> str:
        return type(self.twin.layers[layer]).__name__

    def group(self, quantizer: str) -> list[str]:
        """The quantizers that must have its scale."""
        return self._groups.setdefault(quantizer, [quantizer])

    def tie(self, *quantizers: str) -> None:
        joined = list(dict.fromkeys(member for quantizer in quantizers for member in self.group(quantizer)))
        self._groups |= dict.fromkeys(joined, joined)

    def sources(self, layer: str) -> list[str]:
        return list(dict.fromkeys(source for call in self.operands.get(layer, ()) for source in call))

    def readers(self, quantizers: Iterable[str]) -> set[str | None]:
        """None stands for the caller of the model."""
        wanted = set(quantizers)
        layers: set[str | None] = {layer for layer in self.operands if wanted.intersection(self.sources(layer))}
        return layers | {None} if wanted & self.returned else layers

    @torch.enable_grad()
    def _follow(self, interface: Interface) -> None:
        twin, first_readers = self.twin, dict[Any, Any]()

        def enter(path: str, layer: nn.Module, given: tuple[Any, ...]) -> None:
            own = getattr(layer, "input_quantizer", None)
            if own is None:
                return
            several = isinstance(own, nn.ModuleList)
            names = [f"{path}.input_quantizer{f'.{at}' if several else ''}" for at in range(len(own) if several else 1)]
            operands = given[0] if given and isinstance(given[0], list | tuple) else given
            sources = [twin.source(x) or name for name, x in zip(names, operands, strict=False)]
            self.operands.setdefault(path, []).append(sources)

        def share(path: str, x: Tensor) -> None:
            # `lnnkb fix` can turn a float function into a table only if all its readers take one scale.
            if x.grad_fn and (".input_quantizer" in path or isinstance(twin.layers[layer_of(path)], vendor.Entrance)):
                self.tie(path, first_readers.setdefault(_origin(x), path))

        inputs = [x.clone().requires_grad_(x.is_floating_point()).clone() for x in interface.inputs]
        with ExitStack() as hooks, twin.watched(share):
            for path, layer in twin.layers.items():
                hooks.enter_context(layer.register_forward_pre_hook(partial(enter, path), prepend=True))
            outputs = tensors_in(twin.model(*with_tensors(interface.example, inputs)))
        self.returned = {twin.source(output) for output in outputs}
        paths = {module: path for path, module in twin.quantizers.items()}
        for entrance, kept in zip(vendor.state_entrances(twin.model), interface.states.values(), strict=True):
            self.tie(*filter(None, (paths[entrance.output_quantizer], twin.source(outputs[kept]))))


def _origin(x: Tensor) -> object:
    """The autograd node that computed the tensor's elements."""
    node: Any = x.grad_fn
    while _MOVES.match(node.name()) and node.next_functions[0][0]:
        node = node.next_functions[0][0]
    return node

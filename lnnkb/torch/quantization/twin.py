"""A copy of Linger's module that computes in float, and shows each tensor that would be quantized."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.torch.quantization import vendor

Watcher = Callable[[str, Tensor], None]
"""Is given the path of a quantizer and its input."""

_CALL = re.compile(r"\.?_linger_qtensor_q([a-z]+)_(\d+)")
_OPERAND = re.compile(r"\.input_quantizer\.(\d+)$")


def layer_of(quantizer: str) -> str:
    return _OPERAND.sub(".", quantizer).rpartition(".")[0]


def users_name(path: str) -> str:
    """`block/add` for the layer that Linger made of a sum in `block`; later calls there are numbered."""
    return _CALL.sub(lambda call: f"/{call[1]}{f'_{call[2]}' if int(call[2]) else ''}", path).lstrip("/")


def noise_of(gradient: Tensor, errors: Tensor) -> Tensor:
    """What each row of errors adds to the square of the outputs' error, to first order.

    Summing within a sample shows errors that pull the same way, as saturation does, but is a noisy estimate. Summing
    the squares is a steady one. This takes the mean of the two.
    """
    effects = (gradient * errors).reshape(len(errors), len(gradient) if gradient.dim() > 1 else 1, -1)
    return (effects.square().sum((1, 2)) + effects.sum(2).square().sum(1)) / 2


class Twin:
    def __init__(self, model: vendor.Driven) -> None:
        self.model = copy.deepcopy(model).requires_grad_(False)
        self.model.linger_settings["calibration"] = True  # in which Linger's layers take the float functions
        self.quantizers = vendor.quantizers(self.model)
        self.layers = {path: self.model.get_submodule(path) for path in map(layer_of, self.quantizers)}
        self.bias_shifts: dict[str, Tensor] = {}
        """By layer, what the quantized model adds to make up for the layers before it."""
        self._watcher: Watcher | None = None
        self._by_scale = {quantizer.scale.data_ptr(): path for path, quantizer in self.quantizers.items()}
        for path, quantizer in self.quantizers.items():
            quantizer.forward = partial(self._pass, path)
        for layer in self.layers.values():
            kind = type(layer).__name__
            if "AvgPool" in kind:
                layer.forward = partial(_pool, layer)
            elif isinstance(layer, nn.RNNBase):
                layer.forward = partial(_recurrent, layer)
            elif kind == "QAdd":
                layer.forward = torch.add

    def source(self, tensor: Any) -> str | None:
        """The quantizer whose scale a tensor carries. Linger hands on the very buffer."""
        return self._by_scale.get(tensor.scale.data_ptr()) if vendor.is_quantized(tensor) else None

    @contextmanager
    def watched(self, watcher: Watcher) -> Iterator[None]:
        self._watcher = watcher
        try:
            yield
        finally:
            self._watcher = None

    def _pass(self, path: str, x: Tensor, scale: object = None) -> Tensor:
        if not vendor.for_activations(self.quantizers[path]) or not torch.is_grad_enabled():
            if self._watcher:
                self._watcher(path, x)
            return x
        # A node of its own, whose gradient comes from this use alone and whose values no later call overwrites.
        x = x.view_as(x) if x.requires_grad else x.detach().float().requires_grad_()
        if self._watcher:
            self._watcher(path, x)
        return x.clone()


def _plain_forward(layer: nn.Module) -> Callable[..., Any]:
    plain = next(kind for kind in type(layer).__mro__ if kind.__module__.startswith("torch.nn."))
    return partial(plain.forward, layer)  # type: ignore[attr-defined]


def _pool(layer: Any, x: Tensor) -> Tensor:
    return vendor.marked(layer.output_quantizer(_plain_forward(layer)(x)), layer.output_quantizer)


def _recurrent(layer: Any, x: Tensor, hx: Any = None) -> tuple[Tensor, Any]:
    for name, weight in layer.named_parameters(recurse=False):
        if match := re.fullmatch(r"weight_(ih|hh)_l0(_reverse|)", name):
            getattr(layer, f"weight{match[1]}{match[2]}_quantizer")(weight)
    x = x.clone() if vendor.is_quantized(x) else layer.input_quantizer(x)
    y, state = _plain_forward(layer)(x, hx)
    return vendor.marked(layer.output_quantizer(y), layer.output_quantizer), state

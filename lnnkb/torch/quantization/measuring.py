"""How near Linger's module is to the float model, and which layers add the noise."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor, nn

from lnnkb.accuracy.agreement import Agreement, AgreementMeter, decibels
from lnnkb.accuracy.layers import Cause, LayerNoise
from lnnkb.torch.quantization import vendor
from lnnkb.torch.quantization.rounding import on_grid
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.twin import Twin, layer_of, noise_of, users_name
from lnnkb.torch.quantization.weights import Weighted

PASSES = 2
_CAUSES: tuple[Cause, ...] = ("weights", "saturation", "rounding")


@torch.no_grad()
def measure_agreement(model: nn.Module, samples: Samples, advance: Callable[[], None]) -> Agreement:
    meter = AgreementMeter()
    for batch in samples.test:
        calls = [
            [[y.float().numpy() for y in samples.interface.by_sample(results)] for results in pair]
            for pair in zip(batch.wanted, samples.run(model, batch), strict=True)
        ]
        going_on = [len(wanted[0]) for wanted, _ in calls[1:]]
        for (wanted, found), alive in zip(calls, [*going_on, 0], strict=True):
            meter.add(wanted, found)
            if alive < len(wanted[0]):  # a stream is judged by its last call
                meter.add_choices(wanted[0][alive:], found[0][alive:])
        advance()
    return meter.result()


@dataclass
class _Tally:
    """Over the elements that have any effect, which those that a ReLU drops do not."""

    elements: int = 0
    saturated: int = 0
    signal: float = 0.0
    noise: float = 0.0
    peak: float = 0.0
    effects: Tensor = field(default_factory=lambda: torch.zeros(len(_CAUSES)))


def measure_layers(model: nn.Module, twin: Twin, samples: Samples, advance: Callable[[], None]) -> list[LayerNoise]:
    """Each layer gets the float model's input, so that it answers for its own noise alone."""
    quantizers, tallies, given = vendor.quantizers(model), dict[str, _Tally](), dict[str, Tensor]()

    def compare(path: str, wanted: Tensor, computed: Tensor, gradient: Tensor) -> None:
        tally, scale, bits = tallies[path], float(quantizers[path].scale), quantizers[path].data_bits
        found, matters = on_grid(computed, scale, bits), gradient != 0
        rounding = found - computed
        beyond = rounding.abs() * scale > 1
        errors = torch.stack([computed - wanted, rounding * beyond, rounding * ~beyond])
        tally.effects += noise_of(gradient, errors)
        tally.elements += int(matters.sum())
        tally.saturated += int((beyond & matters).sum())
        tally.signal += float((wanted * matters).square().sum())
        tally.noise += float(((found - wanted) * matters).square().sum())
        tally.peak = max(tally.peak, float((wanted * matters).abs().max()))

    def watch(path: str, x: Tensor) -> None:
        if x.requires_grad and x.numel():
            computed, layer = x.detach(), layer_of(path)
            if path.endswith(".output_quantizer") and layer in given:
                with torch.no_grad(), vendor.settings({"calibration": False}):
                    computed = model.get_submodule(layer).forward(given[layer]) - twin.bias_shifts.get(layer, 0)
            tallies.setdefault(path, _Tally())
            x.register_hook(partial(compare, path, x.detach(), computed))  # type: ignore[no-untyped-call]

    with ExitStack() as hooks, twin.watched(watch):
        for path, layer in twin.layers.items():
            if isinstance(layer, Weighted | nn.BatchNorm1d | nn.BatchNorm2d):
                hooks.enter_context(layer.register_forward_pre_hook(lambda _, x, at=path: given.update({at: x[0]})))
        for batch in samples.test:
            samples.backpropagate(twin.model, batch)
            advance()
    total = sum(float(tally.effects.sum()) for tally in tallies.values()) or 1.0
    entrances = [entrance.output_quantizer for entrance in vendor.state_entrances(model)]
    states = {
        own: samples.interface.input_names[fed] for own, fed in zip(entrances, samples.interface.states, strict=True)
    }
    first = next((path for path in tallies if quantizers[path] not in states), None)
    return [
        LayerNoise(
            name=f"{states[own]} (state)" if (own := quantizers[path]) in states else _name(path),
            takes_input=path == first and (".input_quantizer" in path or "_entry." in path),
            snr_db=decibels(tally.signal, tally.noise),
            share=float(tally.effects.sum()) / total,
            saturated=tally.saturated / tally.elements,
            scale=float(own.scale),
            reach=2 ** (own.data_bits - 1) / float(own.scale),
            peak=tally.peak,
            cause=_CAUSES[int(tally.effects.argmax())],
            quantizer=path,
        )
        for path, tally in tallies.items()
        if tally.elements
    ]


def _name(quantizer: str) -> str:
    return users_name(layer_of(quantizer)) + ("" if quantizer.endswith("output_quantizer") else " (input)")

"""Choosing every scale from the data: the power of two at which rounding and saturation cost the outputs least."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack

import torch
from torch import Tensor

from lnnkb.torch.quantization import vendor
from lnnkb.torch.quantization.biases import correct_biases
from lnnkb.torch.quantization.rounding import FINEST_EXPONENT, Dense, InputMoments, exponent_holding, on_grid
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.twin import Twin, layer_of, noise_of
from lnnkb.torch.quantization.wiring import Wiring

PASSES = 2
_CANDIDATES = 5
"""From the scale that holds every value, each twice as fine as the last."""
_CAUTION = 1.25
"""How much better a finer scale must be, since other data has other extremes."""
_GATES = {"QSigmoid": 8.0, "QTanh": 4.0}
"""Their results have a fixed scale. Beyond this reach of the input, the results no longer change in 8 bits."""
_BIAS_BITS = 30
"""Of 32, beside the sign and one for the products that are added to it."""
_JOINS = ("QAdd", "QCat")
_PRODUCTS = ("QMul", "QBmm", "QMatmul")


def calibrate(model: vendor.Driven, twin: Twin, samples: Samples, advance: Callable[[], None]) -> None:
    wiring, quantizers = Wiring(twin, samples.interface), vendor.quantizers(model)
    peaks, moments = _observe(twin, samples, advance)
    exponents: dict[str, int] = {}
    for path, peak in peaks.items():
        if vendor.for_activations(quantizers[path]) or vendor.for_weights(quantizers[path]):
            group = wiring.group(path)
            peak = max(peaks.get(member, 0.0) for member in group)
            exponents |= dict.fromkeys(group, exponent_holding(peak, quantizers[path].data_bits))
    costs = _costs(twin, samples, exponents, advance)
    exponents = {path: start + _finer_by(path, start, wiring, costs) for path, start in exponents.items()}
    for path, watched in moments.items():
        layer = model.get_submodule(path)
        assert isinstance(layer, Dense)
        exponents[f"{path}.weight_quantizer"] = watched.round_weights(
            layer, quantizers[f"{path}.weight_quantizer"].data_bits
        )
    _meet_kernels(exponents, wiring)
    for path, exponent in exponents.items():
        vendor.pin(quantizers[path], exponent)
    vendor.settle(model, samples.interface)
    correct_biases(model, twin, samples)
    vendor.prepare_for_sequences(model, samples.interface)


@torch.no_grad()
def _observe(
    twin: Twin, samples: Samples, advance: Callable[[], None]
) -> tuple[dict[str, float], dict[str, InputMoments]]:
    peaks: dict[str, float] = defaultdict(float)
    moments = {path: InputMoments(layer) for path, layer in twin.layers.items() if isinstance(layer, Dense)}

    def widen(path: str, x: Tensor) -> None:
        is_known = path in peaks and not vendor.for_activations(twin.quantizers[path])
        if x.numel() and not is_known:
            peaks[path] = max(peaks[path], float(x.abs().nan_to_num(0, 0).max()))

    with ExitStack() as hooks, twin.watched(widen):
        for own in moments.values():
            hooks.enter_context(own.layer.register_forward_pre_hook(lambda _, given, own=own: own.add(given[0])))
        for batch in samples.calibration:
            for _ in samples.run(twin.model, batch):
                pass
            advance()
    return peaks, {path: own for path, own in moments.items() if own.rows}


def _costs(twin: Twin, samples: Samples, coarsest: dict[str, int], advance: Callable[[], None]) -> dict[str, Tensor]:
    """For each activation and candidate, the noise that it would add to the outputs."""
    costs: dict[str, Tensor] = defaultdict(lambda: torch.zeros(_CANDIDATES))

    def weigh(path: str, x: Tensor) -> None:
        def add(gradient: Tensor) -> None:
            scales = torch.exp2(coarsest[path] + torch.arange(_CANDIDATES)).reshape(-1, *[1] * x.dim())
            costs[path] += noise_of(gradient, on_grid(values, scales, twin.quantizers[path].data_bits) - values)

        if x.requires_grad and x.numel():
            values = x.detach()
            x.register_hook(add)  # type: ignore[no-untyped-call]

    with twin.watched(weigh):
        for batch in samples.calibration:
            samples.backpropagate(twin.model, batch)
            advance()
    return dict(costs)


def _finer_by(path: str, coarsest: int, wiring: Wiring, costs: dict[str, Tensor]) -> int:
    group, bits = wiring.group(path), wiring.twin.quantizers[path].data_bits
    if any(_is_gate(member, wiring) for member in group):
        return bits - 1 - coarsest if all(_is_gate(member, wiring) for member in group) or coarsest >= bits - 2 else 0
    # The gradient is blind where a gate is saturated, and would let its input be cut too early.
    reach = max((_GATES.get(wiring.kind(reader), 0.0) for reader in wiring.readers(group) if reader), default=0.0)
    finest = exponent_holding(reach * 0.99, bits) if reach else FINEST_EXPONENT
    total = sum((costs[member] for member in group if member in costs), torch.zeros(_CANDIDATES))
    weighed = total.nan_to_num(torch.inf) * _CAUTION ** torch.arange(_CANDIDATES)
    return int(weighed[: max(finest - coarsest, 0) + 1].argmin())


def _is_gate(path: str, wiring: Wiring) -> bool:
    return path.endswith(".output_quantizer") and wiring.kind(layer_of(path)) in _GATES


def _meet_kernels(exponents: dict[str, int], wiring: Wiring) -> None:
    """Coarsens scales until no kernel has to shift left, each bias fits, and no operand is rounded twice."""

    def lower(path: str, most: int) -> bool:
        if exponents[path] <= most or any(_is_gate(member, wiring) for member in wiring.group(path)):
            return False
        exponents.update(dict.fromkeys(wiring.group(path), most))
        return True

    def pass_over(layer: str) -> bool:
        kind, output, weights = wiring.kind(layer), f"{layer}.output_quantizer", f"{layer}.weight_quantizer"
        calls = [[exponents[source] for source in call if source in exponents] for call in wiring.operands[layer]]
        if output not in exponents or not all(calls):
            return False
        if kind in _JOINS:
            changed = lower(output, min(map(min, calls)))
            # A sum before this one would round both of its own operands to the coarser scale.
            operands = (source for source in wiring.sources(layer) if source in exponents)
            own = [source for source in operands if wiring.readers(wiring.group(source)) == {layer}]
            own = [
                source
                for source in own
                if not source.endswith("output_quantizer") or wiring.kind(layer_of(source)) != "QAdd"
            ]
            return any([changed, *(lower(source, exponents[output]) for source in own)])
        if weights in exponents and (bias := getattr(wiring.twin.layers[layer], "bias", None)) is not None:
            room = _BIAS_BITS - int(bias.detach().abs().max().frexp().exponent) - exponents[weights]
            if any(lower(source, max(room, 0)) for source in wiring.sources(layer) if source in exponents):
                return True
        if kind in _PRODUCTS or (weights in exponents and kind != "QLayerNorm"):
            return lower(output, min(map(sum, calls)) + exponents.get(weights, 0))
        return False

    while any([pass_over(layer) for layer in wiring.operands]):  # noqa: C419 (a whole pass each time)
        pass

"""What Linger's clamps would do to a module's weights, biases and outputs for the example. Needs no Linger."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from math import log2
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.accuracy.agreement import decibels
from lnnkb.engine.linger_config import Clamps, LingerConfig
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Settings
from lnnkb.torch.checking import UNTRACED
from lnnkb.torch.program import mapped
from lnnkb.torch.quantization.folding import fold_batch_norms
from lnnkb.torch.quantization.interface import Interface
from lnnkb.torch.quantization.weights import Weighted
from lnnkb.torch.tracing import Example, as_arguments, copy_of

WEIGHT_CLAMP, ACTIVATION_CLAMP = "Linger/weight-clamp", "Linger/activation-clamp"
DEAD_INPUT = "Linger/dead-input"
_FINEST_EXPONENT, _BIAS_LIMIT = 23, 2.0**31
_HARMFUL_BELOW_DB, _NOTABLE_BELOW_DB = 20.0, 35.0
_ADVICE = "Use lnnkb.torch.quantize, which takes every range from your data. By hand, set {} to null under clamp_info."
_CLAMPED_WEIGHTS = Weighted | nn.RNNBase | nn.Embedding | nn.LayerNorm
_CLAMPED_OUTPUTS = Weighted | nn.BatchNorm1d | nn.BatchNorm2d | nn.LayerNorm | nn.GLU


@dataclass(frozen=True)
class _Cut:
    path: str
    layer: nn.Module
    share: float
    """Of the tensor's power, the part that is cut off."""
    figures: str


def add_clamp_findings(report: Report, model: nn.Module, example: Example, settings: Settings) -> None:
    """Where the clamps would change the outputs much, `numerics` no longer passes."""
    # A module that keeps a state may not take its example twice, and has a warning already.
    keeps_state = any(finding.rule == UNTRACED for finding in report.findings)
    findings: list[Finding] = []
    with suppress(Exception) if keeps_state else nullcontext():
        findings += _findings(copy_of(model).cpu().eval(), as_arguments(example), settings.linger_config)
    report.findings += findings
    if not settings.through and any(finding.rule == DEAD_INPUT for finding in findings):
        report.through = "numerics"  # as wherever Linger may change the function, whatever its configuration
    if any(finding.severity == "warning" for finding in findings):
        report.stages["numerics"] = "fail" if report.stages["numerics"] == "fail" else "unknown"
        report.verdict = "unknown" if (report.verdict, report.through) == ("supported", "numerics") else report.verdict


@torch.no_grad()
def _findings(model: nn.Module, example: tuple[Any, ...], config: LingerConfig) -> Iterator[Finding]:
    with torch.random.fork_rng(devices=[]), ExitStack() as hooks:
        interface = Interface.of(model, mapped(example, lambda x: x.cpu() if isinstance(x, Tensor) else x), {})
        fold_batch_norms(model, interface, interface.inputs)  # Linger clamps the fused weights
        wanted = interface.call(model, interface.inputs)
        layers = {
            path: layer
            for path, layer in model.named_modules()
            if type(layer).__module__.startswith("torch.nn.") and not config.disables(path, globs=False)
        }

        def worded(rule: str, key: str, cuts: Mapping[str, _Cut]) -> Iterator[Finding]:
            pairs = zip(wanted, interface.call(model, interface.inputs), strict=True)
            ratio = min(decibels(_power(one), _power(other.double() - one.double())) for one, other in pairs)
            effect = f"With these clamps alone, the example's outputs have a signal-to-noise ratio of {ratio:.1f} dB."
            for cut in sorted(cuts.values(), key=lambda cut: -cut.share) if ratio < _NOTABLE_BELOW_DB else ():
                kind, words = type(cut.layer).__name__, f"{cut.figures} {effect}"
                finding = Finding(rule, "note", "numerics", cut.path or None, kind, words, _ADVICE.format(key), "none")
                finding.severity = "warning" if ratio < _HARMFUL_BELOW_DB else "note"
                finding.module, finding.limit, finding.violated = cut.path, effect, False
                yield finding

        cuts: dict[str, _Cut] = {}
        for path, layer in layers.items():
            if isinstance(layer, _CLAMPED_OUTPUTS) and (bound := config.clamps_of(path).activation):
                hooks.enter_context(layer.register_forward_hook(partial(_clamp_output, cuts, path, bound)))
        yield from worded(ACTIVATION_CLAMP, "clamp_activation_value", cuts)
        hooks.close()
        each = (cut for path, layer in layers.items() for cut in _clamp_weights(path, layer, config.clamps_of(path)))
        if cuts := {cut.path: cut for cut in each}:
            yield from worded(WEIGHT_CLAMP, "clamp_factor_value and clamp_weight_value", cuts)
        yield from _dead_inputs(model, layers, interface)


def _dead_inputs(model: nn.Module, layers: Mapping[str, nn.Module], interface: Interface) -> Iterator[Finding]:
    """A bias is stored at the product of two scales, and the export cuts it off at 32 bits. Training does not."""
    peaks: dict[str, float] = {}

    def widen(path: str, _: nn.Module, given: tuple[Any, ...]) -> None:
        if given and isinstance(given[0], Tensor):
            peaks[path] = max(peaks.get(path, 0.0), _peak(given[0]))

    with ExitStack() as hooks:
        for path, layer in layers.items():
            if isinstance(layer, Weighted | nn.RNNBase):
                hooks.enter_context(layer.register_forward_pre_hook(partial(widen, path)))
        pairs = zip(interface.inputs, interface.disturbed(), strict=True)
        interface.call(model, [own if own.any() else noise for own, noise in pairs])  # zeros only stand for a shape
    for path, peak in peaks.items():
        layer = layers[path]
        suffix = "_ih_l0" if isinstance(layer, nn.RNNBase) else ""
        weight, bias = (getattr(layer, name + suffix, None) for name in ("weight", "bias"))
        if (
            weight is not None
            and bias is not None
            and _peak(bias) * _scale(peak) * _scale(_peak(weight)) >= _BIAS_LIMIT
        ):
            words = (
                f"For the example, this layer's input reaches only {peak:.3g} and its weights {_peak(weight):.3g}. "
                f"At the fine scales that Linger then takes, the export cuts off a bias of {_peak(bias):.3g}."
            )
            advice = "Train until both carry a signal, or use lnnkb.torch.quantize, whose scales leave room for a bias."
            finding = Finding(
                DEAD_INPUT, "warning", "numerics", path or None, type(layer).__name__, words, advice, "none"
            )
            finding.module, finding.violated = path, False
            yield finding


def _peak(values: Tensor) -> float:
    return float(values.abs().nan_to_num(0, 0).max()) if values.numel() else 0.0


def _scale(peak: float) -> float:
    """Linger's, for 8 bits."""
    return 2.0 ** (min(max(round(7 - log2(peak)), 0), _FINEST_EXPONENT) if peak else _FINEST_EXPONENT)


def _power(values: Tensor) -> float:
    return float(values.double().square().sum())


def _cut(path: str, layer: nn.Module, values: Tensor, bound: float, what: str) -> _Cut | None:
    if not (count := int((values.abs() > bound).sum())):
        return None
    figures = f"{what} That cuts {count} of its {values.numel()}, which reach {float(values.abs().max()):.3g}."
    return _Cut(path, layer, _power(values - values.clamp(-bound, bound)) / _power(values), figures)


def _clamp_output(cuts: dict[str, _Cut], path: str, bound: float, layer: nn.Module, _: object, y: Tensor) -> Tensor:
    if cut := _cut(path, layer, y, bound, f"Linger clamps this layer's activations at {bound:g}."):
        cuts[path] = cut
    return y.clamp(-bound, bound)


def _clamp_weights(path: str, layer: nn.Module, clamps: Clamps) -> Iterator[_Cut]:
    for name, weight in layer.named_parameters(recurse=False) if isinstance(layer, _CLAMPED_WEIGHTS) else ():
        bound = clamps.factor * float(weight.abs().mean()) if clamps.factor else clamps.weight
        why = f", {clamps.factor:g} times their mean magnitude" if clamps.factor else ""
        if name.startswith("weight") and bound:
            if cut := _cut(path, layer, weight, bound, f"Linger clamps this layer's weights at {bound:.3g}{why}."):
                yield cut
            weight.clamp_(-bound, bound)

"""What Linger's clamps would do to a module's weights and to its outputs for the example. Needs no Linger."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.accuracy.agreement import decibels
from lnnkb.engine.linger_config import Clamps, LingerConfig
from lnnkb.engine.report import Finding, Report
from lnnkb.torch.program import mapped
from lnnkb.torch.quantization.folding import fold_batch_norms
from lnnkb.torch.quantization.interface import Interface
from lnnkb.torch.quantization.weights import Weighted
from lnnkb.torch.tracing import Example, as_arguments, copy_of

WEIGHT_CLAMP, ACTIVATION_CLAMP = "Linger/weight-clamp", "Linger/activation-clamp"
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


def add_clamp_findings(report: Report, model: nn.Module, example: Example, config: LingerConfig) -> None:
    """Where the clamps would change the outputs much, `numerics` no longer passes."""
    findings = list(_findings(copy_of(model).cpu().eval(), as_arguments(example), config))
    report.findings += findings
    if any(finding.severity == "warning" for finding in findings) and report.stages["numerics"] == "pass":
        report.stages["numerics"] = "unknown"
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

"""Following an export and its float model through their layers, to the one where they part.

Quantization folds batch norms and rescales channels, and repairs replace nodes. So tensors are paired by their values
and not by their names, and each channel may differ by a factor and an offset.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from lnnkb.accuracy.agreement import decibels
from lnnkb.accuracy.runners import Inputs, ReferenceRunner
from lnnkb.engine.places import module_of
from lnnkb.graph.model import Node, Tensor
from lnnkb.reference.values import Array, Value

_EIGHT_BITS_DB = 30.0
"""About what the first layer of a well quantized model keeps."""
_PARTING_DB, _UNRELATED_DB = 10.0, 10.0
_LEAST_FOR_A_FIT = 16
_CUTS = ("Relu", "Clip", "Dequant", "iqSigmoid", "QSigmoid", "iqTanh", "QTanh", "HardSwish", "HardSigmoid")
"""A layer's output may saturate at no cost where these drop it, so it is compared behind them."""


@dataclass(frozen=True, slots=True)
class LayerAgreement:
    name: str
    snr_db: float
    """With all the noise of the layers before it."""


def follow_layers(
    export: ReferenceRunner, inputs: Inputs, other: ReferenceRunner, its_inputs: Inputs
) -> list[LayerAgreement]:
    """On the last call of each sample. Layers that the other model has no tensor for are left out."""
    found, wanted = (deque(runner.calls(given), 1)[0] for runner, given in ((export, inputs), (other, its_inputs)))
    by_size: dict[int, list[Value]] = {}
    for tensor, value in wanted.items():
        if not tensor.is_input and (value.scale or value.is_float):
            by_size.setdefault(value.data.size, []).append(value)
    layers: dict[str, float] = {}
    for node in (tensor.producer for tensor in found if tensor.producer and "scale_w" in tensor.producer.attributes):
        ratios = [
            _fitted_ratio(node, candidate.real.reshape(own.shape), own)
            for own in (found[tensor].real for tensor in _stages(node, found))
            for candidate in by_size.get(own.size, ())
        ]
        if ratios:
            name = module_of(node) or node.name
            layers[name] = max(*ratios, layers.get(name, ratios[0]))
    pairs = zip(layers.items(), _best_from_here(list(layers.values())), strict=True)
    return [LayerAgreement(name, ratio) for (name, ratio), best in pairs if ratio > best - _UNRELATED_DB]


def parting_layer(layers: Sequence[LayerAgreement]) -> str | None:
    """The one with the largest loss that no later layer makes good; None if the noise builds up evenly."""
    levels = [min(level, _EIGHT_BITS_DB) for level in _best_from_here([layer.snr_db for layer in layers])]
    drops = [before - after for before, after in zip([_EIGHT_BITS_DB, *levels], levels, strict=False)]
    return layers[drops.index(max(drops))].name if max(drops, default=0) >= _PARTING_DB else None


def _best_from_here(ratios: list[float]) -> list[float]:
    return list(accumulate(reversed(ratios), max))[::-1]


def _stages(node: Node, known: Mapping[Tensor, Value]) -> list[Tensor]:
    stages = [node.outputs[0]]
    for tensor in stages:
        stages += [reader.outputs[0] for reader in tensor.consumers if reader.op_type in _CUTS]
    return [tensor for tensor in stages if tensor in known]


def _fitted_ratio(node: Node, wanted: Array, found: Array) -> float:
    axis = -1 if "Linear" in node.op_type or "Norm" in node.op_type or found.ndim < 3 else 2
    channels = found.shape[axis] if found.size // found.shape[axis] >= _LEAST_FOR_A_FIT else 1
    one, other = (np.moveaxis(values, axis, 0).reshape(channels, -1) for values in (wanted, found))
    one, other = (rows - rows.mean(1, keepdims=True) for rows in (one, other))
    signal, power = np.square(one).sum(1), np.square(other).sum(1)
    explained = np.square((one * other).sum(1)) / np.maximum(power, 1e-30)
    return decibels(signal.sum(), max(signal.sum() - explained.sum(), 0)) if signal.any() else 0.0

"""Rounding a value that recurs, such as a plain background, shifts the means behind it. The biases take that up."""

from __future__ import annotations

from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import accumulate

import torch
from torch import Tensor, nn

from lnnkb.torch.quantization.rounding import Dense
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.twin import Twin
from lnnkb.torch.quantization.weights import by_channel

_LEAST_SAMPLES, _ENOUGH_SAMPLES, _MOST_BATCHES = 16, 48, 16


@torch.no_grad()
def correct_biases(model: nn.Module, twin: Twin, samples: Samples) -> None:
    """In one call, so that each layer meets those before it as corrected. That leaves out models with state."""
    interface = samples.interface
    chunks = [batch.chunks[0] for batch in samples.calibration[:_MOST_BATCHES]]
    counts = list(accumulate(chunk[0].shape[interface.axis(0)] for chunk in chunks))
    if interface.states or not interface.input_axes or counts[-1] < _LEAST_SAMPLES:
        return
    chunks = chunks[: 1 + sum(count < _ENOUGH_SAMPLES for count in counts)]
    inputs = [torch.cat(parts, axis) for *parts, axis in zip(*chunks, interface.input_axes, strict=True)]
    means: dict[str, list[Tensor]] = defaultdict(list)

    def note(path: str, layer: Dense, given: object, y: Tensor) -> None:
        means[path].append(by_channel(layer, y).mean(1))

    def correct(path: str, layer: Dense, given: tuple[Tensor], y: Tensor) -> Tensor:
        assert layer.bias is not None
        layer.bias.add_(shift := means[path][0] - by_channel(layer, y).mean(1))
        twin.bias_shifts[path] = shift.reshape(-1, *[1] * len(getattr(layer, "kernel_size", ())))
        return layer.forward(*given)

    with ExitStack() as hooks:
        for path, layer in twin.layers.items():
            if isinstance(layer, Dense) and layer.bias is not None:
                hooks.enter_context(layer.register_forward_hook(partial(note, path), prepend=True))
        interface.call(twin.model, inputs)
        for path in (path for path, calls in means.items() if len(calls) == 1):
            hooks.enter_context(model.get_submodule(path).register_forward_hook(partial(correct, path), prepend=True))
        interface.call(model, inputs)

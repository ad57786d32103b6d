"""The steps of `quantize`, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import nn

from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.settings import Settings
from lnnkb.errors import ModelError, UsageError
from lnnkb.render.progress import progress_bar, status_line
from lnnkb.torch.program import mapped
from lnnkb.torch.quantization import calibrating, vendor
from lnnkb.torch.quantization.equalizing import equalize
from lnnkb.torch.quantization.folding import fold_batch_norms
from lnnkb.torch.quantization.interface import Interface
from lnnkb.torch.quantization.result import Quantized
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.twin import Twin
from lnnkb.torch.quantization.weights import untie
from lnnkb.torch.result import Adapted
from lnnkb.torch.tracing import Example, as_arguments, copy_of


def quantize_module(
    model: nn.Module,
    example: Example,
    settings: Settings,
    adapt: Callable[[nn.Module, Example], Adapted],
    data: Iterable[Any],
    states: Mapping[int, int],
    most_samples: int | None,
    config: Mapping[str, Any],
) -> Quantized:
    if most_samples is not None and (not isinstance(most_samples, int) or most_samples < 1):
        raise UsageError(f"samples must be a whole number from 1 on, not {most_samples!r}")
    original = copy_of(model).cpu().eval()
    arguments = mapped(as_arguments(example), lambda x: x.detach().cpu().clone() if isinstance(x, torch.Tensor) else x)
    with vendor.repeatably():
        with status_line("Adapting the model") as say:
            interface = Interface.of(original, arguments, states)
            fold_batch_norms(folded := copy_of(original), interface)
            adapted = adapt(folded, arguments)
            untie(working := adapted.model.eval())
            fold_batch_norms(working, interface)
            say("Reading the data")
            samples = Samples(original, interface.batching(original, working), data, most_samples)
        with progress_bar("Calibrating", (1 + calibrating.PASSES) * len(samples.calibration)) as advance:
            equalize(working, samples, advance)
            chip = settings.matrix.platform(str(settings.platform)).spelling
            try:
                quantized = vendor.initialize(working, interface, chip, config, settings.linger_config.disabled)
            except ModelError as error:
                raise ModelError(f"{error}{_foreseen(adapted)}") from error
            calibrating.calibrate(quantized, twin := Twin(quantized), samples, advance)
    if (parameter := next(model.parameters(), None)) is not None:
        quantized.to(parameter.device)
    return Quantized(quantized, adapted, twin, samples, replace(settings, linger_config=LingerConfig()))


def _foreseen(adapted: Adapted) -> str:
    finding = next(iter(adapted.report.errors("export")), None)
    found = finding and f". At {finding.node}, {finding.rule}: {finding.message} {finding.advice}"
    return found or "; lnnkb.torch.adapt says what it left as it is"

"""Holding a repaired graph against the original, in the reference arithmetic."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lnnkb.graph.model import Graph
from lnnkb.reference import Expected, NoReferenceError, random_inputs
from lnnkb.reference.inputs import input_value
from lnnkb.reference.interpreter import output_values
from lnnkb.reference.values import Array
from lnnkb.repair.result import Comparison

if TYPE_CHECKING:
    from lnnkb.records.models.platform import Platform

_SEED = 0


class Original:
    def __init__(self, graph: Graph, platform: Platform) -> None:
        self.graph, self.platform = graph, platform

    @cached_property
    def _inputs(self) -> dict[str, Array]:
        """As real numbers, which mean the same wherever a graph has its Quant."""
        drawn = random_inputs(self.graph, _SEED)
        values = {tensor.name: input_value(tensor, drawn[tensor.name]) for tensor in self.graph.inputs}
        return {name: value.real if value.dequantized else value.data for name, value in values.items()}

    @cached_property
    def _outputs(self) -> list[Expected]:
        """Without a tolerance: both models are in the same arithmetic, so an exact repair changes no value."""
        values = output_values(self.graph, self._inputs, self.platform.platform)
        return [Expected(tensor.name, values[tensor.name]) for tensor in self.graph.outputs]

    def compare(self, repaired: Graph) -> Comparison:
        """Every model that the chip can hold is compared. The reference takes tens of bytes for each element."""
        largest_tensor = max((it.size or 0 for it in repaired.tensors() if not it.constant), default=0)
        if largest_tensor > self.platform.psram_bytes:
            return Comparison(None, None, f"a tensor has {largest_tensor} elements, which the chip cannot hold")
        try:
            outputs, values = self._outputs, output_values(repaired, self._inputs, self.platform.platform)
        except (NoReferenceError, MemoryError) as error:
            return Comparison(None, None, str(error) or "the tensors are too large")
        largest, same = 0.0, True
        for expected, tensor in zip(outputs, repaired.outputs, strict=True):
            want, got = expected.value, values[tensor.name]
            if want.data.shape != got.data.shape:
                return Comparison(None, False, f"the shape of {expected.name} differs")
            largest = max(largest, float(np.nan_to_num(np.abs(got.real - want.real)).max(initial=0)))
            same = same and expected.difference(got.real) is None
        return Comparison(largest, same)

"""Evaluating a graph on many samples at once. Each tensor that depends on the inputs gets a first axis for them."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.reference.float_layers import FLOAT_LAYERS, by_onnx
from lnnkb.reference.inputs import input_value
from lnnkb.reference.interpreter import compute, needed_nodes, stored_value
from lnnkb.reference.registry import DEFINITIONS, Call
from lnnkb.reference.values import Array, Value

_ELEMENTWISE = frozenset(
    "Quant Dequant Requant Relu Clip iqAdd QAdd iqSub iqMul QMul iqSigmoid QSigmoid iqTanh QTanh QSwish QGelu "  # noqa: SIM905
    "Add Sub Mul Div Sigmoid Tanh HardSigmoid HardSwish LeakyRelu PRelu".split()
)
_BY_BATCH = frozenset(
    "Conv2dInt QConv2d QConvBN2d Conv1dInt QConv1d QConvBN1d ConvTranspose2dInt QConvTranspose2d LinearInt QLinear "  # noqa: SIM905
    "BatchNorm2dInt QBatchNorm2d MaxPool AvgPool2dInt QAvgPool2d QGlobalAveragePool2d "
    "Conv ConvTranspose BatchNormalization AveragePool GlobalAveragePool".split()
)
"""They treat each entry of their input's first axis alike."""
_JOINS = ("iqCat", "QCat", "Concat")


class StackedGraph:
    """Gives what `evaluate` gives sample by sample, and also knows the layers of a float model."""

    def __init__(self, graph: Graph, platform: str | None = None) -> None:
        self.graph, self.platform, self._nodes = graph, platform, needed_nodes(graph)
        self._shared: dict[Tensor, Value] = {}
        """What is the same for all samples."""

    def run(self, inputs: Mapping[str, Array]) -> dict[Tensor, Value]:
        """The inputs must have the same sizes, but for the first, in every call."""
        stacked = {tensor: input_value(tensor, inputs[tensor.name]) for tensor in self.graph.inputs}
        count = len(next(iter(inputs.values())))
        for node in self._nodes:
            if node.outputs[0] in self._shared:
                continue
            values = [stacked.get(tensor) or self._shared_value(tensor) if tensor else None for tensor in node.inputs]
            varies = [tensor in stacked for tensor in node.inputs]
            if not any(varies) or node.op_type == "Shape":
                self._shared |= zip(node.outputs, self._compute(node, _sample(values, varies, 0)), strict=False)
            else:
                stacked |= zip(node.outputs, self._on_all(node, values, varies, count), strict=False)
        for tensor in self.graph.outputs:
            stacked[tensor] = stacked.get(tensor) or _repeated(self._shared_value(tensor), count)
        return stacked

    def _shared_value(self, tensor: Tensor) -> Value:
        if tensor not in self._shared:
            self._shared[tensor] = stored_value(tensor)
        return self._shared[tensor]

    def _compute(self, node: Node, values: Sequence[Value | None]) -> list[Value]:
        call = Call(node, values, self.graph.opset, self.platform)
        own = None if node.op_type in DEFINITIONS else FLOAT_LAYERS.get(node.op_type, by_onnx)
        return [replace(result, doubt=None) if result.doubt else result for result in compute(call, own)]

    def _on_all(self, node: Node, values: list[Value | None], varies: list[bool], count: int) -> list[Value]:
        first, present = values[0], [(value, own) for value, own in zip(values, varies, strict=True) if value]
        rank = max(value.data.ndim - own for value, own in present)
        if node.op_type in _ELEMENTWISE:
            aligned = [
                value.holding(np.expand_dims(value.data, tuple(range(1, 2 + rank - value.data.ndim))))
                if value and own
                else value
                for value, own in zip(values, varies, strict=True)
            ]
            return self._compute(node, aligned)
        if node.op_type in _JOINS and (axis := node.attributes.get("axis", node.attributes.get("dim"))) is not None:
            shifted = copy.copy(node)
            shifted.attributes = {**node.attributes, "axis": axis + (axis >= 0)}
            return self._compute(shifted, [value if own else _repeated(value, count) for value, own in present])
        if first and not any(varies[1:]):
            shape = first.data.shape[1:]
            if node.op_type in _BY_BATCH and shape[1:]:
                results = self._compute(node, [first.holding(first.data.reshape(-1, *shape[1:])), *values[1:]])
                return [y.holding(y.data.reshape(count, -1, *y.data.shape[1:])) for y in results]
            if node.op_type in DEFINITIONS and DEFINITIONS[node.op_type].moves and node.op_type != "MaxPool":
                rows = first.data.reshape(count, -1)
                places = self._compute(node, [Value(np.arange(rows.shape[1]).reshape(shape)), *values[1:]])
                return [first.holding(rows[:, place.data]) for place in places]
        each = (self._compute(node, _sample(values, varies, index)) for index in range(count))
        return [ys[0].holding(np.stack([y.data for y in ys])) for ys in zip(*each, strict=True)]


def _sample(values: Sequence[Value | None], varies: Sequence[bool], index: int) -> list[Value | None]:
    return [
        value.holding(value.data[index]) if value and own else value for value, own in zip(values, varies, strict=True)
    ]


def _repeated(value: Value, count: int) -> Value:
    return value.holding(np.broadcast_to(value.data, (count, *value.data.shape)))

"""Asking onnx about a standard operator for which the records name no shape or value function."""

from __future__ import annotations

import warnings
from contextlib import suppress
from importlib import import_module
from math import prod
from typing import Any

from lnnkb.graph.model import Dynamic, Graph, Node, Tensor
from lnnkb.graph.shapes import KNOWN_SHAPES

_MOST_VALUES = 1024


def ask_onnx(node: Node, opset: int | None) -> None:
    """Fill in what inference left open of the node's results, where its operands allow that."""
    operands, result = list(node.reads()), node.outputs[0]
    small = all(_is_small_constant(tensor) for tensor in operands)
    wanted = result.true_shape is None or (small and result.load is None and (result.size or 0) <= _MOST_VALUES)
    if not wanted or node.domain or any(tensor.dims is None or tensor.dynamic for tensor in operands):
        return
    if any(isinstance(value, Graph) for value in node.attributes.values()):
        return
    # Not among the suppressed errors: without onnx, the findings behind this node would silently be lost.
    import_module("onnx.reference" if small else "onnx.shape_inference")
    # For a node that they do not know or that is malformed, onnx and numpy raise errors of every type.
    with suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (_evaluate if small else _infer_shapes)(node, opset)


def _is_small_constant(tensor: Tensor) -> bool:
    values = tensor.values if tensor.constant and (tensor.size or 0) <= _MOST_VALUES else None
    return values is not None and not any(isinstance(value, Dynamic) for value in values)


def _infer_shapes(node: Node, opset: int | None) -> list[tuple[int, ...]]:
    from onnx import shape_inference

    from lnnkb.graph.writer import to_proto

    inferred = shape_inference.infer_shapes(to_proto(_alone(node, opset), "node")).graph
    types = {value.name: value.type.tensor_type for value in inferred.value_info}
    found = [types[f"result{index}"] for index in range(len(node.outputs))]
    if not all(it.HasField("shape") and all(dim.HasField("dim_value") for dim in it.shape.dim) for it in found):
        return []
    shapes = node.attributes[KNOWN_SHAPES] = [tuple(dim.dim_value for dim in it.shape.dim) for it in found]
    for tensor, shape in zip(node.outputs, shapes, strict=True):
        tensor.true_shape = shape
    return shapes


def _evaluate(node: Node, opset: int | None) -> None:
    from onnx.reference import ReferenceEvaluator

    from lnnkb.graph.writer import to_proto

    # The shape comes first: a few small numbers can ask for a tensor of any size.
    if not (shapes := _infer_shapes(node, opset)) or max(map(prod, shapes)) > _MOST_VALUES:
        return
    names = [f"result{index}" for index in range(len(shapes))]
    results: Any = ReferenceEvaluator(to_proto(_alone(node, opset), "node")).run(names, {})
    for tensor, values in zip(node.outputs, results, strict=True):
        tensor.dtype, tensor.load = values.dtype.name, values.ravel().tolist().copy


def _alone(node: Node, opset: int | None) -> Graph:
    """Weights become inputs, so that they are not copied."""
    twins = {tensor: tensor.like(f"operand{index}") for index, tensor in enumerate(node.reads())}
    for tensor, twin in twins.items():
        twin.constant, twin.dim_names = _is_small_constant(tensor), ()
    results = [Tensor(f"result{index}") for index in range(len(node.outputs))]
    attributes = {name: value for name, value in node.attributes.items() if name != KNOWN_SHAPES}
    lone = Node("node", node.op_type, [tensor and twins[tensor] for tensor in node.inputs], results, attributes)
    return Graph([lone], [twin for twin in twins.values() if not twin.constant], [], opset)

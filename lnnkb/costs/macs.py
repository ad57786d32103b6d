"""Multiply-accumulates of convolutions, linear layers, matrix products and recurrent layers, without biases.

An operator is counted by the shape function that its record names, so every spelling of a convolution counts alike.
"""

from collections.abc import Callable
from math import prod

from lnnkb.engine.inference import infer, normalise_attributes
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node, execution_order
from lnnkb.graph.shapes import Dims, NoShape, Operands
from lnnkb.records.terms import UNRECORDED

# These multiply, or may, but their records do not say how much.
_UNCOUNTED = {
    *("ConvInteger", "QLinearConv", "MatMulInteger", "QLinearMatMul", "Einsum"),
    *("FFNInt", "SparifyFFNInt", "MultiheadAttention", UNRECORDED),
}


def with_true_shapes(graph: Graph, target: Target) -> Graph:
    """A copy of the live nodes, sized by the operators' definitions; the packer miscounts some shapes."""
    copy = graph.copy()
    for node in copy.nodes:
        for tensor in node.outputs:
            tensor.constant = False  # an earlier analysis may have folded it, which would hide its node
    live = set(execution_order(copy.nodes, copy.outputs))
    copy.nodes = [node for node in copy.nodes if node in live]
    for node in copy.nodes:
        normalise_attributes(node, target)
        infer(node, target)
        for tensor in node.outputs:
            tensor.shape = tensor.true_shape
    return copy


def _recurrent(operands: Operands, _: Dims) -> int:
    """Linger's layer of one direction. Its two weight matrices come last, before the biases."""
    shapes = [operands.dims(index) for index, tensor in enumerate(operands.inputs) if tensor and tensor.constant]
    from_input, from_state = [shape for shape in shapes if len(shape) == 2][-2:]
    return prod(operands.dims()[:-1]) * (prod(from_input) + prod(from_state))


def _attention(operands: Operands, output: Dims) -> int:
    keys = operands.dims(1)[-2]
    return (prod(operands.dims()) + prod(output)) * keys


_COUNTS: dict[str, Callable[[Operands, Dims], int]] = {
    "conv": lambda operands, output: prod(output) * prod(operands.dims(1)[1:]),
    "conv_transpose": lambda operands, _: prod(operands.dims()) * prod(operands.dims(1)[1:]),
    "linear": lambda operands, _: prod(operands.dims()[:-1]) * prod(operands.dims(1)),
    "gemm": lambda operands, output: output[0] * prod(operands.dims(1)),
    "matmul": lambda operands, output: prod(output) * operands.dims()[-1],
    "recurrent": _recurrent,
    "onnx_recurrent": lambda operands, _: (
        prod(operands.dims()[:-1]) * (prod(operands.dims(1)) + prod(operands.dims(2)))
    ),
    "attention": _attention,
}


def count_macs(node: Node, target: Target) -> int | None:
    """For a node of `with_true_shapes`. None if a size is missing, or the operator's arithmetic is not recorded."""
    record = target.operator(node.op_type).record
    if record.operator in _UNCOUNTED or any(isinstance(value, Graph) for value in node.attributes.values()):
        return None
    if record.shape not in _COUNTS:
        return 0
    if (output := node.outputs[0].dims) is None:
        return None
    try:
        return int(_COUNTS[record.shape](Operands(node.inputs, node.attributes, len(node.outputs)), output))
    except (NoShape, LookupError, ValueError):
        return None


def total_macs(graph: Graph, target: Target) -> int | None:
    counts = [count_macs(node, target) for node in with_true_shapes(graph, target).nodes]
    return None if None in counts else sum(filter(None, counts))

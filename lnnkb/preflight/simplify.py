"""Removing what differs between exporters and opsets: size arithmetic, no-ops, and lists moved into inputs."""

from lnnkb.engine.inference import infer, normalise_attributes
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.preflight.constructs import operand, whole_numbers

_LISTS_AS_INPUTS = {"Squeeze": "axes", "Unsqueeze": "axes", "Split": "split"}
"""Linger exports at opset 12, where these are still attributes."""


def simplify(graph: Graph, target: Target) -> None:
    """Infer the graph's tensors, and leave only the nodes that compute on its inputs."""
    graph.prune()
    same_as: dict[Tensor | None, Tensor] = {}
    for node in graph.nodes:
        node.inputs = [same_as.get(tensor, tensor) for tensor in node.inputs]
        node.captured = [same_as.get(tensor, tensor) for tensor in node.captured]
        normalise_attributes(node, target)
        infer(node, target)
        folded = node.op_type == "Shape" or all(tensor.constant for tensor in node.reads())
        for tensor in node.outputs:
            tensor.constant, tensor.shape = folded, tensor.true_shape
        if folded:
            continue
        if node.op_type in ("Identity", "Dropout") and (source := node.inputs[0]):
            same_as[node.outputs[0]] = source
        _as_opset_12(node, graph.opset)
    graph.outputs = [same_as.get(tensor, tensor) for tensor in graph.outputs]
    # Pruning forgets who made a folded tensor; a chunk and a stacked layer are known by just that.
    for node in graph.nodes:
        if node.op_type == "Slice" and _has_chunk_bounds(node):
            node.marks |= {"chunk"}
        elif node.op_type in ("LSTM", "GRU") and _has_later_state(node):
            node.marks |= {"later-layer"}
    graph.prune()


def _as_opset_12(node: Node, opset: int | None) -> None:
    name = _LISTS_AS_INPUTS.get(node.op_type)
    listed = node.inputs[1] if len(node.inputs) == 2 else None
    if name and listed and listed.constant and listed.dtype == "int64" and (values := listed.values) is not None:
        node.attributes[name], node.inputs = tuple(values), node.inputs[:1]
    elif node.op_type in ("Softmax", "LogSoftmax"):
        node.attributes.setdefault("axis", 1 if opset and opset < 13 else -1)
    elif node.op_type == "Resize":
        node.inputs = [
            it or constant_tensor(f"{node.name}.{n}", "float32", (0,), ()) for n, it in enumerate(node.inputs)
        ]
    elif node.op_type in ("Add", "Mul") and listed and node.inputs[0] and node.inputs[0].constant:
        node.inputs.reverse()


def _has_chunk_bounds(node: Node) -> bool:
    """TorchScript computes the end of a chunk as (size + n - 1) / n * i."""
    tensor = node.inputs[2] if len(node.inputs) > 2 else None
    for op_type in ("Mul", "Div", "Add"):
        if not (tensor and tensor.producer and tensor.producer.op_type == op_type and tensor.producer.inputs):
            return False
        tensor = tensor.producer.inputs[0]
    return True


def _has_later_state(node: Node) -> bool:
    """Each layer of one recurrent module takes its own slice of a common tensor of zeros."""
    state = operand(node, 5)
    cut = state.producer if state and state.constant else None
    return cut is not None and cut.op_type == "Slice" and any(whole_numbers(operand(cut, 1)))

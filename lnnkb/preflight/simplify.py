"""Removing what differs between exporters and opsets: size arithmetic, no-ops, and lists moved into inputs."""

from dataclasses import replace

from lnnkb.engine.inference import infer, normalise_attributes
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.preflight.by_onnx import ask_onnx
from lnnkb.preflight.constructs import operand, whole_numbers

_LISTS_AS_INPUTS = {"Squeeze": "axes", "Unsqueeze": "axes", "Split": "split"}
"""Linger exports at opset 12, where these are still attributes."""


def simplify(graph: Graph, target: Target, *, keep_casts: bool = True) -> None:
    """Infer the graph's tensors, and leave only the nodes that compute on its inputs.

    A cast from one real type to another is the user's own only in a float32 model that PyTorch wrote.
    """
    graph.prune()
    same_as: dict[Tensor | None, Tensor] = {}
    pending, graph.nodes = graph.nodes[::-1], []
    while pending:
        node = pending.pop()
        node.inputs = [same_as.get(tensor, tensor) for tensor in node.inputs]
        node.captured = [same_as.get(tensor, tensor) for tensor in node.captured]
        if node.op_type == "If" and (branch := _taken_branch(node)):
            pending += reversed(branch)
            continue
        graph.nodes.append(node)
        normalise_attributes(node, target)
        infer(node, target)
        ask_onnx(node, graph.opset)
        folded = node.op_type == "Shape" or all(tensor.constant for tensor in node.reads())
        for tensor in node.outputs:
            tensor.constant, tensor.shape = folded, tensor.true_shape
        idle_cast = node.op_type == "Cast" and not keep_casts and "float" in (node.outputs[0].dtype or "")
        if idle_cast:
            node.outputs[0].dtype = "float32"
        if folded:
            continue
        source = operand(node, 0)
        if source and (node.op_type in ("Identity", "Dropout") or (idle_cast and source.dtype == "float32")):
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


def _taken_branch(node: Node) -> list[Node]:
    """The nodes that stand for an If whose condition is known, such as the one that `x.squeeze(2)` becomes."""
    test = operand(node, 0)
    values = test.values if test and test.constant and test.size == 1 else None
    body = node.attributes.get("then_branch" if values[0] else "else_branch") if values else None
    if not isinstance(body, Graph) or len(body.outputs) != len(node.outputs):
        return []
    # The body still reads the file's own tensors, which have the names that `captured` had before any was replaced.
    outer = (
        dict(zip((tensor.name for tensor in node.origin.captured), node.captured, strict=True)) if node.origin else {}
    )
    branch = body.copy()
    for inner in branch.nodes:
        inner.inputs = [tensor and outer.get(tensor.name, tensor) for tensor in inner.inputs]
        inner.captured = [outer.get(tensor.name, tensor) for tensor in inner.captured]
        if inner.origin:
            inner.origin = replace(inner.origin, origin=node)
    results = [outer.get(tensor.name, tensor) for tensor in branch.outputs]
    ends = zip(results, node.outputs, strict=True)
    return [*branch.nodes, *(Node(node.name, "Identity", [result], [output], origin=node) for result, output in ends)]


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

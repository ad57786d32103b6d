"""The transposes that a converter puts around a channels-last network. Written in PyTorch, it has none of them."""

from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.preflight.constructs import operand, whole_numbers


def drop_layout_transposes(graph: Graph) -> list[str]:
    """Call it on a simplified graph. Gives what the user must do in their place."""
    remedies, same_as = [], dict[Tensor | None, Tensor]()
    for node in graph.nodes:
        node.inputs = [same_as.get(tensor, tensor) for tensor in node.inputs]
        x, y, order = operand(node, 0), node.outputs[0], whole_numbers(node.attributes.get("perm"))
        if node.op_type != "Transpose" or x is None or len(order) < 3:
            continue
        if order == (0, len(order) - 1, *range(1, len(order) - 1)) and x.is_input and x.consumers == [node]:
            x.shape, x.true_shape, x.dim_names = y.shape, y.shape, ()
            remedies.append(f"feed {x.name} with its channels first")
        elif order == (0, *range(2, len(order)), 1) and y.is_output and not y.consumers:
            remedies.append(f"read {y.name} with its channels first")
        elif order == (0, *range(2, len(order)), 1) and (layer := _linear_on_flattened(y)):
            remedies.append(f"permute the weights of {layer.root.name} to match")
        else:
            continue
        same_as[y] = x
    graph.outputs = [same_as.get(tensor, tensor) for tensor in graph.outputs]
    graph.prune()
    return remedies


def _linear_on_flattened(tensor: Tensor) -> Node | None:
    flatten = _only_reader(tensor, "Reshape", "Flatten")
    if not (flatten and tensor.shape and (shape := flatten.outputs[0].shape)) or shape[:-1] != tensor.shape[:1]:
        return None
    layer = _only_reader(flatten.outputs[0], "MatMul", "Gemm")
    return layer if layer and (weights := operand(layer, 1)) and weights.constant else None


def _only_reader(tensor: Tensor, *op_types: str) -> Node | None:
    readers = [] if tensor.is_output else tensor.consumers
    return readers[0] if len(readers) == 1 and readers[0].op_type in op_types else None

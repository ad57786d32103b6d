"""From a simplified float graph to its constructs."""

from lnnkb.graph.model import Graph, Node
from lnnkb.preflight import formulas, layers, recurrent  # noqa: F401 (they register their patterns)
from lnnkb.preflight.constructs import PATTERNS, Constructs, operand


def recognise(graph: Graph) -> Constructs:
    """Edits the graph. Each pattern looks only at a node's near neighbours, which keeps this linear."""
    found = Constructs(graph)
    _mark_shared_layers(found)
    for node in graph.nodes:
        if node.op_type in PATTERNS and node not in found.owners and (x := operand(node, 0)):
            PATTERNS[node.op_type](found, node, x)
    for member, owner in found.owners.items():
        owner.marks |= (member.marks & {"shared"}) | member.root.marks
    found.commit()
    return found


def _mark_shared_layers(found: Constructs) -> None:
    called = set()
    for node in found.graph.nodes:
        weights = operand(node, 1)
        if node.op_type in ("Conv", "ConvTranspose", "Gemm", "MatMul") and weights and weights.constant:
            # The dynamo exporter also shares weights that merely happen to be equal.
            place = found.modules[node]
            layer = (weights, place.path if place.call else None)
            node.marks |= {"shared"} if layer in called else set()
            called.add(layer)


def attention_modules(found: Constructs) -> list[list[Node]]:
    """The constructs inside each nn.MultiheadAttention. Call it on the recognised graph."""
    inside: dict[tuple[str, ...], list[Node]] = {}
    for node in found.graph.nodes:
        place, weights = found.modules[node], operand(node, 1)
        # That module applies the weights of its out_proj itself, where any other would call the layer.
        borrows = weights and weights.name.endswith("out_proj.weight") and "function" in node.marks
        if place.path is not None and (place.torch_class == "MultiheadAttention" or (borrows and not place.call)):
            inside[place.path] = []
    for node in found.graph.nodes if inside else ():
        if (path := found.modules[node].path) in inside:
            inside[path].append(node)
    return list(inside.values())

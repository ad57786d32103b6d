"""The float graph as PyTorch constructs: one node for each, however many the exporter wrote."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.preflight.modules import Modules


def is_foreign(graph: Graph) -> bool:
    """Whether the file says that another tool than PyTorch wrote it. Its nodes are then not the user's spelling."""
    return graph.producer_name not in ("lnnkb", "") and "torch" not in graph.producer_name.lower()


@dataclass(slots=True, eq=False)
class ConstructGraph(Graph):
    """A graph that needs no recognising: each node is one construct, and has the marks of how it was spelled."""

    asides: list[Node] = field(default_factory=list)
    """What is judged by Linger's records, and leaves no node."""
    members: dict[Node, list[Node]] = field(default_factory=dict)
    """As in `Constructs`. They stand in `nodes` too, ahead of their construct."""


class Constructs:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.modules = Modules(graph.nodes)
        self.members: dict[Node, list[Node]] = {}
        """For each node that a pattern made, the float nodes that it stands for."""
        self.owners: dict[Node, Node] = {}
        """The other way round."""
        self.foreign = is_foreign(graph)
        self.spellings: list[tuple[Node, str]] = []
        """Nodes that PyTorch cannot write as they stand, each with the exact spelling that is judged in its place."""

    def add(
        self,
        op_type: str,
        origin: Node,
        inputs: Sequence[Tensor | None],
        outputs: Sequence[Tensor],
        attributes: dict[str, Any] | None = None,
        marks: Iterable[str] = (),
        members: Sequence[Node] = (),
    ) -> Node:
        """A construct that takes the place of its `members`, given in execution order. Findings name `origin`."""
        name = origin.name if members else f"{origin.name}/{op_type}_{len(self.members)}"
        node = Node(name, op_type, list(inputs), list(outputs), attributes or {}, origin=origin)
        node.marks = self.modules.spelling_marks(list(members) or [origin]) | set(marks)
        self.members[node] = list(members)
        self.owners |= dict.fromkeys(members, node)
        return node

    def reader(self, tensor: Tensor, *op_types: str) -> Node | None:
        """The only node that reads the tensor, if it has one of these types."""
        if len(tensor.consumers) != 1 or tensor.is_output:
            return None
        node = tensor.consumers[0]
        return node if node.op_type in op_types and node not in self.owners else None

    def writer(self, tensor: Tensor | None, *op_types: str) -> Node | None:
        """The node that computes the tensor for a single reader, if it has one of these types."""
        if tensor is None or len(tensor.consumers) != 1 or tensor.is_output:
            return None
        node = tensor.producer
        return node if node and node.op_type in op_types and node not in self.owners and operand(node, 0) else None

    def commit(self) -> None:
        kept = [node for node in self.graph.nodes if node not in self.owners]
        for node in kept:
            node.marks |= self.modules.spelling_marks([node])
        self.graph.nodes = [*kept, *self.members]
        self.graph.prune()


Pattern = Callable[[Constructs, Node, Tensor], None]
"""Given a node and its first input, adds the construct that the node is part of, if any."""
PATTERNS: dict[str, Pattern] = {}


def pattern(*op_types: str) -> Callable[[Pattern], Pattern]:
    def register(function: Pattern) -> Pattern:
        PATTERNS.update(dict.fromkeys(op_types, function))
        return function

    return register


def operand(node: Node, index: int) -> Tensor | None:
    return node.inputs[index] if index < len(node.inputs) else None


def other_operand(node: Node, tensor: Tensor) -> Tensor | None:
    return operand(node, 1 if node.inputs[0] is tensor else 0)


def whole_numbers(value: Any) -> tuple[int, ...]:
    """A list attribute, or a small constant's values; empty for anything else."""
    if isinstance(value, Tensor):
        value = tuple(value.values or ()) if value.constant and (value.size or 0) <= 64 else ()
    return value if isinstance(value, tuple) and all(isinstance(item, int) for item in value) else ()


def shaped(name: str, shape: Sequence[int | None] | None, *, constant: bool = False) -> Tensor:
    dims = None if shape is None else tuple(shape)
    return Tensor(name, "float32", dims, dims, constant=constant)

"""One rewrite's view of the graph. Changes are collected and applied together, which keeps a pass linear."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lnnkb.engine.alike import operator_facts
from lnnkb.engine.judge import Judge, Undecided
from lnnkb.errors import RecordError
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.records.expression.evaluate import Unknown

if TYPE_CHECKING:
    from lnnkb.records.models.rewrite import Rewrite


class Edit:
    def __init__(self, graph: Graph, record: Rewrite, judge: Judge) -> None:
        self.graph, self.record, self.target = graph, record, judge.target
        self.notes: list[str] = []
        self.altered: set[Node] = set()
        """Nodes whose attributes or outputs changed, and so need inferring again."""
        self.changed = False
        self._judge = judge
        self._added: list[Node] = []
        self._removed: set[Node] = set()
        self._substitutes: dict[Tensor, Tensor] = {}

    def operator(self, node: Node) -> str:
        return self.target.operator(node.op_type).name

    def listed(self, constant: str) -> list[str]:
        value = self.record.constants.get(constant, [])
        return value if isinstance(value, list) else []

    def number(self, constant: str) -> int:
        if not isinstance(value := self.record.constants.get(constant), int):
            raise RecordError(f"{self.record.file}: the constant {constant!r} must be a number")
        return value

    def triggered(self) -> Iterator[tuple[Node, dict[str, Any]]]:
        """The nodes whose trigger holds, each with the record's parameters for it."""
        for node in self.graph.nodes:
            formulas = self.record.operators.get(self.operator(node))
            if formulas is None or node in self._removed:
                continue
            facts = operator_facts(node, self.target)
            try:
                if "when" in formulas and not facts.formula(formulas["when"], False):
                    continue
                parameters = {name: facts.formula(formula) for name, formula in formulas.items()}
            except Unknown as missing:
                # What the packer makes of the node decides which of its claims applies.
                claims, says = facts.operator.claims, self.record.summary
                rule = claims[-1].rule if claims else f"{facts.operator.name}/"
                self._judge.undecided.append(Undecided(rule, "pack", says, node, str(missing)))
                continue
            yield node, parameters

    def mark(self, node: Node, mark: str) -> None:
        """Also marks the nodes of the same operator that it came from, so the user's node gets the right claim."""
        source: Node | None = node
        while source and self.operator(source) == self.operator(node):
            source.marks |= {mark}
            source = source.origin

    def add(
        self, origin: Node, op_type: str, suffix: str, inputs: Iterable[Tensor | None], output: Tensor | list[Tensor]
    ) -> Node:
        outputs = output if isinstance(output, list) else [output]
        node = Node(f"{origin.name}_{suffix}", op_type, list(inputs), outputs, origin=origin)
        node.marks = frozenset({"derived", self.record.rewrite})
        self._added.append(node)
        self.changed = True
        return node

    def alter(self, node: Node) -> None:
        self.altered.add(node)
        self.changed = True

    def remove(self, node: Node, mark: str) -> None:
        self.mark(node, mark)
        self._removed.add(node)
        self.changed = True

    def bypass(self, node: Node, mark: str = "removed") -> None:
        """Remove a node, and let its readers read its first input."""
        self._substitutes[node.outputs[0]] = self.source(node)
        self.remove(node, mark)

    def source(self, node: Node) -> Tensor:
        """The node's first input, once bypassed nodes are gone."""
        tensor = (node.inputs[0] if node.inputs else None) or Tensor("")
        return self._substitutes.get(tensor, tensor)

    def commit(self) -> None:
        if not self.changed:
            return
        graph, substitutes = self.graph, self._substitutes
        graph.nodes = [node for node in (*graph.nodes, *self._added) if node not in self._removed]
        if substitutes:
            for node in graph.nodes:
                node.inputs = [tensor and substitutes.get(tensor, tensor) for tensor in node.inputs]
            graph.outputs = [substitutes.get(tensor, tensor) for tensor in graph.outputs]
        graph.prune()


def index_list(name: str, *values: int) -> Tensor:
    return constant_tensor(name, "int64", (len(values),), values)

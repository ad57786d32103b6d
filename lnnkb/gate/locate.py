"""Finding the first node whose result is wrong, by running models that end earlier. No special simulator is needed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from lnnkb.errors import LnnkbError
from lnnkb.gate.attempt import Attempt, run_attempt
from lnnkb.gate.tools import Tools
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor, execution_order
from lnnkb.graph.reader import read_graph
from lnnkb.graph.writer import to_proto
from lnnkb.reference import evaluate

_MOST_RUNS = 24


@dataclass(frozen=True)
class Culprit:
    node: Node
    unchecked: int
    """How many nodes ahead of it could not be run alone, and so may be wrong too."""


def first_wrong_node(attempt: Attempt, tools: Tools) -> Culprit | None:
    """None if the fault shows in no part: it then lies in the whole, such as its memory plan or its state."""
    assert attempt.trial
    graph, fed = read_graph(attempt.model), attempt.trial.fed
    values = evaluate(graph, attempt.trial.inputs, attempt.platform)
    visible = [
        node
        for node in execution_order(graph.nodes, graph.outputs)
        if (value := values[node.outputs[0].name]).scale and not value.is_float and node.op_type != "Quant"
    ]

    def is_wrong(node: Node) -> bool | None:
        part = _ending_at(graph, node.outputs[0], values[node.outputs[0].name].data.ndim)
        names = {tensor.name for tensor in part.tensors()}
        placed = {name: where for name, where in attempt.options.memory.items() if name in names or name == "params"}
        options = replace(attempt.options, memory=placed, inputs=(), outputs=())
        given = {tensor.name: fed[tensor.name] for tensor in part.inputs if tensor.name in fed}
        try:
            ran = run_attempt(Attempt(to_proto(part, "part"), attempt.platform, options, given), own_tools)
        except LnnkbError:
            return None
        return ran.outcome == "mismatch" if ran.outcome in ("mismatch", "matched", "ran") else None

    own_tools = replace(tools, validator=None)
    return bisect_nodes(visible, is_wrong)


def bisect_nodes(nodes: list[Node], is_wrong: Callable[[Node], bool | None]) -> Culprit | None:
    """`nodes` are in execution order. A right result clears all that it is computed from; None says nothing."""
    suspects, skipped, found = list(nodes), set[Node](), None
    for _ in range(_MOST_RUNS):
        if not (untried := [node for node in suspects if node not in skipped]):
            break
        middle = untried[len(untried) // 2]
        ancestors = _ancestors(middle)
        if (wrong := is_wrong(middle)) is None:
            skipped.add(middle)
        else:
            found = middle if wrong else found
            suspects = [node for node in suspects if node is not middle and (node in ancestors) == wrong]
    return Culprit(found, len(suspects)) if found else None


def _ancestors(node: Node) -> set[Node]:
    pending, seen = [node], set[Node]()
    for current in pending:
        fresh = {tensor.producer for tensor in current.reads() if tensor.producer} - seen
        seen |= fresh
        pending += fresh
    return seen


def _ending_at(graph: Graph, tensor: Tensor, rank: int) -> Graph:
    nodes = execution_order(graph.nodes, [tensor])
    read = {source for node in nodes for source in node.reads()}
    if not any(source.constant for source in read):  # the packer cannot write a graph without a constant
        same = constant_tensor("part.shape", "int64", (rank,), [0] * rank)
        nodes.append(Node("part.end", "Reshape", [tensor, same], [tensor := Tensor("part.out")]))
    return Graph(nodes, [source for source in graph.inputs if source in read], [tensor], graph.opset)

"""Nodes that are alike give the same answers, so an expression is evaluated once for all of them.

Networks repeat their blocks, a node is judged at several moments, and `fix` judges all that it left alone again.
Only the facts listed here are taken to be alike. Whatever reads another, such as a name or a weight, is evaluated
for each node.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from lnnkb.engine.facts import OPEN_ATTRIBUTES, OPEN_SCALES, NodeFacts
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.graph.model import Dynamic, Node, Tensor
from lnnkb.records.expression.evaluate import Unknown, evaluate

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Condition

_NODE_FACTS = {
    *("marks", "op_type", "inputs", "outputs", "recorded_inputs", "recorded_outputs", "missing_inputs"),
    *("all_constant", "empty_attributes", "workspace_bytes", "beyond_measured"),
}
_TENSOR_FACTS = {
    *("dtype", "rank", "shape", "true_shape", "size", "item_bytes", "bytes", "layout", "dynamic", "from_dynamic_shape"),
    *("constant", "memory", "shared", "is_input", "is_output", "uses", "scale", "producer"),
}
_MOST_READERS = 4
"""The readers of a tensor with more are not listed in a likeness, which would take quadratic time."""
_MOST_KEPT = 2048
_STATE = attrgetter(
    *("dtype", "shape", "true_shape", "scale", "layout", "memory"),
    *("constant", "from_dynamic_shape", "is_input", "is_output"),
)
_OP_TYPE = attrgetter("op_type")

Answers = dict[str, dict[str, Any]]
"""The values of expressions, by the record that they stand in."""


def _likeness(node: Node) -> Hashable | None:
    """Equal for nodes that agree in all of the listed facts. None for a node that is like no other."""
    tensors, marks = node.inputs + node.outputs, node.root.marks
    if node.captured or len(set(tensors)) < len(tensors) or OPEN_ATTRIBUTES in marks or OPEN_SCALES in marks:
        return None
    facts: list[Any] = [node.op_type, node.marks, len(node.inputs), node.workspace and node.workspace.bytes]
    sizes: list[int | None] = []
    for tensor in tensors:
        if tensor is None:
            facts.append(None)
            continue
        readers = tensor.consumers
        sizes += (tensor.shape or ()) + (tensor.true_shape or ())
        facts += (_STATE(tensor), tensor.producer and tensor.producer.op_type, len(readers))
        if len(readers) <= _MOST_READERS:
            facts += map(_OP_TYPE, readers)
    # A dynamic size compares equal to its maximum.
    return None if Dynamic in map(type, sizes) else (*facts, *node.attributes, *node.attributes.values())


def answers_for(node: Node, target: Target) -> Answers | None:
    """What nodes like this one have answered so far."""
    if (likeness := _likeness(node)) is None:
        return None
    if len(target.answers) >= _MOST_KEPT:
        target.answers.clear()
    try:
        return target.answers.setdefault(likeness, {})
    except TypeError:  # an attribute that lnnkb has set itself may be a list
        return None


def shared_facts(node: Node, target: Target, operator: ScopedOperator, answers: Answers | None) -> NodeFacts:
    """For a node that does not change while they are in use."""
    if answers is None:
        return NodeFacts(node, target, operator)
    return _SharedFacts(node, target, operator, answers.setdefault(operator.name, {}))


def operator_facts(node: Node, target: Target) -> NodeFacts:
    """The shared facts of a node under its own operator's record."""
    return shared_facts(node, target, target.operator(node.op_type), answers_for(node, target))


class _SharedFacts(NodeFacts):
    __slots__ = ("_answers", "_own", "_own_reads")

    def __init__(self, node: Node, target: Target, operator: ScopedOperator, answers: dict[str, Any]) -> None:
        self.node, self.target, self.operator, self._known = node, target, operator, {}
        self._answers = answers
        self._own: dict[str, Any] = {}
        """The values that are this node's alone; `_known` has the others."""
        self._own_reads = 0

    def evaluate(self, expression: str) -> Any:
        if expression in self._answers:
            return self._answers[expression]
        before = self._own_reads
        value = evaluate(expression, self)
        if before == self._own_reads and (type(value) is bool or _holds_no_tensor(value)):
            self._answers[expression] = value
        return value

    def unsettled(self, moment: str, conditions: Sequence[Condition]) -> Sequence[Condition]:
        answers, key = self._answers, f"@{moment}"
        if key not in answers:
            answers[key] = None  # the first node of its likeness evaluates them all
        elif answers[key] is None:
            answers[key] = [it for it in conditions if not answers.get(it.test) and answers.get(it.when, True)]
        left: Sequence[Condition] | None = answers[key]
        return conditions if left is None else left

    def get(self, name: str) -> Any:
        if name in self._known:
            value = self._known[name]
        elif name in self._own:
            value = self._own[name]
            self._own_reads += 1
        else:
            before, value = self._own_reads, self._find(name)
            if not (name in self.operator.declared or name in self.target.constants or name in _NODE_FACTS):
                self._own_reads += 1
            (self._known if before == self._own_reads else self._own)[name] = value
        if type(value) is Unknown:
            raise Unknown(*value.args)
        return value

    def member(self, tensor: Any, fact: str) -> Any:
        if fact not in _TENSOR_FACTS and not (
            fact == "consumers" and type(tensor) is Tensor and len(tensor.consumers) <= _MOST_READERS
        ):
            self._own_reads += 1
        return NodeFacts.member(self, tensor, fact)


def _holds_no_tensor(value: Any) -> bool:
    return all(map(_holds_no_tensor, value)) if isinstance(value, tuple) else type(value) is not Tensor

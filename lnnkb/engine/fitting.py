"""How many channels fit, for a rule whose advice is to use fewer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.inference import infer
from lnnkb.engine.matching import holds
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.models.operator import Condition


def with_channel_count(advice: str, broken: Condition, node: Node, target: Target) -> str:
    """The count meets this rule, and every other of the operator's that asks for fewer channels at that stage."""
    words, x = broken.channel_count_after, node.inputs[0] if node.inputs else None
    if not (words and words in advice and x and x.dims and len(x.dims) > 2):
        return advice
    # A grouped convolution is judged group by group, and a count for one piece would mislead.
    if any(judged.attributes.get("group", 1) not in (1, x.dims[1]) for judged in (node, node.root)):
        return advice
    conditions = [rule for group in target.operator(node.op_type).conditions.values() for rule in group]
    alike = [rule for rule in conditions if rule.stage == broken.stage and rule.channel_count_after]

    def too_many(channels: int, rules: Sequence[Condition] = alike) -> bool:
        facts = NodeFacts(_with_channels(node, channels, target), target)
        try:
            return not all(holds(rule, facts) for rule in rules)
        except Unknown:
            return True

    # One channel would make a dense convolution count as depthwise.
    most = bisect_left(range(2, x.dims[1]), True, key=too_many) + 1
    if most < 2 or too_many(most) or not too_many(x.dims[1], [broken]):
        return advice
    return advice.replace(words, f"{words} (at most {most} here)", 1)


def _with_channels(node: Node, channels: int, target: Target) -> Node:
    inputs = [tensor and tensor.like(tensor.name) for tensor in node.inputs]
    twin = Node(node.name, node.op_type, inputs, [it.like(it.name) for it in node.outputs], dict(node.attributes))
    twin.marks = node.marks
    depthwise = node.attributes.get("group", 1) != 1
    transposed = target.operator(node.op_type).record.shape == "conv_transpose"
    axes = (1, 0, 0) if depthwise else (1, 0 if transposed else 1)
    for tensor, axis in zip(inputs, axes, strict=False):
        if tensor and tensor.shape:
            tensor.shape = tensor.true_shape = (*tensor.shape[:axis], channels, *tensor.shape[axis + 1 :])
    if depthwise:
        twin.attributes["group"] = channels
    layouts = [tensor.layout for tensor in twin.outputs]
    infer(twin, target)
    for tensor, layout in zip(twin.outputs, layouts, strict=True):
        tensor.layout = layout
    return twin

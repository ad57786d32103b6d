"""How large a node is, beside the largest of its operator that the simulator was seen to get right."""

from __future__ import annotations

from collections.abc import Iterator

from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.ranges import MEASURES, Sizes

SIZE_RULE = "Node/measured-size"


def sizes_of(node: Node, target: Target) -> Sizes:
    """Raises Unknown if a shape is missing."""
    has_weights = bool(target.operator(node.op_type).record.memory.prefetched)
    weights = [tensor for tensor in node.reads() if tensor.constant and has_weights]
    inputs = [tensor for tensor in node.reads() if tensor not in weights]
    shapes = []
    for tensor in (*inputs, *node.outputs):
        if tensor.dims is None:
            raise Unknown(f"the shape of {tensor.name}")
        shapes.append((1, 1, 1, *map(int, tensor.dims)))
    values = (max((int(tensor.size or 0) for tensor in group), default=0) for group in (inputs, node.outputs, weights))
    return (
        *values,
        max(max(shape[:-2]) for shape in shapes),
        max(shape[-2] for shape in shapes),
        max(shape[-1] for shape in shapes),
    )


def measured_range(operator: str, target: Target) -> Sizes | None:
    """Evidence that holds no sizes, as that of an older overlay, takes them from what it was derived from."""
    ranges, platform = target.record(operator).record.ranges, target.platform
    places = ((release, name) for release in target.lineage for name in (platform.platform, platform.like) if name)
    return next((ranges[place] for place in places if place in ranges), None)


def beyond_measured(node: Node, target: Target) -> Iterator[str]:
    """In words, each way in which the node lies outside all that was measured."""
    if any(tensor.size == 0 for tensor in node.outputs):
        yield "an output has no values"
    elif limits := measured_range(target.operator(node.op_type).name, target):
        for measure, size, limit in zip(MEASURES, sizes_of(node, target), limits, strict=True):
            if size > limit:
                yield f"{measure} has {size} values, and at most {limit} were measured"

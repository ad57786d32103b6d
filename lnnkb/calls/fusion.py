"""What `linger.trace_layers` makes of modules that run one after the other.

It pairs two modules if the tensor between them has one `id`. It asks neither what else a module's class does, nor who
else reads the tensor or calls the module, nor whether Python has given a freed tensor's id to another.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise

from lnnkb.calls.call import Call, ModuleCall
from lnnkb.graph.model import Node, Tensor
from lnnkb.preflight.constructs import ConstructGraph, shaped

_NORM_OF = {f"nn.Conv{kind}{rank}d": f"nn.BatchNorm{rank}d" for kind in ("", "Transpose") for rank in (1, 2)}
_WATCHED = {*_NORM_OF, *_NORM_OF.values(), "nn.ReLU", "nn.Sigmoid", "nn.Linear"}
_DEFAULT_EPS = 1e-5


def trace_layers(calls: list[Call], graph: ConstructGraph) -> None:
    """Takes each fused batch norm out of the graph, and adds an aside for each pair that changes the function."""
    inside: dict[ModuleCall, list[Call]] = {}
    for call in calls:
        for module in (module for module in call.modules if module.kind in _WATCHED):
            # They are ordered by their ends: a batch norm that holds an nn.ReLU is then not next to its convolution.
            inside[module] = [*inside.pop(module, ()), call]
    _mark_repeated_calls(calls)
    position = {call: index for index, call in enumerate(calls)}
    same_as: dict[Tensor | None, Tensor] = {}
    fused: set[Node] = set()
    for first, second in pairwise(inside):
        before, behind = inside[first][-1], inside[second]
        norm = next((call for call in behind if call.spelling.layer.function == "batch_norm"), None)
        if not (norm and before.spelling.is_module and _NORM_OF.get(first.kind) == second.kind):
            continue
        marks = _link(before, behind[0], calls[position[before] + 1 : position[behind[0]]])
        if marks is None:
            continue
        marks |= _norm_marks(norm, behind)
        if marks:
            graph.asides.append(Node(norm.label, "Fusion", [], [], origin=norm.origin, marks=frozenset(marks)))
        if "across" not in marks:
            convolution, y = before.nodes[-1], before.results[0]
            convolution.marks |= {"batch-norm"}
            convolution.inputs[2:] = [shaped(f"{before.label}.bias", (y.dims or ())[1:2], constant=True)]
            same_as |= dict.fromkeys((result for call in behind for result in call.results), y)
            fused.update(node for call in behind for node in call.nodes)
    graph.nodes = [node for node in graph.nodes if node not in fused]
    for node in graph.nodes:
        node.inputs = [same_as.get(tensor, tensor) for tensor in node.inputs]
    graph.outputs = [same_as.get(tensor, tensor) for tensor in graph.outputs]
    graph.link()


def _mark_repeated_calls(calls: list[Call]) -> None:
    called: set[Hashable] = set()
    for call in calls:
        if call.spelling.is_module and call.quantizes_input:
            call.nodes[0].marks |= {"shared"} if call.modules[0].module in called else set()
            called.add(call.modules[0].module)


def _link(before: Call, behind: Call, between: list[Call]) -> set[str] | None:
    """None if `trace_layers` cannot take the one's result for the other's input, and else the marks of that."""
    y = before.results[0]
    if behind.operand is y:
        return {"forked"} if len(y.consumers) + y.is_output > 1 else set()
    # The first result is still alive when the next tensor is made, so only a later one can get its id.
    return {"across"} if sum(bool(call.nodes) and "in-place" not in call.marks for call in between) > 1 else None


def _norm_marks(norm: Call, whole: list[Call]) -> set[str]:
    given = norm.arguments
    parts = ("affine", "track_running_stats") if norm.spelling.is_module else ("weight", "running_mean")
    tests = {
        "subclass": any(call.nodes for call in whole if call is not norm),
        "incomplete": not all(given[name] for name in parts),
        "own-eps": given["eps"] != _DEFAULT_EPS,
    }
    return {mark for mark, holds in tests.items() if holds}

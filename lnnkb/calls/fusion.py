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
_JUDGED_ALONE = frozenset(("hooked", "by-keyword", "second-name", "computed-weights"))
"""A batch norm with such a mark stays in the graph, so that its own fault is reported."""


def trace_layers(calls: list[Call], graph: ConstructGraph) -> None:
    """Takes each fused batch norm out of the graph, and adds an aside for each pair that changes the function."""
    inside: dict[ModuleCall, list[Call]] = {}
    for call in calls:
        for module in (module for module in call.modules if module.kind in _WATCHED):
            # They are ordered by their ends: a batch norm that holds an nn.ReLU is then not next to its convolution.
            inside[module] = [*inside.pop(module, ()), call]
    position = {call: index for index, call in enumerate(calls)}
    followers: dict[Hashable, set[Hashable]] = {}
    """For each module, what comes behind it in its calls: a module that it is paired with, or None."""
    pairs: list[tuple[ModuleCall, ModuleCall, set[str]]] = []
    for first, second in pairwise((*inside, None)):
        assert first
        before, after = inside[first][-1], inside[second][0] if second else None
        marks = _link(before, after, calls[position[before] + 1 : position[after]]) if after else None
        is_pair = second and marks is not None and _are_paired(first, second, before, inside[second][0])
        followers.setdefault(first.module, set()).add(_role(second) if second and is_pair else None)
        if second and is_pair and marks is not None:
            pairs.append((first, second, marks))
    leaders: dict[Hashable, set[Hashable]] = {}
    paired = {second: first.module for first, second, _ in pairs}
    for module in inside:
        leaders.setdefault(module.module, set()).add(paired.get(module))
    same_as: dict[Tensor | None, Tensor] = {}
    fused: set[Node] = set()
    for first, second, marks in pairs:
        before, behind = inside[first][-1], inside[second]
        norm = next((call for call in behind if call.spelling.layer.function == "batch_norm"), None)
        marks |= (
            {"unlike-calls"}
            if len(followers[first.module]) > 1 or (norm and len(leaders[second.module]) > 1)
            else set()
        )
        marks |= _norm_marks(norm, behind) if norm else {"relu"} if marks else set()
        if marks:
            blamed = norm or behind[0]
            graph.asides.append(Node(blamed.label, "Fusion", [], [], origin=blamed.origin, marks=frozenset(marks)))
        if norm and "across" not in marks and _JUDGED_ALONE.isdisjoint(norm.marks):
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


def _are_paired(first: ModuleCall, second: ModuleCall, before: Call, behind: Call) -> bool:
    """A batch norm is fused into a convolution. A layer before an nn.ReLU is scaled for its positive values."""
    if second.kind == "nn.ReLU":
        return first.kind not in ("nn.ReLU", "nn.Sigmoid") and "in-place" not in behind.marks
    return before.spelling.is_module and _NORM_OF.get(first.kind) == second.kind


def _role(module: ModuleCall) -> Hashable:
    """Any nn.ReLU does the same to the layer before it."""
    return module.kind if module.kind == "nn.ReLU" else module.module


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

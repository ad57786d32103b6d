"""From calls, in the order in which they are made, to the graph of constructs that the preflight judges."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Hashable, Sequence

from lnnkb.calls import builders  # noqa: F401 (they register themselves)
from lnnkb.calls.call import BUILDERS, Call, Result
from lnnkb.calls.expressions import Reader
from lnnkb.calls.fusion import trace_layers
from lnnkb.engine.target import Target
from lnnkb.errors import RecordError
from lnnkb.graph.model import Tensor
from lnnkb.graph.shapes import KNOWN_SHAPES
from lnnkb.preflight.constructs import ConstructGraph


class Network:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.calls: list[Call] = []
        self._labels: Counter[str] = Counter()

    def unique(self, label: str) -> str:
        self._labels[label] += 1
        return label if self._labels[label] == 1 else f"{label}#{self._labels[label]}"

    def add(self, call: Call, outer: Call | None = None) -> Result:
        """Writes the call's constructs. With `outer`, they count as that call's, whose `same_as` is being read."""
        spelling, layer = call.spelling, call.spelling.layer
        spelled = {
            layer.marks.get(spelling.name, ""): True,
            "function": not spelling.is_module or layer.marks.get(spelling.name) == "function",
            "in-place": call.arguments.get("inplace"),
            "keywords": layer.keywords is not None and set(call.keywords) - {"input", *layer.keywords},
        }
        call.marks |= {mark for mark, holds in spelled.items() if mark and holds}
        if outer:
            call.label, call.origin, call.nodes, call.members = outer.label, outer.origin, outer.nodes, outer.members
            call.marks |= outer.marks
        else:
            call.label = call.origin.name = self.unique(call.label)
        if layer.same_as:
            reader = Reader(self, {**call.arguments, "x": call.operand}, call)
            result: Result = reader.value(ast.parse(layer.same_as, mode="eval").body)
        elif layer.function in BUILDERS:
            result = BUILDERS[layer.function](call)
        else:
            raise RecordError(f"layers/{spelling.family}.yaml: there is no builder {layer.function!r}")
        call.results = result if isinstance(result, tuple) else (result,)
        if outer:
            outer.quantizes_input |= call.quantizes_input
        else:
            _hold_to_what_was_seen(call)
            self.calls.append(call)
        return result

    def graph(self, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> ConstructGraph:
        """Call it once: it edits the calls' nodes, as `linger.trace_layers` edits a model."""
        graph = ConstructGraph([node for call in self.calls for node in call.nodes], list(inputs), list(outputs))
        graph.members = {whole: parts for call in self.calls for whole, parts in call.members.items()}
        graph.link()
        for call in self.calls:
            cells = call.results[2:] if call.spelling.layer.function == "recurrent" else ()
            if any(cell.consumers or cell.is_output for cell in cells):
                call.nodes[0].marks |= {"cell-read"}
        _mark_shared_layers(self.calls)
        trace_layers(self.calls, graph)
        return graph


def _mark_shared_layers(calls: list[Call]) -> None:
    seen: set[Hashable] = set()
    for call in (call for call in calls if call.spelling.is_module and call.quantizes_input):
        call.nodes[0].marks |= {"shared"} if call.modules[0].module in seen else set()
        seen.add(call.modules[0].module)


def _hold_to_what_was_seen(call: Call) -> None:
    """An operator that only stands in for a refused call may give fewer results than that, or other shapes."""
    if not (call.seen and call.nodes):
        return
    last, extra = call.nodes[-1], call.seen[len(call.results) :]
    differs = any(made.dims != seen.dims for made, seen in zip(call.results, call.seen, strict=False))
    last.outputs, call.results = [*last.outputs, *extra], (*call.results, *extra)
    for made, seen in zip(call.results, call.seen, strict=False):
        made.shape, made.true_shape, made.dtype = seen.shape, seen.shape, seen.dtype
    if differs or extra:
        last.attributes[KNOWN_SHAPES] = [tensor.dims for tensor in last.outputs]

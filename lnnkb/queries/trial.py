"""Standing a call between quantized layers, and keeping their own faults out of its answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lnnkb.engine.judge import Undecided, Violation
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.prediction import Prediction, predict
from lnnkb.queries.builders import Application
from lnnkb.queries.names import spellings
from lnnkb.queries.syntax import bind, write_arguments
from lnnkb.queries.tracing import Dims, Tracer

_OUTER_CHANNELS = 16
"""The most that a neighbour has on its far side, so that its weights do not crowd the memory."""


@dataclass
class Trial:
    """A call, and the export that Linger would write for it."""

    text: str
    shapes: list[Dims]
    """Of its inputs: as given, or else as assumed."""
    calls: list[Application]
    outputs: list[Dims | None]
    graph: Graph
    prediction: Prediction
    neighbours: set[str]
    """The names of the nodes that stand around the call."""
    foreign: set[tuple[str, Node | None]]
    """Rules that a neighbour breaks without the call too, with that neighbour's node."""


_TryAlone = Callable[[str, Sequence[Dims]], Trial]


def try_call(text: str, shapes: Sequence[Dims], exporter: Exporter, try_alone: _TryAlone) -> Trial:
    """`try_alone` gives the trial of a neighbour by itself, which most calls share."""
    tracer = Tracer(exporter.target, shapes)
    results = tracer.trace(text)
    own = list(tracer.applications)
    inputs = [_preceded(tensor, tracer, own) for tensor in list(tracer.inputs.values())]
    outputs = [_followed(tensor, tracer, own) for tensor in results]
    neighbours = tracer.applications[len(own) :]
    nodes = [node for application in tracer.applications for node in application.nodes]
    graph = Graph(nodes, inputs, outputs, producer_name="pytorch")
    graph.prune()
    graph.inputs = [tensor for tensor in inputs if tensor.consumers]
    prediction = predict(graph, exporter)
    # Where nothing runs, the call does not either.
    excused = [] if exporter.target.platform.without_runtime else neighbours
    foreign = {key for neighbour in excused for key in _own_faults(neighbour, prediction, try_alone)}
    judge = prediction.analysis.judge
    judge.violations = [it for it in judge.violations if _key(it) not in foreign]
    judge.undecided = [it for it in judge.undecided if _key(it) not in foreign]
    operators = {exporter.target.operator(node.op_type).name for node in _exported(own, prediction)}
    prediction.still_open = [it for it in prediction.still_open if it.rule.partition("/")[0] in operators]
    around = {node.name for neighbour in neighbours for node in neighbour.nodes}
    return Trial(text, tracer.shapes, tracer.calls, [it.dims for it in results], graph, prediction, around, foreign)


def _exported(applications: list[Application], prediction: Prediction) -> list[Node]:
    roots = {node for application in applications for node in application.nodes}
    return [node for node in prediction.analysis.loaded.nodes if node.root in roots]


def _preceded(tensor: Tensor, tracer: Tracer, own: list[Application]) -> Tensor:
    """The graph input that leads to the tensor."""
    readers = [it for it in own if it.operand is tensor or any(tensor in node.inputs for node in it.nodes)]
    if not tensor.dims or all(reader.quantizes_input for reader in readers):
        return tensor
    axis = _channel_axis(tensor.dims)
    dims = (*tensor.dims[:axis], min(tensor.dims[axis], _OUTER_CHANNELS), *tensor.dims[axis + 1 :])
    source = Tensor(f"before_{tensor.name}", "float32", dims, dims)
    _neighbour(source, tensor.dims[axis], f"the layer before {tensor.name}", tracer)
    tracer.applications[-1].nodes[-1].outputs = [tensor]
    return source


def _followed(tensor: Tensor, tracer: Tracer, own: list[Application]) -> Tensor:
    """The graph output that the tensor leads to."""
    weighted = any(it.quantizes_input and tensor.producer in it.nodes for it in own)
    if weighted or not tensor.dims or tensor.dtype != "float32":
        return tensor
    return _neighbour(tensor, min(tensor.dims[_channel_axis(tensor.dims)], _OUTER_CHANNELS), "the layer after", tracer)


def _channel_axis(dims: Dims) -> int:
    return 1 if len(dims) == 4 else len(dims) - 1


def _neighbour(x: Tensor, channels: int, label: str, tracer: Tracer) -> Tensor:
    """A 1x1 convolution on a map, and otherwise a linear layer."""
    dims = x.dims or ()
    name, kernel = ("nn.Conv2d", [1]) if len(dims) == 4 else ("nn.Linear", [])
    spelling = spellings(tracer.target.matrix)[name]
    result: Tensor = tracer.applied(
        spelling, bind(spelling, [dims[_channel_axis(dims)], channels, *kernel], {}), x, label
    )
    return result


def _own_faults(neighbour: Application, prediction: Prediction, try_alone: _TryAlone) -> set[tuple[str, Node | None]]:
    spelling, nodes = neighbour.spelling, set[Node | None](neighbour.nodes)
    found = {key for key in _keys(prediction) if key[1] in nodes}
    if not found:
        return set()
    alone = try_alone(spelling.call(write_arguments(spelling, neighbour.arguments)), [neighbour.dims])
    rules = {rule for rule, _ in _keys(alone.prediction)}
    return {key for key in found if key[0] in rules}


def _keys(prediction: Prediction) -> set[tuple[str, Node | None]]:
    judge = prediction.analysis.judge
    return {*map(_key, judge.violations), *map(_key, judge.undecided)}


def _key(result: Violation | Undecided) -> tuple[str, Node | None]:
    return result.rule.rule if isinstance(result, Violation) else result.rule, result.node and result.node.root

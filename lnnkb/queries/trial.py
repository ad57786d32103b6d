"""Standing a call between quantized layers, and keeping their own faults out of its answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lnnkb.calls.call import Call, Dims
from lnnkb.calls.names import spellings
from lnnkb.calls.signatures import bind, write_arguments
from lnnkb.engine.judge import Undecided, Violation
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.prediction import Prediction, predict
from lnnkb.queries.syntax import Question

_OUTER_CHANNELS = 16
"""The most that a neighbour has on its far side, so that its weights do not crowd the memory."""


@dataclass
class Trial:
    """A call, and the export that Linger would write for it."""

    text: str
    shapes: list[Dims]
    """Of its inputs: as given, or else as assumed."""
    calls: list[Call]
    outputs: list[Dims | None]
    graph: Graph
    prediction: Prediction
    neighbours: list[Call]
    """The layers that stand around the call."""
    foreign: set[tuple[str, Node | None]]
    """Rules that a neighbour breaks without the call too, with that neighbour's node."""


_TryAlone = Callable[[str, Sequence[Dims]], Trial]


def try_call(text: str, shapes: Sequence[Dims], exporter: Exporter, try_alone: _TryAlone) -> Trial:
    """`try_alone` gives the trial of a neighbour by itself, which most calls share."""
    question = Question(text, shapes, exporter.target)
    network, own = question.network, list(question.network.calls)
    inputs = [_preceded(tensor, question, own) for tensor in list(question.inputs.values())]
    network.calls = [*network.calls[len(own) :], *own]
    outputs = [_followed(tensor, question, own) for tensor in question.outputs]
    neighbours = [call for call in network.calls if call not in own]
    graph = network.graph(inputs, outputs)
    graph.inputs = [tensor for tensor in inputs if tensor.consumers]
    prediction = predict(graph, exporter)
    # Where nothing runs, the call does not either.
    excused = [] if exporter.target.platform.without_runtime else neighbours
    foreign = {key for neighbour in excused for key in _own_faults(neighbour, prediction, try_alone)}
    judge = prediction.analysis.judge
    judge.violations = [it for it in judge.violations if _key(it) not in foreign]
    judge.undecided = [it for it in judge.undecided if _key(it) not in foreign]
    roots = {call.origin for call in own}
    exported = (node for node in prediction.analysis.loaded.nodes if node.root in roots)
    operators = {exporter.target.operator(node.op_type).name for node in exported}
    prediction.still_open = [it for it in prediction.still_open if it.rule.partition("/")[0] in operators]
    return Trial(
        text, question.shapes, own, [it.dims for it in question.outputs], graph, prediction, neighbours, foreign
    )


def _preceded(tensor: Tensor, question: Question, own: list[Call]) -> Tensor:
    """The graph input that leads to the tensor."""
    readers = [it for it in own if it.operand is tensor or any(tensor in node.inputs for node in it.nodes)]
    if not tensor.dims or all(reader.quantizes_input for reader in readers):
        return tensor
    axis = _channel_axis(tensor.dims)
    dims = (*tensor.dims[:axis], min(tensor.dims[axis], _OUTER_CHANNELS), *tensor.dims[axis + 1 :])
    source = Tensor(f"before_{tensor.name}", "float32", dims, dims)
    _neighbour(source, tensor.dims[axis], f"the layer before {tensor.name}", question)
    before = question.network.calls[-1]
    before.nodes[-1].outputs, before.results = [tensor], (tensor,)
    return source


def _followed(tensor: Tensor, question: Question, own: list[Call]) -> Tensor:
    """The graph output that the tensor leads to."""
    weighted = any(it.quantizes_input and tensor.producer in it.nodes for it in own)
    if weighted or not tensor.dims or tensor.dtype != "float32":
        return tensor
    return _neighbour(
        tensor, min(tensor.dims[_channel_axis(tensor.dims)], _OUTER_CHANNELS), "the layer after", question
    )


def _channel_axis(dims: Dims) -> int:
    return 1 if len(dims) == 4 else len(dims) - 1


def _neighbour(x: Tensor, channels: int, label: str, question: Question) -> Tensor:
    """A 1x1 convolution on a map, and otherwise a linear layer."""
    dims = x.dims or ()
    name, kernel = ("nn.Conv2d", [1]) if len(dims) == 4 else ("nn.Linear", [])
    spelling = spellings(question.network.target.matrix)[name]
    result: Tensor = question.applied(
        spelling, bind(spelling, [dims[_channel_axis(dims)], channels, *kernel], {}), x, label=label
    )
    return result


def _own_faults(neighbour: Call, prediction: Prediction, try_alone: _TryAlone) -> set[tuple[str, Node | None]]:
    spelling, found = neighbour.spelling, {key for key in _keys(prediction) if key[1] is neighbour.origin}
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

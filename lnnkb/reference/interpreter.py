"""Evaluate a graph node by node, and judge other results against it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lnnkb.graph.model import Graph, Node, Tensor, execution_order
from lnnkb.reference.inputs import input_value
from lnnkb.reference.registry import DEFINITIONS, Call, Compute
from lnnkb.reference.values import Array, NoReferenceError, Value

WIDEST_TELLING_TOLERANCE = 2
"""In steps. To agree within a wider tolerance proves too little to be called a match."""

_Disturb = Callable[[Array], Array]
"""From each element's doubt to how far it is moved."""
_RANDOM_DISTURBANCES = 4
_FLOAT_TOLERANCE = 1e-4


def evaluate(graph: Graph, inputs: Mapping[str, Array], platform: str | None = None) -> dict[str, Value]:
    """Every tensor that the outputs need, by name. Integers given for a float input are its quantized steps.

    `platform` stands in for nodes that do not name the one they were trained for.
    """
    return _run(graph, inputs, platform)[0]


def output_values(graph: Graph, inputs: Mapping[str, Array], platform: str | None = None) -> dict[str, Value]:
    """As `evaluate`, but a tensor that is no output is forgotten after its last reader, so depth takes no memory."""
    return _run(graph, inputs, platform, forget=True)[0]


@dataclass(frozen=True, slots=True, eq=False)
class Expected:
    """One tensor as the reference computes it."""

    name: str
    value: Value
    tolerance: Array | int = 0
    """In steps, for each element or for all."""
    reasons: Sequence[str] = ()
    """Why there is a tolerance."""

    @property
    def widest(self) -> int:
        return int(np.ceil(np.max(self.tolerance, initial=0)))

    def difference(self, actual: Array) -> str | None:
        """None if `actual` agrees, else how it differs. Shapes are not compared: the runtime's files have none."""
        if actual.size != self.value.data.size:
            return f"{actual.size} values where {self.value.data.size} are expected"
        wrong = self._wrong(actual)
        return f"{wrong.size} of {actual.size} values differ, by up to {wrong.max():.6g}" if wrong.size else None

    def might_agree(self, actual: Array) -> bool:
        """Whether a difference is as rare and as small as the tolerances, which are estimated and can miss a place."""
        if actual.size != self.value.data.size:
            return False
        wrong = self._wrong(actual)
        return bool(wrong.size <= np.count_nonzero(self.tolerance) and wrong.max(initial=0) <= self.widest)

    def _wrong(self, actual: Array) -> Array:
        """The size of each error that exceeds its element's tolerance."""
        data = self.value.data
        got = actual.reshape(data.shape).astype(np.float64)
        if actual.dtype.kind == "f":
            got = got * (self.value.scale or 1.0)
        allowed = self.tolerance + (_FLOAT_TOLERANCE * (1 + np.abs(data)) if data.dtype.kind == "f" else 1e-3)
        error = np.asarray(np.nan_to_num(np.abs(got - data), nan=np.inf))
        return np.asarray(error[error > allowed])


def expected_outputs(graph: Graph, inputs: Mapping[str, Array], platform: str | None = None) -> list[Expected]:
    """The outputs with their tolerances.

    Later layers amplify or damp an element that is in doubt. So the graph is evaluated again with such elements moved
    as far as their doubt goes, and each element of an output may be off by as much as that moved it.
    """
    exact, reasons = _run(graph, inputs, platform)
    spread: dict[str, Array | int] = dict.fromkeys((tensor.name for tensor in graph.outputs), 0)
    if reasons:
        rng = np.random.default_rng(0)
        disturbances: list[_Disturb] = [np.positive, np.negative]
        disturbances += [lambda steps: steps * rng.integers(-1, 2, steps.shape)] * _RANDOM_DISTURBANCES
        for disturb in disturbances:
            moved, _ = _run(graph, inputs, platform, disturb)
            for name, so_far in spread.items():
                spread[name] = np.fmax(so_far, np.abs(moved[name].data.astype(np.float64) - exact[name].data))
    return [
        Expected(name, exact[name], spread[name], reasons if np.any(spread[name]) else ())
        for name in (tensor.name for tensor in graph.outputs)
    ]


def needed_nodes(graph: Graph) -> list[Node]:
    return execution_order(graph.nodes, graph.outputs, stop=set(graph.inputs))


def _run(
    graph: Graph,
    inputs: Mapping[str, Array],
    platform: str | None,
    disturb: _Disturb | None = None,
    *,
    forget: bool = False,
) -> tuple[dict[str, Value], list[str]]:
    """The values, and the reasons for which any of them is in doubt."""
    nodes = needed_nodes(graph)
    if missing := sorted({node.op_type for node in nodes} - DEFINITIONS.keys()):
        raise NoReferenceError(f"no reference for {', '.join(missing)}")
    values = {t.name: input_value(t, np.asarray(inputs[t.name])) for t in graph.inputs if t.name in inputs}
    reasons: set[str] = set()
    last_reader: dict[str, Node | None] = {tensor.name: node for node in nodes for tensor in node.reads() if forget}
    last_reader |= dict.fromkeys(tensor.name for tensor in graph.outputs)

    def value_of(tensor: Tensor) -> Value:
        if tensor.name not in values:
            values[tensor.name] = stored_value(tensor)
        return values[tensor.name]

    for node in nodes:
        call = Call(node, [value_of(tensor) if tensor else None for tensor in node.inputs], graph.opset, platform)
        for tensor, result in zip(node.outputs, compute(call), strict=False):
            if result.doubt:
                reasons.add(result.doubt.reason)
            values[tensor.name] = _settled(result, disturb)
        for tensor in node.reads():
            if last_reader.get(tensor.name) is node:
                values.pop(tensor.name, None)
    for tensor in graph.outputs:
        value_of(tensor)
    return values, sorted(reasons)


def stored_value(tensor: Tensor) -> Value:
    if not tensor.constant or (values := tensor.values) is None or tensor.dtype == "string":
        raise NoReferenceError(f"no reference value for tensor {tensor.name!r}")
    return Value(np.asarray(values, tensor.dtype).reshape(tensor.dims))


def compute(call: Call, definition: Compute | None = None) -> Sequence[Value]:
    """One node's results, with any doubt about them."""
    try:
        with np.errstate(all="ignore"):
            results = (definition or DEFINITIONS[call.node.op_type].compute)(call)
    except (ValueError, IndexError, TypeError, ZeroDivisionError) as error:
        # numpy's refusal of shapes or axes that do not fit: the node has no meaning.
        raise call.undefined(" ".join(str(error).split())) from error
    return [results] if isinstance(results, Value) else results


def _settled(value: Value, disturb: _Disturb | None) -> Value:
    if value.doubt is None:
        return value
    data = value.data + disturb(value.doubt.steps) if disturb else value.data
    if value.data.dtype.kind == "i":
        data = np.clip(data, np.iinfo(value.data.dtype).min, np.iinfo(value.data.dtype).max)
    return replace(value.holding(data), doubt=None)

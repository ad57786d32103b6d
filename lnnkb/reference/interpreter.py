"""Evaluate a graph node by node, and judge other results against it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from lnnkb.graph.model import Graph, Node, Tensor, execution_order
from lnnkb.reference.inputs import input_value
from lnnkb.reference.registry import DEFINITIONS, Call
from lnnkb.reference.values import Array, NoReferenceError, Value

_Disturb = Callable[[Array, int], Array]
_RANDOM_DISTURBANCES = 4
_FLOAT_TOLERANCE = 1e-4


def evaluate(graph: Graph, inputs: Mapping[str, Array]) -> dict[str, Value]:
    """Every tensor that the outputs need, by name. Integers given for a float input are its quantized steps."""
    return _run(graph, inputs, None)


@dataclass(frozen=True, slots=True, eq=False)
class Expected:
    """One graph output as the reference computes it."""

    name: str
    value: Value
    tolerance: int
    """In steps of the output."""

    def difference(self, actual: Array) -> str | None:
        """None if `actual` agrees, else how it differs. Shapes are not compared: the runtime's files have none."""
        data = self.value.data.ravel()
        if actual.size != data.size:
            return f"{actual.size} values where {data.size} are expected"
        got = actual.ravel().astype(np.float64)
        if actual.dtype.kind == "f":
            got = got * (self.value.scale or 1.0)
        allowed = self.tolerance + (_FLOAT_TOLERANCE * (1 + np.abs(data)) if data.dtype.kind == "f" else 1e-3)
        error = np.nan_to_num(np.abs(got - data), nan=np.inf)
        if wrong := np.count_nonzero(error > allowed):
            return f"{wrong} of {data.size} values differ, by up to {error.max():.6g}"
        return None


def expected_outputs(graph: Graph, inputs: Mapping[str, Array]) -> list[Expected]:
    """The outputs with their tolerances.

    Later layers amplify or damp the error of an approximated function. So the graph is evaluated again with each such
    result moved by its own tolerance, and an output may be off by as much as that moved it.
    """
    exact = evaluate(graph, inputs)
    spread = dict.fromkeys((tensor.name for tensor in graph.outputs), 0)
    if any(DEFINITIONS[node.op_type].tolerance for node in _needed(graph)):
        rng = np.random.default_rng(0)
        disturbances: list[_Disturb] = [lambda data, steps: data + steps, lambda data, steps: data - steps]
        disturbances += [lambda data, steps: data + steps * rng.choice((-1, 1), data.shape)] * _RANDOM_DISTURBANCES
        for disturb in disturbances:
            moved = _run(graph, inputs, disturb)
            for name in spread:
                error = np.abs(moved[name].data.astype(np.float64) - exact[name].data)
                spread[name] = max(spread[name], ceil(error.max(initial=0)))
    return [Expected(tensor.name, exact[tensor.name], spread[tensor.name]) for tensor in graph.outputs]


def _needed(graph: Graph) -> list[Node]:
    return execution_order(graph.nodes, graph.outputs, stop=set(graph.inputs))


def _run(graph: Graph, inputs: Mapping[str, Array], disturb: _Disturb | None) -> dict[str, Value]:
    nodes = _needed(graph)
    if missing := sorted({node.op_type for node in nodes} - DEFINITIONS.keys()):
        raise NoReferenceError(f"no reference for {', '.join(missing)}")
    values = {t.name: input_value(t, np.asarray(inputs[t.name])) for t in graph.inputs if t.name in inputs}

    def value_of(tensor: Tensor) -> Value:
        if tensor.name not in values:
            values[tensor.name] = stored_value(tensor)
        return values[tensor.name]

    for node in nodes:
        call = Call(node, [value_of(tensor) if tensor else None for tensor in node.inputs], graph.opset)
        results = _compute(call)
        if disturb and (steps := DEFINITIONS[node.op_type].allowed(call)):
            results = [_disturbed(result, disturb, steps) for result in results]
        values.update((tensor.name, result) for tensor, result in zip(node.outputs, results, strict=False))
    for tensor in graph.outputs:
        value_of(tensor)
    return values


def stored_value(tensor: Tensor) -> Value:
    if not tensor.constant or (values := tensor.values) is None or tensor.dtype == "string":
        raise NoReferenceError(f"no reference value for tensor {tensor.name!r}")
    return Value(np.asarray(values, tensor.dtype).reshape(tensor.dims))


def _compute(call: Call) -> Sequence[Value]:
    try:
        with np.errstate(all="ignore"):
            results = DEFINITIONS[call.node.op_type].compute(call)
    except (ValueError, IndexError, TypeError, ZeroDivisionError) as error:
        # numpy's refusal of shapes or axes that do not fit: the node has no meaning.
        raise call.undefined(" ".join(str(error).split())) from error
    return [results] if isinstance(results, Value) else results


def _disturbed(value: Value, disturb: _Disturb, steps: int) -> Value:
    if value.data.dtype.kind != "i":
        return value
    limits = np.iinfo(value.data.dtype)
    return value.holding(np.clip(disturb(value.data.astype(np.int64), steps), limits.min, limits.max))

"""Pairing the simulator's outputs with what they should be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from lnnkb.evidence.simulate import Trial
from lnnkb.graph.model import Graph, Tensor
from lnnkb.reference import Expected, Value
from lnnkb.reference.values import Array
from lnnkb.toolchain.validator import Validation, dump_name


def reference_outputs(graph: Graph, trial: Trial) -> dict[str, Array]:
    """The reference's outputs, under the package's names and in its types."""
    tensors = {tensor.name: tensor for tensor in graph.tensors()}
    outputs = trial.run.outputs or {}
    named = [next((it for it in _upstream(tensors[wanted.name]) if it in outputs), None) for wanted in trial.expected]
    unclaimed = (name for name in outputs if name not in named)
    paired = {name or next(unclaimed, ""): it.value for name, it in zip(named, trial.expected, strict=True)}
    return {
        name: (paired[name].real if actual.dtype.kind == "f" else paired[name].data).astype(actual.dtype)
        for name, actual in outputs.items()
        if name in paired
    }


def _upstream(output: Tensor) -> Iterator[str]:
    tensor: Tensor | None = output
    while tensor:
        yield tensor.name
        tensor = next(tensor.producer.reads(), None) if tensor.producer else None


def linger_outputs(validation: Validation, outputs: Mapping[str, Array]) -> dict[str, Array] | None:
    """Linger's values for the package's outputs; None unless it gave all of them."""
    if any(actual.dtype.kind != "i" or dump_name(name) not in validation.linger for name, actual in outputs.items()):
        return None
    return {name: validation.linger[dump_name(name)] for name in outputs}


def difference(wanted: Mapping[str, Array], outputs: Mapping[str, Array]) -> str | None:
    found = (Expected(name, Value(data), 0).difference(outputs[name]) for name, data in wanted.items())
    return next(filter(None, found), None)


def first_to_differ(graph: Graph, validation: Validation) -> str | None:
    """In the graph's order, which tvalidator loses for names that hold a slash."""
    for tensor in graph.tensors():
        linger, simulator = (side.get(dump_name(tensor.name)) for side in (validation.linger, validation.simulator))
        if linger is not None and simulator is not None and not np.array_equal(linger, simulator):
            return tensor.name
    return None

"""Why outputs that agree may still prove little."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from lnnkb.evidence.simulate import Trial
from lnnkb.graph.model import Graph
from lnnkb.reference import NoReferenceError, Value, evaluate, random_inputs
from lnnkb.reference.interpreter import WIDEST_TELLING_TOLERANCE

_MOSTLY = 0.5
_CONTRAST_SEED = 1 << 20


def saturated_inputs(calls: Sequence[Trial], states: Collection[str]) -> Iterator[str]:
    for name, first in calls[0].fed.items():
        if first.dtype.kind == "i" and name not in states:
            limits = np.iinfo(first.dtype)
            share = float(np.mean([np.isin(call.fed[name], (limits.min, limits.max)).mean() for call in calls]))
            if share > _MOSTLY:
                yield (
                    f"{share:.0%} of the input {name} saturates at the model's scale; "
                    "normalise it as in training, and give steps as integers"
                )


def unmoved_outputs(graph: Graph, calls: Sequence[Trial], platform: str) -> dict[str, str]:
    """The outputs that stay nearly the same over the calls and on a random input, each with the words for it."""
    first = calls[0]
    if not first.expected:
        return {}
    try:
        shapes = {name: data.shape for name, data in first.inputs.items()}
        contrast = evaluate(graph, random_inputs(graph, _CONTRAST_SEED, shapes), platform)
    except NoReferenceError:
        return {}
    unmoved = {}
    for index, (name, value) in enumerate((expected.name, expected.value) for expected in first.expected):
        others = [contrast[name], *(call.expected[index].value for call in calls[1:] if call.expected)]
        change = max(_largest_change(value, other) for other in others)
        if change <= (WIDEST_TELLING_TOLERANCE if value.scale else 0):
            moves = f"moves by at most {change:g} of its steps" if change else "stays the same"
            unmoved[name] = f"the output {name} hardly depends on the input: on other inputs it {moves}"
    return unmoved


def _largest_change(value: Value, other: Value) -> float:
    if value.data.shape != other.data.shape:
        return np.inf
    return float(np.abs(value.real - other.real).max(initial=0)) * (value.scale or 1.0)

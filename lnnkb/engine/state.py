"""Streaming state: an output that the caller feeds back, byte for byte, as an input of the next call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from lnnkb.errors import UsageError
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.graph.ports import paired_outputs
from lnnkb.records.expression.typecheck import did_you_mean


@dataclass(frozen=True, slots=True)
class StatePair:
    """The two ends as the package has them."""

    fed: Tensor
    kept: Tensor
    reader: Node | None
    """The first node of the user's graph that reads the input."""


def parse_states(texts: Iterable[str]) -> dict[str, str]:
    """From `INPUT=OUTPUT`; one text may hold several, with commas between them."""
    states: dict[str, str] = {}
    for pair in (pair.strip() for text in texts for pair in text.split(",")):
        fed, _, kept = (part.strip() for part in pair.partition("="))
        if not fed or not kept:
            raise UsageError(f"--state {pair}: write INPUT=OUTPUT, the input first")
        if states.setdefault(fed, kept) != kept:
            raise UsageError(f"--state: the input {fed!r} is fed from both {states[fed]!r} and {kept!r}")
    return states


def bind_states(graph: Graph, given: Mapping[str, str]) -> None:
    """Pairs that are given replace those that the file states."""
    graph.states = dict(given or graph.states)
    inputs, outputs = ([tensor.name for tensor in side] for side in (graph.inputs, graph.outputs))
    for fed, kept in graph.states.items():
        pair = f"--state {fed}={kept}" if given else f"the state {fed}={kept} in the model's metadata"
        if fed in outputs and kept in inputs and fed not in inputs:
            raise UsageError(f"{pair}: the input comes first, so write {kept}={fed}")
        for name, role, names in ((fed, "input", inputs), (kept, "output", outputs)):
            if name not in names:
                hint = did_you_mean(name, names) or f"; its {role}s are {', '.join(names)}"
                raise UsageError(f"{pair}: the model has no {role} {name!r}{hint}")


def state_pairs(loaded: Graph, packed: Graph) -> Iterator[StatePair]:
    readers = {tensor.name: next(iter(tensor.consumers), None) for tensor in loaded.inputs}
    inputs, outputs = _ports(loaded, packed) if loaded.states else ({}, {})
    for fed, kept in loaded.states.items():
        if fed not in inputs or kept not in outputs:
            raise UsageError(f"--state {fed}={kept}: --inputs or --outputs cuts one of them away")
        yield StatePair(inputs[fed], outputs[kept], readers[fed])


def suggest_states(loaded: Graph, packed: Graph, *, scales_known: bool) -> list[str]:
    """A note on the inputs and outputs of equal shape, which pair up in order. The first of each carries the signal."""
    if loaded.states or min(len(loaded.inputs), len(loaded.outputs)) < 2:
        return []
    inputs, outputs = (dict([*side.items()][1:]) for side in _ports(loaded, packed))
    flags, unequal = [], []
    for name, fed in inputs.items():
        if match := next((output for output, kept in outputs.items() if fed.dims and kept.dims == fed.dims), None):
            kept = outputs.pop(match)
            flags.append(f"--state {name}={match}")
            if scales_known and fed.scale and kept.scale and fed.scale != kept.scale:
                unequal.append(f"{name} enters at scale {fed.scale:g} and {match} leaves at {kept.scale:g}")
    warning = f" As it is, that would be wrong: {'; '.join(unequal)}." if unequal else ""
    suggestion = f"Only one call was judged. If outputs are fed back as state, pass {' '.join(flags)}.{warning}"
    return [suggestion] if flags else []


def _ports(loaded: Graph, packed: Graph) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The package's inputs and outputs, by the user's names and in the user's order."""
    inputs, outputs = ({tensor.name: tensor for tensor in side} for side in (packed.inputs, packed.outputs))
    pairs = zip(loaded.outputs, paired_outputs(loaded, outputs), strict=True)
    return (
        {tensor.name: inputs[tensor.name] for tensor in loaded.inputs if tensor.name in inputs},
        {tensor.name: outputs[name] for tensor, name in pairs if name},
    )

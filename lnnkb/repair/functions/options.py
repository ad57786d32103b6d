"""Repairs that leave the graph alone and change how it is packed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from lnnkb.engine.options import PackerOptions
from lnnkb.graph.model import ITEM_BYTES
from lnnkb.repair.draft import Draft, Fault
from lnnkb.repair.functions.registry import option_choice


@option_choice
def set_options(draft: Draft, _: Sequence[Fault], constants: Mapping[str, Any]) -> Iterator[PackerOptions]:
    for choice in constants["choices"]:
        yield replace(draft.options, **{**choice, "memory": {**draft.options.memory, **choice.get("memory", {})}})


@option_choice
def place_tensors(draft: Draft, faults: Sequence[Fault], constants: Mapping[str, Any]) -> Iterator[PackerOptions]:
    """Name the faulty nodes' tensors in -m: their outputs, or their inputs, or both."""
    memory = constants["memory"]
    nodes = [fault.violation.node for fault in faults if fault.violation.node]
    outputs = [tensor for node in nodes for tensor in node.outputs if tensor.memory != memory]
    inputs = [tensor for node in nodes for tensor in node.reads() if tensor.memory != memory and not tensor.constant]
    # The packer's names for the tensors that it makes are not ours to rely on.
    stored = {tensor.name for tensor in draft.graph.tensors() if not {":", ","} & set(tensor.name)}
    for tensors in (outputs, inputs, outputs + inputs) if inputs and outputs else (outputs + inputs,):
        if named := {tensor.name: memory for tensor in tensors if tensor.name in stored}:
            yield replace(draft.options, memory={**draft.options.memory, **named})


@option_choice
def search_thresholds(draft: Draft, _: Sequence[Fault], constants: Mapping[str, Any]) -> Iterator[PackerOptions]:
    """Fewest changes first. Splitting is preferred to moving tensors out, and that to turning prefetch off."""
    graph, current = draft.analysis.rewritten, draft.target.options
    sizes = {(it.size or 0) * ITEM_BYTES.get(it.dtype or "", 0) for it in graph.tensors() if not it.constant}
    # --threshold4 matters only where it passes the size of a tensor.
    below = [size - 1 for size in sorted(sizes, reverse=True) if constants["smallest_moved"] < size]
    values = {"threshold4": [size for size in below if size < (current.threshold4 or 0)][: constants["most_sizes"]]}
    for name, tried in constants["splits"].items():
        values[name] = [size for size in tried if size < getattr(current, name)]
    values = {name: _effective(draft, name, tried) for name, tried in values.items()}
    values["dma_prefetch"] = [False] if current.dma_prefetch else []
    ranks = product(*(range(len(tried) + 1) for tried in values.values()))
    for rank in sorted(ranks, key=lambda it: (it[-1], it[0], sum(map(bool, it)), sum(it)))[1:]:
        changes: dict[str, Any] = {name: values[name][n - 1] for name, n in zip(values, rank, strict=True) if n}
        yield replace(draft.options, **changes)


def _effective(draft: Draft, name: str, tried: list[int]) -> list[int]:
    """The values that give another graph than the one before them does."""
    if name == "threshold4":
        return tried
    counts = {len(draft.analysis.rewritten.nodes): 0}
    for value in tried:
        changes: dict[str, Any] = {name: value}
        counts.setdefault(len(draft.with_options(replace(draft.options, **changes)).analysis.rewritten.nodes), value)
    return [value for value in counts.values() if value]

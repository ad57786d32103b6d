"""Repairs that leave the graph alone and change how it is packed."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from lnnkb.engine.options import PackerOptions
from lnnkb.graph.model import ITEM_BYTES
from lnnkb.records.expression.evaluate import evaluate
from lnnkb.repair.draft import Draft, Fault
from lnnkb.repair.functions.registry import option_choice


@option_choice
def set_options(draft: Draft, _: Sequence[Fault], constants: Mapping[str, Any]) -> Iterator[PackerOptions]:
    """A value written as `=EXPRESSION` is computed from the platform's limits."""
    for written in constants["choices"]:
        choice = {
            name: evaluate(value[1:], draft.target.wording) if str(value).startswith("=") else value
            for name, value in written.items()
        }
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
    # --threshold4 matters only where it passes the size of a tensor.
    sizes = {(it.size or 0) * ITEM_BYTES.get(it.dtype or "", 0) for it in graph.tensors() if not it.constant}
    movable = [size for size in sizes if constants["smallest_moved"] < size <= (current.threshold4 or 0)]
    placements = [{}, *({"threshold4": size - 1} for size in sorted(movable, reverse=True)[: constants["most_sizes"]])]
    prefetches = [{}, {"dma_prefetch": False}] if current.dma_prefetch else [{}]
    steps = [_splitting(draft, name, values) for name, values in constants["splits"].items()]
    splits = [dict(ChainMap(*changes)) for changes in product(*steps)]
    for prefetch, placement in product(prefetches, placements):
        tries = [_changed(draft.options, {**prefetch, **placement, **split}) for split in splits]
        # If neither the least nor the most splitting fits, what lies between is not worth its time.
        if len(tries) < 3 or _fits(draft, tries[0]) or _fits(draft, tries[-1]):
            yield from (options for options in tries if options != draft.options)


def _changed(options: PackerOptions, changes: Mapping[str, Any]) -> PackerOptions:
    return replace(options, **changes)


def _fits(draft: Draft, options: PackerOptions) -> bool:
    use = draft.with_options(options).analysis.memory
    return use is not None and use.share_mem_bytes <= use.share_mem_capacity


def _splitting(draft: Draft, name: str, values: list[int]) -> list[dict[str, int]]:
    """No change, and then each lower value that splits more layers than the one before it."""
    by_size: dict[int, dict[str, int]] = {len(draft.analysis.rewritten.nodes): {}}
    for change in ({name: value} for value in values if value < getattr(draft.target.options, name)):
        by_size.setdefault(len(draft.with_options(_changed(draft.options, change)).analysis.rewritten.nodes), change)
    return [by_size[size] for size in sorted(by_size)]

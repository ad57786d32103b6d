"""Which of a package's outputs come back as inputs of its next call, and what the calls must then add up to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lnnkb.graph.model import Graph
from lnnkb.graph.ports import paired_outputs
from lnnkb.reference import Expected, NoReferenceError, expected_outputs
from lnnkb.reference.interpreter import stored_value
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import Interface, Port


@dataclass(frozen=True)
class Loop:
    fed: Port
    kept: Port
    output: int | None
    """The index of the graph's output that `kept` is; None for a state that the packer added."""

    @property
    def fault(self) -> str | None:
        """Why the bytes of one end cannot be the other's."""
        fed, kept = (f"{port.dtype}{list(port.shape)}" for port in (self.fed, self.kept))
        return None if fed == kept else f"the state {self.fed.name} enters as {fed} and leaves as {kept}"

    @property
    def is_sound(self) -> bool:
        return not self.fault and ("float" in self.fed.dtype or self.fed.exponent == self.kept.exponent)


def find_loops(graph: Graph, interface: Interface) -> list[Loop]:
    """The graph's own pairs, then those of --isstream: the ports that the graph lacks, in order."""
    inputs, outputs = ({port.name: port for port in side} for side in (interface.inputs, interface.outputs))
    packed_names = paired_outputs(graph, outputs)
    index_of = {tensor.name: index for index, tensor in enumerate(graph.outputs)}
    loops = [
        Loop(inputs[fed], outputs[name], index_of[kept])
        for fed, kept in graph.states.items()
        if fed in inputs and kept in index_of and (name := packed_names[index_of[kept]])
    ]
    own = {tensor.name for tensor in graph.inputs}
    added_inputs = [port for name, port in inputs.items() if name not in own]
    added_outputs = [port for name, port in outputs.items() if name not in packed_names]
    if len(added_inputs) == len(added_outputs):
        loops += [Loop(fed, kept, None) for fed, kept in zip(added_inputs, added_outputs, strict=True)]
    return loops


def pieces_of_whole(graph: Graph, chunks: Sequence[Mapping[str, Array]], platform: str) -> list[list[Expected]]:
    """For a graph that the packer made stream: its outputs on the whole sequence, cut into each call's share."""
    axis = _time_axis(graph)
    joined = {name: np.concatenate([chunk[name] for chunk in chunks], axis) for name in chunks[0]}
    shares = []
    for whole, one in zip(*(expected_outputs(graph, inputs, platform) for inputs in (joined, chunks[0])), strict=True):
        ratios = np.divide(whole.value.data.shape, one.value.data.shape).tolist()
        if sorted(ratios) != [*[1] * (len(ratios) - 1), len(chunks)]:
            raise NoReferenceError(f"the chunks of {whole.name} do not add up to the whole sequence")
        parts = (whole.value.data, np.broadcast_to(whole.tolerance, whole.value.data.shape))
        pieces = zip(*(np.split(part, len(chunks), ratios.index(len(chunks))) for part in parts), strict=True)
        shares.append([replace(whole, value=whole.value.holding(data), tolerance=slack) for data, slack in pieces])
    return [list(call) for call in zip(*shares, strict=True)]


def _time_axis(graph: Graph) -> int:
    """Counted from the end: the one axis that the graph pads, and only at its start."""
    axes = set()
    for node in graph.nodes:
        if node.op_type in ("iqPad", "Pad") and len(node.inputs) > 1 and node.inputs[1]:
            before, after = np.split(stored_value(node.inputs[1]).data, 2)
            if after.any():
                raise NoReferenceError("padding at the end delays the stream, so it has no reference")
            axes |= {int(axis) - len(before) for axis in np.flatnonzero(before)}
    if len(axes) != 1 or any(len(tensor.shape or ()) < -min(axes) for tensor in graph.inputs):
        raise NoReferenceError("the axis of time cannot be told from the graph's padding")
    return axes.pop()

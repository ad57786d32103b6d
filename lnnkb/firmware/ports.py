"""A package's inputs and outputs under the model's own names, with what the C needs to know of each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from lnnkb.errors import UsageError
from lnnkb.evidence.feedback import Loop
from lnnkb.graph.model import ITEM_BYTES, Graph
from lnnkb.graph.ports import paired_outputs
from lnnkb.records.arithmetic import align
from lnnkb.reference.inputs import input_quant
from lnnkb.reference.registry import Call
from lnnkb.toolchain.package import Interface, Port

C_TYPES = {
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{"float32": "float", "float64": "double", "bool": "uint8_t"},
}
_LONGEST_IDENTIFIER = 40


@dataclass(frozen=True)
class NamedPort:
    name: str
    """The model's own; for a state that the packer added, the package's."""
    identifier: str
    packed: Port
    index: int
    """In the package."""
    state: int | None
    """The number of the state that passes through it."""
    bits: int = 0
    """For an input that the caller quantizes, the width to saturate to."""
    rounding: str = ""

    @property
    def c_type(self) -> str:
        return C_TYPES[self.packed.dtype]

    @property
    def bytes(self) -> int:
        return self.packed.size * ITEM_BYTES[self.packed.dtype]


@dataclass(frozen=True)
class Axis:
    name: str
    identifier: str
    least: int
    most: int
    step: int
    """The runtime rounds a size down to a multiple of this."""


@dataclass(frozen=True)
class Ports:
    inputs: list[NamedPort]
    outputs: list[NamedPort]
    """Both in the model's order."""
    axes: list[Axis]

    @property
    def given(self) -> list[NamedPort]:
        """The inputs that the caller supplies."""
        return [port for port in self.inputs if port.state is None]

    @property
    def states(self) -> list[NamedPort]:
        return [port for port in self.inputs if port.state is not None]


def name_ports(
    graph: Graph, interface: Interface, loops: Sequence[Loop], ranges: Mapping[str, tuple[int, int, int]]
) -> Ports:
    if odd := next((port for port in (*interface.inputs, *interface.outputs) if port.dtype not in C_TYPES), None):
        raise UsageError(f"the package's port {odd.name!r} has the type {odd.dtype}, which C99 lacks")
    if fault := next(filter(None, (loop.fault for loop in loops)), None):
        raise UsageError(f"{fault}, so it cannot be fed back")
    if lost := [name for name in graph.states if all(loop.fed.name != name for loop in loops)]:
        raise UsageError(f"the package has no pair of ports for the state {lost[0]!r}")
    if len({loop.kept.name for loop in loops}) < len(loops):
        raise UsageError("one output feeds several states; give each state an output of its own")
    return Ports(_inputs(graph, interface, loops), _outputs(graph, interface, loops), _axes(interface, ranges))


def _inputs(graph: Graph, interface: Interface, loops: Sequence[Loop]) -> list[NamedPort]:
    own = {tensor.name: tensor for tensor in graph.inputs}
    states = {loop.fed.name: number for number, loop in enumerate(loops)}
    ordered = _in_order(interface.inputs, list(own))
    ports = []
    for (index, port), identifier in zip(ordered, identifiers(port.name for _, port in ordered), strict=True):
        bits, rounding, tensor = 0, "", own.get(port.name)
        if port.scale and (tensor is None or (tensor.dtype or "float").startswith("float")):
            quant, width = tensor and input_quant(tensor), 8 * ITEM_BYTES[port.dtype]
            bits = min(width, Call(quant, ()).attribute("data_bits", 8)) if quant else width
            rounding = Call(quant, ()).rounding if quant else ""
        ports.append(NamedPort(port.name, identifier, port, index, states.get(port.name), bits, rounding))
    return ports


def _outputs(graph: Graph, interface: Interface, loops: Sequence[Loop]) -> list[NamedPort]:
    packed_names = paired_outputs(graph, [port.name for port in interface.outputs])
    own = {name: tensor.name for tensor, name in zip(graph.outputs, packed_names, strict=True) if name}
    states = {loop.kept.name: number for number, loop in enumerate(loops)}
    ordered = _in_order(interface.outputs, list(own))
    names = [own.get(port.name, port.name) for _, port in ordered]
    return [
        NamedPort(name, identifier, port, index, states.get(port.name))
        for (index, port), name, identifier in zip(ordered, names, identifiers(names), strict=True)
    ]


def _in_order(ports: Sequence[Port], names: Sequence[str]) -> list[tuple[int, Port]]:
    places = {name: place for place, name in enumerate(names)}
    return sorted(enumerate(ports), key=lambda entry: places.get(entry[1].name, len(places)))


def _axes(interface: Interface, ranges: Mapping[str, tuple[int, int, int]]) -> list[Axis]:
    most = {name: port.shape[axis] for port in interface.inputs for axis, name in port.dynamic_axes.items()}
    axes = []
    for name, identifier in zip(most, identifiers(most), strict=True):
        least, _, step = ranges.get(name, (1, 1, 1))
        axes.append(Axis(name, identifier, align(least, step), most[name], step))
    return axes


def identifiers(names: Iterable[str]) -> list[str]:
    """For each name a different run of small letters, digits and underscores. Each is used behind a prefix."""
    taken: dict[str, None] = {}
    for place, name in enumerate(names):
        word = "_".join(re.findall("[a-z0-9]+", name.lower()))[:_LONGEST_IDENTIFIER].rstrip("_") or str(place)
        while word in taken:
            word += f"_{place}"
        taken[word] = None
    return list(taken)

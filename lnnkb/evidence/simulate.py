"""Run a packed model on the simulator, and hold what comes out against the reference arithmetic."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from lnnkb.errors import UsageError
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.reader import read_graph
from lnnkb.reference import Expected, NoReferenceError, expected_outputs, random_inputs
from lnnkb.reference.inputs import input_value
from lnnkb.reference.interpreter import WIDEST_TELLING_TOLERANCE
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import Interface, Port, read_interface
from lnnkb.toolchain.packer import PackResult
from lnnkb.toolchain.simulator import Simulator, SimulatorRun

if TYPE_CHECKING:
    from onnx import ModelProto

# Full-range inputs come first; quieter ones follow only while the reference saturates or vanishes.
_QUIETER_BY_BITS = (0, 3, 6)
_LEAST_TELLING_SHARE = 0.02
_DYNAMIC_RANGE = re.compile(r"(\w+)=(\d+):(\d+):(\d+)")
# Processor time after which a run counts as hung: several times what the slowest measured model of its size takes.
_BASE_SECONDS = 1.0
_BYTES_PER_SECOND = 15_000


@dataclass(frozen=True)
class Trial:
    fed: dict[str, Array]
    expected: list[Expected]
    run: SimulatorRun


@dataclass(frozen=True)
class SimulationResult:
    outcome: Literal["fails", "ran", "mismatch", "matched"]
    """`ran`: there was no reference to compare with, or agreeing with it proves too little."""
    detail: str = ""
    trial: Trial | None = field(default=None, compare=False, repr=False)
    """The run that failed or first differed, else the last one."""


def simulate(
    model: ModelProto,
    packed: PackResult,
    simulator: Simulator,
    seeds: Sequence[int] = (0, 1),
    inputs: Mapping[str, Array] | None = None,
    timeout: float | None = None,
) -> SimulationResult:
    """A dynamic model gets its largest size with the first seed, its smallest with the second, then any.

    `inputs`, in the form that `random_inputs` gives, are run once in place of random ones.
    Raises IncompleteSimulatorError where the simulator lacks a library that the model needs.
    """
    if packed.package is None or not seeds:
        raise UsageError("a simulation needs a package and at least one seed")
    graph, interface = read_graph(model), read_interface(packed.package)
    _cut_outputs(graph, interface, packed.arguments)
    timeout = timeout or _BASE_SECONDS + (len(packed.package) + sum(packed.memory.values())) // _BYTES_PER_SECOND
    difference, unproven, trial = None, None, None
    for turn, seed in enumerate(seeds[:1] if inputs else seeds):
        shapes = _input_shapes(interface, packed.arguments, turn, seed)
        for bits in (0,) if inputs else _QUIETER_BY_BITS:
            fed, expected, why_not = _case(graph, interface, shapes, seed, bits, inputs, simulator.platform)
            run = simulator.run(packed.package, fed, timeout)
            if run.outputs is None:
                return SimulationResult("fails", run.reason, Trial(fed, expected, run))
            trial = trial if difference else Trial(fed, expected, run)
            found, weakness = judge_outputs(graph, expected, run.outputs)
            difference = difference or found
            if difference or why_not or not weakness:
                unproven = unproven or why_not
                break
        else:
            unproven = unproven or weakness
    if difference:
        return SimulationResult("mismatch", difference, trial)
    return SimulationResult("ran", unproven, trial) if unproven else SimulationResult("matched", "", trial)


def _cut_outputs(graph: Graph, interface: Interface, arguments: Sequence[str]) -> None:
    if any(argument.startswith("--outputs") for argument in arguments):
        tensors = {tensor.name: tensor for tensor in graph.tensors()}
        graph.outputs = [tensors[port.name] for port in interface.outputs if port.name in tensors] or graph.outputs


def _input_shapes(interface: Interface, arguments: Sequence[str], turn: int, seed: int) -> dict[str, list[int]]:
    sizes = {}
    for name, *numbers in _DYNAMIC_RANGE.findall(" ".join(arguments)) if turn else ():
        least, most, step = map(int, numbers)
        allowed = range(max(least, 1), most + 1, max(step, 1)) or [most]
        sizes[name] = allowed[0 if turn == 1 else np.random.default_rng(seed).integers(len(allowed))]
    return {
        port.name: [sizes.get(port.dynamic_axes.get(axis, ""), size) for axis, size in enumerate(port.shape)]
        for port in interface.inputs
    }


def _case(
    graph: Graph,
    interface: Interface,
    shapes: Mapping[str, Sequence[int]],
    seed: int,
    quieter_by: int,
    given: Mapping[str, Array] | None,
    platform: str,
) -> tuple[dict[str, Array], list[Expected], str | None]:
    """The package's inputs, and either the outputs to expect or the reason why there are none."""
    tensors = {tensor.name: tensor for tensor in graph.inputs}
    rng = np.random.default_rng(seed)
    fed = {port.name: rng.integers(0, 2, shapes[port.name]).astype(port.dtype) for port in interface.inputs}
    fed |= given or {}
    if strangers := sorted(fed.keys() - tensors.keys()):
        return fed, [], f"the packer made {strangers[0]!r} an input"
    try:
        unused = {name: [size or 1 for size in tensor.shape or ()] for name, tensor in tensors.items()}
        drawn = {**random_inputs(graph, seed, {**unused, **shapes}), **(given or {})}
        drawn = {name: data >> quieter_by if data.dtype.kind == "i" else data for name, data in drawn.items()}
        fed = {port.name: _as_port(tensors[port.name], drawn[port.name], port) for port in interface.inputs}
        return fed, expected_outputs(graph, drawn, platform), None
    except NoReferenceError as error:
        return fed, [], str(error)


def _as_port(tensor: Tensor, data: Array, port: Port) -> Array:
    """Where the packer has kept the Quant, the package takes real numbers in place of steps."""
    return (input_value(tensor, data).real if port.dtype.startswith("float") else data).astype(port.dtype)


def paired_outputs(graph: Graph, outputs: Collection[str]) -> list[str | None]:
    """The package's name for each output of the graph; None where it has none."""
    names = [next((name for name in _aliases(tensor) if name in outputs), None) for tensor in graph.outputs]
    unclaimed = (name for name in outputs if name not in names)
    return [name or next(unclaimed, None) for name in names]


def judge_outputs(
    graph: Graph, expected: Sequence[Expected], outputs: Mapping[str, Array]
) -> tuple[str | None, str | None]:
    """How the outputs differ from the reference; or else why their agreement proves too little, if it does."""
    weakness = None
    for index, (wanted, name) in enumerate(zip(expected, paired_outputs(graph, outputs), strict=False)):
        difference = _compare(wanted, outputs[name]) if name else "the package lacks it"
        if difference and name and wanted.widest and wanted.might_agree(outputs[name]):
            weakness = weakness or f"{difference}, perhaps only because {wanted.reasons[0]}"
        elif difference:
            return f"output {index}: {difference}" if len(expected) > 1 else difference, None
        weakness = weakness or _weakness(wanted)
    return None, weakness


def _compare(expected: Expected, actual: Array) -> str | None:
    wanted = expected.value.data.dtype
    if expected.value.scale and actual.dtype.kind == wanted.kind == "i" and actual.itemsize < wanted.itemsize:
        return f"{actual.dtype} values where {wanted} are expected"
    return expected.difference(actual)


def _aliases(output: Tensor) -> Iterator[str]:
    """When the packer removes the nodes that end a graph, the output takes the name of a tensor before them."""
    tensor: Tensor | None = output
    while tensor:
        yield tensor.name
        tensor = tensor.producer.inputs[0] if tensor.producer and tensor.producer.inputs else None


def _weakness(expected: Expected) -> str | None:
    """Why agreeing with it would mean little: a wide tolerance, an unwritten or a saturated buffer must not pass."""
    if expected.widest > WIDEST_TELLING_TOLERANCE:
        return f"the reference is only known to {expected.widest} steps, because {'; and '.join(expected.reasons)}"
    data = expected.value.data
    telling = np.abs(data.astype(np.float64)) > expected.tolerance
    if data.dtype.kind == "i":
        limits = np.iinfo(data.dtype)
        telling &= (data > limits.min + expected.tolerance) & (data < limits.max - expected.tolerance)
    enough = np.count_nonzero(telling) >= max(1, _LEAST_TELLING_SHARE * data.size)
    return None if enough else "the reference is nearly all zero or saturated"

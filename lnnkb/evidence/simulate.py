"""Run a packed model on the simulator, and hold what comes out against the reference arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from lnnkb.errors import UsageError
from lnnkb.evidence.feedback import find_loops, pieces_of_whole
from lnnkb.graph.model import Graph
from lnnkb.graph.ports import paired_outputs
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

CHAINED_CALLS = 20
# Full-range inputs come first; quieter ones follow only while agreement with the reference would prove little.
_QUIETER_BY_BITS = (0, 3, 6)
_LEAST_TELLING_SHARE = 0.02
_DYNAMIC_RANGE = re.compile(r"(\w+)=(\d+):(\d+):(\d+)")
# Processor time after which a run counts as hung: several times what the slowest measured model of its size takes.
_BASE_SECONDS = 1.0
_BYTES_PER_SECOND = 15_000

Inputs = Mapping[str, Array]
"""One call's, in the form that `random_inputs` gives."""


@dataclass(frozen=True)
class Trial:
    """One call."""

    fed: dict[str, Array]
    expected: list[Expected]
    run: SimulatorRun
    inputs: Inputs = field(default_factory=dict)
    """What the reference was given."""
    outputs: dict[str, Array] | None = None
    """None if the call failed."""


@dataclass(frozen=True)
class SimulationResult:
    outcome: Literal["fails", "ran", "mismatch", "matched"]
    """`ran`: there was no reference to compare with, or agreeing with it proves too little."""
    detail: str = ""
    trial: Trial | None = field(default=None, compare=False, repr=False)
    """The call that failed or first differed, else the last one."""
    calls: Sequence[Trial] = field(default=(), compare=False, repr=False)
    """The sequence that holds it."""


def simulate(
    model: ModelProto,
    packed: PackResult,
    simulator: Simulator,
    seeds: Sequence[int] = (0, 1),
    inputs: Inputs | Sequence[Inputs] | None = None,
    timeout: float | None = None,
    calls: int = CHAINED_CALLS,
    psram_bytes: int | None = None,
) -> SimulationResult:
    """A dynamic model gets its largest size with the first seed, its smallest with the second, then any.

    A model with state is called `calls` times in a row, from a state of zeros. `inputs`, for one call or for each of
    several, are run once in place of random ones; those of the first call may hold another state to start from.
    Raises IncompleteSimulatorError where the simulator lacks a library that the model needs.
    """
    if packed.package is None or not seeds:
        raise UsageError("a simulation needs a package and at least one seed")
    timeout = timeout or _BASE_SECONDS + (len(packed.package) + sum(packed.memory.values())) // _BYTES_PER_SECOND
    caller = _Caller(read_graph(model), packed.package, packed.arguments, simulator, timeout, psram_bytes)
    if inputs:
        return caller.run([inputs] if isinstance(inputs, Mapping) else inputs)
    # The packer gives a state out at its largest size, so one with a dynamic axis is only fed back at that size.
    varies = caller.interface.dynamic and not any(loop.fed.dynamic_axes for loop in caller.loops)
    if caller.loops:
        series: list[Sequence[int]] = [
            range(seed * calls, (seed + 1) * calls) for seed in (seeds if varies else seeds[:1])
        ]
    else:
        # Inputs of one size share an executor, so that a later call meets what an earlier one left behind.
        series = [range(seed, seed + 1) for seed in seeds] if varies else [seeds]
    results = []
    for turn, draws in enumerate(series):
        shapes = _input_shapes(caller.interface, packed.arguments, turn, seeds[turn])
        for bits in _QUIETER_BY_BITS:
            result = caller.run([caller.draw(number, shapes, bits) for number in draws], numbered=bool(caller.loops))
            if result.outcome != "ran" or not result.calls[0].expected:
                break
        if result.outcome == "fails":
            return result
        results.append(result)
    return min(results, key=lambda result: ("mismatch", "ran", "matched").index(result.outcome))


class _Caller:
    """Calls a package as firmware would: each state output goes back in, byte for byte."""

    def __init__(
        self,
        graph: Graph,
        package: bytes,
        arguments: Sequence[str],
        simulator: Simulator,
        timeout: float,
        psram_bytes: int | None,
    ) -> None:
        self.graph, self.simulator = graph, simulator
        names = [tensor.name for tensor in graph.tensors()]
        self._run = partial(simulator.run, package, timeout=timeout, psram_bytes=psram_bytes, names=names)
        self.interface = read_interface(package, names)
        if any(argument.startswith("--outputs") for argument in arguments):
            tensors = {tensor.name: tensor for tensor in graph.tensors()}
            cut = [tensors[port.name] for port in self.interface.outputs if port.name in tensors]
            graph.outputs = cut or graph.outputs
        self.loops = find_loops(graph, self.interface)
        self._tensors = {tensor.name: tensor for tensor in graph.inputs}

    def draw(self, seed: int, shapes: Mapping[str, Sequence[int]], quieter_by: int) -> Inputs:
        """Random inputs without the states. One that the graph lacks gets zeros and ones."""
        rng = np.random.default_rng(seed)
        drawn = {port.name: rng.integers(0, 2, shapes[port.name]).astype(port.dtype) for port in self.interface.inputs}
        unused = {name: [size or 1 for size in tensor.shape or ()] for name, tensor in self._tensors.items()}
        try:
            random = random_inputs(self.graph, seed, {**unused, **shapes})
        except NoReferenceError:
            random = {}
        drawn |= {name: data >> quieter_by if data.dtype.kind == "i" else data for name, data in random.items()}
        return {name: data for name, data in drawn.items() if all(loop.fed.name != name for loop in self.loops)}

    def run(self, sequence: Sequence[Inputs], numbered: bool = True) -> SimulationResult:
        def at(number: int) -> str:
            return f"call {number} of {len(sequence)}: " if len(sequence) > 1 and (numbered or number > 1) else ""

        trials: list[Trial] = []
        verdicts: list[tuple[str | None, str | None]] = []
        fault = next(filter(None, (loop.fault for loop in self.loops)), None)
        for trial, why_not in self._calls(sequence[:1] if fault else sequence):
            trials.append(trial)
            if trial.outputs is None:
                return SimulationResult("fails", at(len(trials)) + trial.run.reason, trial, trials)
            verdicts.append((None, why_not) if why_not else _judge(self.graph, trial.expected, trial.outputs))
        if fault:
            return SimulationResult("mismatch", fault, trials[0], trials)
        for number, (difference, _) in enumerate(verdicts, 1):
            if difference:
                return SimulationResult("mismatch", at(number) + difference, trials[number - 1], trials)
        doubt = next(filter(None, (doubt for _, doubt in verdicts)), None)
        if not doubt and not any(all(map(_is_telling, trial.expected)) for trial in trials):
            doubt = "the reference is nearly all zero or saturated"
        return SimulationResult("ran" if doubt else "matched", doubt or "", trials[-1], trials)

    def _calls(self, sequence: Sequence[Inputs]) -> Iterator[tuple[Trial, str | None]]:
        """Each call, and why it has no reference if it has none."""
        reset = {loop.fed.name: np.zeros(loop.fed.shape, loop.fed.dtype) for loop in self.loops}
        raw: dict[str, Array] = {}
        real: dict[str, Array] = {}
        shares, why_not = self._shares(sequence)
        rows = {
            port.name: np.stack(
                [
                    self._as_port({**reset, **given}[port.name], port)
                    for given in sequence[: 1 if port.name in reset else None]
                ]
            )
            for port in self.interface.inputs
        }
        run = self._run(rows, {loop.fed.name: loop.kept.name for loop in self.loops} if len(sequence) > 1 else {})
        for index, given in enumerate(sequence):
            inputs, outputs = {**reset, **given, **real}, run.outputs_of(index)
            fed = {name: data[min(index, len(data) - 1), ...] for name, data in rows.items()} | raw
            expected: list[Expected] = shares[index] if shares else []
            if outputs and not shares and not why_not:
                try:
                    expected = expected_outputs(self.graph, inputs, self.simulator.platform)
                except NoReferenceError as error:
                    why_not = str(error)
            yield Trial(fed, expected, run, inputs, outputs), why_not
            for loop in self.loops if outputs else ():
                raw[loop.fed.name] = state = (outputs or {})[loop.kept.name]
                # The reference goes on from the value that the state stands for, as the trainer's next call would.
                if expected and loop.output is not None:
                    scale = expected[loop.output].value.scale
                    is_real = (
                        scale and state.dtype.kind == "i" and input_value(self._tensors[loop.fed.name], state).is_float
                    )
                    real[loop.fed.name] = state / scale if is_real else state

    def _shares(self, sequence: Sequence[Inputs]) -> tuple[list[list[Expected]], str | None]:
        """What each call must give where the packer added the state, or why no call has a reference."""
        looped = {loop.fed.name for loop in self.loops}
        names = (port.name for port in self.interface.inputs)
        if strangers := sorted(name for name in names if name not in self._tensors and name not in looped):
            return [], f"the packer made {strangers[0]!r} an input"
        if all(loop.output is not None for loop in self.loops):
            return [], None
        try:
            if self.graph.states or len(sequence) < 2:
                raise NoReferenceError("the state that --isstream adds is compared only over several calls, and alone")
            return pieces_of_whole(self.graph, sequence, self.simulator.platform), None
        except NoReferenceError as error:
            return [], str(error)

    def _as_port(self, data: Array, port: Port) -> Array:
        """Where the packer has kept the Quant, the package takes real numbers in place of steps."""
        takes_real = port.dtype.startswith("float") and port.name in self._tensors
        return (input_value(self._tensors[port.name], data).real if takes_real else data).astype(port.dtype)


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


def _judge(graph: Graph, expected: Sequence[Expected], outputs: Mapping[str, Array]) -> tuple[str | None, str | None]:
    """How the outputs differ from the reference; or else why the reference is too vague to tell, if it is."""
    doubt = None
    for index, (wanted, name) in enumerate(zip(expected, paired_outputs(graph, outputs), strict=True)):
        difference = _compare(wanted, outputs[name]) if name else "the package lacks it"
        reasons = "; and ".join(wanted.reasons)
        if difference and not (name and wanted.widest and wanted.might_agree(outputs[name])):
            return f"output {index}: {difference}" if len(expected) > 1 else difference, None
        if wanted.widest > WIDEST_TELLING_TOLERANCE:
            doubt = doubt or f"the reference is only known to {wanted.widest} steps, because {reasons}"
        elif difference:
            doubt = doubt or f"{difference}, perhaps only because {reasons}"
    return None, doubt


def _compare(expected: Expected, actual: Array) -> str | None:
    wanted = expected.value.data.dtype
    if expected.value.scale and actual.dtype.kind == wanted.kind == "i" and actual.itemsize < wanted.itemsize:
        return f"{actual.dtype} values where {wanted} are expected"
    return expected.difference(actual)


def _is_telling(expected: Expected) -> bool:
    """Whether agreeing with it means anything: an unwritten or saturated buffer must not pass."""
    data = expected.value.data
    telling = np.abs(data.astype(np.float64)) > expected.tolerance
    if data.dtype.kind == "i":
        limits = np.iinfo(data.dtype)
        telling &= (data > limits.min + expected.tolerance) & (data < limits.max - expected.tolerance)
    return bool(np.count_nonzero(telling) >= max(1, _LEAST_TELLING_SHARE * data.size))

"""The calls of the self-test, and the outputs that they must give."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lnnkb.errors import UsageError
from lnnkb.evidence.feedback import Loop, pieces_of_whole
from lnnkb.firmware.ports import Ports
from lnnkb.gate.attempt import Attempt
from lnnkb.gate.inputs import fit_inputs
from lnnkb.graph.model import Graph
from lnnkb.graph.ports import paired_outputs
from lnnkb.reference import Expected, NoReferenceError, expected_outputs, random_inputs
from lnnkb.reference.inputs import input_value
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import Interface

DATA_BYTES = 32 << 10
"""The flash that the calls may take. One call is always kept, and of a stream as many as it takes to show its state."""
_FEWEST_OF_A_STREAM = 3
_UNRELATED_CALLS = 2
_QUIETER_BY_BITS = (0, 3, 6)

_Arrays = Mapping[str, Array]
"""By the package's names, and in its types."""


@dataclass
class Answers:
    simulated: bool
    """Whether the outputs are the x86 runtime's; else they are those of the reference arithmetic."""
    inputs: list[_Arrays]
    """Those of the first call hold the states to start from."""
    outputs: list[_Arrays]
    tolerances: dict[str, float] = field(default_factory=dict)
    """In the output's own units."""

    def axis_sizes(self, ports: Ports) -> list[int]:
        sizes = {
            name: self.inputs[0][port.packed.name].shape[axis]
            for port in ports.inputs
            for axis, name in port.packed.dynamic_axes.items()
        }
        return [sizes[axis.name] for axis in ports.axes]


def known_answers(
    attempt: Attempt, graph: Graph, interface: Interface, loops: Sequence[Loop], ports: Ports, calls: int | None
) -> Answers:
    """What the gate ran and compared, or without a simulator what the reference computes."""
    per_call = sum(port.bytes for port in (*ports.given, *ports.outputs))
    most = calls or max(DATA_BYTES // max(per_call, 1), _FEWEST_OF_A_STREAM if loops else 1)
    if attempt.calls and all(trial.outputs for trial in attempt.calls):
        trials = attempt.calls[:most]
        return Answers(True, [trial.fed for trial in trials], [trial.outputs or {} for trial in trials])
    reference = _Reference(graph, interface, loops, attempt.platform)
    try:
        if attempt.given:
            return reference.answer(fit_inputs(attempt.given, graph, interface)[:most])
        return reference.answer_random(min(most, attempt.random_calls if loops else _UNRELATED_CALLS))
    except NoReferenceError as error:
        raise UsageError(
            f"the self-test has no known answer: {error}, and the simulator gave none; "
            f"pass --simulator {attempt.platform}=DIR"
        ) from None


@dataclass
class _Reference:
    graph: Graph
    interface: Interface
    loops: Sequence[Loop]
    platform: str

    def answer_random(self, calls: int) -> Answers:
        """On the loudest inputs that do not drive most outputs into saturation."""
        shapes = {tensor.name: [size or 1 for size in tensor.shape or ()] for tensor in self.graph.inputs}
        shapes |= {port.name: list(port.shape) for port in self.interface.inputs}
        drawn = [random_inputs(self.graph, seed, shapes) for seed in range(calls)]
        for bits in _QUIETER_BY_BITS:
            answers = self.answer([dict(self._quieter(call, bits)) for call in drawn])
            if not all(map(_is_saturated, answers.outputs[-1].values())):
                break
        return answers

    def _quieter(self, inputs: _Arrays, bits: int) -> Iterator[tuple[str, Array]]:
        for name, data in inputs.items():
            if name not in self.graph.states:
                yield name, data >> bits if data.dtype.kind == "i" else data

    def answer(self, sequence: Sequence[_Arrays]) -> Answers:
        answers = Answers(False, [], [])
        state: _Arrays = {loop.fed.name: np.zeros(loop.fed.shape, loop.fed.dtype) for loop in self.loops}
        streamed = any(loop.output is None for loop in self.loops)
        shares = pieces_of_whole(self.graph, sequence, self.platform) if streamed else []
        for number, given in enumerate(sequence):
            inputs = {**state, **given}
            answers.inputs.append(self._as_packed(inputs))
            expected = shares[number] if shares else expected_outputs(self.graph, inputs, self.platform)
            outputs = self._record(expected, answers)
            state = {loop.fed.name: outputs.get(loop.kept.name, state[loop.fed.name]) for loop in self.loops}
        return answers

    def _as_packed(self, inputs: _Arrays) -> _Arrays:
        """Where the packer has kept the Quant, the package takes real numbers in place of steps."""
        tensors, packed = {tensor.name: tensor for tensor in self.graph.inputs}, {}
        for port in self.interface.inputs:
            if port.name not in inputs:
                raise NoReferenceError(f"the packer made {port.name!r} an input")
            data, takes_real = inputs[port.name], port.dtype.startswith("float") and port.name in tensors
            packed[port.name] = (input_value(tensors[port.name], data).real if takes_real else data).astype(port.dtype)
        return packed

    def _record(self, expected: Sequence[Expected], answers: Answers) -> _Arrays:
        ports, outputs = {port.name: port for port in self.interface.outputs}, {}
        for wanted, name in zip(expected, paired_outputs(self.graph, ports), strict=True):
            if name:
                is_real = ports[name].dtype.startswith("float")
                outputs[name] = (wanted.value.real if is_real else wanted.value.data).astype(ports[name].dtype)
                tolerance = wanted.widest / ((wanted.value.scale or 1) if is_real else 1)
                answers.tolerances[name] = max(tolerance, answers.tolerances.get(name, 0))
        answers.outputs.append(outputs)
        return outputs


def _is_saturated(data: Array) -> bool:
    if data.dtype.kind != "i":
        return False
    limits = np.iinfo(data.dtype)
    return bool(np.isin(data, (limits.min, limits.max)).mean() > 0.5)

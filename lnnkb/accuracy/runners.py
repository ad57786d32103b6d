"""Running a model in the reference arithmetic or on the simulator. Each sample starts from states of zeros."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from lnnkb.errors import LnnkbError, UsageError
from lnnkb.evidence.feedback import find_loops
from lnnkb.gate.comparison import output_scale
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.ports import paired_outputs
from lnnkb.reference.inputs import quantization_of
from lnnkb.reference.stacked import StackedGraph
from lnnkb.reference.values import Array, Value, quantize
from lnnkb.toolchain.package import Port, read_interface
from lnnkb.toolchain.simulator import Simulator

Inputs = Mapping[str, Array]
"""Real values by name, as [samples, calls, the input's own axes]."""


class ToolchainRefusal(LnnkbError):
    """The packer or the simulator does not take the model."""


class Runner(Protocol):
    def run(self, inputs: Inputs) -> list[Array]:
        """The outputs that are no states, in real values, as [samples, calls, the output's own axes]."""

    def values_held(self, inputs: Inputs) -> int:
        """About how many numbers it holds at once for each sample."""


def results_of(graph: Graph) -> list[Tensor]:
    if not (results := [tensor for tensor in graph.outputs if tensor.name not in graph.states.values()]):
        raise UsageError("every output of the model is a state, so there is none to score")
    return results


class ReferenceRunner:
    def __init__(self, graph: Graph, platform: str) -> None:
        self.graph, self._stacked = graph, StackedGraph(graph, platform)

    def run(self, inputs: Inputs) -> list[Array]:
        calls = [[values[tensor].real for tensor in results_of(self.graph)] for values in self.calls(inputs)]
        return [np.stack(rows, 1) for rows in zip(*calls, strict=True)]

    def values_held(self, inputs: Inputs) -> int:
        values = next(self.calls({name: rows[:1] for name, rows in inputs.items()}))
        kept = next(iter(inputs.values())).shape[1] * sum(values[y].data.size for y in results_of(self.graph))
        # Inside the graph most numbers take one byte, and not eight.
        return int(kept) + sum(value.data.nbytes for value in values.values()) // 4

    def calls(self, inputs: Inputs) -> Iterator[dict[Tensor, Value]]:
        """All tensors of each call."""
        samples, calls = next(iter(inputs.values())).shape[:2]
        fed, kept = ({tensor.name: tensor for tensor in side} for side in (self.graph.inputs, self.graph.outputs))
        states = {
            name: np.zeros((samples, *(size or 1 for size in fed[name].shape or ()))) for name in self.graph.states
        }
        for call in range(calls):
            given = {name: rows[:, call].astype(fed[name].dtype or "float32") for name, rows in inputs.items()}
            yield (values := self._stacked.run({**given, **states}))
            for name, output in self.graph.states.items():
                # As on the chip, the steps go back as they are, at whatever scale they left.
                value = values[kept[output]]
                if value.data.shape != states[name].shape:
                    raise UsageError(f"the state {name} leaves in another shape than it enters; check the pairs")
                states[name] = value.data if value.scale and quantization_of(fed[name]) else value.real


class SimulatorRunner:
    def __init__(self, graph: Graph, package: bytes, simulator: Simulator, timeout: float) -> None:
        self._package, self._simulator, self._timeout = package, simulator, timeout
        self._interface = read_interface(package)
        self._loops = find_loops(graph, self._interface)
        if fault := next(filter(None, (loop.fault for loop in self._loops)), None):
            raise ToolchainRefusal(f"in the package, {fault}")
        self._inputs = {tensor.name: tensor for tensor in graph.inputs}
        ports = {port.name: port for port in self._interface.outputs}
        packed = dict(zip(graph.outputs, paired_outputs(graph, ports), strict=True))
        if lost := [tensor.name for tensor in results_of(graph) if packed[tensor] is None]:
            raise ToolchainRefusal(f"the package lacks the output {lost[0]}")
        self._results = [(ports[str(packed[tensor])], output_scale(tensor)) for tensor in results_of(graph)]

    def run(self, inputs: Inputs) -> list[Array]:
        samples, calls = next(iter(inputs.values())).shape[:2]
        rows = {loop.fed.name: np.zeros((1, *loop.fed.shape), loop.fed.dtype) for loop in self._loops}
        for port in (port for port in self._interface.inputs if port.name in inputs):
            values = inputs[port.name]
            rows[port.name] = self._as_port(values.reshape(-1, *values.shape[2:]), port)
        feedback = {loop.fed.name: loop.kept.name for loop in self._loops}
        run = self._simulator.run(self._package, rows, feedback, calls, self._timeout)
        if not run.ran:
            raise ToolchainRefusal(f"the simulator fails: {run.reason}")
        return [
            (outputs := run.outputs[port.name]).reshape(samples, calls, *outputs.shape[1:])
            / (scale if scale and "int" in port.dtype else 1.0)
            for port, scale in self._results
        ]

    def values_held(self, inputs: Inputs) -> int:
        ports = (*self._interface.inputs, *self._interface.outputs)
        return int(next(iter(inputs.values())).shape[1] * sum(port.size for port in ports))

    def _as_port(self, values: Array, port: Port) -> Array:
        quantization = quantization_of(self._inputs[port.name])
        if "int" in port.dtype and quantization and (self._inputs[port.name].dtype or "float32").startswith("float"):
            values = quantize(values.astype(np.float32), *quantization).data
        return values.astype(port.dtype)

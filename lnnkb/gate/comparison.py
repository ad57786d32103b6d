"""Pairing the simulator's outputs with what they should be."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from lnnkb.errors import UsageError
from lnnkb.evidence.feedback import find_loops
from lnnkb.evidence.simulate import Trial
from lnnkb.gate.inputs import Given, split_calls
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.ports import paired_outputs
from lnnkb.reference import Expected, Value
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import Interface
from lnnkb.toolchain.validator import Validation, dump_name

_OFF_STEP = 0.01


def reference_outputs(graph: Graph, trial: Trial) -> dict[str, Array]:
    """The reference's outputs, under the package's names and in its types."""
    names = paired_outputs(graph, trial.outputs or {})
    return in_package_types(
        {name: wanted.value for name, wanted in zip(names, trial.expected, strict=False) if name}, trial
    )


def in_package_types(values: Mapping[str, Value], trial: Trial) -> dict[str, Array]:
    return {
        name: (values[name].real if actual.dtype.kind == "f" else values[name].data).astype(actual.dtype)
        for name, actual in (trial.outputs or {}).items()
        if name in values
    }


def trainer_outputs(wanted: Given, graph: Graph, interface: Interface, calls: int) -> list[dict[str, Expected]]:
    """For each call, the user's outputs under the package's names. Integers are steps, as with the inputs."""
    ports = {port.name: port for port in interface.outputs}
    streams = bool(find_loops(graph, interface))
    expected: list[dict[str, Expected]] = [{} for _ in range(calls)]
    for tensor, name in zip(graph.outputs, paired_outputs(graph, ports), strict=True):
        if tensor.name not in wanted:
            continue
        what = f"--expect: output {tensor.name!r}"
        if name is None:
            raise UsageError(f"{what} is not in the package")
        port = ports[name]
        pieces = split_calls(wanted[tensor.name], port, what, streams=streams)
        if len(pieces) != calls or not (port.dynamic_axes or pieces[0].size == port.size):
            held = f"{len(pieces)} of {list(pieces[0].shape)}"
            raise UsageError(f"{what} must have {calls} of {list(port.shape)}, one for each call, and has {held}")
        scale = output_scale(tensor) if "int" in port.dtype else None
        for call, piece in zip(expected, pieces, strict=True):
            call[name] = Expected(tensor.name, _in_steps(piece, scale, what))
    return expected


def output_scale(output: Tensor) -> float | None:
    """That of the last node on its way that states one."""
    node = output.producer
    while node and "scale_o" not in node.attributes and node.op_type != "ArgMax":
        node = next(node.reads(), output).producer if node.inputs else None
    return node.attributes.get("scale_o") if node else None


def _in_steps(data: Array, scale: float | None, what: str) -> Value:
    if data.dtype.kind != "f" or not scale:
        return Value(data)
    steps = data.astype(np.float64) * scale
    if np.abs(steps - np.rint(steps)).max() > _OFF_STEP:
        raise UsageError(
            f"{what} holds values that are no multiples of 1/{scale:g}, so Linger did not compute them. "
            "Save the outputs of the quantized model in eval mode, not those of the float one."
        )
    return Value(np.rint(steps).astype(np.int64), scale)


def first_difference(expected: Sequence[Mapping[str, Expected]], calls: Sequence[Trial]) -> tuple[int, str] | None:
    """The index of the first call that differs, and how."""
    for index, (wanted, call) in enumerate(zip(expected, calls, strict=True)):
        for name, output in wanted.items():
            if found := output.difference((call.outputs or {})[name]):
                return index, f"{f'call {index + 1} of {len(calls)}: ' * (len(calls) > 1)}{output.name}: {found}"
    return None


def linger_outputs(validation: Validation, outputs: Mapping[str, Array]) -> dict[str, Array] | None:
    """Linger's values for the package's outputs; None unless it gave all of them."""
    if any(actual.dtype.kind != "i" or dump_name(name) not in validation.linger for name, actual in outputs.items()):
        return None
    return {name: validation.linger[dump_name(name)] for name in outputs}


def difference(wanted: Mapping[str, Array], outputs: Mapping[str, Array]) -> str | None:
    found = (Expected(name, Value(data), 0).difference(outputs[name]) for name, data in wanted.items())
    return next(filter(None, found), None)


def first_to_differ(graph: Graph, validation: Validation) -> Tensor | None:
    """In the graph's order, which tvalidator loses for names that hold a slash."""
    for tensor in graph.tensors():
        linger, simulator = (side.get(dump_name(tensor.name)) for side in (validation.linger, validation.simulator))
        if linger is not None and simulator is not None and not np.array_equal(linger, simulator):
            return tensor
    return None

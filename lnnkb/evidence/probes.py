"""From a record's probe to a model and the options to pack it with."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import onnx

from lnnkb.engine.options import PackerOptions
from lnnkb.engine.target import Target
from lnnkb.errors import RecordError
from lnnkb.evidence.builder import GraphBuilder, platform_changes
from lnnkb.evidence.damage import DAMAGES
from lnnkb.graph.ports import store_states
from lnnkb.records.matrix import Matrix
from lnnkb.records.specs import probe_operators

SUBJECT = "subject"
"""The name of the node that a probe is about."""
_MOST_REPEATS = 10_000
_LEAST_BYTES_A_PIXEL = 4
"""Of the workspace that a batch norm asks for, on any release."""


@dataclass(frozen=True)
class BuiltProbe:
    model: onnx.ModelProto
    options: PackerOptions


def build_probe(matrix: Matrix, operator: str, probe: Mapping[str, Any], platform: str, release: str) -> BuiltProbe:
    """`probe` changes the example of `operator`; its `before` and `after` list further steps."""
    plain = Target(matrix, platform, release)
    needed = [
        platform_changes(plain, plain.operator(name)).get("options", "") for name in probe_operators(probe, operator)
    ]
    options = PackerOptions.parse(shlex.split(" ".join((*needed, str(probe.get("options", ""))))))
    builder = GraphBuilder(Target(matrix, probe.get("built_for", platform), release, options))
    for step in _steps(probe, "before"):
        builder.add(step)
    builder.add({"op": operator, **probe}, SUBJECT)
    for step in _steps(probe, "after"):
        builder.add(step)
    if room := probe.get("workspace"):
        if not isinstance(room, int):
            raise RecordError("a probe's `workspace` is a number of bytes")
        builder.add({"op": "BatchNorm2dInt", "x": f"int8[1, 1, 1, {-(-room // _LEAST_BYTES_A_PIXEL)}]", "C": 1})
    model = builder.finish(dequant=probe.get("dequant", True), anchor=probe.get("anchor", True))
    store_states(model, _carried(probe, builder, model))
    if damage := probe.get("damage"):
        if str(damage) not in DAMAGES:
            raise RecordError(f"a probe's `damage` is one of {', '.join(DAMAGES)}")
        DAMAGES[damage](model.graph)
    return BuiltProbe(model, options)


def _carried(probe: Mapping[str, Any], builder: GraphBuilder, model: onnx.ModelProto) -> dict[str, str]:
    """`carries` gives, by a graph input's name, the `as` of the step whose result is fed back into it."""
    carries, outputs = probe.get("carries", {}), [output.name for output in model.graph.output]
    if not isinstance(carries, dict) or not all(str(label) in builder.named for label in carries.values()):
        raise RecordError("a probe's `carries` maps inputs, such as input1, to the `as` of a step")
    results = {fed: builder.named[label].name for fed, label in carries.items()}
    return {fed: f"{name}.real" if f"{name}.real" in outputs else name for fed, name in results.items()}


def _steps(probe: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    steps = probe.get(key, [])
    if not isinstance(steps, list) or not all(
        isinstance(it, str) or (isinstance(it, dict) and "op" in it) for it in steps
    ):
        raise RecordError(f"a probe's `{key}` is a list of operator names, or of mappings with `op`")
    written: list[Mapping[str, Any]] = [{"op": step} if isinstance(step, str) else step for step in steps]
    if not all(step.get("times", 1) in range(1, _MOST_REPEATS + 1) for step in written):
        raise RecordError(f"a step's `times` is a number from 1 to {_MOST_REPEATS}")
    return [step for step in written for _ in range(step.get("times", 1))]

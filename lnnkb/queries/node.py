"""Asking about one node, with whatever is known of it. The rest stays open, and the answer lists it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from lnnkb.calls.names import op_types_named, spellings
from lnnkb.engine.facts import OPEN_ATTRIBUTES, OPEN_SCALES
from lnnkb.engine.findings import nearest_operators
from lnnkb.engine.pipeline import analyse
from lnnkb.engine.references import note_page, notes_on, offline
from lnnkb.engine.report import Finding, NodeResult, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.engine.verdict import build_report
from lnnkb.errors import UsageError
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.graph.reader import read_attributes
from lnnkb.queries.written import parse_attribute, parse_tensor
from lnnkb.records.terms import UNRECORDED
from lnnkb.records.wording import show

if TYPE_CHECKING:
    from onnx import NodeProto


def query_operator(name: str, settings: Settings, attributes: Mapping[str, Any], inputs: Sequence[str]) -> Report:
    """`name` is any ONNX, Linger, Thinker or PyTorch name. Attribute values may be text, as on the command line."""
    target = _target(settings, attributes.get("platform"))
    op_types = op_types_named(settings.matrix, name)
    if not op_types:
        return _no_record(name, target)
    op_type = _by_rank(op_types, target, attributes, inputs)
    operator = target.operator(op_type)
    given = dict(parse_attribute(operator, key, value) for key, value in attributes.items())
    # A bare name says nothing of any attribute, while a described node leaves out what is at its default.
    defaults = {key: value for key, value in operator.defaults.items() if key not in given and (given or inputs)}
    node = Node(name, op_type, [], [], {**defaults, **given}, marks=frozenset({OPEN_ATTRIBUTES}))
    if operator.record.quantized:
        node.attributes["platform"] = target.platform.spelling
    report = _answer(node, inputs, settings, target, present=None)
    if defaults:
        report.notes.insert(0, f"ONNX defaults: {', '.join(f'{key}={show(it)}' for key, it in defaults.items())}.")
    if operator.name != name:
        others = [other for other in op_types if other != op_type]
        also = f" It can also mean {', '.join(others)}." if others else ""
        report.notes.insert(0, f"{name} is answered as {operator.name}, as Linger exports it.{also}")
    pages = {note_page(it) for other in (name, op_type) for it in notes_on(settings.matrix, other)}
    if unmentioned := pages.difference(*(finding.docs for finding in report.findings)):
        report.notes.append(f"For operators that look like this one, see: {offline(sorted(unmentioned))}")
    return report


def check_lone_node(proto: NodeProto, settings: Settings, inputs: Sequence[str]) -> Report:
    """The node's attributes are complete; its tensors are known only as far as `inputs` says."""
    node = Node(proto.name or proto.op_type, proto.op_type, [], [], read_attributes(proto), proto.domain)
    target = _target(settings, node.attributes.get("platform"))
    return _answer(node, inputs, settings, target, [bool(name) for name in proto.input], len(proto.output))


def _target(settings: Settings, stated: object) -> Target:
    if not (platform := settings.platform or stated):
        raise UsageError(f"no platform is given; pass -p with one of {', '.join(settings.matrix.platforms)}")
    return settings.target(settings.matrix.platform(str(platform)).platform)


def _by_rank(op_types: list[str], target: Target, attributes: Mapping[str, Any], inputs: Sequence[str]) -> str:
    """Of a 1-D and a 2-D form, the one whose example has as many axes as the question."""
    for op_type in op_types if len(op_types) > 1 else ():
        operator = target.operator(op_type)
        kernel = operator.record.example.attributes.get("kernel_shape")
        if kernel and "kernel_shape" in attributes:
            asked = attributes["kernel_shape"]
            if len(kernel) == len(parse_attribute(None, "kernel_shape", asked)[1]):
                return op_type
        elif kernel and inputs and len(parse_tensor(inputs[0], "x").shape or ()) == len(kernel) + 2:
            return op_type
    return op_types[0]


def _answer(
    node: Node, inputs: Sequence[str], settings: Settings, target: Target, present: list[bool] | None, outputs: int = 0
) -> Report:
    operator = target.operator(node.op_type)
    node.inputs = _tensors(operator, inputs, present)
    names = list(operator.outputs)
    node.outputs = [Tensor(names[min(index, len(names) - 1)]) for index in range(outputs or len(names))]
    node.marks |= {OPEN_SCALES}
    graph = Graph([node], [tensor for tensor in node.reads() if not tensor.constant], node.outputs[:1])
    analysis = analyse(graph, target, whole_model=False)
    report = build_report(analysis, node.name, settings.through or "numerics", lone_node=True)
    report.notes += ["The node is judged alone; its neighbours can add conditions.", *settings.release_notes()]
    return report


def _tensors(operator: ScopedOperator, written: Sequence[str], present: list[bool] | None) -> list[Tensor | None]:
    declared = operator.record.inputs
    names = [name.rstrip("?*") for name in declared]
    takes_list = bool(declared) and declared[-1].endswith("*")
    given: dict[int, str] = {}
    for position, text in enumerate(written):
        label, _, rest = text.partition("=")
        named = bool(rest) and label.strip() in names
        if not named and position >= len(names) and not takes_list:
            raise UsageError(f"{operator.name} has only the inputs {', '.join(names)}")
        given[names.index(label.strip()) if named else position] = rest if named else text
    example = operator.record.example.inputs
    if present is None:
        # An optional input that the example has stays open, like any other that is not given.
        present = [not name.endswith("?") or name[:-1] in example for name in declared]
        present += [True] * (len(example.get(names[-1], ())) - 1 if takes_list else 0)
        present = [index in given or any(present[index : index + 1]) for index in range(max(len(present), len(given)))]
        while present and not present[-1]:
            present.pop()
    tensors: list[Tensor | None] = []
    for index, exists in enumerate(present):
        role = names[min(index, len(names) - 1)] if names else "input"
        label = f"{role}[{index}]" if index >= len(names) - takes_list else role
        tensor = parse_tensor(given[index], label) if index in given else Tensor(label)
        usual = example.get(role, "")
        usual = usual if isinstance(usual, str) else usual[min(index - len(names) + 1, len(usual) - 1)]
        tensor.constant |= usual.startswith("const")
        tensors.append(tensor if exists else None)
    return tensors


def _no_record(name: str, target: Target) -> Report:
    similar = [*get_close_matches(name[:80], spellings(target.matrix), n=2), *nearest_operators(target.matrix, name)]
    advice = f"Similar names, which imply no support: {', '.join(similar)}." if similar else ""
    finding = Finding(
        f"{UNRECORDED}/unregistered", "warning", "pack", name, name, f"{name} has no record.", advice, "none"
    )
    finding.violated = False
    finding.docs = list(
        dict.fromkeys(note_page(it) for other in (name, *similar) for it in notes_on(target.matrix, other))
    )
    nodes = [NodeResult(name, name, "unknown", None, None)]
    return Report(name, target.platform.platform, target.release.version, "unknown", nodes=nodes, findings=[finding])

"""From a float graph to the analysis of the export that Linger would write."""

import shlex
from dataclasses import dataclass

from lnnkb.engine.dimensions import open_dimensions
from lnnkb.engine.pipeline import Analysis, analyse
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding, OpenCondition
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node, Tensor
from lnnkb.preflight.channels_last import drop_layout_transposes
from lnnkb.preflight.constructs import ConstructGraph, Constructs, is_foreign
from lnnkb.preflight.dialects import as_float32, as_plain_operators
from lnnkb.preflight.emit import Emitter, Lowered
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.findings import export_findings
from lnnkb.preflight.recognise import attention_modules, recognise
from lnnkb.preflight.simplify import simplify
from lnnkb.preflight.trained import take_open_conditions
from lnnkb.records.terms import GRAPH

_MOST_LISTED = 4


@dataclass
class Prediction:
    constructs: list[Lowered]
    owners: dict[Node, Node]
    """For a float node that is part of a construct, that construct."""
    findings: list[Finding]
    """Those of Linger's own records."""
    analysis: Analysis
    still_open: list[OpenCondition]
    notes: list[str]
    """Where the network was judged as PyTorch would write it, and not as the file has it."""


def predict(graph: Graph, exporter: Exporter) -> Prediction:
    """Leaves `graph` as it is; every node of the result has one of its nodes as its root."""
    target, working = exporter.target, graph.copy()
    twins = dict(zip(graph.nodes, working.nodes, strict=True))
    for node, twin in twins.items():
        twin.marks = node.marks
    if isinstance(graph, ConstructGraph):
        found, notes, attention = Constructs(working), [], []
        for whole in filter(twins.__contains__, graph.members):
            found.members[twins[whole]] = [twins[member] for member in graph.members[whole]]
            found.owners |= dict.fromkeys(found.members[twins[whole]], twins[whole])
        working.nodes = [node for node in working.nodes if node not in found.owners]
        working.link()
        wholes = [Lowered(node, exporter.record(node), None) for node in graph.asides]
    else:
        notes = _as_in_pytorch(working, target)
        found = recognise(working)
        notes += _spelling_notes(found.spellings)
        attention = attention_modules(found)
        wholes = [*(_attention(nodes, exporter) for nodes in attention), *_telltales(graph, exporter)]
    emitter = Emitter(found, exporter)
    exported = emitter.emit()
    findings = export_findings([*wholes, *emitter.lowered], exporter)
    exported.prune()
    exported.inputs = [tensor for tensor in exported.inputs if tensor.consumers or tensor.is_output]
    renamed = {old.name: new.name for old, new in zip(graph.outputs, exported.outputs, strict=False)}
    exported.states = {fed: renamed[kept] for fed, kept in graph.states.items()}
    if dimensions := open_dimensions(exported):
        findings = [*(it for it in findings if it.violated), _open_dimensions(dimensions, graph, target)]

    analysis = analyse(exported, target, lowered=True)
    still_open = take_open_conditions(analysis, emitter.trained, emitter.settled)
    # Attention has to be written anew, so what its pieces would become is of no use.
    inside = {node.root for nodes in attention for node in nodes}
    judge = analysis.judge
    judge.violations = [it for it in judge.violations if not (it.node and it.node.root in inside)]
    refused = any(it.node and it.rule.stage == "pack" for it in judge.violations)
    if refused or "platform" not in exporter.common_attributes:
        # The export names no platform only since nothing in it was quantized, or the release's record says so.
        judge.violations = [it for it in judge.violations if it.rule.rule != f"{GRAPH}/platform"]
    return Prediction(emitter.lowered, found.owners, findings, analysis, still_open, notes)


def _as_in_pytorch(graph: Graph, target: Target) -> list[str]:
    notes, foreign = [], is_foreign(graph)
    if fused := as_plain_operators(graph):
        notes.append(f"Another tool's {', '.join(fused)} is judged as the PyTorch layers that it was made from.")
    if precision := as_float32(graph):
        notes.append(f"This {precision} model is judged as float32; give Linger the float32 original.")
    simplify(graph, target, keep_casts=not (precision or foreign))
    if foreign:
        notes.append(
            f"{graph.producer_name} wrote this file, and Linger takes only PyTorch modules. Unless you have the "
            "network in PyTorch, rebuild it there and copy its weights. It is judged as it would be written there."
        )
        if remedies := drop_layout_transposes(graph):
            notes.append(f"It is judged without its channels-last transposes: {'; '.join(remedies[:_MOST_LISTED])}.")
    return notes


def _spelling_notes(spellings: list[tuple[Node, str]]) -> list[str]:
    nodes: dict[str, list[str]] = {}
    for node, spelling in spellings:
        nodes.setdefault(f"{node.op_type} with {spelling}", []).append(node.root.name)
    return [
        f"PyTorch cannot pad as {names[0]}{f' and {len(names) - 1} more' if names[1:] else ''} "
        f"{'do' if names[1:] else 'does'}. Judged as a {spelling}, which gives the same values without retraining."
        for spelling, names in nodes.items()
    ]


def _attention(nodes: list[Node], exporter: Exporter) -> Lowered:
    first = next((node for node in nodes if node.op_type in ("Linear", "MatMul")), nodes[0])
    whole = Node(first.name, "MultiheadAttention", [], [], origin=first)
    return Lowered(whole, exporter.record(whole), None)


def _telltales(graph: Graph, exporter: Exporter) -> list[Lowered]:
    """Nodes that say something of the whole model, even where they compute only on weights and have been folded."""
    records = [it for it in exporter.records if any(condition.once for condition in it.conditions)]
    samples = {node.op_type: node for node in graph.nodes}
    return [Lowered(samples[op_type], it, None) for it in records for op_type in it.onnx if op_type in samples]


def _open_dimensions(dimensions: tuple[str, ...], graph: Graph, target: Target) -> Finding:
    """Only a warning: the size at which the model will be exported is not settled yet."""
    rule, listed = f"{GRAPH}/open-dimension", ", ".join(dimensions)
    message = f"no value is given for {listed}, so sizes and memory cannot be judged."
    options = " ".join(_shape_option(tensor) for tensor in graph.inputs if tensor.dims is None)
    named = ",".join(f"{name}=MIN:MAX:FACTOR" for name in dimensions if name.isidentifier())
    advice = f"Pass {options} and export at that size" + (f"; or -c {named}, here and to tpacker." if named else ".")
    finding = Finding(rule, "warning", "pack", None, None, message, advice, "none", violated=False)
    finding.observed, finding.docs = {"graph.open_dims": listed}, docs_for(target.matrix, rule)
    return finding


def _shape_option(tensor: Tensor) -> str:
    """Ready to paste where only the batch is open."""
    sizes = [str(size) if size else "SIZE" if axis else "1" for axis, size in enumerate(tensor.shape or ())]
    return f"--input-shape {shlex.quote(tensor.name)}={','.join(sizes) or 'SIZE,...'}"

"""Checking a float model: lower it, run the pipeline, and report on the user's own nodes."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from lnnkb.engine.dimensions import open_dimensions
from lnnkb.engine.lowering.constructs import Constructs
from lnnkb.engine.lowering.emit import Emitter, Lowered
from lnnkb.engine.lowering.exporter import Exporter
from lnnkb.engine.lowering.findings import export_findings, retold
from lnnkb.engine.lowering.recognise import attention_modules, recognise
from lnnkb.engine.lowering.simplify import simplify
from lnnkb.engine.lowering.trained import take_open_conditions
from lnnkb.engine.pipeline import Analysis, analyse
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding, NodeResult, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.target import Target
from lnnkb.engine.verdict import build_report
from lnnkb.graph.model import Graph, Node
from lnnkb.records.terms import GRAPH

_MOST_LISTED = 8


def preflight(graph: Graph, name: str, target: Target, settings: Settings) -> Report:
    exporter = Exporter(target, settings.linger_release)
    working = graph.copy()
    simplify(working, target)
    found = recognise(working)
    attention = attention_modules(found)
    emitter = Emitter(found, exporter)
    predicted = emitter.emit()
    wholes = [_attention(nodes, exporter) for nodes in attention]
    earlier = export_findings([*wholes, *emitter.lowered], exporter)
    predicted.prune()
    predicted.inputs = [tensor for tensor in predicted.inputs if tensor.consumers or tensor.is_output]
    if dimensions := open_dimensions(predicted):
        earlier = [it for it in earlier if it.violated] + [_open_dimensions(dimensions, target)]

    analysis = analyse(predicted, target, lowered=True)
    still_open = take_open_conditions(analysis, emitter.trained)
    # Attention has to be written anew, so what its pieces would become is of no use.
    inside = {node.root for nodes in attention for node in nodes}
    judge = analysis.judge
    judge.violations = [it for it in judge.violations if not (it.node and it.node.root in inside)]
    if any(it.node is None and (it.stage, it.severity) == ("pack", "error") for it in earlier):
        judge.violations = [it for it in judge.violations if it.rule.rule != f"{GRAPH}/platform"]

    report = build_report(analysis, name, settings.through or "pack", earlier=earlier)
    report.findings = list(retold(report.findings, emitter.lowered, exporter))
    report.linger, report.depends_on = exporter.version, still_open
    report.nodes = _node_results(graph, report, found, emitter.lowered, analysis)
    report.notes += _notes(emitter.lowered, exporter, settings)
    return report


def _attention(nodes: list[Node], exporter: Exporter) -> Lowered:
    first = next((node for node in nodes if node.op_type in ("Linear", "MatMul")), nodes[0])
    whole = Node(first.name, "MultiheadAttention", [], [], origin=first)
    return Lowered(whole, exporter.record(whole), None)


def _open_dimensions(dimensions: tuple[str, ...], target: Target) -> Finding:
    """Only a warning: the size at which the model will be exported is not settled yet."""
    rule, listed = f"{GRAPH}/open-dimension", ", ".join(dimensions)
    message = f"no value is given for {listed}, so sizes and memory cannot be judged"
    advice = "Pass --input-shape NAME=1,3,32,32 for one size, or -c NAME=MIN:MAX:FACTOR for a range."
    finding = Finding(rule, "warning", "pack", None, None, message, advice, "none", violated=False)
    finding.observed, finding.docs = {"graph.open_dims": listed}, docs_for(target.matrix, rule)
    return finding


def _node_results(
    graph: Graph, report: Report, found: Constructs, constructs: list[Lowered], analysis: Analysis
) -> list[NodeResult]:
    """One for each of the user's nodes; those that make up one construct share its result."""
    verdicts = {result.name: result.verdict for result in report.nodes}
    results: dict[Node, NodeResult] = {}
    for lowered in sorted(constructs, key=lambda it: it.construct.name == it.construct.root.name):
        root, main = lowered.construct.root, next(iter(lowered.nodes), None)
        result = NodeResult(root.name, root.op_type, verdicts.get(root.name, "supported"), None, None)
        result.construct = lowered.record.name if lowered.record else None
        result.exported_as = main.op_type if main else None
        if main and (claim := analysis.claims.get(main)):
            result.path, result.claim, result.evidence = claim.path, claim.rule, analysis.target.level(claim)
        results[root] = result
    for member, owner in found.owners.items():
        if shared := results.get(owner.root):
            results.setdefault(member.root, replace(shared, name=member.root.name, op_type=member.root.op_type))
    return [results.get(node) or NodeResult(node.name, node.op_type, "supported", None, None) for node in graph.nodes]


def _notes(constructs: list[Lowered], exporter: Exporter, settings: Settings) -> list[str]:
    counts = Counter(it.result.becomes for it in constructs if it.result and it.result.becomes)
    listed = [f"{count} {op_type}" for op_type, count in counts.most_common(_MOST_LISTED)]
    notes = [
        f"This is preflight guidance, not proof: it predicts what Linger {exporter.version} would export at 8 bits"
        + (f" ({', '.join(listed)}{', ...' if len(counts) > len(listed) else ''})" if listed else "")
        + ". Check the real export too."
    ]
    if settings.asked_linger.strip().lstrip("vV") != exporter.version:
        notes.append(f"Warning: Linger {settings.asked_linger} has no records; this answer is for {exporter.version}.")
    return notes

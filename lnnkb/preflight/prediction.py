"""From a float graph to the analysis of the export that Linger would write."""

from dataclasses import dataclass

from lnnkb.engine.dimensions import open_dimensions
from lnnkb.engine.pipeline import Analysis, analyse
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding, OpenCondition
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph, Node
from lnnkb.preflight.emit import Emitter, Lowered
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.findings import export_findings
from lnnkb.preflight.recognise import attention_modules, recognise
from lnnkb.preflight.simplify import simplify
from lnnkb.preflight.trained import take_open_conditions
from lnnkb.records.terms import GRAPH


@dataclass
class Prediction:
    constructs: list[Lowered]
    owners: dict[Node, Node]
    """For a float node that is part of a construct, that construct."""
    findings: list[Finding]
    """Those of Linger's own records."""
    analysis: Analysis
    still_open: list[OpenCondition]


def predict(graph: Graph, exporter: Exporter) -> Prediction:
    """Leaves `graph` as it is; every node of the result has one of its nodes as its root."""
    target, working = exporter.target, graph.copy()
    simplify(working, target)
    found = recognise(working)
    attention = attention_modules(found)
    emitter = Emitter(found, exporter)
    exported = emitter.emit()
    wholes = [*(_attention(nodes, exporter) for nodes in attention), *_telltales(graph, exporter)]
    findings = export_findings([*wholes, *emitter.lowered], exporter)
    exported.prune()
    exported.inputs = [tensor for tensor in exported.inputs if tensor.consumers or tensor.is_output]
    if dimensions := open_dimensions(exported):
        findings = [*(it for it in findings if it.violated), _open_dimensions(dimensions, target)]

    analysis = analyse(exported, target, lowered=True)
    still_open = take_open_conditions(analysis, emitter.trained)
    # Attention has to be written anew, so what its pieces would become is of no use.
    inside = {node.root for nodes in attention for node in nodes}
    judge = analysis.judge
    judge.violations = [it for it in judge.violations if not (it.node and it.node.root in inside)]
    if "platform" not in exporter.common_attributes:
        # The release's own record says that it names no platform, and what to do.
        judge.violations = [it for it in judge.violations if it.rule.rule != f"{GRAPH}/platform"]
    return Prediction(emitter.lowered, found.owners, findings, analysis, still_open)


def _attention(nodes: list[Node], exporter: Exporter) -> Lowered:
    first = next((node for node in nodes if node.op_type in ("Linear", "MatMul")), nodes[0])
    whole = Node(first.name, "MultiheadAttention", [], [], origin=first)
    return Lowered(whole, exporter.record(whole), None)


def _telltales(graph: Graph, exporter: Exporter) -> list[Lowered]:
    """Nodes that say something of the whole model, even where they compute only on weights and have been folded."""
    records = [it for it in exporter.records if any(condition.once for condition in it.conditions)]
    samples = {node.op_type: node for node in graph.nodes}
    return [Lowered(samples[op_type], it, None) for it in records for op_type in it.onnx if op_type in samples]


def _open_dimensions(dimensions: tuple[str, ...], target: Target) -> Finding:
    """Only a warning: the size at which the model will be exported is not settled yet."""
    rule, listed = f"{GRAPH}/open-dimension", ", ".join(dimensions)
    message = f"no value is given for {listed}, so sizes and memory cannot be judged."
    advice = (
        "Pass --input-shape NAME=1,3,32,32 and export at that size; or -c NAME=MIN:MAX:FACTOR, here and to tpacker."
    )
    finding = Finding(rule, "warning", "pack", None, None, message, advice, "none", violated=False)
    finding.observed, finding.docs = {"graph.open_dims": listed}, docs_for(target.matrix, rule)
    return finding

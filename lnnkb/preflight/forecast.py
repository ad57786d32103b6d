"""The report on a float model: the predicted export's, told of the user's own nodes."""

from collections import Counter
from dataclasses import replace

from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import NodeResult, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.target import Target
from lnnkb.engine.verdict import build_report
from lnnkb.graph.model import Graph, Node
from lnnkb.preflight.configured import configuration_notes, described
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.findings import retold
from lnnkb.preflight.prediction import Prediction, predict
from lnnkb.preflight.thresholds import threshold_advice

_MOST_LISTED = 6


def preflight(graph: Graph, name: str, target: Target, settings: Settings) -> tuple[Report, Analysis]:
    exporter = Exporter(target, settings.linger_release, settings.linger_config)
    prediction = predict(graph, exporter)
    return report_on(prediction, graph, name, exporter, settings), prediction.analysis


def report_on(prediction: Prediction, graph: Graph, name: str, exporter: Exporter, settings: Settings) -> Report:
    """Unless the settings name a stage, what is merely unproven counts through `pack`, and a failure at any stage."""
    report = build_report(prediction.analysis, name, settings.through or "pack", earlier=prediction.findings)
    if not settings.through and (report.errors("run") or report.errors("numerics")):
        report = build_report(prediction.analysis, name, "numerics", earlier=prediction.findings)
    report.findings = list(retold(report.findings, prediction.constructs, exporter))
    usual = {
        lowered.construct.root.name
        for lowered in prediction.constructs
        if lowered.result and lowered.result.usual_scales
    }
    for finding in report.findings:
        if finding.node in usual and any(name.startswith("scale_") for name in finding.observed):
            finding.message = f"training nearly always changes the scale here, as when {finding.message}"
    for finding in report.errors("pack"):
        if "graph.share_mem_bytes" in finding.observed:
            finding.advice = threshold_advice(graph, exporter, prediction) or finding.advice
    report.linger, report.depends_on = exporter.version, prediction.still_open
    report.nodes = _node_results(graph, report, prediction)
    report.notes += [*_notes(prediction, exporter, settings), *prediction.notes]
    report.notes += configuration_notes([lowered.construct for lowered in prediction.constructs], exporter)
    return report


def _node_results(graph: Graph, report: Report, prediction: Prediction) -> list[NodeResult]:
    """One for each of the user's nodes; those that make up one construct share its result."""
    analysis, verdicts = prediction.analysis, {result.name: result.verdict for result in report.nodes}
    verdicts |= {it.node: "blocked" for it in report.errors("export") if it.node}
    results: dict[Node, NodeResult] = {}
    # Where a node became several constructs, the one that kept its name comes last and speaks for it.
    for lowered in sorted(prediction.constructs, key=lambda it: it.construct.name == it.construct.root.name):
        root, main = lowered.construct.root, next(iter(lowered.nodes), None)
        result = NodeResult(root.name, root.op_type, verdicts.get(root.name, "supported"), None, None)
        result.construct = lowered.record.name if lowered.record else None
        result.exported_as = main.op_type if main else None
        if main and (claim := analysis.claims.get(main)):
            result.path, result.claim, result.evidence = claim.path, claim.rule, analysis.target.level(claim)
        results[root] = result
    for member, owner in prediction.owners.items():
        if shared := results.get(owner.root):
            results.setdefault(member.root, replace(shared, name=member.root.name, op_type=member.root.op_type))
    roots = dict.fromkeys(node.root for node in graph.nodes)
    return [results.get(node) or NodeResult(node.name, node.op_type, "supported", None, None) for node in roots]


def _notes(prediction: Prediction, exporter: Exporter, settings: Settings) -> list[str]:
    version = exporter.version
    counts = Counter(it.result.becomes for it in prediction.constructs if it.result and it.result.becomes)
    listed = [f"{count} {op_type}" for op_type, count in counts.most_common(_MOST_LISTED)]
    listed += ["..."] if len(counts) > _MOST_LISTED else []
    nodes = f" ({', '.join(listed)})" if listed else ""
    notes = [
        f"This float model gets preflight guidance, not proof: what Linger {version} would export "
        f"{described(exporter)}{nodes} is predicted. Check the real export too."
    ]
    notes += [" ".join(exporter.release.note.split())] if exporter.release.note else []
    if settings.asked_linger.strip().lstrip("vV") != version:
        notes.append(f"Warning: Linger {settings.asked_linger} has no records; this answer is for {version}.")
    return notes

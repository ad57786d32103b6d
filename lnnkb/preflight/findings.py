"""The findings of Linger's own records, and the packer's findings retold in terms of the user's constructs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lnnkb.engine.findings import path_evidence
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding
from lnnkb.engine.sentences import observation
from lnnkb.graph.model import Node
from lnnkb.preflight.emit import Lowered
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.modules import place_of
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.models.operator import Claim
from lnnkb.records.terms import LINGER
from lnnkb.records.wording import show

if TYPE_CHECKING:
    from lnnkb.records.models.export import Export, ExportCondition


def export_findings(constructs: list[Lowered], exporter: Exporter) -> list[Finding]:
    """Call it while the tensors still have the float graph's facts."""
    findings: dict[tuple[str, str | None], Finding] = {}
    conditions: dict[str, list[ExportCondition]] = {}
    for lowered in constructs:
        for record in filter(None, (lowered.record, exporter.general)):
            if record.name not in conditions:
                conditions[record.name] = exporter.conditions(record)
                if not exporter.source(record):
                    findings[record.name, None] = _unread(record, exporter)
            for condition in conditions[record.name]:
                # A note on spelling is advice for the whole model, and is given at its first node.
                alone = condition.once or condition.severity == "note"
                key = (condition.rule, None if alone else lowered.construct.root.name)
                if key not in findings and (finding := _judge(record, condition, lowered.construct, exporter)):
                    findings[key] = finding
    return list(findings.values())


def _unread(record: Export, exporter: Exporter) -> Finding:
    message = f"What Linger {exporter.version} makes of {record.name} has not been read."
    finding = Finding(f"{record.name}/unread", "warning", "export", None, None, message, "", "none")
    finding.violated = False
    return finding


def _judge(record: Export, condition: ExportCondition, node: Node, exporter: Exporter) -> Finding | None:
    facts, target, root = exporter.facts(record, node), exporter.target, node.root
    says, effect, advice = map(target.wording.fill, (condition.says, condition.effect, condition.advice))
    name, op_type = (None, None) if condition.once else (root.name, root.op_type)
    finding = Finding(condition.rule, condition.severity, condition.stage, name, op_type, says, "", "none", limit=says)
    finding.docs = docs_for(target.matrix, condition.rule)
    try:
        if (condition.when and not facts.evaluate(condition.when)) or facts.evaluate(condition.holds):
            return None
    except Unknown as missing:
        finding.severity, finding.violated = "warning", False
        finding.message = f"cannot be decided without {missing}: {says}"
        return finding
    for expression in condition.shows:
        try:
            finding.observed[expression] = show(facts.evaluate(expression))
        except Unknown:
            continue
    seen = observation(finding.observed)
    sentence = says if condition.severity == "note" else _with_release(says, condition, exporter)
    finding.message = f"{'; '.join(filter(None, (seen, sentence)))} {effect}".strip()
    finding.advice, finding.advice_evidence = advice, path_evidence(condition.alternative, target)
    if source := exporter.source(record):
        finding.evidence = "source"
        finding.evidence_note = f"read from {condition.source or source} of Linger {exporter.version}"
    return finding


def _with_release(says: str, condition: ExportCondition, exporter: Exporter) -> str:
    target, release = exporter.target, f"{LINGER} {exporter.version}"
    first, _, rest = says.partition(" ")
    if first == LINGER:
        return says if rest[:1].isdigit() else f"{release} {rest}"
    everywhere = len(condition.platforms) == len(target.matrix.platforms)
    first = first if "." in first else first.lower()  # the name of a function keeps its case
    return f"with {release}{'' if everywhere else f' for {target.platform.platform}'}, {first} {rest}"


def retold(findings: list[Finding], constructs: list[Lowered], exporter: Exporter) -> Iterator[Finding]:
    """The findings on the predicted export, less those that an export finding on the same node makes moot."""
    by_name: dict[str | None, list[Lowered]] = {}
    for lowered in constructs:
        by_name.setdefault(lowered.construct.root.name, []).append(lowered)
    own = {rule.rule for it in exporter.records for rule in it.conditions}
    stopped = {(it.node, it.rule.partition("/")[2]) for it in findings if it.rule in own and it.severity == "error"}
    never_exported = {it.node for it in findings if (it.stage, it.severity) == ("export", "error")}
    refused: set[str | None] = set()
    for finding in findings:
        candidates = by_name.get(finding.node, [])
        if finding.rule not in own and candidates:
            operator, _, rule_id = finding.rule.partition("/")
            pathless = any(isinstance(rule, Claim) for rule in exporter.target.matrix.rules(finding.rule))
            if (finding.node, rule_id) in stopped or (
                pathless and (finding.node in never_exported or finding.node in refused)
            ):
                continue
            refused |= {finding.node} if pathless else set()
            _name_construct(finding, candidates, operator, pathless, exporter)
        if candidates and (module := _module_name(candidates[-1].construct)):
            finding.module = finding.observed["module"] = module
        yield finding


def _module_name(node: Node) -> str:
    """Where a node is, if its name does not say: the dynamo exporter numbers its nodes."""
    place = place_of(node)
    if not (place.call and place.path):
        return ""
    # A layer with a folded batch norm is recorded under the batch norm; its weights still have the layer's name.
    layers = (tensor.name.removesuffix(".weight") for tensor in node.reads() if tensor.name.endswith(".weight"))
    return next(layers, place.path[-1]) if "batch-norm" in node.marks else place.path[-1]


def _name_construct(
    finding: Finding, candidates: list[Lowered], operator: str, pathless: bool, exporter: Exporter
) -> None:
    target = exporter.target
    for lowered in candidates:
        node = next((it for it in lowered.nodes if target.operator(it.op_type).name == operator), None)
        if not (node and (record := lowered.record)):
            continue
        if "disabled" in lowered.construct.marks:
            finding.message = f"disable_submodel leaves this {record.name} in float; {finding.message}"
            finding.advice = "Let Linger quantize it: a float layer has no kernel."
            return
        if not lowered.result:
            finding.message = f"Linger {exporter.version} leaves this {record.name} in float; {finding.message}"
        elif pathless and node.op_type != finding.op_type:
            finding.message = f"{record.name} becomes {node.op_type}; {finding.message}"
        if pathless and record.advice:
            finding.advice = target.wording.fill(record.advice)
            finding.advice_evidence = path_evidence(record.alternative, target)
        return

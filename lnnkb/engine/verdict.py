"""From an analysis to a Report: which stages pass, and on what evidence."""

from collections import defaultdict
from collections.abc import Iterable

from lnnkb.engine.causes import causes_first
from lnnkb.engine.findings import build_findings
from lnnkb.engine.judge import Undecided
from lnnkb.engine.memory import explain_overflow
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.places import locate, short_name
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding, NodeResult, OpenCondition, Outcome, Report, Verdict
from lnnkb.engine.sightings import sighting_findings
from lnnkb.engine.steps import name_adaptation
from lnnkb.graph.model import Node
from lnnkb.records.terms import GRAPH, LEVEL_OF_STAGE, STAGES, UNRECORDED, Level, Stage, at_least

_Gaps = dict[tuple[Stage, str], list[Node]]
"""A stage and the reason why it cannot pass, with the nodes concerned."""


def build_report(
    analysis: Analysis, model: str, through: Stage, *, lone_node: bool = False, earlier: Iterable[Finding] = ()
) -> Report:
    """`earlier` holds findings from before the pipeline, such as those of the export stage."""
    target = analysis.target
    report = Report(model, target.platform.platform, target.asked, "unknown", through=through)
    report.packer_options = target.given_options.arguments()
    report.memory, report.notes = analysis.memory, list(dict.fromkeys(analysis.notes))
    found, report.masked.findings = build_findings(analysis.judge.violations, target, analysis.as_loaded)
    report.findings = [*earlier, *found]
    _explain_overflow(report)
    for finding in report.findings:
        # A file does not tell which call wrote a node, and so neither what a substitution would be.
        if finding.repair_grade != "exact" and not finding.rule.startswith(UNRECORDED):
            name_adaptation(finding, (record for record in target.matrix.adaptations if record.grade == "exact"))
    undecided = analysis.judge.undecided if lone_node else _unexplained(analysis, report)
    gaps = _evidence_gaps(analysis)
    if lone_node:
        conditions = {it.rule: OpenCondition(it.rule, it.stage, it.needs, it.says) for it in undecided}
        report.depends_on = sorted(conditions.values(), key=lambda it: STAGES.index(it.stage))
        for condition in report.depends_on:
            condition.limit = target.wording.fill(condition.limit)
    else:
        report.findings += _undecided_findings(undecided, analysis)
        shown = set(map(id, undecided))
        explained = [entry for entry in analysis.judge.undecided if id(entry) not in shown]
        report.masked.findings += _undecided_findings(explained, analysis)
    if target.asked != target.release.version:
        _doubt_everything(report, analysis, gaps)
    sighted = [*sighting_findings(analysis)]
    locate(sighted, analysis.loaded)
    report.findings = causes_first(report.findings, analysis.loaded)
    locate(report.findings, analysis.loaded)

    unsettled = {stage for stage, _ in gaps} | {it.stage for it in report.depends_on}
    unsettled |= {finding.stage for finding in report.findings if finding.severity == "warning"}
    failed = {finding.stage for finding in report.errors()}
    outcome: Outcome = "pass"
    for stage in STAGES:
        passes = outcome == "pass" and stage not in unsettled
        missing = report.missing if outcome == "pass" and stage not in failed else report.masked.missing
        missing += [f"{stage}: {reason}{_at(nodes)}" for (at, reason), nodes in gaps.items() if at == stage]
        outcome = report.stages[stage] = "fail" if stage in failed else "pass" if passes else "unknown"
    counted = STAGES[: STAGES.index(through) + 1]
    outcomes = {report.stages[stage] for stage in counted}
    report.verdict = "blocked" if "fail" in outcomes else "unknown" if "unknown" in outcomes else "supported"
    report.findings += sighted
    if any(finding.severity == "error" and finding.stage in counted for finding in sighted):
        report.verdict = "blocked"
    report.nodes = _node_results(analysis, report, gaps, counted)
    if target.asked in target.matrix.releases and target.asked not in target.matrix.measured_releases:
        report.notes.append(f"Thinker {target.release.version} was not run. This answer comes from reading its source.")
    return report


def _doubt_everything(report: Report, analysis: Analysis, gaps: _Gaps) -> None:
    """A measurement counts only for its own release, so a neighbour's findings are no more than warnings."""
    target = analysis.target
    gaps.clear()
    gaps[STAGES[0], f"Thinker {target.asked} has no records"] = list(analysis.loaded.nodes)
    for finding in report.findings:
        if finding.severity == "error" and finding.stage != STAGES[0]:
            finding.severity, finding.evidence, finding.repair, finding.repair_grade = "warning", "none", "", ""
            finding.message += f" That is so with Thinker {target.release.version}."


def _at(nodes: list[Node]) -> str:
    names = list(dict.fromkeys(short_name(node.root.name) for node in nodes))
    return f" (at {names[0]}{f' and {len(names) - 1} more' if len(names) > 1 else ''})" if names else ""


def _explain_overflow(report: Report) -> None:
    if not (use := report.memory):
        return
    for finding in report.errors("pack"):
        if "graph.share_mem_bytes" in finding.observed and use.share_mem_bytes > use.share_mem_capacity:
            explain_overflow(finding, use.share_mem_parts, use.largest)
        elif "graph.psram_bytes" in finding.observed and use.psram_parts:
            explain_overflow(finding, use.psram_parts, use.largest_in_psram)


def _unexplained(analysis: Analysis, report: Report) -> list[Undecided]:
    """What is undecided, less what merely follows from an error at or before its node."""
    errors = [*report.errors("export"), *report.errors("pack")]
    if any("graph.open_dims" in finding.observed for finding in report.findings):
        return []
    blamed = {name for finding in errors for name in (finding.node, *finding.affects)}
    tainted: set[Node | None] = {None} if errors else set()
    for node in analysis.loaded.nodes if errors else ():
        if node.root.name in blamed or any(it.producer and it.producer in tainted for it in node.reads()):
            tainted.add(node)
    return [it for it in analysis.judge.undecided if (it.node and analysis.as_loaded[it.node]) not in tainted]


def _undecided_findings(undecided: list[Undecided], analysis: Analysis) -> list[Finding]:
    """One warning per node and stage. A missing fact spreads downstream, so only where it first appears."""
    first: dict[tuple[Node | None, Stage], Undecided] = {}
    for it in undecided:
        first.setdefault((it.node and analysis.as_loaded[it.node], it.stage), it)
    findings = []
    for (node, stage), it in first.items():
        upstream = (tensor.producer for tensor in node.reads() if tensor.producer) if node else ()
        if any((producer, stage) in first for producer in upstream):
            continue
        limit = analysis.target.wording.fill(it.says)
        name, op_type = (node.root.name, node.root.op_type) if node else (None, None)
        message = f"cannot be decided without {it.needs}: {limit}"
        finding = Finding(it.rule, "warning", stage, name, op_type, message, "", "none")
        finding.limit, finding.violated, finding.docs = limit, False, docs_for(analysis.target.matrix, it.rule)
        findings.append(finding)
    return findings


def _evidence_gaps(analysis: Analysis) -> _Gaps:
    target = analysis.target
    gaps: _Gaps = defaultdict(list)
    only_read = target.release.version not in target.matrix.measured_releases
    floors: dict[Stage, Level] = {**LEVEL_OF_STAGE, "pack": "source" if only_read else "packed"}
    executed = set(analysis.rewritten.nodes)
    for node, claim in analysis.claims.items():
        if claim is None:
            gaps["pack", f"no record says what happens to this {node.op_type}"].append(node)
            continue
        if claim.path == "definition-only" and claim.stage == "pack":
            continue
        runs = node in executed or claim.path == "decomposition"
        for stage in STAGES[1:] if runs else STAGES[1:2]:
            if not at_least(level := target.level(claim), floors[stage]):
                gaps[
                    stage, f"the evidence for {claim.rule} is `{level}`, but this stage needs `{floors[stage]}`"
                ].append(node)
                break
    for violation in analysis.judge.violations:
        if violation.node and getattr(violation.rule, "writes_astray", False):
            reason = f"the kernel that breaks {violation.rule.rule} also writes past its buffers"
            gaps["run", reason].append(violation.node)
    doubted: dict[tuple[Stage, Level], list[str]] = defaultdict(list)
    for rule, condition in analysis.judge.doubted.items():
        doubted[condition.stage, target.level(condition)].append(rule)
    for (stage, level), (rule, *others) in doubted.items():
        more = f" and {len(others)} more rules" if others else ""
        remedy = "lnnkb verify --pending" if level == "stale" else "lnnkb toolchain measure"
        gaps[stage, f"the evidence for {rule}{more} is {level}; run `{remedy}`"] = []
    graph_read = any(it.thinker == target.release.version for it in target.matrix.operators[GRAPH].sources)
    if only_read and not (graph_read or target.release.changes_read):
        gaps["pack", f"the rules on whole graphs were not read for Thinker {target.release.version}"] = []
    return gaps


def _node_results(analysis: Analysis, report: Report, gaps: _Gaps, counted: tuple[Stage, ...]) -> list[NodeResult]:
    verdicts: dict[str | None, Verdict] = {}
    doubtful = (node for (stage, _), nodes in gaps.items() if stage in counted for node in nodes)
    undecided = (it.node for it in analysis.judge.undecided if it.node and it.stage in counted)
    verdicts |= dict.fromkeys((node.root.name for node in (*doubtful, *undecided)), "unknown")
    rising: dict[str, Verdict] = {"warning": "unknown", "error": "blocked"}
    for severity, verdict in rising.items():
        for finding in report.findings:
            if finding.severity == severity and finding.stage in counted:
                verdicts[finding.node] = verdict
                for name in finding.affects if finding.node else ():
                    verdicts.setdefault(name, "unknown")
    results: dict[Node, NodeResult] = {}
    for node in analysis.loaded.nodes:
        root, claim = node.root, analysis.claims.get(node)
        result = NodeResult(root.name, root.op_type, verdicts.get(root.name, "supported"), None, None)
        if claim:
            result.path, result.claim, result.evidence = claim.path, claim.rule, analysis.target.level(claim)
        results.setdefault(root, result)
    return list(results.values())

"""From violations to findings: one per rule and user's node, at the cause, in words."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from typing import TYPE_CHECKING

from lnnkb.engine.fitting import with_channel_count
from lnnkb.engine.judge import Violation
from lnnkb.engine.references import docs_for
from lnnkb.engine.report import Finding, Severity
from lnnkb.engine.sentences import observation, requirement
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.operator import Claim, Condition, Rule
from lnnkb.records.terms import UNRECORDED, Level, at_least, evidence_key
from lnnkb.records.wording import probe_difference

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair

_CAUSE_SEARCH_NODES = 24
_MOST_AFFECTED = 8


def nearest_operators(matrix: Matrix, name: str) -> list[str]:
    spellings = {spelling.lower(): spelling for spelling in matrix.op_types}
    return [spellings[match] for match in get_close_matches(name.lower()[:80], spellings, n=3, cutoff=0.6)]


def build_findings(
    violations: list[Violation], target: Target, as_loaded: dict[Node, Node]
) -> tuple[list[Finding], list[Finding]]:
    """The findings, and as warnings those that an operator without a path makes moot.

    `as_loaded` gives, for any node, the one of the loaded graph that it is or was made from.
    """
    refused = {
        as_loaded[it.node]: it
        for it in violations
        if it.node and isinstance(it.rule, Claim) and it.rule.stage == "pack"
    }
    findings: dict[tuple[str, Node | None], Finding] = {}
    moot: dict[tuple[str, Node | None], Finding] = {}
    for violation in violations:
        node = violation.node and as_loaded[violation.node]
        key, kept = (violation.rule.rule, node and node.root), findings
        if node in refused and refused[node] is not violation:
            kept = moot
        elif (
            node
            and isinstance(violation.rule, Condition)
            and violation.rule.consequence
            and (cause := _nearest(node, refused))
        ):
            kept = moot
            if node.root.name not in cause.affects and len(cause.affects) < _MOST_AFFECTED:
                cause.affects.append(node.root.name)
        if key not in kept:
            kept[key] = _finding(violation, target, node)
    return list(findings.values()), [replace(moot[key], severity="warning") for key in moot if key not in findings]


def _nearest(start: Node, refused: dict[Node, Violation]) -> Violation | None:
    """The closest operator without a path, looking upstream before downstream."""
    pending, seen = deque([start]), {start}
    for _ in range(_CAUSE_SEARCH_NODES if refused else 0):
        if not pending:
            break
        if (node := pending.popleft()) in refused:
            return refused[node]
        upstream = [tensor.producer for tensor in islice(node.reads(), 4) if tensor.producer]
        # A node on a weight has nothing upstream, and a Dequant exists for what follows it.
        downstream = node.outputs[0].consumers[:4] if node is start else []
        for neighbour in (*upstream, *downstream):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return None


def _finding(violation: Violation, target: Target, loaded: Node | None) -> Finding:
    rule, judged_as, node = violation.rule, violation.target, violation.node
    level, condition = judged_as.level(rule), rule if isinstance(rule, Condition) else None
    limit, advice = judged_as.wording.fill(rule.says), judged_as.wording.fill(rule.advice)
    facts = observation(violation.observed)
    if node and condition:
        advice = with_channel_count(advice, condition, node, judged_as)
    if node and rule.rule.startswith(f"{UNRECORDED}/"):
        similar = nearest_operators(target.matrix, node.op_type)
        facts = f"{node.op_type} has no record"
        advice += f" Similar names, which imply no support: {', '.join(similar)}." if similar else ""
    place = f"on {judged_as.platform.platform}"
    if judged_as is not target:
        place = f"the node has no platform attribute, so the packer judges it as {place}"
    scope = ", ".join(filter(None, (place, condition.where if condition else "")))
    sentences = ["; ".join(filter(None, (facts, f"{scope}, {requirement(limit, violation.observed, target.matrix)}")))]
    if node and loaded and node.name != loaded.name:
        sentences[0] = f"in the {node.op_type} that the packer turns it into, {sentences[0]}"
    sentences.append(judged_as.wording.fill(rule.effect))
    if condition and condition.simulator_only:
        sentences.append("This may be a fault of the x86 simulator alone.")

    severity: Severity = "error"
    if (condition and condition.violation == "unknown") or level == "contradicted":
        severity = "warning"
    elif level == "none" and (rule.stage != "pack" or target.release.version not in target.matrix.measured_releases):
        severity = "warning"
        sentences.append(_unmeasured(rule, judged_as))
    repair = _first_repair(rule, target) if severity == "error" else None
    return Finding(
        rule.rule,
        severity,
        rule.stage,
        node.root.name if node else None,
        node.root.op_type if node else None,
        " ".join(filter(None, sentences)),
        advice,
        level,
        violation.affects,
        violation.observed,
        limit,
        evidence_note=evidence_note(rule, judged_as),
        later=violation.later,
        docs=docs_for(target.matrix, rule.rule),
        repair=repair.repair if repair else "",
        repair_grade=repair.grade if repair else "",
        advice_evidence=path_evidence(rule.alternative or _own_path(rule, target), target),
    )


def _first_repair(rule: Rule, target: Target) -> Repair | None:
    fitting = [it for it in target.matrix.repairs if rule.rule in it.removes and target.covers(it)]
    return min(fitting, key=lambda it: (it.grade != "exact", it.order), default=None)


def _unmeasured(rule: Rule, target: Target) -> str:
    platform, version = target.platform.platform, target.release.version
    seen = [it for it in rule.releases if at_least(rule.evidence.get(evidence_key(it, platform), "none"), "packed")]
    if seen:
        return f"This was measured with Thinker {seen[-1]}; whether it holds for {version} is not known."
    return f"This was not measured on {platform} with Thinker {version}."


def path_evidence(claim: str, target: Target) -> Level | None:
    """How well the claim that some advice leads to is known."""
    return next((target.level(variant) for variant in target.matrix.rules(claim) if target.covers(variant)), None)


def _own_path(rule: Rule, target: Target) -> str:
    """Meeting a condition leads back to the operator's own kernel, unless the record names another claim."""
    claims = () if isinstance(rule, Claim) else target.record(rule.rule.partition("/")[0]).claims
    return next((claim.rule for claim in reversed(claims) if claim.path == "end-to-end"), "")


def evidence_note(rule: Rule, target: Target) -> str:
    """How we know, in one line."""
    level, version = target.level(rule), target.release.version
    accept, reject = rule.probes.accept, rule.probes.reject
    if level == "source":
        record = target.matrix.operators[rule.rule.partition("/")[0]]
        file = next((it.file for it in (*rule.sources, *record.sources) if it.thinker == version), None)
        if file is None:
            return f"the source of Thinker {version} is here as in {target.release.extends}; it was read, and not run"
        return f"this was read from {file} of Thinker {version}, and not run"
    if not at_least(level, "packed"):
        return {
            "stale": "the record changed after it was measured; run `lnnkb verify`",
            "contradicted": f"Thinker {version} did something else when this was measured",
        }.get(level, rule.probes.because or f"not measured on Thinker {version}")
    tool, good, bad = {
        "run": (f"the x86 simulator of Thinker {version}", "runs", "fails on"),
        "numerics": (
            f"the x86 simulator of Thinker {version}",
            "matches the reference on",
            "computes wrong values for",
        ),
    }.get(rule.stage, (f"tpacker {version}", "packs", "refuses"))
    if accept is None or reject is None:
        return f"{tool} {bad if accept is None else good} a test graph for this rule"
    inside, outside = (probe_difference(*pair, target.wording) for pair in ((accept, reject), (reject, accept)))
    if inside and not outside and reject.items() <= accept.items():
        outside = "without that"
    return f"{tool} {good} a test graph {inside or 'within the limit'}, and {bad} one {outside or 'outside the limit'}"

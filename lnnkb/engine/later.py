"""What a later release makes of a fault: the `later` line of a finding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.matching import holds, matching_claim
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.terms import Stage, at_least

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Condition


def later_path(node: Node, target: Target) -> str:
    """For a node that has no path: the first later release that gives it one."""
    for later in target.later:
        facts = NodeFacts(node, later)
        try:
            claim = matching_claim(facts)
        except Unknown:
            continue
        if claim and claim.path != "definition-only" and at_least(later.level(claim), "source"):
            return _sentence(facts, target, "")
    return ""


def later_limit(condition: Condition, facts: NodeFacts, extra: Mapping[str, Any]) -> str:
    """For a violated condition: the first later release that lets the node pass it, with the new limit.

    Of a release that was only read, only the packer's side is known, so nothing is said of its runtime.
    """
    if condition.violation != "fails":
        return ""
    for later in facts.target.later:
        operator = later.record(facts.operator.name)
        measured = later.release.status == "measured"
        read = any(source.thinker == later.release.version for source in operator.record.sources)
        if not measured and not (read and condition.stage == "pack"):
            continue
        then = NodeFacts(facts.node, later, operator, extra)
        variants = [it for group in operator.conditions.values() for it in group if it.rule == condition.rule]
        variants = [it for it in variants if measured or it.stage == "pack"]
        try:
            known = all(measured or at_least(later.level(it), "source") for it in variants)
            if known and all(holds(it, then) for it in variants) and _has_path(then):
                limits = [it.says for it in variants if not it.when or then.evaluate(it.when)]
                return _sentence(then, facts.target, later.wording.fill(" ".join(limits)), condition.stage)
        except Unknown:
            continue
    return ""


def _has_path(facts: NodeFacts) -> bool:
    claim = matching_claim(facts)
    return claim is None or claim.path != "definition-only"


def _sentence(then: NodeFacts, now: Target, limit: str, stage: Stage = "pack") -> str:
    version = then.target.release.version
    read = "" if version in now.matrix.measured_releases else " (read from source, not run)"
    # Support moves both ways: do not send the user to a release on which the node fails for a new reason.
    moments = ("loaded",) if stage == "pack" else ("loaded", "rewritten")
    news = [it for moment in moments for it in then.operator.conditions.get(moment, ()) if not now.covers(it)]
    news = [it for it in news if it.violation == "fails" and (it.stage == "pack" or not read)]
    if broken := [it.rule for it in news if _breaks(it, then)]:
        return f"lifted in Thinker {version}{read}, but there the node breaks {', '.join(dict.fromkeys(broken))}"
    return f"lifted in Thinker {version}{read}" + (limit and f". The limit there: {limit}")


def _breaks(condition: Condition, facts: NodeFacts) -> bool:
    try:
        return not holds(condition, facts)
    except Unknown:
        return False

"""What a later release makes of a fault: the `later` line of a finding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.matching import holds, matching_claim
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.terms import at_least

if TYPE_CHECKING:
    from lnnkb.records.compiled.operator import Condition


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

    Only the packer's side of a release is read, so nothing is said of a runtime that was not run.
    """
    if condition.stage != "pack" or condition.violation != "fails":
        return ""
    for later in facts.target.later:
        operator = later.record(facts.operator.name)
        if not any(source.thinker == later.release.version for source in operator.record.sources):
            continue
        then = NodeFacts(facts.node, later, operator, extra)
        variants = [it for group in operator.conditions.values() for it in group if it.rule == condition.rule]
        variants = [it for it in variants if it.stage == "pack"]
        try:
            if all(holds(it, then) and at_least(later.level(it), "source") for it in variants):
                limits = [it.says for it in variants if not it.when or then.evaluate(it.when)]
                return _sentence(then, facts.target, later.wording.fill(" ".join(limits)))
        except Unknown:
            continue
    return ""


def _sentence(then: NodeFacts, now: Target, limit: str) -> str:
    version = then.target.release.version
    read = "" if version in now.matrix.measured_releases else " (read from source, not run)"
    # Support moves both ways: do not send the user to a release that refuses the node for a new reason.
    news = [it for it in then.operator.conditions["loaded"] if it.stage == "pack" and not now.covers(it)]
    if broken := [it.rule for it in news if it.violation == "fails" and _breaks(it, then)]:
        return f"lifted in Thinker {version}{read}, but there the node breaks {', '.join(dict.fromkeys(broken))}"
    return f"lifted in Thinker {version}{read}" + (limit and f". The limit there: {limit}")


def _breaks(condition: Condition, facts: NodeFacts) -> bool:
    try:
        return not holds(condition, facts)
    except Unknown:
        return False

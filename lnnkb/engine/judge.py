"""Matching nodes against claims and conditions, three-valued, keeping every result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lnnkb.engine.alike import answers_for, shared_facts
from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.later import later_limit, later_path
from lnnkb.engine.matching import holds, matching_claim
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.expression.syntax import clauses
from lnnkb.records.terms import NODE, Stage
from lnnkb.records.wording import show

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition


@dataclass(slots=True)
class Violation:
    rule: Condition | Claim
    node: Node | None
    """None for the whole graph."""
    target: Target
    """The fallback platform's, where it is that platform's rule which the node breaks."""
    observed: dict[str, str]
    affects: list[str]
    later: str
    false_clauses: Sequence[str] = ()
    """Of a test that is written as `a and b`."""


@dataclass(slots=True)
class Undecided:
    rule: str
    stage: Stage
    says: str
    node: Node | None
    needs: str


class Judge:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.violations: list[Violation] = []
        self.undecided: list[Undecided] = []
        self.doubted: dict[str, Condition] = {}
        """Conditions that applied to a node, but whose evidence is stale or contradicts them."""
        self._fallback_only: dict[str, list[Condition]] = {}
        self._doubtful: dict[tuple[str, str], list[Condition]] = {}

    def node(self, node: Node, moment: str) -> None:
        operator = self.target.operator(node.op_type)
        general = self.target.record(NODE)
        if operator.conditions.get(moment) or general.conditions.get(moment):
            answers = answers_for(node, self.target)
            for record in (operator, general):
                self._apply(node, shared_facts(node, self.target, record, answers), moment, {})
        unstated = moment == "loaded" and "platform" not in node.attributes
        if unstated and (conditions := self._only_on_fallback(operator)):
            facts = NodeFacts(node, self.target.fallback)
            for condition in conditions:
                self._test(condition, facts, node, {})

    def graph(
        self, operator: ScopedOperator, moment: str, graph_facts: Mapping[str, Any], at: Node | None = None
    ) -> None:
        facts = NodeFacts(at or Node("", operator.name, [], []), self.target, operator, graph_facts)
        self._apply(at, facts, moment, graph_facts)

    def claim(self, node: Node) -> Claim | None:
        facts = NodeFacts(node, self.target)
        try:
            return matching_claim(facts)
        except Unknown as missing:
            rule = f"{facts.operator.name}/{facts.operator.claims[0].id}"
            self.undecided.append(Undecided(rule, "pack", "Which claim applies.", node, str(missing)))
            return None

    def refuse(self, node: Node, claim: Claim) -> None:
        """Record that the node's claim gives it no path."""
        self.violations.append(Violation(claim, node, self.target, {}, [], later_path(node, self.target)))

    def _only_on_fallback(self, operator: ScopedOperator) -> list[Condition]:
        if operator.name not in self._fallback_only:
            conditions = self.target.fallback.record(operator.name).conditions["loaded"]
            self._fallback_only[operator.name] = [
                it for it in conditions if it.stage == "pack" and not self.target.covers(it)
            ]
        return self._fallback_only[operator.name]

    def _apply(self, node: Node | None, facts: NodeFacts, moment: str, extra: Mapping[str, Any]) -> None:
        operator = facts.operator
        conditions = operator.conditions.get(moment, ())
        for condition in facts.unsettled(moment, conditions):
            self._test(condition, facts, node, extra)
        if (doubtful := self._doubtful.get((operator.name, moment))) is None:
            doubtful = [it for it in conditions if self.target.level(it) in ("stale", "contradicted")]
            self._doubtful[operator.name, moment] = doubtful
        for condition in doubtful:
            if not condition.when or _observe(f"not ({condition.when})", facts) != "True":
                self.doubted[condition.rule] = condition

    def _test(self, condition: Condition, facts: NodeFacts, node: Node | None, extra: Mapping[str, Any]) -> None:
        try:
            if holds(condition, facts):
                return
        except Unknown as missing:
            self.undecided.append(Undecided(condition.rule, condition.stage, condition.says, node, str(missing)))
            return
        observed = {text: value for text in condition.shows if (value := _observe(text, facts))}
        observed |= {name: show(None) for name in condition.requires if name not in facts.node.attributes}
        affects = list(facts.evaluate(condition.affects)) if condition.affects else []
        later = later_limit(condition, facts, extra)
        false = [part for part in clauses(condition.test) if _observe(f"not ({part})", facts) == "True"]
        self.violations.append(Violation(condition, node, facts.target, observed, affects, later, false))


def _observe(expression: str, facts: NodeFacts) -> str:
    try:
        return show(facts.evaluate(expression))
    except Unknown:
        return ""

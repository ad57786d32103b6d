"""Whether one condition holds on a node, and which claim applies to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lnnkb.engine.facts import NodeFacts
from lnnkb.records.expression.evaluate import Unknown

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition


def holds(condition: Condition, facts: NodeFacts) -> bool:
    """Raises Unknown only if neither the guard nor the test settles it."""
    if not condition.when:
        return bool(facts.evaluate(condition.test))
    try:
        applies = facts.evaluate(condition.when)
    except Unknown:
        if facts.evaluate(condition.test):
            return True
        raise
    return not applies or bool(facts.evaluate(condition.test))


def matching_claim(facts: NodeFacts) -> Claim | None:
    """The first claim that fits. Raises Unknown if an earlier guard cannot be decided."""
    return next((claim for claim in facts.operator.claims if not claim.when or facts.evaluate(claim.when)), None)

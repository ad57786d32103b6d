"""The limits that the records set on an attribute, for a repair that builds nodes within them."""

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.repair.site import require

# Repairs search through the allowed values, so a record's generous limit counts only this far.
_MOST = 64


def allowed_values(target: Target, operator: str, attribute: str) -> list[int]:
    """The positive values, rising, that each item of the attribute may have where all others have their defaults."""
    plain = NodeFacts(Node("", operator, [], []), target)
    stated: list[set[int]] = []
    for condition in plain.operator.conditions["loaded"]:
        if condition.attribute != attribute or not _may_apply(condition.when, plain):
            continue
        if condition.one_of:
            stated.append({value for value in condition.one_of if isinstance(value, int) and value > 0})
        if condition.max is not None:
            stated.append(set(range(max(condition.min or 1, 1), min(condition.max, _MOST) + 1)))
    allowed = sorted(set.intersection(*stated)) if stated else []
    require(allowed, f"the records state no limit on {attribute} of {operator}")
    return allowed


def _may_apply(guard: str, facts: NodeFacts) -> bool:
    try:
        return not guard or bool(facts.evaluate(guard))
    except Unknown:
        return True

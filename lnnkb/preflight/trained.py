"""Setting apart the conditions that only a trained model can decide."""

from __future__ import annotations

import re
from itertools import product
from typing import TYPE_CHECKING

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.matching import holds
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import OpenCondition
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.graph.model import Node, Tensor
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.expression.syntax import operands
from lnnkb.records.terms import STAGES

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Condition

_CONTINUITY = re.compile(r"\.scale (==|is None)")
_SCALES, _WEIGHTS = "the trained scales", "the trained weights"
_SCALE_FACTORS = [2.0**step for step in sorted(range(-5, 6), key=abs)]
"""How far training moves a scale from its stand-in: for 8-bit activations, ranges of ±0.125 to ±128."""
_MOST_VARIED = 3


def take_open_conditions(analysis: Analysis, trained: list[Tensor], settled: set[Node]) -> list[OpenCondition]:
    """Removes from the analysis whatever rests on the stand-in scales or on unknown weights, and lists it."""
    judge, target = analysis.judge, analysis.target
    listed: dict[str, OpenCondition] = {}
    undecidable: set[tuple[str, Node | None]] = set()
    candidates: dict[str, list[Condition]] = {}
    for graph, rewritten in ((analysis.loaded, False), (analysis.rewritten, True)):
        for node in (node for node in graph.nodes if node.root not in settled):
            operator = target.operator(node.op_type)
            if operator.name not in candidates:
                candidates[operator.name] = _on_scales(operator)
            hidden = dict.fromkeys(_scale_names(operator), Unknown(_SCALES)) if candidates[operator.name] else {}
            for condition in candidates[operator.name]:
                if (
                    (condition.graph == "rewritten") == rewritten
                    and _is_open(condition, NodeFacts(node, target, extra=hidden))
                    and _training_can_meet(condition, node, target)
                ):
                    says = target.wording.fill(condition.says)
                    listed.setdefault(condition.rule, OpenCondition(condition.rule, condition.stage, _SCALES, says))
                    undecidable.add((condition.rule, analysis.as_loaded[node]))

    weights = {f"the values of {tensor.name}" for tensor in trained}
    for it in judge.undecided:
        if it.needs in weights:
            listed.setdefault(it.rule, OpenCondition(it.rule, it.stage, _WEIGHTS, target.wording.fill(it.says)))
    judge.undecided = [it for it in judge.undecided if it.needs not in weights]
    judge.violations = [
        it for it in judge.violations if (it.rule.rule, it.node and analysis.as_loaded[it.node]) not in undecidable
    ]
    return sorted(listed.values(), key=lambda it: STAGES.index(it.stage))


def _scale_names(operator: ScopedOperator) -> set[str]:
    return {name for name, it in operator.attributes.items() if (it.per_input or name).startswith("scale_")}


def _on_scales(operator: ScopedOperator) -> list[Condition]:
    """Linger always writes powers of two that agree along each edge, so tests of just that are not open."""
    names = _scale_names(operator)
    for name, cases in operator.record.let.items():
        texts = [str(part) for case in cases for part in (case.when, case.value)] if isinstance(cases, list) else []
        names |= {name} if _reads(texts, names) else set()
    return [
        condition
        for group in operator.conditions.values()
        for condition in group
        if _reads([condition.when, condition.test], names)
        and not ("is_power_of_two" in condition.test or _CONTINUITY.search(condition.test))
    ]


def _reads(texts: list[str], names: set[str]) -> bool:
    return any(name in text and name in operands(text) for text in texts for name in names)


def _is_open(condition: Condition, facts: NodeFacts) -> bool:
    try:
        holds(condition, facts)
    except Unknown as missing:
        return _SCALES in missing.args
    return False


def _training_can_meet(condition: Condition, node: Node, target: Target) -> bool:
    """False for a condition that every trained model breaks, which is therefore a fault and not an open question."""
    names = sorted(_scale_names(target.operator(node.op_type)) & node.attributes.keys())
    if not 0 < len(names) <= _MOST_VARIED:
        return True
    for factors in product(_SCALE_FACTORS, repeat=len(names)):
        scales = {name: node.attributes[name] * factor for name, factor in zip(names, factors, strict=True)}
        try:
            if holds(condition, NodeFacts(node, target, extra=scales)):
                return True
        except Unknown:
            return True
    return False

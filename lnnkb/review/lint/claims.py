"""Checks on what claims and conditions say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING

from lnnkb.records.terms import GRAPH, NO_RUNTIME, NODE
from lnnkb.review.definitions import Definitions
from lnnkb.review.lint.faults import Linted, LintFault, covers, fault_of
from lnnkb.review.logic import Statement, impossible

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Operator


def _written_claims(operator: Operator) -> list[Claim]:
    """Less those that compiling made for a platform without a runtime, which stand at another claim's place."""
    return [claim for claim in operator.claims if claim.id != NO_RUNTIME]


def shadowed_claim(linted: Linted) -> Iterator[LintFault]:
    """Earlier claims take every node that a claim fits."""
    for operator in linted.matrix.operators.values():
        claims = _written_claims(operator)
        for index, claim in enumerate(claims):
            for target in linted.targets(operator, claim):
                earlier = [other for other in claims[:index] if covers(other, target)]
                guard, passed_over = (
                    Statement(claim.when, target),
                    [Statement(it.when, target, False) for it in earlier],
                )
                if earlier and impossible(guard, *passed_over) and not impossible(guard):
                    takers = [it.id for it in earlier if not impossible(guard, Statement(it.when, target))]
                    message = f"is never reached: its nodes go to {', '.join(takers)} first; move it up or narrow that"
                    yield fault_of(claim, message, target)


def overlapping_variants(linted: Linted) -> Iterator[LintFault]:
    """Two conditions or proofs with one id may apply to the same node."""
    for operator in linted.matrix.operators.values():
        for first, second in (*combinations(operator.conditions, 2), *combinations(operator.proofs, 2)):
            for target in linted.targets(operator, second) if first.rule == second.rule else ():
                if covers(first, target) and not impossible(*(Statement(it.when, target) for it in (first, second))):
                    other = f"{first.file}, {first.at[0]}[{first.at[1]}]"
                    message = f"overlaps its variant ({other}); part them by scope or guard, or give it its own id"
                    yield fault_of(second, message, target)


def never_applies(linted: Linted) -> Iterator[LintFault]:
    """A rule's scope is empty, or its guard is false for every node."""
    for operator, rule in linted.rules():
        targets = list(linted.targets(operator, rule))
        if not rule.releases:
            yield fault_of(rule, f"never applies: no recorded release is {rule.thinker}")
        elif not targets and not any(it.at == rule.at and it.platforms for it in operator.claims):
            yield fault_of(rule, "never applies: no node gets as far as its stage on its platforms")
        elif targets and rule.when and all(impossible(Statement(rule.when, target)) for target in targets):
            yield fault_of(rule, "never applies: no node can meet its `when`")


def never_holds(linted: Linted) -> Iterator[LintFault]:
    """No node can meet a condition, alone or together with another. A deliberate ban has no accepting probe."""
    for operator in linted.matrix.operators.values():
        for index, condition in enumerate(operator.conditions):
            if condition.probes.only == "reject" or condition.test.strip() == "False":
                continue
            rivals = [
                other
                for other in operator.conditions[:index]
                if (other.attribute or other.tensor)
                and (other.attribute, other.tensor) == (condition.attribute, condition.tensor)
                and (other.graph, other.before) == (condition.graph, condition.before)
                and other.when in ("", condition.when)
            ]
            # A structured condition passes a node that lacks its subject, which shows nothing about its limits.
            subject = condition.attribute or condition.tensor
            for target in linted.targets(operator, condition):
                given = [
                    Statement(condition.when, target),
                    Statement((subject and f"{subject} is not None") or "", target),
                ]
                test = Statement(condition.test, target)
                if impossible(*given, test):
                    if not impossible(*given):
                        yield fault_of(condition, "can never hold", target)
                    continue
                for other in (other for other in rivals if covers(other, target)):
                    rival = Statement(other.test, target)
                    if impossible(*given, test, rival) and not impossible(*given, rival):
                        yield fault_of(condition, f"can never hold together with {other.rule}", target)


def never_fails(linted: Linted) -> Iterator[LintFault]:
    """Every node meets a condition, so it tests nothing."""
    for operator in linted.matrix.operators.values():
        for condition in operator.conditions:
            cases = [
                (Statement(condition.when, target), Statement(condition.test, target, False))
                for target in linted.targets(operator, condition)
            ]
            if cases and all(impossible(guard, broken) and not impossible(guard) for guard, broken in cases):
                yield fault_of(condition, "can never fail")


def no_claim(linted: Linted) -> Iterator[LintFault]:
    """An operator has no claim at all on a platform."""
    matrix = linted.matrix
    for name, operator in matrix.operators.items():
        for platform in matrix.platforms if name not in (GRAPH, NODE) else ():
            for release in matrix.releases:
                if not any(platform in it.platforms and release in it.releases for it in operator.claims):
                    yield LintFault(operator.file, ["claims"], f"{name} has no claim", (platform, release), "warning")


def decomposition(linted: Linted) -> Iterator[LintFault]:
    """A decomposition names nothing that it produces, or produces an operator that has no path."""
    operators = linted.matrix.operators
    for operator in operators.values():
        for claim in _written_claims(operator):
            if (claim.path == "decomposition") != bool(claim.produces):
                yield fault_of(claim, "must have `produces` if, and only if, it is a decomposition")
            for target in linted.targets(operator, claim):
                for name in claim.produces:
                    if name in operators and not _has_path(operators, name, target, frozenset()):
                        yield fault_of(claim, f"decomposes into {name}, which has no path", target)


def _has_path(operators: Mapping[str, Operator], name: str, target: Definitions, on_the_way: frozenset[str]) -> bool:
    if name in on_the_way or name not in operators:
        return False
    return any(
        claim.path in ("end-to-end", "fusion-only")
        or (
            claim.path == "decomposition"
            and all(_has_path(operators, part, target, on_the_way | {name}) for part in claim.produces)
        )
        for claim in operators[name].claims
        if covers(claim, target)
    )


def fusion_pattern(linted: Linted) -> Iterator[LintFault]:
    """A fusion-only claim does not state its pattern, or does not test it."""
    for operator in linted.matrix.operators.values():
        for claim in operator.claims:
            if claim.path == "fusion-only" and not claim.pattern.strip():
                yield fault_of(claim, "is fusion-only, so it needs a `pattern`")
            elif claim.path == "fusion-only" and not claim.when and not _always_folds(operator):
                yield fault_of(claim, "is fusion-only, so it needs a `when` that tests its pattern")


def _always_folds(operator: Operator) -> bool:
    return not operator.inputs or all(case.value == "True" and not case.when for case in operator.folds)

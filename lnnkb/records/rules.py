"""Resolving claims, conditions and proofs: `use` followed, cases and probes spelled out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from lnnkb.records import structured
from lnnkb.records.cases import SCOPE_KEYS, changed, forms
from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import check_expression
from lnnkb.records.expression.vocabulary import Type
from lnnkb.records.location import is_bundled
from lnnkb.records.models.operator import (
    Claim,
    Condition,
    Operator,
    Probes,
    Proof,
    Rule,
)
from lnnkb.records.models.release import Release
from lnnkb.records.resolve import Resolver
from lnnkb.records.wording import PLACEHOLDER

R = TypeVar("R", Condition, Claim, Proof)
_MESSAGE = re.compile(r"\{messages\.(\w+)\}")


def rule_forms(
    resolver: Resolver, operator: Operator, file: str, key: str, rules: Sequence[R], shared: Mapping[str, R]
) -> Iterator[R]:
    """The forms of each rule."""
    names = resolver.names[operator.operator]
    written: R
    for index, written in enumerate(rules):
        at: list[str | int] = [key, index]
        if written.use and not resolver.known(file, (*at, "use"), written.use, shared, "shared rule"):
            continue
        rule = changed(shared[written.use], written) if written.use else written
        if not rule.id:
            resolver.fault(file, at, "needs an `id`, or `use`")
            continue
        rule.rule, rule.file, rule.at = f"{operator.operator}/{rule.id}", file, at
        resolver.scopes.subject = rule.rule
        # What is stated beside `use` counts over the history of the shared rule.
        own = written.stated - SCOPE_KEYS
        history: list[Rule] = list(rule.cases) if written.use else []
        shared_cases: list[Rule] = [changed(case, written, _all_but(case, own)) for case in history]
        cases: list[Rule] = [*shared_cases, *written.cases]
        faults = len(resolver.problems)
        resolver.scope(file, at, rule, names)
        for number, entry in enumerate(cases, -len(shared_cases)):
            _scope_case(resolver, entry, file, at if number < 0 else [*at, "cases", number], names)
        spelled = cases and faults == len(resolver.problems)
        recorded = forms(rule, cases) if spelled else [rule]
        for form in (form for one in recorded for form in resolver.departures.applied(one)):
            form.graph = form.graph or ("loaded" if form.stage in ("export", "pack") else "rewritten")
            form.evidence = {}
            _check_wording(resolver, form, names)
            yield form
    resolver.scopes.subject = ""


def _scope_case(resolver: Resolver, case: Rule, file: str, at: list[str | int], names: Mapping[str, Type]) -> None:
    case.at = at
    resolver.scope(file, at, case, names)
    for name in {"id", "use", "cases"} & case.stated:
        resolver.fault(file, (*at, name), "a case cannot have this key")


def _check_wording(resolver: Resolver, rule: Rule, names: Mapping[str, Type]) -> None:
    file, at = rule.file, rule.at
    for name in PLACEHOLDER.findall(f"{rule.says} {rule.advice} {rule.effect}"):
        resolver.expression(file, at, name, names)
    if _MESSAGE.search(rule.refusal):
        rule.refusals = {
            name: _refusal(resolver, rule, resolver.releases[resolver.scopes.taken_as(name)]) for name in rule.releases
        }
        rule.refusal = "|".join(dict.fromkeys(rule.refusals.values()))
    try:
        re.compile(rule.refusal)
    except re.error as error:
        resolver.fault(file, (*at, "refusal"), f"not a valid regular expression: {error}")
    if (rule.probes.only or rule.probes.platforms) and not rule.probes.because:
        resolver.fault(file, (*at, "probes"), "say `because` where a probe is left out")


def _refusal(resolver: Resolver, rule: Rule, release: Release) -> str:
    def message(named: re.Match[str]) -> str:
        what = f"message of Thinker {release.version}"
        known = resolver.known(rule.file, (*rule.at, "refusal"), named[1], release.messages, what)
        text = release.messages[named[1]] if known else ""
        return f"(?:{text})" if "|" in text else text

    return _MESSAGE.sub(message, rule.refusal)


def resolve_claim(resolver: Resolver, claim: Claim) -> None:
    if claim.path is None:
        resolver.fault(claim.file, claim.at, "a claim needs its `path`")
    if claim.path == "definition-only" and not claim.says:
        resolver.fault(claim.file, claim.at, "a definition-only claim needs `says`")
    if claim.probes.only != "neither":
        # Without a `refusal`, a failure after packing cannot be shown; the probe then shows that it packs.
        side = "rejects" if claim.path == "definition-only" and (claim.stage == "pack" or claim.refusal) else "accepts"
        claim.probes = claim.probes.replaced(**{side: [claim.probe or {}]})


def resolve_condition(resolver: Resolver, condition: Condition, operator: Operator) -> None:
    file, at, names = condition.file, condition.at, resolver.names[operator.operator]
    subjects = [condition.tensor, condition.attribute, condition.requires, condition.holds]
    if sum(map(bool, subjects)) != 1:
        return resolver.fault(file, at, "give exactly one of `tensor`, `attribute`, `requires` and `holds`")
    on_tensor = {"dtype", "rank", "layout", "constant"} & condition.stated
    on_attribute = {"required", "one_of", "min", "max", "length", "power_of_two"} & condition.stated
    for subject, limits in (("tensor", on_tensor), ("attribute", on_attribute)):
        stated = [key for key in limits if getattr(condition, key) not in ([], None)]
        if bool(getattr(condition, subject)) != bool(stated):
            return resolver.fault(file, at, f"`{subject}` and a limit on it go together")
    for name in filter(None, (condition.attribute, *condition.requires)):
        if not resolver.known(file, (*at, "attribute"), name, operator.attributes, "attribute"):
            return None
    if condition.holds and not condition.says:
        resolver.fault(file, at, "a condition with `holds` needs `says`")
    if condition.before:
        condition.graph = "rewritten"
        resolver.known(file, (*at, "before"), condition.before, resolver.rewrites, "rewrite")
    try:
        structured.derive(condition, operator)
        check_expression(condition.test, names, "bool")
    except ExpressionError as error:
        return resolver.fault(file, (*at, "holds") if condition.holds else at, str(error))
    if condition.shows is None:
        hidden = ("limits", "target", "marks", "inputs", "outputs", "all_constant")
        shown = [name for name in operands(condition.test) if name.split(".")[0] not in hidden]
        condition.shows = [name for name in shown if names.get(name) != "tensor"]
    for text in filter(None, (*condition.shows, condition.affects)):
        resolver.expression(file, (*at, "shows"), text, names)
    if condition.probes.reject is None and not condition.probes.only and condition.violation == "fails":
        resolver.fault(file, at, "needs `probes.reject`, or `probes.only` with the reason")
    if operator.claims:
        lacks = ((name, resolver.platforms[name].without_runtime) for name in condition.platforms)
        open_to = [name for name, lack in lacks if not (lack and operator.operator in lack.refused)]
        condition.platforms = [name for name in open_to if _reaches(operator, name, condition)]
    elif condition.stage != "pack":
        condition.platforms = [name for name in condition.platforms if not resolver.platforms[name].without_runtime]
    return None


def resolve_proof(resolver: Resolver, proof: Proof, operator: Operator) -> None:
    claims = {claim.id: claim for claim in operator.claims if claim.path != "definition-only"}
    # An overlay's copy of an operator may be older than a claim that the bundled proofs speak of.
    if is_bundled(resolver.paths[operator.file]) or not is_bundled(resolver.paths[proof.file]):
        resolver.known(proof.file, (*proof.at, "claim"), proof.claim, claims, "claim")
    held = {name for claim in operator.claims if claim.id == proof.claim for name in claim.platforms}
    proof.platforms = [name for name in proof.platforms if name in held]
    proof.stage = "numerics" if proof.reaches == "matched" else "run"
    proof.rule = f"{operator.operator}/{proof.claim}/{proof.id}"
    proof.probes = Probes(accepts=[proof.probe])


def _all_but(case: Rule, stated: set[str]) -> frozenset[str]:
    """The keys of a rule that leave a case as it is: all but those that both state."""
    return frozenset(vars(case)) - (case.stated & stated)


def _reaches(operator: Operator, platform: str, condition: Condition) -> bool:
    """Whether a node can get as far as the condition's stage; an earlier refusal makes the condition moot."""
    return any(
        platform in claim.platforms
        and (claim.path != "definition-only" or (claim.stage != "pack" and condition.stage == "pack"))
        for claim in operator.claims
    )

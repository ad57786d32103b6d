"""Resolving the records of operators, and of the rewrites that look at them."""

from collections.abc import Iterator

from lnnkb.records.expression.vocabulary import GRAPH_FACTS, NODE_FACTS, Type
from lnnkb.records.location import replaces_bundled
from lnnkb.records.models.operator import (
    Claim,
    Operator,
    RuntimeRecord,
)
from lnnkb.records.models.platform import WithoutRuntime
from lnnkb.records.models.rewrite import Rewrite
from lnnkb.records.naming import own_names
from lnnkb.records.problems import InvalidMatrix, Location
from lnnkb.records.resolve import Resolver
from lnnkb.records.rules import resolve_claim, resolve_condition, resolve_proof, rule_forms
from lnnkb.records.terms import GRAPH, NO_RUNTIME, NODE, UNRECORDED

_ATTRIBUTE_TYPES: dict[str, Type] = {"int": "number", "float": "number", "string": "text", "tensor": "tensor"}


def resolve_operators(resolver: Resolver) -> None:
    """Edits the records in place. Raises InvalidMatrix with every fault."""
    for name in {GRAPH, NODE, UNRECORDED} - resolver.operators.keys():
        resolver.fault("toolchains.yaml", (), f"the matrix lacks operators/{name}.yaml")
    extensions: dict[str, list[RuntimeRecord]] = {name: [] for name in resolver.operators}
    for record in resolver.all_of(RuntimeRecord):
        if resolver.known(record.file, ("operator",), record.operator, resolver.operators, "operator"):
            extensions[record.operator].append(record)
    for name, operator in resolver.operators.items():
        _resolve_operator(resolver, operator, extensions[name])
    for rewrite in resolver.rewrites.values():
        _resolve_rewrite(resolver, rewrite)
    resolver.scopes.subject = ""
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _resolve_operator(resolver: Resolver, operator: Operator, extensions: list[RuntimeRecord]) -> None:
    file = operator.file
    resolver.scopes.subject = operator.operator
    shared = {name: attribute for rules in resolver.shared for name, attribute in rules.attributes.items()}
    operator.attributes = shared | operator.attributes
    names = resolver.names[operator.operator] = _vocabulary(resolver, operator)
    records: list[Operator | RuntimeRecord] = [operator, *extensions]
    defined = own_names(records, names, lambda file: replaces_bundled(file, resolver.paths[file]), resolver.fault)
    for own in defined:
        names |= {own.name: own.kind, **{f"{own.name}.{field}": kind for field, kind in own.fields.items()}}
    operator.let = {own.name: resolver.formula(own.file, own.at, own.formula, names) for own in defined}
    for index, variant in enumerate(operator.example.variants):
        resolver.scope(file, ("example", "variants", index), variant, names)
    operator.folds = resolver.formula(file, ("folds",), operator.folds, names)
    for owner, field, at in _formula_fields(operator):
        if (formula := getattr(owner, field)) is not None:
            setattr(owner, field, resolver.formula(file, (*at, field), formula, names))

    shared_claims = {claim.id: claim for rules in resolver.shared for claim in rules.claims}
    shared_conditions = {condition.id: condition for rules in resolver.shared for condition in rules.conditions}
    operator.claims = list(rule_forms(resolver, operator, file, "claims", operator.claims, shared_claims))
    operator.conditions = [
        condition
        for record in records
        for condition in rule_forms(resolver, operator, record.file, "conditions", record.conditions, shared_conditions)
    ]
    operator.proofs = [
        it for rec in extensions for it in rule_forms(resolver, operator, rec.file, "proofs", rec.proofs, {})
    ]
    for claim in operator.claims:
        resolve_claim(resolver, claim)
    _claims_without_runtime(resolver, operator)
    for condition in operator.conditions:
        resolve_condition(resolver, condition, operator)
    for proof in operator.proofs:
        resolve_proof(resolver, proof, operator)


def _vocabulary(resolver: Resolver, operator: Operator) -> dict[str, Type]:
    facts = {**NODE_FACTS, **(GRAPH_FACTS if operator.operator == GRAPH else {})}
    names: dict[str, Type] = {name: kind for name, (kind, _) in facts.items()}
    names |= {f"limits.{name}": "number" for platform in resolver.platforms.values() for name in platform.limits}
    names |= {f"constants.{name}": "any" for name in resolver.constants}  # to suggest one for a misspelt name
    names |= {name: _ATTRIBUTE_TYPES.get(attribute.type, "list") for name, attribute in operator.attributes.items()}
    names |= {name.rstrip("?*"): "list" if name.endswith("*") else "tensor" for name in operator.inputs}
    return names | dict.fromkeys(operator.outputs, "tensor")


def _claims_without_runtime(resolver: Resolver, operator: Operator) -> None:
    for name, platform in resolver.platforms.items():
        if not (lack := platform.without_runtime):
            continue
        claims: list[Claim] = []
        for claim in operator.claims:
            if name in claim.platforms and claim.path != "definition-only":
                claim.platforms = [other for other in claim.platforms if other != name]
                # Where nothing can run, the guard matters only to keep a later refusal apart.
                guard = claim.when if operator.claims[-1].path == "definition-only" else ""
                if guard or claim is operator.claims[-1] or not claim.when:
                    claims += _stand_ins(resolver, claim.replaced(when=guard), name, lack)
            claims.append(claim)
        operator.claims = claims


def _stand_ins(resolver: Resolver, claim: Claim, platform: str, lack: WithoutRuntime) -> Iterator[Claim]:
    """One for the releases that refuse the operator, and one for those that pack it."""
    operator = claim.rule.partition("/")[0]
    refusal, since = lack.refused.get(operator, ""), lack.packed_since.get(operator)
    packing = resolver.scopes.releases("", since) if since else [] if refusal else claim.releases
    for packs in (False, True):
        if releases := [release for release in claim.releases if (release in packing) == packs]:
            stand_in = Claim(id=NO_RUNTIME, path="definition-only", graph="rewritten", sources=lack.sources)
            stand_in.stage, stand_in.refusal = ("run", "") if packs else ("pack", refusal)
            stand_in.says, stand_in.advice, stand_in.when = lack.says, lack.advice, claim.when
            stand_in.rule, stand_in.file, stand_in.at = f"{operator}/{NO_RUNTIME}", claim.file, claim.at
            stand_in.platforms, stand_in.releases, stand_in.probe = [platform], releases, claim.probe
            if claim.probes.only == "neither" or claim.probes.platforms:
                stand_in.probes = claim.probes
            for form in resolver.departures.applied(stand_in):
                resolve_claim(resolver, form)
                yield form


def _resolve_rewrite(resolver: Resolver, rewrite: Rewrite) -> None:
    resolver.scopes.subject = ""
    for name in resolver.release_range(rewrite.file, (), rewrite.thinker):
        passes = resolver.releases[name].passes
        if rewrite.rewrite not in passes and not rewrite.function:
            resolver.fault(rewrite.file, (), f"needs `function`, since the `passes` of Thinker {name} name none")
        elif function := passes.get(rewrite.rewrite, rewrite.function):
            rewrite.functions[name] = function
    for name, parameters in rewrite.operators.items():
        if resolver.known(rewrite.file, ("operators", name), name, resolver.operators, "operator"):
            resolver.scopes.subject = name
            for key, formula in parameters.items():
                parameters[key] = resolver.formula(
                    rewrite.file, ("operators", name, key), formula, resolver.names[name]
                )


def _formula_fields(operator: Operator) -> Iterator[tuple[object, str, Location]]:
    for name, output in operator.outputs.items():
        for field in ("dtype", "scale", "layout", "packer_shape"):
            yield output, field, ("outputs", name)
    for field in ("workspace", "workspace_in"):
        yield operator.memory, field, ("memory",)
    for name, storage in operator.memory.storage.items():
        for field in ("bytes", "stored_bytes"):
            yield storage, field, ("memory", "storage", name)

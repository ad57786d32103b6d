"""Turning the records as written into the records as used: references followed, scopes and probes spelled out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from packaging.specifiers import InvalidSpecifier

from lnnkb.records import structured
from lnnkb.records.cases import SCOPE_KEYS, changed, forms
from lnnkb.records.departures import Departures
from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import check_expression, did_you_mean
from lnnkb.records.expression.vocabulary import GRAPH_FACTS, NODE_FACTS, Type
from lnnkb.records.freeze import Freezer
from lnnkb.records.loading import problem_at
from lnnkb.records.location import is_bundled, replaces_bundled
from lnnkb.records.models.base import RecordFile, WrittenCase, WrittenFormula, WrittenScope
from lnnkb.records.models.evidence import WrittenEvidence
from lnnkb.records.models.operator import (
    RuntimeRecord,
    SharedRules,
    WrittenAttribute,
    WrittenClaim,
    WrittenCondition,
    WrittenOperator,
    WrittenProbes,
    WrittenProof,
    WrittenRule,
)
from lnnkb.records.models.platform import WrittenPlatform, WrittenWithoutRuntime
from lnnkb.records.models.release import WrittenRelease, WrittenToolchains
from lnnkb.records.models.rewrite import WrittenRewrite
from lnnkb.records.naming import own_names
from lnnkb.records.problems import InvalidMatrix, Location, Problem
from lnnkb.records.releases import resolve_releases
from lnnkb.records.scopes import Scopes
from lnnkb.records.terms import GRAPH, NO_RUNTIME, NODE, UNRECORDED
from lnnkb.records.wording import PLACEHOLDER, PlatformFacts

R = TypeVar("R", WrittenCondition, WrittenClaim, WrittenProof)
F = TypeVar("F", bound=RecordFile)
_MESSAGE = re.compile(r"\{messages\.(\w+)\}")
_ATTRIBUTE_TYPES: dict[str, Type] = {"int": "number", "float": "number", "string": "text", "tensor": "tensor"}


class Resolver:
    """Edits the records in place. `resolve` raises InvalidMatrix with every fault it finds."""

    def __init__(self, records: Mapping[str, RecordFile], paths: Mapping[str, Path]) -> None:
        self.records, self.paths = records, paths
        self.problems: list[Problem] = []
        self.platforms = self._by_name(WrittenPlatform, "platform")
        self.operators = self._by_name(WrittenOperator, "operator")
        self.rewrites = self._by_name(WrittenRewrite, "rewrite")
        self.shared = self._all(SharedRules)
        self.toolchains = self._all(WrittenToolchains)[0]
        self.releases = resolve_releases(self._by_name(WrittenRelease, "version"), self.fault)
        self.scopes = Scopes(self.platforms, self.releases, self.toolchains.since)
        self.departures = Departures(self.releases.values())
        self.names: dict[str, dict[str, Type]] = {}

    def resolve(self) -> None:
        self._toolchains()
        for platform in self.platforms.values():
            self._platform(platform)
        for name in {GRAPH, NODE, UNRECORDED} - self.operators.keys():
            self.fault("toolchains.yaml", (), f"the matrix lacks operators/{name}.yaml")
        extensions: dict[str, list[RuntimeRecord]] = {name: [] for name in self.operators}
        for record in self._all(RuntimeRecord):
            if self._known(record.file, ("operator",), record.operator, self.operators, "operator"):
                extensions[record.operator].append(record)
        for name, operator in self.operators.items():
            self._operator(operator, extensions[name])
        for rewrite in self.rewrites.values():
            self._rewrite(rewrite)
        self.scopes.subject = ""
        if self.problems:
            raise InvalidMatrix(self.problems)

    def fault(self, file: str, at: Location, message: str) -> None:
        self.problems.append(problem_at(self.paths[file], at, message))

    def _all(self, model: type[F]) -> list[F]:
        return [record for record in self.records.values() if isinstance(record, model)]

    def _by_name(self, model: type[F], key: str) -> dict[str, F]:
        found: dict[str, F] = {}
        for record in self._all(model):
            first = found.setdefault(getattr(record, key), record)
            if first is not record:
                self.fault(record.file, (key,), f"already recorded in {first.file}; to replace it, use that path")
        return found

    def _known(self, file: str, at: Location, name: str, known: Mapping[str, Any], what: str) -> bool:
        if name not in known:
            self.fault(file, at, f"unknown {what} {name!r}{did_you_mean(name, known)}")
        return name in known

    def _toolchains(self) -> None:
        toolchains = self.toolchains
        toolchains.thinker = list(self.releases.values())
        tools = [tool for record in self._all(WrittenEvidence) for tool in record.tools if not tool.platform]
        for release in toolchains.thinker:
            self._known(release.file, ("default_platform",), release.default_platform, self.platforms, "platform")
            release.packers = [tool.digest for tool in tools if tool.release == release.version]
            for key, other in (("like", release.like), *(("as_in", other) for other in release.as_in.values())):
                if other:
                    self._known(release.file, (key,), other, self.releases, "release")
            for name, constants in release.constants.items():
                if self._known(release.file, ("constants", name), name, self.platforms, "platform"):
                    self.platforms[name].constants[release.version] = constants
        self._known(toolchains.file, ("since",), toolchains.since, self.releases, "release")
        if self.problems:
            raise InvalidMatrix(self.problems)

    def _platform(self, platform: WrittenPlatform) -> None:
        facts = PlatformFacts(Freezer()(platform.model_copy(update={"limits": {}})), "")
        for name, limit in platform.limits.items():
            limit.value = self._formula(platform.file, ("limits", name, "value"), limit.value, {})
            for case in limit.value if not self.problems else ():
                try:
                    float(evaluate(str(case.value), facts))
                except (Unknown, TypeError, ValueError, OverflowError):
                    self.fault(platform.file, ("limits", name, "value"), "a limit must come out as a number")
        if platform.like and self._known(platform.file, ("like",), platform.like, self.platforms, "platform"):
            model = self.platforms[platform.like]
            if model.like:
                self.fault(platform.file, ("like",), f"{model.platform} is itself like {model.like}; name that one")
            platform.limits = {**model.limits, **platform.limits}
            platform.probe_attributes = platform.probe_attributes or model.probe_attributes

    def _releases(self, file: str, at: Location, written: str, since: str = "") -> list[str]:
        try:
            return self.scopes.releases(written, since)
        except InvalidSpecifier:
            key, example = ("thinker", 'range such as "<3.0.9"') if written else ("since", 'such as "3.0.9"')
            self.fault(file, (*at, key), f"{written or since!r} is not a release {example}")
            return []

    def _scope(self, file: str, at: Location, scope: WrittenScope, names: Mapping[str, Type]) -> None:
        for name in scope.platforms:
            self._known(file, (*at, "platforms"), name.lower(), self.platforms, "platform")
        scope.platforms = self.scopes.platforms(scope.platforms)
        scope.releases = self._releases(file, at, scope.thinker, scope.since)
        if scope.when:
            self._expression(file, (*at, "when"), scope.when, names, "bool")

    def _expression(self, file: str, at: Location, text: str, names: Mapping[str, Type], kind: Type = "any") -> Type:
        try:
            return check_expression(text, names, kind)
        except ExpressionError as error:
            self.fault(file, at, str(error))
            return "any"

    def _formula(
        self, file: str, at: Location, formula: WrittenFormula, names: Mapping[str, Type]
    ) -> list[WrittenCase]:
        cases = formula if isinstance(formula, list) else [WrittenCase(value=formula)]
        for index, case in enumerate(cases):
            case.value = str(case.value)
            self._scope(file, (*at, index), case, names)
            self._expression(file, (*at, index, "value") if cases is formula else at, case.value, names)
        return cases

    def _operator(self, operator: WrittenOperator, extensions: list[RuntimeRecord]) -> None:
        file = operator.file
        self.scopes.subject = operator.operator
        declared = {
            name: WrittenAttribute(type=it) if isinstance(it, str) else it for name, it in operator.attributes.items()
        }
        attributes = {**{name: it for rules in self.shared for name, it in rules.attributes.items()}, **declared}
        operator.attributes = dict(attributes)
        names = self.names[operator.operator] = self._vocabulary(operator, attributes)
        records: list[WrittenOperator | RuntimeRecord] = [operator, *extensions]
        defined = own_names(records, names, lambda file: replaces_bundled(file, self.paths[file]), self.fault)
        for own in defined:
            names |= {own.name: own.kind, **{f"{own.name}.{field}": kind for field, kind in own.fields.items()}}
        operator.let = {own.name: self._formula(own.file, own.at, own.formula, names) for own in defined}
        for index, variant in enumerate(operator.example.variants):
            self._scope(file, ("example", "variants", index), variant, names)
        operator.folds = self._formula(file, ("folds",), operator.folds, names)
        for owner, field, at in _formula_fields(operator):
            if (formula := getattr(owner, field)) is not None:
                setattr(owner, field, self._formula(file, (*at, field), formula, names))

        shared_claims = {claim.id: claim for rules in self.shared for claim in rules.claims}
        shared_conditions = {condition.id: condition for rules in self.shared for condition in rules.conditions}
        operator.claims = list(self._rules(operator, file, "claims", operator.claims, shared_claims))
        operator.conditions = [
            condition
            for record in records
            for condition in self._rules(operator, record.file, "conditions", record.conditions, shared_conditions)
        ]
        operator.proofs = [it for rec in extensions for it in self._rules(operator, rec.file, "proofs", rec.proofs, {})]
        for claim in operator.claims:
            self._claim(claim)
        self._claims_without_runtime(operator)
        for condition in operator.conditions:
            self._condition(condition, operator)
        for proof in operator.proofs:
            self._proof(proof, operator)

    def _vocabulary(self, operator: WrittenOperator, attributes: Mapping[str, WrittenAttribute]) -> dict[str, Type]:
        facts = {**NODE_FACTS, **(GRAPH_FACTS if operator.operator == GRAPH else {})}
        names: dict[str, Type] = {name: kind for name, (kind, _) in facts.items()}
        names |= {f"limits.{name}": "number" for platform in self.platforms.values() for name in platform.limits}
        names |= {name: _ATTRIBUTE_TYPES.get(attribute.type, "list") for name, attribute in attributes.items()}
        names |= {name.rstrip("?*"): "list" if name.endswith("*") else "tensor" for name in operator.inputs}
        return names | dict.fromkeys(operator.outputs, "tensor")

    def _rules(
        self, operator: WrittenOperator, file: str, key: str, rules: Sequence[R], shared: Mapping[str, R]
    ) -> Iterator[R]:
        """The forms of each rule."""
        names = self.names[operator.operator]
        for index, written in enumerate(rules):
            at: list[str | int] = [key, index]
            if written.use and not self._known(file, (*at, "use"), written.use, shared, "shared rule"):
                continue
            rule = changed(shared[written.use], written) if written.use else written
            if not rule.id:
                self.fault(file, at, "needs an `id`, or `use`")
                continue
            rule.rule, rule.file, rule.at = f"{operator.operator}/{rule.id}", file, at
            self.scopes.subject = rule.rule
            # What is stated beside `use` counts over the history of the shared rule.
            own = written.model_fields_set - SCOPE_KEYS
            shared_cases = [changed(case, written, _all_but(case, own)) for case in rule.cases if written.use]
            cases: list[WrittenRule] = [*shared_cases, *written.cases]
            faults = len(self.problems)
            self._scope(file, at, rule, names)
            for number, case in enumerate(cases, -len(shared_cases)):
                case.at = at if number < 0 else [*at, "cases", number]
                self._scope(file, case.at, case, names)
                for name in {"id", "use", "cases"} & case.model_fields_set:
                    self.fault(file, (*case.at, name), "a case cannot have this key")
            spelled = cases and faults == len(self.problems)
            recorded = forms(rule, cases) if spelled else [rule]
            for form in (form for one in recorded for form in self.departures.applied(one)):
                form.graph = form.graph or ("loaded" if form.stage in ("export", "pack") else "rewritten")
                form.evidence = {}
                self._wording(form, names)
                yield form
        self.scopes.subject = ""

    def _wording(self, rule: WrittenRule, names: Mapping[str, Type]) -> None:
        file, at = rule.file, rule.at
        for name in PLACEHOLDER.findall(f"{rule.says} {rule.advice} {rule.effect}"):
            self._expression(file, at, name, names)
        if _MESSAGE.search(rule.refusal):
            rule.refusals = {
                name: self._refusal(rule, self.releases[self.scopes.taken_as(name)]) for name in rule.releases
            }
            rule.refusal = "|".join(dict.fromkeys(rule.refusals.values()))
        try:
            re.compile(rule.refusal)
        except re.error as error:
            self.fault(file, (*at, "refusal"), f"not a valid regular expression: {error}")
        if (rule.probes.only or rule.probes.platforms) and not rule.probes.because:
            self.fault(file, (*at, "probes"), "say `because` where a probe is left out")

    def _refusal(self, rule: WrittenRule, release: WrittenRelease) -> str:
        def message(named: re.Match[str]) -> str:
            what = f"message of Thinker {release.version}"
            known = self._known(rule.file, (*rule.at, "refusal"), named[1], release.messages, what)
            text = release.messages[named[1]] if known else ""
            return f"(?:{text})" if "|" in text else text

        return _MESSAGE.sub(message, rule.refusal)

    def _claim(self, claim: WrittenClaim) -> None:
        if claim.path is None:
            self.fault(claim.file, claim.at, "a claim needs its `path`")
        if claim.path == "definition-only" and not claim.says:
            self.fault(claim.file, claim.at, "a definition-only claim needs `says`")
        if claim.probes.only != "neither":
            # Without a `refusal`, a failure after packing cannot be shown; the probe then shows that it packs.
            side = (
                "reject" if claim.path == "definition-only" and (claim.stage == "pack" or claim.refusal) else "accept"
            )
            claim.probes = claim.probes.model_copy(update={side: claim.probe or {}})

    def _claims_without_runtime(self, operator: WrittenOperator) -> None:
        for name, platform in self.platforms.items():
            if not (lack := platform.without_runtime):
                continue
            claims = []
            for claim in operator.claims:
                if name in claim.platforms and claim.path != "definition-only":
                    claim.platforms = [other for other in claim.platforms if other != name]
                    # Where nothing can run, the guard matters only to keep a later refusal apart.
                    guard = claim.when if operator.claims[-1].path == "definition-only" else ""
                    if guard or claim is operator.claims[-1] or not claim.when:
                        claims += self._stand_ins(claim.model_copy(update={"when": guard}), name, lack)
                claims.append(claim)
            operator.claims = claims

    def _stand_ins(self, claim: WrittenClaim, platform: str, lack: WrittenWithoutRuntime) -> Iterator[WrittenClaim]:
        """One for the releases that refuse the operator, and one for those that pack it."""
        operator = claim.rule.partition("/")[0]
        refusal, since = lack.refused.get(operator, ""), lack.packed_since.get(operator)
        packing = self.scopes.releases("", since) if since else [] if refusal else claim.releases
        for packs in (False, True):
            if releases := [release for release in claim.releases if (release in packing) == packs]:
                stand_in = WrittenClaim(id=NO_RUNTIME, path="definition-only", graph="rewritten", sources=lack.sources)
                stand_in.stage, stand_in.refusal = ("run", "") if packs else ("pack", refusal)
                stand_in.says, stand_in.advice, stand_in.when = lack.says, lack.advice, claim.when
                stand_in.rule, stand_in.file, stand_in.at = f"{operator}/{NO_RUNTIME}", claim.file, claim.at
                stand_in.platforms, stand_in.releases, stand_in.probe = [platform], releases, claim.probe
                if claim.probes.only == "neither" or claim.probes.platforms:
                    stand_in.probes = claim.probes
                self._claim(stand_in)
                yield stand_in

    def _condition(self, condition: WrittenCondition, operator: WrittenOperator) -> None:
        file, at, names = condition.file, condition.at, self.names[operator.operator]
        subjects = [condition.tensor, condition.attribute, condition.requires, condition.holds]
        if sum(map(bool, subjects)) != 1:
            return self.fault(file, at, "give exactly one of `tensor`, `attribute`, `requires` and `holds`")
        on_tensor = {"dtype", "rank", "layout", "constant"} & condition.model_fields_set
        on_attribute = {"required", "one_of", "min", "max", "length", "power_of_two"} & condition.model_fields_set
        for subject, limits in (("tensor", on_tensor), ("attribute", on_attribute)):
            stated = [key for key in limits if getattr(condition, key) not in ([], None)]
            if bool(getattr(condition, subject)) != bool(stated):
                return self.fault(file, at, f"`{subject}` and a limit on it go together")
        for name in filter(None, (condition.attribute, *condition.requires)):
            if not self._known(file, (*at, "attribute"), name, operator.attributes, "attribute"):
                return None
        if condition.holds and not condition.says:
            self.fault(file, at, "a condition with `holds` needs `says`")
        if condition.before:
            condition.graph = "rewritten"
            self._known(file, (*at, "before"), condition.before, self.rewrites, "rewrite")
        try:
            structured.derive(condition, operator)
            check_expression(condition.test, names, "bool")
        except ExpressionError as error:
            return self.fault(file, (*at, "holds") if condition.holds else at, str(error))
        if condition.shows is None:
            hidden = ("limits", "target", "marks", "inputs", "outputs", "all_constant")
            shown = [name for name in operands(condition.test) if name.split(".")[0] not in hidden]
            condition.shows = [name for name in shown if names.get(name) != "tensor"]
        for text in filter(None, (*condition.shows, condition.affects)):
            self._expression(file, (*at, "shows"), text, names)
        if condition.probes.reject is None and not condition.probes.only and condition.violation == "fails":
            self.fault(file, at, "needs `probes.reject`, or `probes.only` with the reason")
        if operator.claims:
            lacks = ((name, self.platforms[name].without_runtime) for name in condition.platforms)
            open_to = [name for name, lack in lacks if not (lack and operator.operator in lack.refused)]
            condition.platforms = [name for name in open_to if _reaches(operator, name, condition)]
        elif condition.stage != "pack":
            condition.platforms = [name for name in condition.platforms if not self.platforms[name].without_runtime]
        return None

    def _proof(self, proof: WrittenProof, operator: WrittenOperator) -> None:
        claims = {claim.id: claim for claim in operator.claims if claim.path != "definition-only"}
        # An overlay's copy of an operator may be older than a claim that the bundled proofs speak of.
        if is_bundled(self.paths[operator.file]) or not is_bundled(self.paths[proof.file]):
            self._known(proof.file, (*proof.at, "claim"), proof.claim, claims, "claim")
        held = {name for claim in operator.claims if claim.id == proof.claim for name in claim.platforms}
        proof.platforms = [name for name in proof.platforms if name in held]
        proof.stage = "numerics" if proof.reaches == "matched" else "run"
        proof.rule = f"{operator.operator}/{proof.claim}/{proof.id}"
        proof.probes = WrittenProbes(accept=proof.probe)

    def _rewrite(self, rewrite: WrittenRewrite) -> None:
        self.scopes.subject = ""
        for name in self._releases(rewrite.file, (), rewrite.thinker):
            passes = self.releases[name].passes
            if rewrite.rewrite not in passes and not rewrite.function:
                self.fault(rewrite.file, (), f"needs `function`, since the `passes` of Thinker {name} name none")
            elif function := passes.get(rewrite.rewrite, rewrite.function):
                rewrite.functions[name] = function
        for name, parameters in rewrite.operators.items():
            if self._known(rewrite.file, ("operators", name), name, self.operators, "operator"):
                self.scopes.subject = name
                for key, formula in parameters.items():
                    parameters[key] = self._formula(rewrite.file, ("operators", name, key), formula, self.names[name])


def _all_but(case: WrittenRule, stated: set[str]) -> frozenset[str]:
    """The keys of a rule that leave a case as it is: all but those that both state."""
    return frozenset(type(case).model_fields) - (case.model_fields_set & stated)


def _reaches(operator: WrittenOperator, platform: str, condition: WrittenCondition) -> bool:
    """Whether a node can get as far as the condition's stage; an earlier refusal makes the condition moot."""
    return any(
        platform in claim.platforms
        and (claim.path != "definition-only" or (claim.stage != "pack" and condition.stage == "pack"))
        for claim in operator.claims
    )


def _formula_fields(operator: WrittenOperator) -> Iterator[tuple[object, str, Location]]:
    for name, output in operator.outputs.items():
        for field in ("dtype", "scale", "layout", "packer_shape"):
            yield output, field, ("outputs", name)
    for field in ("workspace", "workspace_in"):
        yield operator.memory, field, ("memory",)
    for name, storage in operator.memory.storage.items():
        for field in ("bytes", "stored_bytes"):
            yield storage, field, ("memory", "storage", name)

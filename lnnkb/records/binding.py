"""Binding each rule to its evidence through a hash of everything that the measurement depended on."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from lnnkb.records.expression.syntax import operands
from lnnkb.records.models.base import Case, Formula
from lnnkb.records.models.evidence import EvidenceFile, Result
from lnnkb.records.models.operator import Claim, Condition, Operator, Proof, Rule
from lnnkb.records.models.platform import Platform
from lnnkb.records.models.recipe import Recipe
from lnnkb.records.specs import probe_operators
from lnnkb.records.terms import LEVELS, Level, evidence_key


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:12]


class Binder:
    def __init__(
        self, operators: Mapping[str, Operator], platforms: Mapping[str, Platform], evidence: Iterable[EvidenceFile]
    ) -> None:
        self.operators, self.platforms = operators, platforms
        self.examples = {name: digest(it.example.model_dump(exclude={"variants"})) for name, it in operators.items()}
        self.results: dict[tuple[str, str], list[Result]] = defaultdict(list)
        for file in evidence:
            for result in file.results:
                self.results[evidence_key(file.thinker, result.platform), result.rule].append(result)

    def bind(self) -> None:
        for operator in self.operators.values():
            rules: list[Rule] = [*operator.claims, *operator.conditions, *operator.proofs]
            for rule in rules:
                rule.hashes = self._hashes(rule, operator)
            current = {(key, rule.rule, value) for rule in rules for key, value in rule.hashes.items()}
            for rule in rules:
                rule.evidence = {
                    evidence_key(release, platform): self._level(rule, operator, release, platform, current)
                    for release in rule.releases
                    for platform in rule.platforms
                }
            proofs = [proof for proof in operator.proofs if not isinstance(proof, Recipe)]
            for claim in operator.claims:
                _raise_by_proofs(claim, [proof for proof in proofs if proof.claim == claim.id])

    def _hashes(self, rule: Rule, operator: Operator) -> dict[str, str]:
        """Wording and scope are left out: rephrasing advice or adding a platform makes nothing stale."""
        probes = [probe for probe in (rule.probes.accept, rule.probes.reject) if probe is not None]
        if not probes:
            return {}
        test = rule.test if isinstance(rule, Condition) else rule.path if isinstance(rule, Claim) else ""
        built_from = sorted({name for probe in probes for name in probe_operators(probe, operator.operator)})
        written = digest(
            [
                *(rule.stage, rule.when, test, rule.refusal, rule.probes.accept, rule.probes.reject),
                [self.examples.get(name) for name in built_from],
            ]
        )
        texts = [rule.when, rule.test if isinstance(rule, Condition) else ""]
        measurable = [name for name in rule.platforms if name in (rule.probes.platforms or rule.platforms)]
        variants = [it for name in built_from if name in self.operators for it in self.operators[name].example.variants]
        return {
            evidence_key(release, name): digest(
                [written, self._definitions(texts, operator, release, name)]
                + [it.probe for it in variants if name in it.platforms and release in it.releases]
            )
            for release in rule.releases
            for name in measurable
        }

    def _definitions(self, texts: list[str], operator: Operator, release: str, platform: str) -> dict[str, Any]:
        """The limits and `let` names that the expressions read, directly or through one another."""
        found: dict[str, Any] = {}
        record, pending = self.platforms[platform], list(texts)
        while pending:
            for name in operands(text) if (text := pending.pop()) else ():
                space, _, key = name.partition(".")
                if space == "target":
                    found[name] = getattr(record, key, None)
                formula: Formula | None = operator.let.get(name)
                if space == "limits" and key in record.limits:
                    formula = record.limits[key].value
                if isinstance(formula, list) and name not in found:
                    cases: list[Case] = [it for it in formula if platform in it.platforms and release in it.releases]
                    found[name] = [" ".join(str(part).split()) for case in cases for part in (case.when, case.value)]
                    pending += found[name]
        return found

    def _level(
        self, rule: Rule, operator: Operator, release: str, platform: str, current: set[tuple[str, str, str]]
    ) -> Level:
        key = evidence_key(release, platform)
        results = self.results.get((key, rule.rule), []) if key in rule.hashes else []
        for result in results:
            if result.hash == rule.hashes[key]:
                return result.level
        if any((key, rule.rule, result.hash) not in current for result in results):
            return "stale"
        # The operator's sources speak for the packer; a defect of the runtime needs a source of its own.
        sources = rule.sources or (operator.sources if rule.stage == "pack" and rule.file == operator.file else [])
        read = any(source.thinker == release for source in sources) and not self.platforms[platform].like
        return "source" if read else "none"


def _raise_by_proofs(claim: Claim, proofs: list[Proof]) -> None:
    for key, level in claim.evidence.items():
        levels = [proof.evidence[key] for proof in proofs if key in proof.evidence]
        if level == "packed" and levels and claim.path != "definition-only":
            claim.evidence[key] = max(level, min(levels, key=LEVELS.index), key=LEVELS.index)

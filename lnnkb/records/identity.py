"""Digests that tie an observation to the probe it was made on, and a rule's test to the observations."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lnnkb.records.expression.syntax import operands
from lnnkb.records.models.base import Probe
from lnnkb.records.models.operator import Claim, Condition, ExampleVariant, Operator, Rule
from lnnkb.records.models.platform import Platform
from lnnkb.records.models.repair import Repair
from lnnkb.records.specs import probe_operators
from lnnkb.records.terms import REPAIR, ProbeSide, Stage
from lnnkb.records.wording import PlatformFacts

_CONSTANT = re.compile(r"(?:limits|target)\.\w+")


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:12]


def measured_stage(rule: Rule) -> Stage:
    """How far a rule's probes are taken. A claim's accepting probe only packs; its proofs go further."""
    return "pack" if isinstance(rule, Claim) and rule.probes.accepts else rule.stage


def constants_in(probe: Probe | None) -> list[str]:
    return _CONSTANT.findall(str(probe))


def example_digest(operator: Operator) -> str:
    return digest({key: value for key, value in vars(operator.example).items() if key != "variants"})


class ProbeRef(NamedTuple):
    side: ProbeSide
    probe: Probe
    id: str


class _Recipe(NamedTuple):
    """What a probe is built from, on any platform and release."""

    digest: str
    variants: list[ExampleVariant]
    constants: list[str]


class Identities:
    def __init__(
        self, operators: Mapping[str, Operator], platforms: Mapping[str, Platform], repairs: Iterable[Repair]
    ) -> None:
        self.operators, self.platforms = operators, platforms
        self.repairs = {repair.repair: repair for repair in repairs}
        self._types = {name: record for record in operators.values() for name in record.names} | dict(operators)
        self._examples = {name: example_digest(record) for name, record in operators.items()}
        self._facts: dict[tuple[str, str], dict[str, Any]] = {}
        self._recipes: dict[tuple[str, int], _Recipe] = {}
        self._digests: dict[tuple[object, ...], str] = {}
        self._definitions: dict[tuple[str, ...], tuple[str, ...]] = {}

    def probes(self, rule: Rule, release: str, platform: str) -> list[ProbeRef]:
        """Two probes with one id are the same model, taken to the same stage."""
        owner, name, *_ = rule.rule.split("/")
        runs, accepts, rejects = measured_stage(rule) != "pack", rule.probes.accepts, rule.probes.rejects
        sides: tuple[tuple[ProbeSide, list[Probe]], ...] = (("accept", accepts), ("reject", rejects))
        found = [
            ProbeRef(side, probe, self._probe_id(owner, probe, runs, release, platform))
            for side, probes in sides
            for probe in probes
        ]
        if owner == REPAIR:
            repair, original = self.repairs[name], found[0]
            repaired = digest([repair.function, repair.grade, repair.constants, original.id])
            found.append(ProbeRef("accept", original.probe, repaired))
        return found

    def test(self, rule: Rule, release: str, platform: str, probes: Iterable[ProbeRef]) -> str:
        """Of what the rule asks, with its probes. Wording and scope are left out."""
        asks = rule.test if isinstance(rule, Condition) else rule.path if isinstance(rule, Claim) else ""
        texts = (rule.when, asks if isinstance(rule, Condition) else "")
        read = self.definitions(rule.rule.partition("/")[0], texts, release, platform)
        return self._digest(rule.stage, " ".join(f"{rule.when}: {asks}".split()), *read, *(ref.id for ref in probes))

    def definitions(self, operator: str, texts: Iterable[str], release: str, platform: str) -> list[str]:
        """The limits and `let` names that the expressions read, directly or through one another, with their values."""
        names = (name.partition(".")[0] if not _CONSTANT.match(name) else name for name in _operands(texts))
        return sorted({line for name in names for line in self._defined(operator, name, release, platform)})

    def _defined(self, operator: str, name: str, release: str, platform: str) -> tuple[str, ...]:
        if _CONSTANT.match(name):
            return (f"{name} = {self._constants(release, platform).get(name)}",)
        if operator not in self.operators or name not in self.operators[operator].let:
            return ()
        if (key := (operator, name, release, platform)) not in self._definitions:
            formula = self.operators[operator].let[name]
            cases = [case for case in formula if platform in case.platforms and release in case.releases]
            texts = [text for case in cases for text in (case.when, case.value)]
            line = " ".join(f"{name} = {'; '.join(texts)}".split())
            self._definitions[key] = (line, *self.definitions(operator, texts, release, platform))
        return self._definitions[key]

    def _probe_id(self, subject: str, probe: Probe, runs: bool, release: str, platform: str) -> str:
        if (recipe := self._recipes.get((subject, id(probe)))) is None:
            recipe = self._recipes[subject, id(probe)] = self._recipe(subject, probe)
        variants = (str(one.probe) for one in recipe.variants if platform in one.platforms and release in one.releases)
        return self._digest(
            recipe.digest, runs, *variants, *map(self._constants(release, platform).get, recipe.constants)
        )

    def _recipe(self, subject: str, probe: Probe) -> _Recipe:
        names = list(probe_operators(probe, subject))
        records = [self._types[name] for name in sorted(set(names)) if name in self._types]
        return _Recipe(
            digest([names[0], probe, [self._examples[record.operator] for record in records]]),
            [variant for record in records for variant in record.example.variants],
            constants_in(probe),
        )

    def _constants(self, release: str, platform: str) -> dict[str, Any]:
        if (release, platform) not in self._facts:
            self._facts[release, platform] = PlatformFacts(self.platforms[platform], release).known
        return self._facts[release, platform]

    def _digest(self, *parts: object) -> str:
        if parts not in self._digests:
            self._digests[parts] = digest(parts)
        return self._digests[parts]


def _operands(texts: Iterable[str]) -> Iterable[str]:
    return (name for text in texts if text for name in operands(text))

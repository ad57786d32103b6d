"""Deriving each rule's evidence level from the stored observations."""

from collections.abc import Mapping

from lnnkb.records.identity import Identities, measured_stage
from lnnkb.records.models.operator import Claim, Operator, Proof, Rule
from lnnkb.records.models.recipe import Recipe
from lnnkb.records.models.release import Release
from lnnkb.records.observations import Observations, contradiction, masked_digest
from lnnkb.records.ranges import ceiling, measured_ranges
from lnnkb.records.terms import LEVEL_OF_STAGE, LEVELS, Level, at_least, evidence_key


def bind_evidence(identities: Identities, observations: Observations, releases: Mapping[str, Release]) -> None:
    """The last step of compiling: it fills the `evidence` of every rule and repair."""

    def bind(rule: Rule, operator: Operator | None) -> None:
        read = _releases_read(rule, operator)
        for release in rule.releases:
            for platform in rule.platforms:
                level = _measured_level(rule, release, platform, identities, observations)
                is_read = release in read or _is_unchanged(rule, releases[release], platform)
                is_read = is_read and not identities.platforms[platform].like
                rule.evidence[evidence_key(release, platform)] = level or ("source" if is_read else "none")

    ranges = measured_ranges(observations.by_probe)
    for operator in identities.operators.values():
        operator.ranges.update(ranges.get(operator.operator, {}))
        for rule in operator.rules:
            bind(rule, operator)
        proofs = [proof for proof in operator.proofs if not isinstance(proof, Recipe)]
        for claim in operator.claims:
            _raise_by_proofs(claim, [proof for proof in proofs if proof.claim == claim.id])
    for repair in identities.repairs.values():
        for trial in repair.trials:
            bind(trial, None)
            for key, level in trial.evidence.items():
                repair.evidence[key] = min(level, repair.evidence.get(key, level), key=LEVELS.index)


def _measured_level(
    rule: Rule, release: str, platform: str, identities: Identities, observations: Observations
) -> Level | None:
    if (rule.rule, release, platform) not in observations.measured or not rule.is_probed_on(release, platform):
        return None
    probes = identities.probes(rule, release, platform)
    seen = [observations.by_probe.get((ref.id, release, platform)) for ref in probes]
    test, tested = identities.test(rule, release, platform, probes), observations.tested[rule.rule]
    if any(one and contradiction(rule, release, ref.side, one) for ref, one in zip(probes, seen, strict=True)):
        return None if masked_digest(test, release, seen) in tested else "contradicted"
    # The probes may be the same while the test has moved off them; only the engine can tell, and `tested` says it did.
    if None in seen or test not in tested:
        return "stale"
    return LEVEL_OF_STAGE[measured_stage(rule)]


def _releases_read(rule: Rule, operator: Operator | None) -> set[str]:
    """The operator's sources speak for the packer; a defect of the runtime needs a source of its own."""
    inherited = operator.sources if operator and rule.stage == "pack" and rule.file == operator.file else []
    return {source.thinker for source in rule.sources or inherited}


def _is_unchanged(rule: Rule, release: Release, platform: str) -> bool:
    """Whether this form of the rule is known for the release before, and the packer was read to be the same in it."""
    if not (release.changes_read and rule.stage == "pack"):
        return False
    return at_least(rule.evidence.get(evidence_key(release.extends, platform), "none"), "source")


def _raise_by_proofs(claim: Claim, proofs: list[Proof]) -> None:
    for key, level in claim.evidence.items():
        # A proof that grows only widens the range of sizes, so it counts against the claim only if it went wrong.
        held = [(proof, proof.evidence[key]) for proof in proofs if key in proof.evidence]
        levels = [level for proof, level in held if level == "contradicted" or not ceiling(proof.probe)]
        if level == "packed" and levels and claim.path != "definition-only":
            claim.evidence[key] = max(level, min(levels, key=LEVELS.index), key=LEVELS.index)

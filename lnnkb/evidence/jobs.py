"""What there is to measure: each rule's probes, on each platform and release."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from lnnkb.errors import UsageError
from lnnkb.records.identity import Identities, ProbeRef, measured_stage
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.evidence import Observation
from lnnkb.records.models.operator import Rule
from lnnkb.records.observations import Observations, masked_digest
from lnnkb.records.ranges import ceiling
from lnnkb.records.terms import Level, Stage, evidence_key


@dataclass(frozen=True, eq=False)
class Job:
    rule: Rule
    platform: str
    release: str
    probes: list[ProbeRef]
    lifted: bool = False
    """The rule ended before this release. Its rejecting probes show that it did, and that nothing else was missed."""

    @property
    def stage(self) -> Stage:
        return measured_stage(self.rule)

    @property
    def grows(self) -> bool:
        return any(ceiling(ref.probe) for ref in self.probes)

    @property
    def level(self) -> Level:
        return self.rule.evidence.get(evidence_key(self.release, self.platform), "none")

    def __str__(self) -> str:
        return f"{self.rule.rule}{' (lifted)' if self.lifted else ''} on {self.platform}"


class Ledger:
    """A matrix's jobs, and what is stored for them."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.identities = Identities(matrix.operators, matrix.platforms, matrix.repairs)
        self.stored = Observations(matrix.evidence)
        self._jobs: dict[str, list[Job]] = {}

    def jobs(self, release: str) -> list[Job]:
        if release not in self._jobs:
            rules = [rule for operator in self.matrix.operators.values() for rule in operator.rules]
            rules += [trial for repair in self.matrix.repairs for trial in repair.trials]
            self._jobs[release] = [
                Job(rule, platform, release, self.identities.probes(rule, release, platform))
                for rule in rules
                for platform in rule.platforms
                if rule.is_probed_on(release, platform)
            ]
            self._jobs[release] += self._lifted(release)
        return self._jobs[release]

    def _lifted(self, release: str) -> Iterator[Job]:
        earlier = self.matrix.lineage(release)[1:]
        for operator in self.matrix.operators.values():
            held = {
                (rule.id, name) for rule in operator.conditions if release in rule.releases for name in rule.platforms
            }
            # Within `earlier`, the nearest release that has the rule gives the probes.
            last: dict[tuple[str, str], str] = {}
            for former in earlier:
                for rule in (rule for rule in operator.conditions if rule.probes.rejects):
                    for platform in (name for name in rule.platforms if rule.is_probed_on(former, name)):
                        if (key := (rule.id, platform)) not in held and last.setdefault(key, former) == former:
                            probes = self.identities.probes(rule, release, platform)
                            yield Job(rule, platform, release, [ref for ref in probes if ref.side == "reject"], True)

    def select(self, release: str, patterns: Sequence[str] = (), platforms: Sequence[str] = ()) -> list[Job]:
        """A pattern is an operator, a rule id, a record's path within the matrix, or a glob of one of these."""
        platforms = platforms or self.usual_platforms(release)
        return [
            job
            for job in self.jobs(release)
            if job.platform in platforms and (not patterns or any(_matches(job, pattern) for pattern in patterns))
        ]

    def check_patterns(self, releases: Sequence[str], patterns: Sequence[str]) -> None:
        for pattern in patterns:
            if not any(_matches(job, pattern) for release in releases for job in self.jobs(release)):
                raise UsageError(f"no rule with probes matches {pattern!r}")

    def usual_platforms(self, release: str) -> list[str]:
        """The packer may not know a platform that is `like` another, so that one counts once it has been asked for."""
        measured = {platform for _, version, platform in self.stored.measured if version == release}
        return [name for name, platform in self.matrix.platforms.items() if not platform.like or name in measured]

    def observed(self, job: Job) -> list[Observation | None]:
        return [self.stored.by_probe.get((ref.id, job.release, job.platform)) for ref in job.probes]

    def rejection(self, rule: Rule, release: str, platform: str) -> Observation | None:
        ref = next((ref for ref in self.identities.probes(rule, release, platform) if ref.side == "reject"), None)
        return ref and self.stored.by_probe.get((ref.id, release, platform))

    def test_digest(self, job: Job) -> str:
        return self.identities.test(job.rule, job.release, job.platform, job.probes)

    def may_stay_unmeasured(self, job: Job) -> bool:
        """Whether it was never run, and either needs an optional library or would only widen the range of sizes."""
        needs_library = job.rule.rule.partition("/")[0] in self.matrix.platforms[job.platform].needs_library
        return job.stage != "pack" and (needs_library or job.grows) and None in self.observed(job)

    def is_pending(self, job: Job) -> bool:
        if self.may_stay_unmeasured(job):
            return False
        seen = self.observed(job)
        if job.lifted:
            return None in seen
        if job.level in ("none", "source"):
            return masked_digest(self.test_digest(job), job.release, seen) not in self.stored.tested[job.rule.rule]
        return job.level in ("stale", "contradicted")


def _matches(job: Job, pattern: str) -> bool:
    texts = (job.rule.rule, job.rule.file)
    return any(fnmatchcase(text, glob) for text in texts for glob in (pattern, f"{pattern}/*"))

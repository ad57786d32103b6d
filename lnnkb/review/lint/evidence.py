"""Checks that the stored observations and the records belong together."""

from collections.abc import Iterator

from lnnkb.evidence.jobs import Job
from lnnkb.evidence.store import own_files
from lnnkb.records.terms import evidence_key
from lnnkb.review.lint.faults import Linted, LintFault


def _jobs(linted: Linted, *levels: str) -> Iterator[Job]:
    for release in linted.matrix.releases:
        yield from (job for job in linted.ledger.jobs(release) if not levels or job.level in levels)


def _fault(job: Job, message: str) -> LintFault:
    return LintFault(job.rule.file, job.rule.at, f"{job.rule.rule} {message}", (job.platform, job.release))


def _remedy(job: Job) -> str:
    return f"run `lnnkb verify {job.rule.rule}`{'' if job.stage == 'pack' else ' with --simulator'}"


def _demanded(linted: Linted) -> list[str]:
    """A team has one toolchain, so an overlay answers for the releases that it has measured, or for the default."""
    matrix = linted.matrix
    if len(matrix.roots) == 1:
        return matrix.measured_releases
    own = {release for file in own_files(linted.ledger) for line in file.observations for release in line.releases}
    own |= {tool.release for file in own_files(linted.ledger) for tool in file.tools}
    return [release for release in matrix.measured_releases if release in own] or [matrix.default_release]


def missing_evidence(linted: Linted) -> Iterator[LintFault]:
    """A rule's probes were not run on a measured release, or a supported claim rests on nothing."""
    matrix, demanded = linted.matrix, _demanded(linted)
    for job in _jobs(linted, "none", "source"):
        platform = matrix.platforms[job.platform]
        if job.release not in demanded or not linted.ledger.is_pending(job):
            continue
        if platform.like:
            # The vendor's packer may not know the chip, so this cannot be demanded.
            message = f"{job.platform} takes its claims from {platform.like}; until measured, they pass no stage"
            yield LintFault(platform.file, ["like"], message, severity="warning")
        else:
            yield _fault(job, f"has no evidence{' that it was lifted' if job.lifted else ''}; {_remedy(job)}")
    for operator in matrix.operators.values():
        for claim in (claim for claim in operator.claims if claim.path != "definition-only"):
            for name in (name for name in claim.platforms if not matrix.platforms[name].like):
                levels = {claim.evidence[evidence_key(release, name)] for release in claim.releases}
                if levels == {"none"} and not any(claim.is_probed_on(release, name) for release in demanded):
                    message = f"{claim.rule} claims support without evidence; measure it, or give its `sources`"
                    yield from (LintFault(claim.file, claim.at, message, (name, it)) for it in claim.releases)


def stale_evidence(linted: Linted) -> Iterator[LintFault]:
    """A rule's probes changed after they were run, or its test after it was held against them."""
    demanded = _demanded(linted)
    for job in _jobs(linted, "stale"):
        if None not in linted.ledger.observed(job):
            yield _fault(job, f"has stale evidence; run `lnnkb verify {job.rule.rule} --replay --update`")
        elif job.release in demanded or len(linted.matrix.roots) == 1:
            yield _fault(job, f"has stale evidence; {_remedy(job)}")


def contradicted_evidence(linted: Linted) -> Iterator[LintFault]:
    """The toolchain did not do what the rule says."""
    # In a release that `toolchain measure` wrote, this is what makes a claim count for nothing.
    for job in (job for job in _jobs(linted, "contradicted") if not linted.matrix.releases[job.release].like):
        yield _fault(job, f"is contradicted by the toolchain; `lnnkb verify {job.rule.rule} --replay` shows how")


def orphaned_evidence(linted: Linted) -> Iterator[LintFault]:
    """An observation belongs to no rule: the rule was removed, renamed or taken off that platform."""
    current = {(job.rule.rule, job.release, job.platform) for job in _jobs(linted)}
    for file in own_files(linted.ledger):
        for index, line in enumerate(file.observations):
            for place in ((name, release) for name in line.platforms for release in line.releases):
                if (line.rule, place[1], place[0]) not in current:
                    message = f"the observation for {line.rule} has no rule; run `lnnkb verify --replay --update`"
                    yield LintFault(file.file, ["observations", index], message, place)


def edited_evidence(linted: Linted) -> Iterator[LintFault]:
    """An observation is not one that `lnnkb verify` could have written."""
    only_packed = {ref.id for job in _jobs(linted) if job.stage == "pack" for ref in job.probes}
    outcomes: dict[tuple[str, str, str], str] = {}
    for file in own_files(linted.ledger):
        for index, line in enumerate(file.observations):
            at, about = ("observations", index), f"the observation for {line.rule}"
            if line.probe in only_packed and line.outcome not in ("packed", "refused"):
                yield LintFault(file.file, at, f"{about} is `{line.outcome}`, but its probe is only packed")
            keys = [(line.probe, release, name) for release in line.releases for name in line.platforms]
            if any([outcomes.setdefault(key, line.outcome) != line.outcome for key in keys]):  # noqa: C419
                yield LintFault(file.file, at, f"{about} is stored twice, differently; run `lnnkb verify {line.rule}`")

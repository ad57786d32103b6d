"""Checks that the stored measurements and the records belong together."""

from collections.abc import Iterator

from lnnkb.evidence.measure import Job
from lnnkb.evidence.verify import all_jobs
from lnnkb.records.terms import LEVEL_OF_STAGE, evidence_key
from lnnkb.review.lint.faults import Linted, LintFault


def _jobs(linted: Linted, *levels: str) -> Iterator[Job]:
    for release in linted.matrix.releases:
        for job in all_jobs(linted.matrix, release):
            if not levels or job.rule.evidence[evidence_key(release, job.platform)] in levels:
                yield job


def _fault(job: Job, message: str) -> LintFault:
    return LintFault(job.rule.file, job.rule.at, f"{job.rule.rule} {message}", (job.platform, job.release))


def _remedy(job: Job) -> str:
    return f"run `lnnkb verify {job.rule.rule}`{'' if job.stage == 'pack' else ' with --simulator'}"


def missing_evidence(linted: Linted) -> Iterator[LintFault]:
    """A rule's probes were not run on a release that lnnkb can install, or a supported claim rests on nothing."""
    matrix = linted.matrix
    for job in _jobs(linted, "none", "source"):
        platform = matrix.platforms[job.platform]
        if not matrix.releases[job.release].install:
            continue
        if platform.like:
            # The installable packer may not know the chip, so this cannot be demanded.
            message = f"{job.platform} takes its claims from {platform.like}; until measured, they pass no stage"
            yield LintFault(platform.file, ["like"], message, severity="warning")
        else:
            yield _fault(job, f"has no evidence; {_remedy(job)}")
    for operator in matrix.operators.values():
        for claim in (claim for claim in operator.claims if claim.path != "definition-only"):
            for name in (name for name in claim.platforms if not matrix.platforms[name].like):
                keys = [evidence_key(release, name) for release in claim.releases]
                demanded = any(
                    matrix.releases[it].install and evidence_key(it, name) in claim.hashes for it in claim.releases
                )
                if not demanded and {claim.evidence[key] for key in keys} == {"none"}:
                    message = f"{claim.rule} claims support without evidence; measure it, or give its `sources`"
                    yield from (LintFault(claim.file, claim.at, message, (name, it)) for it in claim.releases)


def stale_evidence(linted: Linted) -> Iterator[LintFault]:
    """A rule, its probes or a limit that it reads changed after it was measured."""
    return (_fault(job, f"has stale evidence; {_remedy(job)}") for job in _jobs(linted, "stale"))


def contradicted_evidence(linted: Linted) -> Iterator[LintFault]:
    """The toolchain did not do what the rule says."""
    for job in _jobs(linted, "contradicted"):
        yield _fault(job, f"is contradicted by the toolchain; correct it, and {_remedy(job)}")


def orphaned_evidence(linted: Linted) -> Iterator[LintFault]:
    """A result belongs to no rule: the rule was removed, renamed or taken off that platform."""
    current = {(job.release, job.platform, job.rule.rule, job.hash) for job in _jobs(linted)}
    stale = {(job.release, job.platform, job.rule.rule) for job in _jobs(linted, "stale")}
    for file in linted.matrix.records("evidence"):
        for index, result in enumerate(file.results):
            key = (file.thinker, result.platform, result.rule)
            if key not in stale and (*key, result.hash) not in current:
                message = f"the result for {result.rule} on {result.platform} has no rule; run `lnnkb verify`"
                yield LintFault(file.file, ["results", index], message)


def edited_evidence(linted: Linted) -> Iterator[LintFault]:
    """A result is not one that `lnnkb verify` could have written."""
    jobs = {(job.release, job.platform, job.rule.rule, job.hash): job for job in _jobs(linted)}
    levels: dict[tuple[str, ...], str] = {}
    for file in linted.matrix.records("evidence"):
        for index, result in enumerate(file.results):
            job = jobs.get(key := (file.thinker, result.platform, result.rule, result.hash))
            about = f"the result for {result.rule} on {result.platform}"
            if job and result.level not in ("contradicted", reached := LEVEL_OF_STAGE[job.stage]):
                message = f"{about} is `{result.level}`, but its probes only give `{reached}`; run `lnnkb verify`"
                yield LintFault(file.file, ["results", index], message)
            elif levels.setdefault(key, result.level) != result.level:
                yield LintFault(
                    file.file, ["results", index], f"{about} is stored twice, differently; run `lnnkb verify`"
                )

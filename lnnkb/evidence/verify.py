"""Measuring the matrix against the real toolchain, and keeping or checking the results."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import UsageError
from lnnkb.evidence.measure import Bench, Job, Measurement
from lnnkb.files import write_atomically
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import evidence_key

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Rule

_Key = tuple[str, str, str]
"""Rule id, platform and hash."""


@dataclass
class Verification:
    measurements: list[Measurement] = field(default_factory=list)
    not_rerun: list[Job] = field(default_factory=list)
    """Simulator results, for platforms whose simulator was not given."""
    problems: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)


def all_jobs(matrix: Matrix, release: str) -> Iterator[Job]:
    for operator in matrix.operators.values():
        rules: list[Rule] = [*operator.claims, *operator.conditions, *operator.proofs]
        for rule in rules:
            yield from (Job(rule, it, release) for it in rule.platforms if evidence_key(release, it) in rule.hashes)
    for trial in (trial for repair in matrix.records("repairs") for trial in repair.trials):
        yield from (Job(trial, it, release) for it in trial.platforms if evidence_key(release, it) in trial.hashes)


def usual_platforms(matrix: Matrix, release: str) -> list[str]:
    """The packer may not know a platform that is `like` another, so that one counts once it has been asked for."""
    measured = {platform for _, platform, _ in stored_results(matrix, release)}
    return [name for name, platform in matrix.platforms.items() if not platform.like or name in measured]


def select_jobs(
    matrix: Matrix, release: str, patterns: Sequence[str] = (), platforms: Sequence[str] = (), *, pending: bool = False
) -> list[Job]:
    """A pattern is an operator, a rule id, a record's path within the matrix, or a glob of one of these."""

    def matches(job: Job, pattern: str) -> bool:
        rule = job.rule
        return any(fnmatchcase(text, it) for text in (rule.rule, rule.file) for it in (pattern, f"{pattern}/*"))

    jobs = list(all_jobs(matrix, release))
    if unmatched := [pattern for pattern in patterns if not any(matches(job, pattern) for job in jobs)]:
        raise UsageError(f"no rule with probes matches {unmatched[0]!r}")
    stored, platforms = stored_results(matrix, release), platforms or usual_platforms(matrix, release)
    return [
        job
        for job in jobs
        if (not patterns or any(matches(job, pattern) for pattern in patterns))
        and job.platform in platforms
        and not (pending and stored.get(_key(job), {}).get("level") not in (None, "contradicted"))
    ]


def stored_results(matrix: Matrix, release: str) -> dict[_Key, dict[str, Any]]:
    return {
        (result.rule, result.platform, result.hash): vars(result)
        for file in matrix.records("evidence")
        if file.thinker == release
        for result in file.results
    }


def verify(
    bench: Bench,
    release: str,
    jobs: Sequence[Job],
    *,
    check: bool,
    workers: int,
    advance: Callable[[], None] = lambda: None,
) -> Verification:
    """With `check`, nothing is written, and what is stored must be current. An interruption writes nothing."""
    outcome = Verification()
    runnable = [job for job in jobs if job.stage == "pack" or job.platform in bench.simulators]
    outcome.not_rerun = [job for job in jobs if job.stage != "pack" and job.platform not in bench.simulators]
    pool = ThreadPoolExecutor(workers)
    try:
        for measurement in pool.map(bench.measure, runnable):
            outcome.measurements.append(measurement)
            outcome.problems += [f"{_label(measurement.job)}: {fault}" for fault in measurement.disagreements]
            advance()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if check:
        outcome.problems += _stored_problems(bench.matrix, release, jobs)
    else:
        outcome.written = _write(bench.matrix, release, outcome.measurements)
    return outcome


def _key(job: Job) -> _Key:
    return job.rule.rule, job.platform, job.hash


def _label(job: Job) -> str:
    return f"{job.rule.rule} on {job.platform}"


def _stored_problems(matrix: Matrix, release: str, jobs: Sequence[Job]) -> Iterator[str]:
    stored = stored_results(matrix, release)
    if jobs and not stored:
        yield f"all evidence for Thinker {release} is missing; run `lnnkb verify`"
        return
    for job in jobs:
        if _key(job) not in stored:
            stale = job.rule.evidence[evidence_key(release, job.platform)] == "stale"
            yield f"{_label(job)}: the evidence is {'stale' if stale else 'missing'}; run `lnnkb verify`"
        elif stored[_key(job)]["level"] == "contradicted":
            yield f"{_label(job)}: the stored evidence contradicts the record"
    everything = list(all_jobs(matrix, release))
    if len(jobs) == len(select_jobs(matrix, release)):
        probed = {_key(job)[:2] for job in everything}
        for rule, platform, _ in stored:
            if (rule, platform) not in probed:
                yield f"{rule} on {platform}: there is evidence, but no such rule; run `lnnkb verify`"


def _write(matrix: Matrix, release: str, measurements: Sequence[Measurement]) -> list[Path]:
    """Rewrite the evidence of each record that was measured. Results that were not rerun stay, even stale ones."""
    stored = stored_results(matrix, release)
    fresh = {_key(it.job): _result(it) for it in measurements}
    touched = {it.job.rule.file for it in measurements}
    jobs = list(all_jobs(matrix, release))
    current = set(map(_key, jobs))
    outdated = {key[:2]: result for key, result in stored.items() if key not in current}
    by_record: dict[str, dict[_Key, dict[str, Any]]] = defaultdict(dict)
    for job in jobs:
        if result := fresh.get(_key(job)) or stored.get(_key(job)) or outdated.get(_key(job)[:2]):
            by_record[job.rule.file][result["rule"], result["platform"], result["hash"]] = result
    if len(measurements) >= sum(job.stage == "pack" for job in select_jobs(matrix, release)):
        touched |= {file.record for file in matrix.records("evidence") if file.thinker == release}
    written = []
    for record in sorted(touched):
        file = f"evidence/{release}/{record.removesuffix('.yaml')}.json"
        path, text = matrix.roots[-1] / file, _evidence_text(release, record, list(by_record[record].values()))
        try:
            if not by_record[record] and len(matrix.roots) == 1:
                path.unlink(missing_ok=True)
            elif file not in matrix.files or matrix.files[file].read_text("utf-8") != text:
                write_atomically(path, text)
                written.append(path)
        except OSError as error:
            raise UsageError(
                f"cannot write {path}: {error.strerror}; name a folder of your own with --matrix"
            ) from None
    return written


def _result(measurement: Measurement) -> dict[str, Any]:
    job, accept, reject = measurement.job, measurement.accept, measurement.reject
    return {
        **dict(zip(("rule", "platform", "hash"), _key(job), strict=True)),
        "level": measurement.level,
        "accept": accept and str(accept),
        "reject": reject and str(reject),
    }


def _evidence_text(release: str, record: str, results: list[dict[str, Any]]) -> str:
    """One result a line, so that a diff shows which ones moved."""
    lines = ",\n".join(f"  {json.dumps({key: it for key, it in result.items() if it})}" for result in results)
    head = json.dumps({"format_version": 1, "thinker": release, "record": record})
    return f'{head[:-1]}, "results": [\n{lines}\n]}}\n'

"""Holding the matrix against the real toolchain, or against what was stored of it."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from lnnkb.evidence.examine import Examiner, Measurement
from lnnkb.evidence.jobs import Job, Ledger
from lnnkb.evidence.measure import Bench

_JOBS_AT_ONCE = 200
_Faults = tuple[list[str], list[str], list[str], bool]
_replaying: list[tuple[Examiner, Ledger, Sequence[Job]]] = []
"""What forked workers inherit, since jobs are costly to send."""


@dataclass
class Verification:
    measurements: list[Measurement] = field(default_factory=list)
    not_rerun: list[Job] = field(default_factory=list)
    """Simulator results, for platforms whose simulator was not given."""
    unmeasured: list[Measurement] = field(default_factory=list)
    """Those that need a library which the simulator lacks, or that grow and pass at no size."""
    stored_problems: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)


def run_jobs(bench: Bench, jobs: Sequence[Job], workers: int, done: Callable[[Measurement], None]) -> Verification:
    runnable = [job for job in jobs if bench.can_run(job)]
    outcome = Verification(not_rerun=[job for job in jobs if not bench.can_run(job)])
    pool = ThreadPoolExecutor(workers)
    try:
        for measurement in pool.map(bench.measure, runnable):
            (outcome.unmeasured if measurement.lacks else outcome.measurements).append(measurement)
            done(measurement)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return outcome


def replay(examiner: Examiner, ledger: Ledger, jobs: Iterable[Job], workers: int) -> Verification:
    """Examine each job on its stored observations. One that lacks some is not rerun."""
    outcome = Verification()
    complete: list[Job] = []
    # The releases of one rule follow each other, so that its probes are built once.
    for job in sorted(jobs, key=lambda job: (job.rule.file, job.platform, job.rule.rule)):
        if not ledger.may_stay_unmeasured(job):
            (outcome.not_rerun if None in ledger.observed(job) else complete).append(job)
    starts = range(0, len(complete), _JOBS_AT_ONCE)
    _replaying[:] = [(examiner, ledger, complete)]
    if workers > 1 and len(starts) > 1 and "fork" in multiprocessing.get_all_start_methods():
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
            batches = list(pool.map(_replay_batch, starts))
    else:
        batches = list(map(_replay_batch, starts))
    _replaying.clear()
    for job, faults in zip(complete, (faults for batch in batches for faults in batch), strict=True):
        outcome.measurements.append(Measurement(job, list(filter(None, ledger.observed(job))), *faults))
    return outcome


def _replay_batch(start: int) -> list[_Faults]:
    examiner, ledger, jobs = _replaying[0]
    results = (
        examiner.examine(job, list(filter(None, ledger.observed(job)))) for job in jobs[start : start + _JOBS_AT_ONCE]
    )
    return [(result.contradictions, result.mistakes, result.memory, result.masked) for result in results]


def stored_problems(ledger: Ledger, jobs: Sequence[Job], measurements: Iterable[Measurement]) -> Iterator[str]:
    """Where the stored evidence is not what a run would write."""
    if jobs and not any(release == jobs[0].release for _, release, _ in ledger.stored.measured):
        yield f"all evidence for Thinker {jobs[0].release} is missing; run `lnnkb verify`"
        return
    for job in filter(ledger.is_pending, jobs):
        if job.level == "contradicted":
            yield f"{job}: the stored evidence contradicts the record"
        else:
            yield f"{job}: the evidence is {'stale' if job.level == 'stale' else 'missing'}; run `lnnkb verify`"
    for measured in (measured for measured in measurements if not measured.disagreements):
        for stored, seen in zip(ledger.observed(measured.job), measured.observations, strict=True):
            if stored and stored.outcome != seen.outcome and {stored.outcome, seen.outcome} != {"fails", "mismatch"}:
                yield f"{measured.job}: the stored evidence says {stored.outcome}, but: {seen}"

"""Accepted findings: they stay in the report, leave its verdict alone, and no longer decide the exit status."""

from collections.abc import Sequence
from itertools import product

from lnnkb.engine.report import Finding, Report, Verdict
from lnnkb.project.file import Acceptance, Entry, identity
from lnnkb.project.jobs import Job
from lnnkb.records.terms import STAGES

UNUSED = "Project/unused-acceptance"


def apply_acceptances(results: Sequence[tuple[Job, Report]]) -> None:
    """Mark the accepted findings, and report each acceptance that met none in any of its entry's models."""
    used: set[Acceptance] = set()
    by_entry: dict[Entry, list[tuple[Job, Report]]] = {}
    for job, report in results:
        entries = job.entries if report.verdict != "error" else ()
        for entry in entries:
            by_entry.setdefault(entry, []).append((job, report))
        acceptances = [acceptance for entry in entries for acceptance in entry.accepted]
        if met := _mark(report.findings, acceptances):
            used |= met | _unmask(report, acceptances)
    for entry, checked in by_entry.items():
        if entry.accepted and _is_complete(entry, [job for job, _ in checked]):
            job, report = checked[0]
            report.findings += [_unused(it, entry, job) for it in entry.accepted if it not in used]


def _mark(findings: Sequence[Finding], acceptances: Sequence[Acceptance]) -> set[Acceptance]:
    """Gives those that met a finding."""
    met = set()
    for acceptance, finding in product(acceptances, findings):
        if finding.rule == acceptance.rule and acceptance.node in (None, finding.node):
            finding.accepted = " ".join(acceptance.because.split())
            met.add(acceptance)
    return met


def _unmask(report: Report, acceptances: Sequence[Acceptance]) -> set[Acceptance]:
    """What could not be judged behind a finding is not accepted with it. It shows once no other error is left."""
    met = _mark(report.masked.findings, acceptances)
    counted = STAGES[: STAGES.index(report.through) + 1]
    if all(finding.accepted for finding in report.errors() if finding.stage in counted):
        report.findings += report.masked.findings
        report.missing += report.masked.missing
    return met


def _is_complete(entry: Entry, jobs: Sequence[Job]) -> bool:
    """A run that leaves out some of the entry's models or platforms cannot tell that an acceptance is unused."""
    known = jobs[0].settings.matrix.platforms
    platforms = {name for name in entry.platforms if name in known} or set(known if entry.platforms else ())
    seen = {identity(job.model) for job in jobs}
    return seen == entry.files.keys() and platforms <= {job.settings.platform for job in jobs}


def _unused(acceptance: Acceptance, entry: Entry, job: Job) -> Finding:
    assert job.project
    what = acceptance.rule + (f" at {acceptance.node}" if acceptance.node else "")
    message = (
        f"{job.project.path} accepts {what} for {', '.join(entry.patterns)}, but that no longer matches a finding."
    )
    return Finding(UNUSED, "note", "export", None, None, message, "Remove it, or correct its spelling.", "none")


def standing_verdict(report: Report) -> Verdict:
    """The verdict as it counts towards the exit status."""
    if not any(finding.accepted for finding in report.findings):
        return report.verdict
    counted = STAGES[: STAGES.index(report.through) + 1]
    left = {finding.severity for finding in report.findings if finding.stage in counted and not finding.accepted}
    unproven = any(line.partition(":")[0] in counted for line in report.missing)
    return "blocked" if "error" in left else "unknown" if "warning" in left or unproven else "supported"

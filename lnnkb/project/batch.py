"""Doing the jobs of one `check`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lnnkb.checking import error_report, examine_model
from lnnkb.engine.report import FORMAT_VERSION, Report, as_json, exit_status
from lnnkb.errors import ModelError, UsageError
from lnnkb.project.acceptance import apply_acceptances, standing_verdict
from lnnkb.project.chips import ChipRow, chip_row
from lnnkb.project.jobs import Job

if TYPE_CHECKING:
    from lnnkb.costs.profile import Profile


@dataclass
class Batch:
    reports: list[Report] = field(default_factory=list)
    profiles: list[Profile | None] = field(default_factory=list)
    """One for each report; None where none was asked for or the model is unusable."""
    chips: list[ChipRow] = field(default_factory=list)
    """For the models that were checked on several platforms."""

    @property
    def exit_status(self) -> int:
        return exit_status([standing_verdict(report) for report in self.reports])

    def to_json(self) -> dict[str, Any]:
        chips = {"chips": as_json(self.chips)} if self.chips else {}
        return {"format_version": FORMAT_VERSION, "reports": [report.to_json() for report in self.reports], **chips}


def check_jobs(jobs: Sequence[Job], *, profiled: bool = False) -> Batch:
    """An unusable model becomes a report too, so that one bad file loses no other's."""
    batch = Batch()
    platforms = defaultdict(set)
    for job in jobs:
        platforms[job.model].add(job.settings.chip)
    for job in jobs:
        profile = None
        try:
            if job.fault:
                raise UsageError(job.fault)
            examination = examine_model(job.model, job.settings)
            report = examination.report
            profile = examination.profile() if profiled else None
            batch.chips += [chip_row(examination, job.settings)] if len(platforms[job.model]) > 1 else []
        except (ModelError, UsageError) as error:
            report = error_report(job.model, job.settings, error)
        report.notes += job.notes
        batch.reports.append(report)
        batch.profiles.append(profile)
    apply_acceptances(list(zip(jobs, batch.reports, strict=True)))
    return batch

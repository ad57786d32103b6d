"""Examining the probes of repairs. The original is the rejecting side, and the repaired model the accepting one."""

from __future__ import annotations

from collections.abc import Iterator

from lnnkb.engine.options import PackerOptions
from lnnkb.engine.report import Report
from lnnkb.evidence.examine import Examiner, Specimen
from lnnkb.evidence.jobs import Job
from lnnkb.records.identity import ProbeRef
from lnnkb.records.terms import REPAIR
from lnnkb.repair.fixing import fix_model


class RepairExaminer(Examiner):
    """Examines rules as an Examiner does, and repairs too."""

    def specimen(self, job: Job, ref: ProbeRef) -> Specimen:
        owner, name, *_ = job.rule.rule.split("/")
        if owner != REPAIR or ref.side == "reject":
            return super().specimen(job, ref)
        repair = next(repair for repair in self.matrix.repairs if repair.repair == name)
        before = super().specimen(job, job.probes[0])
        settings = self.settings(job.platform, job.release, before.options)
        fix = fix_model(before.model, settings, approximate=repair.grade != "exact", first=name)
        faults = [f"lnnkb still flags the repaired probe with {finding.rule}" for finding in fix.report.errors()]
        if name not in [step.repair for step in fix.applied]:
            reasons = [declined.reason for declined in fix.declined if declined.repair == name]
            found = ", ".join(finding.rule for finding in before.predicted.findings) or "nothing"
            faults.insert(0, f"the repair was not applied: {reasons[0] if reasons else f'lnnkb finds {found}'}")
        # An exact repair must give the original's values. An approximate one can only give its own.
        original = before.model if repair.grade == "exact" else fix.model
        return Specimen(fix.model, PackerOptions.parse(fix.tpacker_args), original, fix.report, faults)

    def own_rules(self, job: Job) -> list[str]:
        repairs = (repair for repair in self.matrix.repairs if repair.file == job.rule.file)
        return [*super().own_rules(job), *(rule for repair in repairs for rule in repair.removes)]

    def mistakes(self, job: Job, ref: ProbeRef, report: Report) -> Iterator[str]:
        if not job.rule.rule.startswith(f"{REPAIR}/"):
            yield from super().mistakes(job, ref, report)

"""Measuring the probes of repairs with the real toolchain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError, ToolchainError
from lnnkb.evidence.measure import Bench, Job, Measurement, Observation
from lnnkb.evidence.probes import BuiltProbe, build_probe
from lnnkb.evidence.simulate import simulate
from lnnkb.records.terms import REPAIR
from lnnkb.repair.fixing import fix_model
from lnnkb.repair.result import Fix
from lnnkb.toolchain.simulator import IncompleteSimulatorError

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair


class RepairBench(Bench):
    """Measures rules as a Bench does, and repairs too. The original is the rejecting side, the repaired the other."""

    def measure(self, job: Job) -> Measurement:
        kind, name, *_ = job.rule.rule.split("/")
        if kind != REPAIR:
            return super().measure(job)
        try:
            return self._measure_repair(job, next(it for it in self.matrix.records("repairs") if it.repair == name))
        except IncompleteSimulatorError as error:
            return Measurement(job, None, None, [str(error)])
        except ToolchainError:
            raise
        except LnnkbError as error:
            return Measurement(job, None, None, [f"the probe is unusable: {error}"])

    def _measure_repair(self, job: Job, repair: Repair) -> Measurement:
        probe = job.rule.probes.reject or {}
        built = build_probe(self.matrix, probe["op"], probe, job.platform, job.release)
        before = self._run(job, built, self.timeout)
        settings = Settings(self.matrix, job.platform, job.release, options=built.options)
        fix = fix_model(built.model, settings, approximate=repair.grade != "exact", first=repair.repair)
        after = self._observe_repaired(job, repair, built, fix)
        faults = []
        if before.outcome not in ("refused", "fails", "mismatch"):
            faults.append(f"the original should be refused or go wrong, but: {before}")
        if repair.repair not in [it.repair for it in fix.applied]:
            reasons = [it.reason for it in fix.declined if it.repair == repair.repair]
            found = ", ".join(finding.rule for finding in before.predicted.findings) or "nothing"
            faults.append(f"the repair was not applied: {reasons[0] if reasons else f'lnnkb finds {found}'}")
        faults += [f"lnnkb still flags the repaired probe with {it.rule}" for it in fix.report.errors()]
        if after.outcome != ("packed" if job.stage == "pack" else "matched"):
            faults.append(f"the repaired probe should pass `{job.stage}`, but: {after}")
        return Measurement(job, after, before, faults)

    def _observe_repaired(self, job: Job, repair: Repair, built: BuiltProbe, fix: Fix) -> Observation:
        packed = self.packer.pack(fix.model, job.platform, fix.tpacker_args, self.timeout)
        planned = packed.memory.get("SHARE_MEM")
        if not packed.packed or job.stage == "pack":
            return Observation("packed" if packed.packed else "refused", packed.reason, planned, fix.report)
        # An exact repair must give the original's values. An approximate one can only give its own.
        ran = simulate(built.model if repair.grade == "exact" else fix.model, packed, self.simulators[job.platform])
        moved = fix.comparison.largest_difference if fix.comparison and repair.grade != "exact" else None
        detail = ran.detail or ("" if moved is None else f"up to {moved:.3g} from the original")
        return Observation(ran.outcome, detail, planned, fix.report)

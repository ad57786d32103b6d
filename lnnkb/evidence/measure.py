"""Running one rule's probes through the real toolchain, and deciding whether they bear it out."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from lnnkb.checking import check_model
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError, ToolchainError
from lnnkb.evidence.probes import BuiltProbe, build_probe
from lnnkb.evidence.simulate import simulate
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import STAGES, Stage, evidence_key
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator

if TYPE_CHECKING:
    from lnnkb.records.models.base import Probe
    from lnnkb.records.models.operator import Rule

Outcome = Literal["refused", "packed", "fails", "ran", "mismatch", "matched"]
_PASSES: dict[Stage, tuple[Outcome, ...]] = {"pack": ("packed",), "run": ("ran", "matched", "mismatch")}
_BREAKS: dict[Stage, Outcome] = {"pack": "refused", "run": "fails", "numerics": "mismatch"}
_HANG_SECONDS = 10.0
"""A probe packs in well under a second, so this is enough to show a hang that a record claims."""


@dataclass(frozen=True)
class Job:
    rule: Rule
    platform: str
    release: str

    @property
    def hash(self) -> str:
        return self.rule.hashes[evidence_key(self.release, self.platform)]

    @property
    def stage(self) -> Stage:
        """How far the probes are taken. A claim's accepting probe only packs; its proofs go further."""
        return "pack" if hasattr(self.rule, "path") and self.rule.probes.accept is not None else self.rule.stage


@dataclass(frozen=True)
class Observation:
    outcome: Outcome
    detail: str
    share_mem_bytes: int | None
    predicted: Report

    def __str__(self) -> str:
        return f"{self.outcome}: {self.detail[:160]}" if self.detail else self.outcome


@dataclass(frozen=True)
class Measurement:
    job: Job
    accept: Observation | None
    reject: Observation | None
    disagreements: list[str]

    @property
    def level(self) -> Literal["contradicted", "packed", "ran", "matched"]:
        if self.disagreements:
            return "contradicted"
        if self.job.stage == "pack":
            return "packed"
        return "ran" if self.job.stage == "run" else "matched"


class Bench:
    """The real tools. Probes that come out as the same model are run once."""

    def __init__(self, matrix: Matrix, packer: Packer, simulators: Mapping[str, Simulator], timeout: float) -> None:
        self.matrix, self.packer, self.simulators, self.timeout = matrix, packer, simulators, timeout
        self._observed: dict[tuple[object, ...], Observation] = {}

    def measure(self, job: Job) -> Measurement:
        probes = job.rule.probes
        try:
            accept, reject = (None if it is None else self._observe(job, it) for it in (probes.accept, probes.reject))
        except IncompleteSimulatorError as error:
            return Measurement(job, None, None, [str(error)])
        except ToolchainError:
            raise
        except LnnkbError as error:
            return Measurement(job, None, None, [f"a probe is unusable: {error}"])
        faults = [*(_judge_accept(job, accept) if accept else ()), *(_judge_reject(job, reject) if reject else ())]
        return Measurement(job, accept, reject, faults)

    def _observe(self, job: Job, probe: Probe) -> Observation:
        built = build_probe(self.matrix, job.rule.rule.partition("/")[0], probe, job.platform, job.release)
        content = hashlib.sha256(built.model.SerializeToString()).digest()
        key = (content, job.platform, job.stage == "pack", *built.options.arguments())
        if key not in self._observed:
            hangs = job.rule.refusal == "timeout" and probe is job.rule.probes.reject
            self._observed[key] = self._run(job, built, min(self.timeout, _HANG_SECONDS) if hangs else self.timeout)
        return self._observed[key]

    def _run(self, job: Job, built: BuiltProbe, timeout: float) -> Observation:
        predicted = check_model(built.model, Settings(self.matrix, job.platform, job.release, options=built.options))
        packed = self.packer.pack(built.model, job.platform, built.options.arguments(), timeout)
        planned = packed.memory.get("SHARE_MEM")
        if not packed.packed or job.stage == "pack":
            return Observation("packed" if packed.packed else "refused", packed.reason, planned, predicted)
        ran = simulate(built.model, packed, self.simulators[job.platform])
        return Observation(ran.outcome, ran.detail, planned, predicted)


def _judge_accept(job: Job, seen: Observation) -> list[str]:
    rule, report = job.rule, seen.predicted
    if seen.outcome not in _PASSES.get(job.stage, ("matched",)):
        return [f"the accepting probe should pass `{job.stage}`, but: {seen}"]
    counted = STAGES[: STAGES.index(job.stage) + 1]
    faults = [
        f"lnnkb flags the accepting probe with {finding.rule}: {finding.message}"
        for finding in report.findings
        if finding.stage in counted
        and (finding.severity == "error" or finding.rule == rule.rule or not finding.violated)
    ]
    claim = rule.rule if hasattr(rule, "path") else rule.rule.rpartition("/")[0] if hasattr(rule, "claim") else None
    if claim and claim not in [node.claim for node in report.nodes]:
        faults.append(f"the probe does not take the path of {claim}")
    if report.memory and seen.share_mem_bytes not in (None, report.memory.share_mem_bytes):
        faults.append(f"the packer plans {seen.share_mem_bytes} bytes, lnnkb {report.memory.share_mem_bytes}")
    return faults


def _judge_reject(job: Job, seen: Observation) -> list[str]:
    rule = job.rule
    if seen.outcome != _BREAKS[job.stage]:
        return [f"the rejecting probe should break `{job.stage}`, but: {seen}"]
    faults = []
    if not re.search(rule.refusal, seen.detail) or (job.stage == "pack" and not rule.refusal):
        faults.append(f"the rejecting probe does not fail for the reason in `refusal`, but: {seen}")
    if not any(finding.rule == rule.rule and finding.violated for finding in seen.predicted.findings):
        found = ", ".join(finding.rule for finding in seen.predicted.findings) or "nothing"
        faults.append(f"lnnkb does not flag the rejecting probe with this rule, but with {found}")
    return faults

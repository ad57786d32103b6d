"""Holding a rule, and lnnkb's own answers on its probes, against what the toolchain did. No vendor tool is needed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from onnx import ModelProto

from lnnkb.checking import examine_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError
from lnnkb.evidence.jobs import Job
from lnnkb.evidence.probes import BuiltProbe, build_probe
from lnnkb.records.identity import ProbeRef
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.evidence import Observation
from lnnkb.records.models.operator import Claim, Proof
from lnnkb.records.observations import BREAKS, contradiction
from lnnkb.records.terms import STAGES

_REMEMBERED = 128
"""Jobs come in the order of the records, so those that share a probe are close together."""


@dataclass(frozen=True)
class Specimen:
    """A probe as the toolchain gets it, with what lnnkb says of it."""

    model: ModelProto
    options: PackerOptions
    original: ModelProto
    """The model whose values it must give."""
    predicted: Report
    faults: Sequence[str] = ()
    outputs: str = ""
    """As `shapes_text` gives those that lnnkb expects of the package; empty if it cannot tell."""


def shapes_text(shapes: Iterable[Sequence[int] | None]) -> str:
    """Sorted, since the packer renames and reorders outputs."""
    listed = list(shapes)
    if None in listed:
        return ""
    return " ".join(sorted("x".join(str(int(size)) for size in shape or ()) or "scalar" for shape in listed))


@dataclass
class Measurement:
    job: Job
    observations: list[Observation]
    """One for each of the job's probes; empty if one could not be built or run."""
    contradictions: list[str] = field(default_factory=list)
    """Where the toolchain did not do what the rule says."""
    mistakes: list[str] = field(default_factory=list)
    """Where lnnkb's answer on a probe is not the rule's."""
    memory: list[str] = field(default_factory=list)
    """Where lnnkb plans other memory or output shapes than the packer. That says nothing of the rule."""
    masked: bool = False
    """A probe ran into another rule's defect, one that only some of this rule's releases have."""
    lacks: str = ""
    """Why the simulator could not finish a probe that may stay unmeasured."""

    @property
    def disagreements(self) -> list[str]:
        return [*self.contradictions, *self.mistakes]


class Examiner:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._refs: dict[str, tuple[str, ProbeRef, str]] = {}
        self._built = lru_cache(_REMEMBERED)(self._build)
        self._specimen = lru_cache(_REMEMBERED)(self._predict)
        self._settings: dict[tuple[str, ...], Settings] = {}

    def specimen(self, job: Job, ref: ProbeRef) -> Specimen:
        """Raises LnnkbError if the probe cannot be built."""
        self._refs.setdefault(ref.id, (job.rule.rule.partition("/")[0], ref, job.release))
        return self._specimen(ref.id, job.platform, job.release)

    def _build(self, probe: str, platform: str) -> BuiltProbe:
        operator, ref, release = self._refs[probe]
        return build_probe(self.matrix, operator, ref.probe, platform, release)

    def _predict(self, probe: str, platform: str, release: str) -> Specimen:
        built = self._built(probe, platform)
        found = examine_model(built.model, self.settings(platform, release, built.options))
        outputs = shapes_text(tensor.dims for tensor in found.analysis.rewritten.outputs)
        return Specimen(built.model, built.options, built.model, found.report, outputs=outputs)

    def settings(self, platform: str, release: str, options: PackerOptions) -> Settings:
        if (key := (platform, release, *options.arguments())) not in self._settings:
            self._settings[key] = Settings(self.matrix, platform, release, options=options)
        return self._settings[key]

    def examine(self, job: Job, observations: Sequence[Observation]) -> Measurement:
        result = Measurement(job, list(observations))
        for ref, seen in zip(job.probes, observations, strict=True):
            try:
                specimen = self.specimen(job, ref)
            except LnnkbError as error:
                return Measurement(job, [], mistakes=[f"a probe is unusable: {error}"])
            report = specimen.predicted
            if job.lifted:
                result.mistakes += _wrong_forecast(job, seen, report)
            elif fault := contradiction(job.rule, job.release, ref.side, seen):
                masked = self._is_masked(job, seen, report)
                result.masked |= masked
                result.contradictions += [] if masked else [fault]
            else:
                result.mistakes += [*specimen.faults, *self.mistakes(job, ref, report)]
            result.memory += _wrong_sizes(seen, specimen)
        return result

    def own_rules(self, job: Job) -> list[str]:
        """Those whose findings a probe is about, and which so cannot excuse its failure."""
        return [job.rule.rule]

    def _is_masked(self, job: Job, seen: Observation, report: Report) -> bool:
        for finding in report.findings:
            if (
                finding.violated
                and finding.rule not in self.own_rules(job)
                and BREAKS.get(finding.stage) == seen.outcome
            ):
                forms = [rule for rule in self.matrix.rules(finding.rule) if job.platform in rule.platforms]
                current = [rule for rule in forms if job.release in rule.releases]
                if any(not set(job.rule.releases) <= set(rule.releases) for rule in current):
                    return True
        return False

    def mistakes(self, job: Job, ref: ProbeRef, report: Report) -> Iterator[str]:
        rule = job.rule
        if ref.side == "reject":
            if not any(finding.rule == rule.rule and finding.violated for finding in report.findings):
                found = ", ".join(finding.rule for finding in report.findings) or "nothing"
                yield f"lnnkb does not flag the rejecting probe with this rule, but with {found}"
            return
        counted = STAGES[: STAGES.index(job.stage) + 1]
        for finding in report.findings:
            if finding.stage in counted and (
                finding.severity == "error" or finding.rule == rule.rule or not finding.violated
            ):
                yield f"lnnkb flags the accepting probe with {finding.rule}: {finding.message}"
        claim = (
            rule.rule if isinstance(rule, Claim) else rule.rule.rpartition("/")[0] if isinstance(rule, Proof) else None
        )
        if claim and claim not in [node.claim for node in report.nodes]:
            yield f"the probe does not take the path of {claim}"


def _wrong_sizes(seen: Observation, specimen: Specimen) -> Iterator[str]:
    report = specimen.predicted
    if report.errors("pack"):
        return
    if report.memory and seen.share_mem not in (None, report.memory.share_mem_bytes):
        yield f"the packer plans {seen.share_mem} bytes, lnnkb {report.memory.share_mem_bytes}"
    if seen.outputs and specimen.outputs not in ("", seen.outputs):
        yield f"the package's outputs are {seen.outputs}, lnnkb expects {specimen.outputs}"


def _wrong_forecast(job: Job, seen: Observation, report: Report) -> Iterator[str]:
    broken = next((stage for stage, outcome in BREAKS.items() if outcome == seen.outcome), None)
    counted = STAGES[: STAGES.index(broken or job.stage) + 1]
    flagged = [finding for finding in report.findings if finding.stage in counted]
    if broken and not flagged and report.stages[broken] == "pass":
        yield f"the rule has ended, and lnnkb finds nothing in its rejecting probe, but: {seen}"
    passed = counted[:-1] if broken else counted
    if errors := [finding.rule for finding in flagged if finding.severity == "error" and finding.stage in passed]:
        yield f"lnnkb flags the rejecting probe with {errors[0]}, but: {seen}"

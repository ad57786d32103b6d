"""Holding a rule, and lnnkb's own answers on its probes, against what the toolchain did. No vendor tool is needed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from onnx import ModelProto

from lnnkb.checking import examine_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.sizes import SIZE_RULE, sizes_of
from lnnkb.errors import LnnkbError
from lnnkb.evidence.growth import largest_size
from lnnkb.evidence.jobs import Job
from lnnkb.evidence.probes import BuiltProbe, build_probe
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.records.identity import ProbeRef
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.evidence import Observation
from lnnkb.records.models.operator import Claim, Proof
from lnnkb.records.observations import BREAKS, contradiction
from lnnkb.records.ranges import at_size, ceiling, sizes_text
from lnnkb.records.specs import probe_operators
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
    sizes: str = ""
    """Of the nodes that the probe is about, as an observation holds them."""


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
    """Why a probe that may stay unmeasured was not run to its end."""

    @property
    def disagreements(self) -> list[str]:
        return [*self.contradictions, *self.mistakes]


class Examiner:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._refs: dict[tuple[str, str], tuple[str, ProbeRef, str]] = {}
        self._built = lru_cache(_REMEMBERED)(self._build)
        self._specimen = lru_cache(_REMEMBERED)(self._predict)
        self._settings: dict[tuple[str, ...], Settings] = {}

    def specimen(self, job: Job, ref: ProbeRef) -> Specimen:
        """Raises LnnkbError if the probe cannot be built."""
        self._refs.setdefault((ref.id, job.platform), (job.rule.rule.partition("/")[0], ref, job.release))
        return self._specimen(ref.id, job.platform, job.release)

    def grow(self, job: Job, ref: ProbeRef) -> int | None:
        """The largest size at which lnnkb has nothing against the probe but its size."""

        def passes(size: int) -> bool:
            operator, probe = job.rule.rule.partition("/")[0], at_size(ref.probe, size)
            try:
                built = build_probe(self.matrix, operator, probe, job.platform, job.release)
                report = examine_model(built.model, self.settings(job.platform, job.release, built.options)).report
            except LnnkbError:
                return False
            counted = STAGES[: STAGES.index(job.stage) + 1]
            faults = {finding.rule for finding in report.findings if finding.stage in counted} - {SIZE_RULE}
            return not faults and not any(self.mistakes(job, ref, report))

        return largest_size(passes, ceiling(ref.probe))

    def _build(self, probe: str, platform: str) -> BuiltProbe:
        operator, ref, release = self._refs[probe, platform]
        return build_probe(self.matrix, operator, ref.probe, platform, release)

    def _predict(self, probe: str, platform: str, release: str) -> Specimen:
        built = self._built(probe, platform)
        found = examine_model(built.model, self.settings(platform, release, built.options))
        outputs = shapes_text(tensor.dims for tensor in found.analysis.rewritten.outputs)
        owner, ref, _ = self._refs[probe, platform]
        sizes = _subject_sizes(found.analysis, next(probe_operators(ref.probe, owner)))
        return Specimen(built.model, built.options, built.model, found.report, outputs=outputs, sizes=sizes)

    def settings(self, platform: str, release: str, options: PackerOptions) -> Settings:
        if (key := (platform, release, *options.arguments())) not in self._settings:
            self._settings[key] = Settings(self.matrix, platform, release, options=options)
        return self._settings[key]

    def examine(self, job: Job, observations: Sequence[Observation]) -> Measurement:
        result = Measurement(job, list(observations))
        for ref, seen in zip(job.probes, observations, strict=True):
            try:
                specimen = self.specimen(job, grown(ref, seen.grown))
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


def grown(ref: ProbeRef, size: int | None) -> ProbeRef:
    return ProbeRef(ref.side, at_size(ref.probe, size), f"{ref.id}@{size}") if size else ref


def _subject_sizes(analysis: Analysis, subject: str) -> str:
    target = analysis.target
    operator = target.operator(subject).name
    nodes = (node for node in analysis.rewritten.nodes if target.operator(node.op_type).name == operator)
    try:
        return sizes_text(operator, [sizes_of(node, target) for node in nodes])
    except Unknown:
        return ""


def _wrong_sizes(seen: Observation, specimen: Specimen) -> Iterator[str]:
    report = specimen.predicted
    if report.errors("pack"):
        return
    if report.memory and seen.share_mem not in (None, report.memory.share_mem_bytes):
        yield f"the packer plans {seen.share_mem} bytes, lnnkb {report.memory.share_mem_bytes}"
    if seen.outputs and specimen.outputs not in ("", seen.outputs):
        yield f"the package's outputs are {seen.outputs}, lnnkb expects {specimen.outputs}"
    if seen.sizes and specimen.sizes not in ("", seen.sizes):
        yield f"the evidence has the sizes {seen.sizes}, lnnkb finds {specimen.sizes}"


def _wrong_forecast(job: Job, seen: Observation, report: Report) -> Iterator[str]:
    broken = next((stage for stage, outcome in BREAKS.items() if outcome == seen.outcome), None)
    counted = STAGES[: STAGES.index(broken or job.stage) + 1]
    flagged = [finding for finding in report.findings if finding.stage in counted and finding.rule != SIZE_RULE]
    if broken and not flagged and report.stages[broken] == "pass":
        yield f"the rule has ended, and lnnkb finds nothing in its rejecting probe, but: {seen}"
    passed = counted[:-1] if broken else counted
    if errors := [finding.rule for finding in flagged if finding.severity == "error" and finding.stage in passed]:
        yield f"lnnkb flags the rejecting probe with {errors[0]}, but: {seen}"

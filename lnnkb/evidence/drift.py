"""Which way a toolchain has moved from the records."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from lnnkb.evidence.examine import Measurement
from lnnkb.records.observations import PASSES
from lnnkb.records.wording import probe_difference


@dataclass(frozen=True)
class Drift:
    rule: str
    platform: str
    direction: Literal["looser", "tighter", "changed"]
    """`changed`: the same probes go wrong, but in another way."""
    seen: str


def drifts(measurements: Iterable[Measurement]) -> list[Drift]:
    return [drift(measurement) for measurement in measurements if measurement.disagreements]


def drift(measurement: Measurement) -> Drift:
    job, probes = measurement.job, measurement.job.rule.probes
    for ref, seen in zip(job.probes, measurement.observations, strict=False):
        if ref.side == "accept" and seen.outcome not in PASSES[job.stage]:
            probe = probe_difference(ref.probe, probes.reject) or "within the limit"
            return Drift(job.rule.rule, job.platform, "tighter", f"the probe {probe}: {seen.outcome}")
        # A crash that has turned into wrong values is no relief.
        if ref.side == "reject" and seen.outcome in ("packed", "ran", "matched") and not job.lifted:
            probe = probe_difference(ref.probe, probes.accept) or "outside the limit"
            return Drift(job.rule.rule, job.platform, "looser", f"the probe {probe}: {seen.outcome}")
    return Drift(job.rule.rule, job.platform, "changed", measurement.disagreements[0])

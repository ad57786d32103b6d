"""Which way a toolchain has moved from the records."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from lnnkb.evidence.measure import Measurement, Observation
from lnnkb.records.wording import probe_difference

_GOOD = {"pack": ("packed",), "run": ("ran", "matched", "mismatch"), "numerics": ("matched",)}


@dataclass(frozen=True)
class Drift:
    rule: str
    platform: str
    direction: Literal["looser", "tighter", "changed"]
    """`changed`: the same probes pass, but the reason for a refusal or the memory plan is another."""
    seen: str


def drifts(measurements: Iterable[Measurement]) -> list[Drift]:
    return [_drift(measurement) for measurement in measurements if measurement.disagreements]


def _drift(measurement: Measurement) -> Drift:
    job, accept, reject = measurement.job, measurement.accept, measurement.reject
    inside, outside = job.rule.probes.accept or {}, job.rule.probes.reject or {}

    def passes(seen: Observation) -> bool:
        return seen.outcome in _GOOD[job.stage]

    if accept and not passes(accept):
        probe = probe_difference(inside, outside) or "the probe within the limit"
        return Drift(job.rule.rule, job.platform, "tighter", f"{probe}: {accept.outcome}")
    if reject and passes(reject):
        probe = probe_difference(outside, inside) or "the probe outside the limit"
        return Drift(job.rule.rule, job.platform, "looser", f"{probe}: {reject.outcome}")
    return Drift(job.rule.rule, job.platform, "changed", measurement.disagreements[0])

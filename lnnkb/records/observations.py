"""The stored observations, and what each says of a rule."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from lnnkb.records.identity import digest, measured_stage
from lnnkb.records.models.evidence import Evidence, Observation
from lnnkb.records.models.operator import Rule
from lnnkb.records.terms import REPAIR, ProbeOutcome, ProbeSide, Stage

PASSES: dict[Stage, tuple[ProbeOutcome, ...]] = {
    "pack": ("packed",),
    "run": ("ran", "matched", "mismatch"),
    "numerics": ("matched",),
}
BREAKS: dict[Stage, ProbeOutcome] = {"pack": "refused", "run": "fails", "numerics": "mismatch"}
CUT_SHORT = " […]"
"""Ends a reason of which an older format kept too little to hold a pattern against it."""


class Observations:
    """Where several files speak of one probe, the last counts."""

    def __init__(self, files: Iterable[Evidence]) -> None:
        self.by_probe: dict[tuple[str, str, str], Observation] = {}
        """By probe id, release and platform."""
        self.measured: set[tuple[str, str, str]] = set()
        """The rules of which any probe was observed, with release and platform."""
        self.tested: dict[str, set[str]] = defaultdict(set)
        for file in files:
            for line in file.observations:
                seen = Observation(line.outcome, line.reason, line.share_mem, line.outputs, line.grown, line.sizes)
                for release in line.releases:
                    for platform in line.platforms:
                        self.by_probe[line.probe, release, platform] = seen
                        self.measured.add((line.rule, release, platform))
            for rule, digests in file.tested.items():
                self.tested[rule].update(digests)


def masked_digest(test: str, release: str, seen: Sequence[Observation | None]) -> str:
    """Stands in `tested` where another rule broke a probe first, so that the observations say nothing of this one."""
    return "masked-" + digest([test, release, [one and one.outcome for one in seen]])


def contradiction(rule: Rule, release: str, side: ProbeSide, seen: Observation) -> str:
    """How the observation departs from what the rule says of its probe; empty if it bears the rule out."""
    stage, repairs = measured_stage(rule), rule.rule.startswith(f"{REPAIR}/")
    if side == "accept":
        probe = "repaired" if repairs else "accepting"
        return "" if seen.outcome in PASSES[stage] else f"the {probe} probe should pass `{stage}`, but: {seen}"
    if repairs:
        return "" if seen.outcome in BREAKS.values() else f"the original should be refused or go wrong, but: {seen}"
    if seen.outcome == "fails" and getattr(rule, "writes_astray", False):
        return ""
    if seen.outcome != BREAKS[stage]:
        return f"the rejecting probe should break `{stage}`, but: {seen}"
    pattern = rule.refusals.get(release, rule.refusal)
    if seen.reason.endswith(CUT_SHORT) or (re.search(pattern, seen.reason) and (pattern or stage != "pack")):
        return ""
    return f"the rejecting probe does not fail for the reason in `refusal`, but: {seen}"

"""Searching for where a limit lies now."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lnnkb.engine.report import Report
from lnnkb.errors import RecordError
from lnnkb.evidence.examine import Specimen
from lnnkb.evidence.jobs import Job
from lnnkb.evidence.measure import Bench
from lnnkb.evidence.probes import BuiltProbe, build_probe
from lnnkb.records.identity import constants_in
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.base import Probe
from lnnkb.records.models.evidence import Observation
from lnnkb.records.models.operator import Condition
from lnnkb.records.observations import PASSES
from lnnkb.records.specs import TensorSpec
from lnnkb.records.structured import DTYPES
from lnnkb.records.wording import PlatformFacts

_FARTHEST = 8
"""A limit is looked for up to this many times its recorded value."""
_SMALL_NUMBERS = (*range(1, 9), 16, 32)


@dataclass(frozen=True)
class NewLimit:
    fields: dict[str, Any]
    accept: Probe
    reject: Probe | None
    """None if no refusal for the rule's own reason was found beyond it."""
    detail: str


class BoundarySearch:
    def __init__(self, bench: Bench, matrix: Matrix, job: Job) -> None:
        self.bench, self.matrix, self.job = bench, matrix, job

    def constant(self) -> tuple[str, int, int] | None:
        """The one constant that the probes are sized by, with its recorded value and the one that they show."""
        job, accept, reject = self.job, self.job.rule.probes.accept, self.job.rule.probes.reject
        names = set(constants_in(accept)) & set(constants_in(reject))
        if accept is None or reject is None or len(names) != 1:
            return None
        name = names.pop()
        old = PlatformFacts(self.matrix.platforms[job.platform], job.release).known.get(name)
        if type(old) is not int:
            return None

        def built(probe: Probe, value: int) -> BuiltProbe | None:
            platform, matrix = self.matrix.platforms[job.platform], copy.copy(self.matrix)
            own = {**platform.constants.get(job.release, {}), name.partition(".")[2]: value}
            matrix.platforms = {**matrix.platforms, job.platform: platform.replaced(constants={job.release: own})}
            return self._build(probe, matrix)

        largest = _largest(lambda value: self._passes(built(accept, value)), old)
        if not largest:
            return None
        # Several values give the same probe; a limit is the roundest of them.
        rounder = (largest >> bits << bits for bits in reversed(range(largest.bit_length())))
        edge = built(accept, largest)
        new = next(value for value in rounder if built(accept, value) == edge)
        return (name, old, new) if new != old and self._is_refused(built(reject, new)) else None

    def limit(self) -> NewLimit | None:
        """Of a structured condition."""
        rule, start = self.job.rule, self.job.rule.probes.accept
        if not isinstance(rule, Condition) or start is None:
            return None
        if rule.attribute and rule.max is not None and rule.attribute in start:
            vary = _varying(start, rule.attribute)
            largest = _largest(lambda value: self._passes(self._build(vary(value))), rule.max)
            if not largest or largest == rule.max:
                return None
            beyond = vary(largest + 1) if self._is_refused(self._build(vary(largest + 1))) else None
            return NewLimit({"max": largest}, vary(largest), beyond, f"at most {rule.max} → {largest}")
        if rule.attribute and rule.one_of and isinstance(start.get(rule.attribute), int | list):
            vary = _varying(start, rule.attribute)
            numbers = sorted({*_SMALL_NUMBERS, *(value for value in rule.one_of if isinstance(value, int))})
            return self._choices("one_of", rule.one_of, {value: vary(value) for value in numbers})
        example = self.matrix.operators[rule.rule.partition("/")[0]].example.inputs
        if rule.tensor and rule.dtype and isinstance(written := start.get(rule.tensor, example.get(rule.tensor)), str):
            specs = {dtype: str(TensorSpec.parse(written)._replace(dtype=dtype)) for dtype in (*rule.dtype, *DTYPES)}
            return self._choices(
                "dtype", rule.dtype, {key: {**start, rule.tensor: spec} for key, spec in specs.items()}
            )
        return None

    def runs_right(self, probe: Probe) -> bool:
        built = self._build(probe)
        if not built or self.job.platform not in self.bench.simulators:
            return False
        return self.bench.run(_specimen(built), self.job.platform, "numerics", self.bench.timeout).outcome == "matched"

    def _choices(self, key: str, old: list[Any], probes: dict[Any, Probe]) -> NewLimit | None:
        built = {value: self._build(probe) for value, probe in probes.items()}
        allowed = [value for value in probes if self._passes(built[value])]
        if not allowed or set(allowed) == set(old):
            return None
        refused = [value for value in probes if value not in allowed]
        # A value that fails for another reason may fail for the probe's sake, and not for this rule's.
        own = [value for value in refused if self._is_refused(built[value])]
        newest = next((value for value in allowed if value not in old), allowed[-1])
        reject = probes[own[0]] if own and all(value in own for value in old if value in refused) else None
        return NewLimit({key: allowed}, probes[newest], reject, f"{old} → {allowed}")

    def _build(self, probe: Probe, matrix: Matrix | None = None) -> BuiltProbe | None:
        job = self.job
        try:
            return build_probe(matrix or self.matrix, job.rule.rule.partition("/")[0], probe, job.platform, job.release)
        except RecordError:
            return None

    def _observe(self, built: BuiltProbe) -> Observation:
        return self.bench.run(_specimen(built), self.job.platform, self.job.stage, self.bench.timeout)

    def _passes(self, built: BuiltProbe | None) -> bool:
        return built is not None and self._observe(built).outcome in PASSES[self.job.stage]

    def _is_refused(self, built: BuiltProbe | None) -> bool:
        if built is None or self._passes(built):
            return False
        return bool(re.search(self.job.rule.refusal, self._observe(built).reason))


def _specimen(built: BuiltProbe) -> Specimen:
    return Specimen(built.model, built.options, built.model, Report("", None, "", "unknown"))


def _varying(probe: Probe, attribute: str) -> Callable[[int], Probe]:
    written = probe[attribute]
    return lambda value: {**probe, attribute: [value] * len(written) if isinstance(written, list) else value}


def _largest(passes: Callable[[int], bool], recorded: int) -> int:
    """The last value that passes, from the recorded one up or down; 0 if none does."""
    low, high = 0, recorded
    if passes(recorded):
        low = recorded
        for high in _rising(recorded):
            if not passes(high):
                break
            low = high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if passes(middle) else (low, middle)
    return low


def _rising(start: int) -> Iterator[int]:
    step = max(start // 8, 1)
    while step <= max(start, 1) * _FARTHEST:
        yield start + step
        step *= 2

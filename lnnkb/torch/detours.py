"""Of two exact adaptations for one fault, preferring the one that avoids what a chip was reported to fail on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from lnnkb.engine.sightings import RULES as SIGHTINGS
from lnnkb.records.matrix import Matrix
from lnnkb.torch.result import Adapted, Change


def avoiding_reports(adapt: Callable[[Sequence[str]], Adapted], skip: Sequence[str], matrix: Matrix) -> Adapted:
    """`adapt` takes the names of the adaptations to leave out."""
    best = adapt(skip)
    for name in dict.fromkeys(change.adaptation for change in best.changes if _has_rival(change, matrix)):
        if not _reported(best):
            break
        other = adapt([*skip, name])
        is_as_good = all(new <= old for new, old in zip(_shortfalls(other), _shortfalls(best), strict=True))
        if is_as_good and _reported(other) < _reported(best):
            best, skip = other, [*skip, name]
    return best


def _has_rival(change: Change, matrix: Matrix) -> bool:
    others = (it for it in matrix.adaptations if it.grade == "exact" and it.adaptation != change.adaptation)
    return any(rule in other.removes for other in others for rule in change.rules)


def _reported(adapted: Adapted) -> set[str]:
    return {it.rule for it in adapted.report.findings if it.violated and it.rule.startswith(SIGHTINGS)}


def _shortfalls(adapted: Adapted) -> tuple[int, ...]:
    """What is left for `lnnkb fix`, what it cannot mend exactly, and what needs retraining."""
    faults = [it for it in adapted.report.findings if it.severity != "note" and not it.rule.startswith(SIGHTINGS)]
    unmended = sum(finding.repair_grade != "exact" for finding in faults)
    return len(faults), unmended, sum(change.needs_retraining for change in adapted.changes)

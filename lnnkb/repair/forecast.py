"""Whether `lnnkb fix` would mend an export that is only predicted, found by running its search."""

from __future__ import annotations

from collections.abc import Set
from functools import partial

import numpy as np

from lnnkb.engine.pipeline import Analysis
from lnnkb.records.terms import STAGES, Stage
from lnnkb.repair.draft import Draft, Key, copy_of
from lnnkb.repair.result import Mending
from lnnkb.repair.search import Search, usable_repairs

_MOST_WEIGHTS = 1 << 23
_STAND_IN_WEIGHTS = (3, -2, 1, -1, 2)


def mend(predicted: Analysis, through: Stage, ignored: Set[Key] = frozenset()) -> Mending | None:
    """The weights and scales are stand-ins, as in the prediction. None if a fault remains that is not ignored."""
    export, target = copy_of(predicted.loaded)[0], predicted.target
    for tensor in export.tensors():
        if tensor.constant and tensor.values is None and (size := tensor.size or 0) <= _MOST_WEIGHTS:
            tensor.load = partial(_stand_ins, size)
    start, counted = Draft(export, target), STAGES[: STAGES.index(through) + 1]
    start.faults = [fault for fault in start.faults if fault.key not in ignored]
    repairs = usable_repairs(target)
    for allowed in ([it for it in repairs if it.grade == "exact"], repairs):
        names = {it.name for it in export.nodes} | {it.name for it in export.tensors()}
        draft = Search(allowed, names, through).run(start)
        left = [it for it in draft.faults if it.violation.rule.stage in counted and it.key not in ignored]
        if draft.steps and not any(fault.certain for fault in left):
            steps = [step for step in draft.steps if not set(step.keys) <= ignored]
            return Mending(
                list(dict.fromkeys(step.repair.repair for step in steps)),
                any(step.repair.grade != "exact" for step in steps),
                [" ".join(cost.split()) for cost in dict.fromkeys(step.repair.cost for step in steps) if cost],
                draft.options.arguments(),
            )
    return None


def _stand_ins(size: int) -> list[int]:
    values: list[int] = np.resize(_STAND_IN_WEIGHTS, size).tolist()
    return values
